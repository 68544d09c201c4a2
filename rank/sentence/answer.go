package sentence

import (
	"slices"
	"strings"
	"unicode"
)

// Answers reports whether a prompt is a short answer to a question that ended a
// reply, and so means little without it.
func Answers(prompt, reply string) bool {
	const longest, fewWords = 160, 24
	// A list of options may follow its question.
	const lastSentence, lastList = 120, 1500
	switch {
	case len(prompt) > longest:
		return false
	case asksWithin(reply, lastList) && len(optionsIn(prompt)) > 0:
		return true
	case hasQuestionMark(prompt) || !asksWithin(reply, lastSentence):
		return false
	}
	opening, _ := cues().unspacedAt(prompt)
	opening |= cues().opening[hashOf(prompt)]
	return opening&Assent != 0 || len(prompt) <= fewWords && !IsFiller(prompt)
}

func asksWithin(reply string, lastBytes int) bool {
	return hasQuestionMark(reply[max(len(reply)-lastBytes, 0):])
}

func hasQuestionMark(text string) bool {
	return strings.Contains(text, "?") || strings.Contains(text, "？")
}

// optionsIn returns the labels, such as "b" or "2", among the first words of a prompt.
func optionsIn(prompt string) []string {
	const firstWords = 7
	words := strings.Fields(prompt)
	var labels []string
	for i, word := range words[:min(len(words), firstWords)] {
		label := strings.TrimFunc(word, unicode.IsPunct)
		isArticle := strings.EqualFold(word, "a") && i+1 < len(words) && (word == "a" || i == 0)
		if len(label) == 1 && strings.Contains("abcdABCD123456789", label) && !isArticle {
			labels = append(labels, strings.ToLower(label))
		}
	}
	return labels
}

// NamesOption reports whether a prompt of a few words names an option of a reply, as "no, take b" does.
func NamesOption(prompt, reply string) bool {
	const fewWords = 24 // bytes
	if len(prompt) > fewWords {
		return false
	}
	labels := optionsIn(prompt)
	if len(labels) == 0 || !hasQuestionMark(reply) {
		return false
	}
	for line := range strings.Lines(reply) {
		if slices.Contains(labels, labelOf(line)) {
			return true
		}
	}
	return false
}

// Answered returns what a prompt answers in a reply: the options that it names, or
// else the question at its end, or "".
func Answered(prompt, reply string) string {
	const optionLength = 100 // characters
	sentences := appendSentences(nil, Message{Speaker: Agent, Text: reply})
	var chosen []string
	for _, label := range optionsIn(prompt) {
		for _, s := range slices.Backward(sentences) {
			if s.shape&startsLine != 0 && labelOf(s.Text) == label {
				text := []rune(s.Text)
				if len(text) > optionLength {
					text = append(text[:optionLength], '…')
				}
				chosen = append(chosen, string(text))
				break
			}
		}
	}
	if len(chosen) > 0 {
		return strings.Join(chosen, " ")
	}
	for i := len(sentences) - 1; i >= max(len(sentences)-3, 0); i-- {
		if sentences[i].IsQuestion() {
			return sentences[i].Text
		}
	}
	return ""
}

// labelOf returns the label of an option such as "B) Keep it" or "Option 2: Drop it", or "".
func labelOf(line string) string {
	line = strings.TrimPrefix(strings.ToLower(strings.TrimLeft(line, "-*( ")), "option ")
	if len(line) > 2 && strings.ContainsRune(".):", rune(line[1])) {
		return line[:1]
	}
	return ""
}

// AsksWhy reports whether a question asks for a cause.
func AsksWhy(question string) bool {
	question = strings.ToLower(question)
	for word := range strings.SplitSeq("why,cause,reason,warum,wieso,por qué,pourquoi,por que,почему,为什么,なぜ,왜", ",") {
		if strings.Contains(question, word) {
			return true
		}
	}
	return false
}
