package corpus

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"

	"github.com/go-faster/jx"
)

// The most frequent words are real ones, and the rest are made of syllables.
const frequentWords = "the a to and of in it is for that with not this on test file error should when build return " +
	"value change config request cache handler because update check retry timeout schema query index queue deploy"

// vocabulary is the same for every seed, most frequent first.
var vocabulary = sync.OnceValue(func() []string {
	const consonants, vowels, size = "bdfgklmnprstvz", "aeiou", 50_000
	random := rand.New(rand.NewPCG(0, 0))
	words := strings.Fields(frequentWords)
	for len(words) < size {
		var word []byte
		for range 3 + random.IntN(2) {
			word = append(word, consonants[random.IntN(len(consonants))], vowels[random.IntN(len(vowels))])
		}
		words = append(words, string(word))
	}
	return words
})

func projectName(number int) string {
	words := vocabulary()
	return words[100+number] + "-" + words[1000+number]
}

// A text makes up prose, code and logs whose words follow Zipf's law, as real
// ones do: that is what sets the size and speed of a search index.
type text struct {
	*rand.Rand
	source *rand.ChaCha8
}

func newText(seed, stream uint64) *text {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], stream)
	source := rand.NewChaCha8(key)
	return &text{rand.New(source), source}
}

// rank picks from 0 to count-1, each with a chance near 1/(rank+1).
func (t *text) rank(count int) int {
	return min(int(math.Exp(t.Float64()*math.Log(float64(count+1))))-1, count-1)
}

func (t *text) word() string {
	words := vocabulary()
	return words[t.rank(len(words))]
}

// name returns one of a limited number of identifiers.
func (t *text) name() string {
	words, rank := vocabulary(), t.rank(60_000)
	first, second := words[14+rank%3001], words[14+rank*7%2003]
	if rank%2 == 0 {
		return first + "_" + second
	}
	return first + strings.ToUpper(second[:1]) + second[1:]
}

func (t *text) path() string {
	words, rank := vocabulary(), t.rank(3000)
	return "src/" + words[14+rank%40] + "/" + words[14+rank] + ".go"
}

func (t *text) title() string { return "Fix " + t.name() + " " + t.word() }

// fill joins pieces until there are about median bytes, sometimes many more.
func (t *text) fill(median int, separator string, piece func() string) string {
	size := min(int(float64(median)*math.Exp(0.8*t.NormFloat64())), 10*median)
	var out strings.Builder
	out.WriteString(piece())
	for out.Len() < size {
		out.WriteString(separator)
		out.WriteString(piece())
	}
	return out.String()
}

func (t *text) prose(median int) string {
	return t.fill(median, " ", func() string {
		words := make([]string, 6+t.IntN(10))
		for i := range words {
			words[i] = t.word()
		}
		if t.IntN(3) == 0 {
			words[3] = "`" + t.name() + "` —"
		}
		return strings.Join(words, " ") + "."
	})
}

func (t *text) code(median int) string {
	return t.fill(median, "\n", func() string {
		switch t.IntN(4) {
		case 0:
			return "func " + t.name() + "(" + t.word() + " *" + t.name() + ") error {"
		case 1:
			return "\t" + t.name() + ", err := " + t.name() + "(\"" + t.word() + "\")"
		case 2:
			return "\tif err != nil {\n\t\treturn " + t.name() + "(err)\n\t}"
		}
		return "\t// " + t.word() + " " + t.word() + " " + t.word() + " " + t.word()
	})
}

func (t *text) log(median int) string {
	return t.fill(median, "\n", func() string {
		if t.IntN(2) == 0 {
			return fmt.Sprintf("%s:%d: %s %s", t.path(), t.IntN(900), t.name(), t.word())
		}
		return fmt.Sprintf("✓ %s \"%s\" (%d ms)", t.name(), t.word(), t.IntN(900))
	})
}

// VendorWord occurs only in the vendors' own prompts, which no reader may show.
const VendorWord = "boilerplatery"

// vendorPrompt is the same in every session, as a real one is.
func (*text) vendorPrompt(size int) string {
	const line = "Follow the " + VendorWord + " of this tool, and keep \"each answer\" short.\n"
	return strings.Repeat(line, 1+size/len(line))
}

// quote returns s as a JSON string.
func quote(s string) string {
	e := jx.GetEncoder()
	defer jx.PutEncoder(e)
	e.Str(s)
	return e.String()
}

// diff returns the hunk that replaces one text with another.
func diff(before, after string) string {
	return "-" + strings.ReplaceAll(before, "\n", "\n-") + "\n+" + strings.ReplaceAll(after, "\n", "\n+") + "\n"
}
