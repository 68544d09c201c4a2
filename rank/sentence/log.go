package sentence

import (
	"strings"
	"unicode/utf8"
)

// markLog takes the lines amid a prompt's long log for part of it, unless they read as the user's.
func markLog(sentences []Sentence) {
	const fewLines, leastShare = 5, 6 // one line in six
	first, last, lines := 0, 0, 0
	for i := range sentences {
		if !sentences[i].IsPasted() {
			continue
		}
		if lines == 0 {
			first = i
		}
		last = i
		lines++
	}
	if lines < fewLines || lines*leastShare < last-first {
		return
	}
	for i := first; i < len(sentences); i++ {
		s := &sentences[i]
		isOutput := i < last || strings.Contains(s.Text, ": ") || sharesOpening(s, &sentences[i-1])
		if isOutput && s.Cues&(rule|wish|personal) == 0 && !s.IsQuestion() && !s.isProse() {
			s.shape |= pasted
		}
	}
}

func sharesOpening(a, b *Sentence) bool {
	const enough = 6 // bytes
	return len(a.Text) > enough && strings.HasPrefix(b.Text, a.Text[:enough])
}

// isProse reports several words that end as a sentence does.
func (s *Sentence) isProse() bool {
	const fewWords = 5
	last, _ := utf8.DecodeLastRuneInString(s.Text)
	return len(s.words) >= fewWords && strings.ContainsRune(".!:。！：", last) && !strings.HasSuffix(s.Text, "...")
}
