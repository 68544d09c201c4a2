package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// shape is what a sentence looks like, whatever its words.
type shape uint16

const (
	startsLine shape = 1 << iota
	listItem
	nested
	tableRow
	heading
	introduces // ends in a colon
	question
	bold
	pasted
	option // an item of a list that follows a question
)

const (
	// maxSentence is the length, in bytes, past which a sentence is split between clauses.
	maxSentence = 320
	// maxHeading is the longest line, in bytes, that a colon makes a heading.
	maxHeading = 70
	// maxSnippet is the longest code block, in bytes, that is kept as part of the sentence before it.
	maxSnippet = 140
)

// splitter turns the lines of one message into sentences.
type splitter struct {
	sentences []Sentence
	first     int // the index of the message's first sentence
	// verbatim keeps markup and code blocks, since the user is quoted word for word.
	verbatim bool
	withCode bool
	line     string // the one before, or "" after a code block
	lead     int    // the heading or introduction in force, or -1
	item     int    // the first sentence of the last item that was not nested, or -1
}

func appendSentences(sentences []Sentence, message Message) []Sentence {
	s := splitter{sentences: sentences, first: len(sentences), verbatim: message.Speaker == User, lead: -1, item: -1}
	s.withCode = s.verbatim || message.WithCode
	for rest := message.Text; rest != ""; {
		var line string
		line, rest = nextLine(rest)
		if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, "```") && strings.Count(trimmed, "```") == 1 {
			var code string
			code, rest, _ = strings.Cut(rest, "```")
			s.addCode(strings.TrimSpace(code))
		} else if strings.ContainsFunc(trimmed, isAlphanumeric) && !isDirective(trimmed) {
			s.addLine(trimmed, strings.HasPrefix(line, "  ") || strings.HasPrefix(line, "\t"))
		}
	}
	return s.sentences
}

// nextLine returns the first line of text, with any lines that it was wrapped into.
func nextLine(text string) (line, rest string) {
	const shortestWrap, longestParagraph = 60, 2000
	for end := 0; ; {
		length := strings.IndexByte(text[end:], '\n')
		if length < 0 {
			return text, ""
		}
		end += length + 1
		last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text[:end-1], " "))
		next, _ := utf8.DecodeRuneInString(strings.TrimLeft(text[end:], " "))
		wrapped := length >= shortestWrap && (unicode.IsLetter(last) || last == ',') && unicode.IsLower(next)
		if !wrapped || end > longestParagraph {
			return text[:end-1], text[end:]
		}
	}
}

func (s *splitter) addCode(code string) {
	if s.withCode {
		for line := range strings.Lines(code) {
			if strings.ContainsFunc(line, isAlphanumeric) {
				s.addSentences(oneLine(line), startsLine|pasted, s.lead)
			}
		}
		return
	}
	s.line = ""
	if len(s.sentences) == s.first {
		return
	}
	last := &s.sentences[len(s.sentences)-1]
	if last.shape&introduces != 0 && code != "" && len(code) <= maxSnippet && strings.Count(code, "\n") < 2 {
		last.Text += " `" + oneLine(strings.ReplaceAll(code, "\n", "` `")) + "`"
		last.shape &^= introduces | heading
	} else if last.shape&introduces != 0 {
		last.Text += " [code]"
	}
}

func (s *splitter) addLine(line string, indented bool) {
	form := shapeOf(line)
	if form&listItem != 0 && indented {
		form |= nested
	}
	if !s.verbatim {
		line = withoutMarkup(line, form)
	}
	line = oneLine(line)
	afterPasted := len(s.sentences) > s.first && s.sentences[len(s.sentences)-1].IsPasted()
	continuesLog := startsAlike(line, s.line) || indented && afterPasted
	if form&(listItem|tableRow|heading) == 0 && s.verbatim && (looksPasted(line) || continuesLog) {
		form |= pasted
	}
	afterCode := s.line == ""
	s.line = line
	lead := s.lead
	switch {
	case form&heading != 0:
		lead = -1
	case indented && s.item >= 0:
		lead = s.item
	case form&(listItem|tableRow) == 0 && (afterCode || lead != len(s.sentences)-1):
		lead = -1 // a paragraph after the list or the code
		s.lead = -1
	}
	start := len(s.sentences)
	s.addSentences(line, form, lead)
	if len(s.sentences) == start {
		return
	}
	last := len(s.sentences) - 1
	switch {
	case form&listItem != 0 && !indented:
		s.item = start
	case form&listItem != 0 || indented:
	case s.sentences[last].shape&(heading|introduces) != 0:
		s.lead = last
		s.item = -1
	case form&tableRow != 0 && (start == s.first || s.sentences[start-1].shape&tableRow == 0):
		s.sentences[start].shape |= heading
		s.lead = start
	default:
		s.item = -1
	}
}

func (s *splitter) addSentences(line string, form shape, lead int) {
	for line != "" {
		end := len(line)
		if form&(tableRow|heading) == 0 {
			end = sentenceEnd(line)
		}
		end = clauseEnd(line[:end])
		sentence := Sentence{Text: strings.TrimSpace(line[:end]), Lead: lead, shape: form}
		line = strings.TrimSpace(line[end:])
		if line == "…" { // the end of a quote that is quoted again
			sentence.Text += " …"
			line = ""
		}
		switch last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(sentence.Text, `)"`)); last {
		case '?', '？':
			sentence.shape |= question
		case ':', '：':
			sentence.shape |= introduces
			if len(sentence.Text) <= maxHeading && !s.verbatim {
				sentence.shape |= heading
			}
		}
		if form&listItem == 0 {
			lead = -1
		} else if form&startsLine != 0 {
			lead = len(s.sentences) // the rest of an item leans on its opening
		}
		s.sentences = append(s.sentences, sentence)
		form &^= startsLine | bold
	}
}

// sentenceEnd returns the length of a line's first sentence.
func sentenceEnd(line string) int {
	const shortest = len("12. No.")
	inCode := false
	for at, r := range line {
		switch r {
		case '`':
			inCode = !inCode && strings.Contains(line[at+1:], "`")
		case '。', '！', '？':
			return at + len("。")
		case '.', '!', '?':
			if !inCode && at >= shortest && strings.HasPrefix(line[at+1:], " ") && !isAbbreviation(line[:at]) {
				return at + 1
			}
		}
		if at > 2*maxSentence {
			return at // it will be split sooner anyway
		}
	}
	return len(line)
}

func isAbbreviation(before string) bool {
	switch strings.TrimLeft(before[strings.LastIndexByte(before, ' ')+1:], "(") {
	case "e.g", "i.e", "vs", "cf", "z.B", "z", "B", "bzw", "d.h", "p", "ej", "ex", "т.е", "т.к":
		return true
	}
	return false
}

// clauseEnd returns where to split a sentence that is too long, or else its length.
func clauseEnd(text string) int {
	if len(text) <= maxSentence {
		return len(text)
	}
	for _, separator := range []string{"; ", "；", " — ", ": ", ", ", "，", "、", " "} {
		if at := strings.LastIndex(text[:maxSentence], separator); at > maxSentence/3 {
			return at + len(separator)
		}
	}
	return len(strings.ToValidUTF8(text[:maxSentence], ""))
}
