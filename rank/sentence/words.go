package sentence

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// stemLength is how many letters identify a word. A prefix stands in for a stem in any language.
const stemLength = 6

// token is a word, or one character of a script that has no spaces.
type token struct {
	start, end int
	// hash is that of the word in lower case, and stem that of its first letters.
	hash, stem uint64
	unspaced   bool
}

const hashSeed, hashPrime = 14695981039346656037, 1099511628211 // FNV-1a

// nextWord finds the first token at or after from. Without one, its start is len(text).
func nextWord(text string, from int) token {
	t := token{start: len(text), end: len(text), hash: hashSeed}
	letters := 0
	for at, r := range text[from:] {
		at += from
		switch {
		case r >= 'a' && r <= 'z' || r >= '0' && r <= '9':
		case r >= 'A' && r <= 'Z':
			r += 'a' - 'A'
		case (r == '\'' || r == '’') && letters > 0 && isContraction(text[at+utf8.RuneLen(r):]):
			r = '\''
		case r >= utf8.RuneSelf && isUnspaced(r) && letters == 0:
			return token{start: at, end: at + utf8.RuneLen(r), hash: uint64(r), unspaced: true}
		case r >= utf8.RuneSelf && unicode.IsLetter(r) && !isUnspaced(r):
			r = unicode.ToLower(r)
		case letters == 0:
			continue
		default:
			t.end = at
			return t
		}
		if letters == 0 {
			t.start = at
		}
		t.hash = (t.hash ^ uint64(r)) * hashPrime
		letters++
		if letters <= stemLength {
			t.stem = t.hash
		}
	}
	return t
}

// isContraction tells the rest of "don't" from that of "n'ajoute".
func isContraction(rest string) bool {
	const longest = len("ll")
	end := strings.IndexFunc(rest[:min(len(rest), longest+1)], func(r rune) bool { return !unicode.IsLetter(r) })
	return end > 0 || end < 0 && rest != "" && len(rest) <= longest
}

func isUnspaced(r rune) bool {
	return r >= 0x3040 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func hashOf(word string) uint64 { return nextWord(word, 0).hash }

func pairOf(first, second uint64) uint64 { return (first*hashPrime ^ second) * hashPrime }

// usage is where a conversation uses a word.
type usage struct {
	messages, prompts int32
	first, last       int32 // messages
	sentence          int32 // the last one that was seen to hold it, from 1
	// rarity is near 0 for a word that is in every message, and 1 for one that is in a single one.
	rarity float32
}

// spelling is what is known of one form of a word.
type spelling struct {
	word      int32
	cues      Cue
	opensPair bool
}

type vocabulary struct {
	spellings map[uint64]spelling
	stems     map[uint64]int32
	usages    []usage
	sentences int32
	arena     []int32 // backs the sentences' words
}

func newVocabulary(textSize int) vocabulary {
	words := min(textSize/40, 14_000)
	return vocabulary{
		spellings: make(map[uint64]spelling, words),
		stems:     make(map[uint64]int32, words),
		usages:    make([]usage, 0, words),
		arena:     make([]int32, 0, textSize/6),
	}
}

func (v *vocabulary) lookUp(hash, stem uint64) spelling {
	known, found := v.spellings[hash]
	if found {
		return known
	}
	word, found := v.stems[stem]
	if !found {
		word = int32(len(v.usages))
		v.stems[stem] = word
		v.usages = append(v.usages, usage{})
	}
	known = spelling{word, cues().spaced[hash], cues().pairs[hash]}
	v.spellings[hash] = known
	return known
}

// add notes a sentence's words and cues.
func (v *vocabulary) add(s *Sentence, message Message) {
	v.sentences++
	table := cues()
	start := len(v.arena)
	var previous token
	var before, twoBefore spelling
	position := 0
	for t := nextWord(s.Text, markerSize(s.Text)); t.start < len(s.Text); t = nextWord(s.Text, t.end) {
		var known spelling
		if t.unspaced {
			pair := pairOf(previous.hash, t.hash)
			known.word = v.lookUp(pair, pair).word
			known.cues, _ = table.unspacedAt(s.Text[t.start:])
		} else {
			known = v.lookUp(t.hash, t.stem)
		}
		found := known.cues
		if position == 0 {
			found |= table.opening[t.hash]
		}
		if before.opensPair {
			found |= table.spaced[pairOf(previous.hash, t.hash)]
			if position == 1 {
				found |= table.opening[pairOf(previous.hash, t.hash)]
			}
		}
		// "I don't see it" and "it never fires" describe, but "I don't want it" insists.
		if before.cues&report != 0 || twoBefore.cues&report != 0 && before.opensPair {
			found &^= rule
		}
		if before.cues&negation != 0 && found&desire != 0 && twoBefore.cues&report != 0 {
			found |= rule
		}
		if found&rule != 0 && (position < 3 || t.unspaced) {
			found |= order
		}
		if found&(rule|method) == rule {
			found |= firm
		}
		s.Cues |= found
		v.use(known.word, s.Message, message.Speaker)
		previous = t
		twoBefore, before = before, known
		position++
	}
	s.words = v.arena[start:len(v.arena):len(v.arena)]
}

func (v *vocabulary) use(word int32, message int, speaker Speaker) {
	u := &v.usages[word]
	if u.sentence == v.sentences {
		return
	}
	u.sentence = v.sentences
	v.arena = append(v.arena, word)
	if u.messages == 0 {
		u.first = int32(message)
	} else if u.last == int32(message) {
		return
	}
	u.last = int32(message)
	u.messages++
	if speaker == User {
		u.prompts++
	}
}

func (v *vocabulary) weigh(messages int) {
	total := float64(messages + 2)
	for i := range v.usages {
		u := &v.usages[i]
		u.rarity = float32(math.Log(total/float64(u.messages)) / math.Log(total))
	}
}
