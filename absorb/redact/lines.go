package redact

import "strings"

// lineBefore returns the end of the line that leads up to i.
func lineBefore(s string, i int) string {
	line := s[max(0, i-lookahead):i]
	return line[strings.LastIndexByte(line, '\n')+1:]
}

// lineAfter returns the start of what is left of the line at i.
func lineAfter(s string, i int) string {
	line, _, _ := strings.Cut(s[i:min(len(s), i+lookahead)], "\n")
	return strings.TrimRight(line, " \t\r")
}

// endsLine reports whether at most a comment or a closing quote follows i.
func endsLine(s string, i int) bool {
	next := blank.skip(s, i, lookahead)
	return next == len(s) || isOneOf(s, next, "\r\n") || next > i && s[next] == '#' || quoteAt(s, i) != ""
}

// startsLine reports whether only a margin comes before i: a line number, a
// diff's sign, a comment or list mark, an opening quote.
func startsLine(s string, i int) bool {
	lead := strings.TrimRight(lineBefore(s, i), " \t+-#>*/")
	if lead == "" || isOneOf(lead, len(lead)-1, `"'`) {
		return true
	}
	lead = strings.TrimRight(lead, " :|│→")
	return digit.at(lead, len(lead)-1)
}

// isIndented does not take the tab after a line number for indentation.
func isIndented(s string, i int) bool {
	return blank.at(s, i-1) && (blank.at(s, i-2) || s[i-1] == '\t' && !digit.at(s, i-2))
}

// nextLine returns where the text of the next line starts, past one empty line and
// any margin. It reports false if more than blanks is left of the line at i.
func nextLine(s string, i int) (start int, ok bool) {
	for range 2 {
		i = blank.skip(s, i, lookahead)
		if byteAt(s, i) == '\r' {
			i++
		}
		if byteAt(s, i) != '\n' {
			break
		}
		isDiff := isOneOf(lineBefore(s, i), 0, "+-") && isOneOf(s, i+1, "+-") && !blank.at(s, i+2)
		if isDiff {
			i++
		}
		i = afterMargin(s, i+1)
		ok = true
	}
	return i, ok
}

// afterMargin passes indentation, a diff's sign, and a line number as editors and
// grep print it: "12\t", "12→", "12| ", "app.yml:12: ", "app.yml-12- ".
func afterMargin(s string, i int) int {
	i = blank.skip(s, i, lookahead)
	number := digit.skip(s, i, 8)
	field := printable.skip(s, i, lookahead)
	switch {
	case number > i && strings.HasPrefix(s[number:], "→"):
		i = number + len("→")
	case number > i && (byteAt(s, number) == '|' || blank.at(s, number)):
		i = number + 1
	case field > i+1 && isOneOf(s, field-1, ":-") && digit.at(s, field-2) && blank.at(s, field):
		i = field
	}
	i = blank.skip(s, i, lookahead)
	if isOneOf(s, i, "+-#>") && !printable.at(s, i+1) && (s[i] != '-' || !printable.at(s, i+2)) {
		i++
	}
	return blank.skip(s, i, lookahead)
}

// wordBefore returns the word that ends before i, past any of the given marks.
func wordBefore(s string, i int, marks string) string {
	for limit := i - 8; i > limit && isOneOf(s, i-1, marks); {
		i--
	}
	return s[alnum.skipBack(s, i, longestWord):i]
}
