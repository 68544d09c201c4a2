package chat

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// sentenceEnds are the marks that may follow a command which was typed as a sentence.
const sentenceEnds = ".!?,。！？…"

// bareWord takes a sentence's punctuation off a word. A path keeps its start, as in "./a" or ".env".
func bareWord(word string) string {
	word = strings.TrimRightFunc(width.Fold.String(word), isMark)
	word = strings.TrimLeftFunc(word, func(r rune) bool { return isMark(r) && !strings.ContainsRune("./~", r) })
	return strings.TrimSuffix(strings.TrimSuffix(word, "'s"), "’s")
}

func isMark(r rune) bool {
	return (unicode.IsPunct(r) || unicode.IsSymbol(r)) && !strings.ContainsRune("-_", r)
}

// isUnspaced reports the scripts that put no space around a name or a path.
func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// endsName reports a character that is part of no alias or id.
func endsName(r rune) bool { return isMark(r) || isUnspaced(r) || unicode.IsSpace(r) }

// separateName makes a word of a session's name that starts a sentence, as in "«SHOP01»" or
// "here—finish it". It leaves "here.go" and "here's" alone.
func (c *Chat) separateName(words []string) []string {
	word := strings.TrimLeftFunc(words[0], isMark)
	name := word
	if end := strings.IndexFunc(word, endsName); end >= 0 {
		name = word[:end]
	}
	rest := word[len(name):]
	name = width.Fold.String(name)
	isPossessive := strings.HasPrefix(rest, "'s") || strings.HasPrefix(rest, "’s")
	if isPossessive || looksLikeFile(bareWord(words[0])) || !isNearest(name) && !c.isAliasInSentence(name) {
		return words
	}
	if rest = strings.TrimLeftFunc(rest, isMark); rest != "" {
		return slices.Concat([]string{name, rest}, words[1:])
	}
	return slices.Concat([]string{name}, words[1:])
}

// withoutCourtesy takes "please" and the final mark off a command, as in "status, please!".
// It leaves the words of a note, a question or a query as they are.
func withoutCourtesy(words []string) []string {
	takesText := func(word string) bool { return isOneOf(word, "ask", "search", "handoff", "ack", "fork-myself") }
	if slices.ContainsFunc(words, isFlag) || slices.ContainsFunc(words[:min(2, len(words)-1)], takesText) {
		return words
	}
	kept := slices.DeleteFunc(slices.Clone(words), isPlease)
	if len(kept) == 0 {
		return words
	}
	last := &kept[len(kept)-1]
	if trimmed := strings.TrimRight(*last, sentenceEnds); trimmed != "" && !strings.HasSuffix(trimmed, "/") {
		*last = trimmed
	}
	return kept
}

func isPlease(word string) bool { return isOneOf(bareWord(word), "please") }

func hasQuestionMark(words []string) bool {
	return strings.ContainsAny(strings.Join(words, ""), "?？¿")
}

func isQuestion(words []string) bool {
	return hasQuestionMark(words) ||
		isOneOf(words[0], "where", "when", "why", "how", "what", "which", "who", "did", "have")
}
