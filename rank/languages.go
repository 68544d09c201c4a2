package rank

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"golang.org/x/text/unicode/norm"
)

// Every word in Latin letters has its English stem as a term, because code and logs are English
// whatever their authors speak. In a text of another language, a word also has that language's
// stem. A query is too short to tell its language, so it looks for its stems in all of them.
// English text is therefore searched as if no other language were known.

// languageSet has a bit for each of the languages, and the three below.
type languageSet uint32

const (
	// isEnglish marks an English stop word.
	isEnglish languageSet = 1 << (31 - iota)
	// isLookalike marks a stop word that is also common in English or in code.
	isLookalike
	// undetermined stands for a text that is too short to show its language.
	undetermined

	allLanguages = undetermined - 1
)

const (
	// minStem is the fewest bytes that a foreign stem has.
	minStem = 3
	// minUndeterminedStem is higher, or "serve" would find an English "Restart server".
	minUndeterminedStem = 5
)

// stopWordLanguages holds the languages of each folded stop word.
var stopWordLanguages = sync.OnceValue(func() map[string]languageSet {
	table := make(map[string]languageSet, 1500)
	add := func(words string, set languageSet) {
		for word := range strings.FieldsSeq(words) {
			table[fold(word)] |= set
		}
	}
	add(stopWords, isEnglish)
	add(lookalikes, isLookalike)
	for i, language := range languages {
		add(language.stopWords, 1<<i)
	}
	return table
})

// votes counts the stop words among a text's first words.
type votes struct {
	words   int
	english int
	foreign [len(languages)]int
	most    int // the highest of foreign
}

func countVotes(text string) votes {
	const sampleWords = 48
	const longestStopWord = 16
	var v votes
	table := stopWordLanguages()
	for start, end := nextWord(text, 0); start < end && v.words < sampleWords; start, end = nextWord(text, end) {
		v.words++
		if end-start > longestStopWord {
			continue
		}
		switch set := table[fold(text[start:end])]; {
		case set == isEnglish:
			v.english++
		case set != 0 && set&(isEnglish|isLookalike) == 0:
			v.addForeign(set)
		}
	}
	return v
}

func (v *votes) addForeign(set languageSet) {
	for i := range v.foreign {
		if set&(1<<i) != 0 {
			v.foreign[i]++
			v.most = max(v.most, v.foreign[i])
		}
	}
}

// leaders returns the languages that outvote English. Close relatives share stop words, so it may be several.
func (v *votes) leaders() languageSet {
	var set languageSet
	for i, count := range v.foreign {
		if count > v.english && 2*count > v.most {
			set |= 1 << i
		}
	}
	return set
}

// languagesOf returns the languages besides English in which a text's words are stemmed.
func languagesOf(text string) languageSet {
	const shortText = 10        // words
	const wordsPerStopWord = 16 // any fewer stop words are names in code
	v := countVotes(text)
	var set languageSet
	if v.most*wordsPerStopWord >= v.words {
		set = v.leaders()
	}
	if v.words <= shortText && v.english == 0 {
		set |= undetermined
	}
	return set
}

// queryLanguages returns the languages whose stop words a query leaves out. One short
// word is not enough: "MIT license" is not German.
func queryLanguages(text string) languageSet {
	const tellingLength = 4
	v := countVotes(text)
	leaders := v.leaders()
	if leaders == 0 {
		return 0
	}
	evidence := 0
	for start, end := nextWord(text, 0); start < end; start, end = nextWord(text, end) {
		if isStopWordOf(leaders, fold(text[start:end])) {
			evidence += end - start
		}
	}
	if evidence < tellingLength {
		return 0
	}
	return leaders
}

func isStopWordOf(set languageSet, folded string) bool {
	return set != 0 && stopWordLanguages()[folded]&set != 0
}

// foreignStem is a word's stem in one of the languages. It is always a prefix of the
// folded word, so the prefilter can look for it.
type foreignStem struct {
	text     string
	language int
}

func (s foreignStem) key() Key { return qualifiedKey(s.text, languages[s.language].code) }

// countsIn returns the languages of the texts in which the stem counts.
func (s foreignStem) countsIn() languageSet {
	if len(s.text) >= minUndeterminedStem {
		return 1<<s.language | undetermined
	}
	return 1 << s.language
}

// foreignStems returns the stems that a word has in a text of these languages.
func foreignStems(word string, set languageSet) []foreignStem {
	if set == 0 || len(word) > maxWord {
		return nil
	}
	folded := fold(word)
	if !isLowerLatin(folded) {
		return nil
	}
	lower := strings.ToLower(norm.NFC.String(word)) // the stemmers need the accents
	var stems []foreignStem
	for i, language := range languages {
		if language.stem == nil || set&(1<<i|undetermined) == 0 {
			continue
		}
		s := foreignStem{commonPrefix(folded, fold(runStemmer(language.stem, lower))), i}
		if len(s.text) >= minStem && s.countsIn()&set != 0 {
			stems = append(stems, s)
		}
	}
	return stems
}

func commonPrefix(a, b string) string {
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return a[:length]
}

func runStemmer(stemmer func(*snowballstem.Env) bool, word string) string {
	env := snowballstem.NewEnv(word)
	stemmer(env)
	return env.Current()
}

// withoutParticles replaces the question words and particles in a run of Chinese, Japanese or
// Korean by spaces. Otherwise most of a question's character pairs would be about nothing.
func withoutParticles(run string) string {
	const longestWord = 4 // characters; a run up to that may be one word with such a character in it
	first, _ := utf8.DecodeRuneInString(run)
	if unicode.Is(unicode.Hangul, first) {
		return withoutKoreanParticle(run)
	}
	rest := run
	for word := range strings.FieldsSeq(unspacedStopWords) {
		if utf8.RuneCountInString(word) > 1 || utf8.RuneCountInString(run) > longestWord {
			rest = strings.ReplaceAll(rest, word, " ")
		}
	}
	return rest
}

func withoutKoreanParticle(word string) string {
	for stopWord := range strings.FieldsSeq(koreanStopWords) {
		if word == stopWord {
			return ""
		}
	}
	for particle := range strings.FieldsSeq(koreanEndings) {
		rest, found := strings.CutSuffix(word, particle)
		if found && utf8.RuneCountInString(rest) >= 2 {
			return rest
		}
	}
	return word
}
