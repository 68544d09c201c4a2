package sentence

import (
	"strings"
	"unicode"
)

func shapeOf(line string) shape {
	form := startsLine
	if strings.Contains(line, "**") {
		form |= bold
	}
	switch {
	case line[0] == '#' && strings.HasPrefix(strings.TrimLeft(line, "#"), " "):
		form |= heading
	case line[0] == '|':
		form |= tableRow
	case markerSize(line) > 0:
		form |= listItem
	case strings.HasPrefix(line, "**") && strings.Index(line[2:], "**") == len(line)-4 && len(line) <= maxHeading &&
		!strings.HasSuffix(line, ".**"):
		form |= heading
	}
	return form
}

// isDirective reports a line such as "::git-push{…}", which tells an app to show a button.
func isDirective(line string) bool {
	return strings.HasPrefix(line, "::git-") && strings.HasSuffix(line, "}")
}

// markerSize is the length of the "- " or "12. " that opens a list item, or 0.
func markerSize(line string) int {
	const longest = len("12.")
	marker, _, found := strings.Cut(line[:min(len(line), longest+1)], " ")
	number := strings.TrimRight(marker, ".)")
	if found && (marker == "-" || marker == "*" || marker == "•" || number != marker && isNumber(number)) {
		return len(marker) + 1
	}
	return 0
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// withoutMarkup drops the Markdown that costs room and says nothing.
func withoutMarkup(line string, form shape) string {
	line = withoutLinkTargets(withoutBold(strings.TrimPrefix(line, "> ")))
	switch {
	case form&heading != 0:
		line = strings.TrimLeft(line, "# ")
		if !strings.HasSuffix(line, "?") {
			line = strings.TrimSuffix(line, ":") + ":"
		}
	case form&tableRow != 0:
		line = strings.Trim(line, "| ")
	}
	return line
}

// withoutBold leaves the stars in code alone, as in `**/*.go`.
func withoutBold(line string) string {
	if !strings.Contains(line, "**") {
		return line
	}
	parts := strings.Split(line, "`")
	stars := 0
	for i := 0; i < len(parts); i += 2 {
		stars += strings.Count(parts[i], "**")
		parts[i] = strings.ReplaceAll(parts[i], "**", "")
	}
	if stars%2 != 0 {
		return line
	}
	return strings.Join(parts, "`")
}

// withoutLinkTargets turns "[label](target)" into the label. A web address stays,
// unless the label is a number that names the page.
func withoutLinkTargets(line string) string {
	var kept strings.Builder
	for {
		before, after, found := strings.Cut(line, "](")
		open := strings.LastIndexByte(before, '[')
		target, rest, closed := strings.Cut(after, ")")
		isLink := found && closed && open >= 0 && strings.ContainsAny(target, "/.") && !strings.Contains(target, " ")
		if !isLink || strings.Count(before[:open], "`")%2 == 1 {
			break
		}
		label := before[open+1:]
		kept.WriteString(before[:open] + label)
		if strings.HasPrefix(target, "http") && label != target && !strings.Contains(label, "#") {
			kept.WriteString(" (" + target + ")")
		}
		line = rest
	}
	if kept.Len() == 0 {
		return line
	}
	return kept.String() + line
}

func oneLine(text string) string {
	text = strings.TrimSpace(text)
	if strings.Contains(text, "  ") || strings.IndexByte(text, '\t') >= 0 || strings.IndexByte(text, '\n') >= 0 {
		return strings.Join(strings.Fields(text), " ")
	}
	return text
}

// looksPasted is true of a line of which most is not words, leaving aside what is in backticks.
func looksPasted(line string) bool {
	words, others := 0, 0
	inCode := false
	for field := range strings.SplitSeq(line, " ") {
		ticks := strings.Count(field, "`")
		switch {
		case inCode || ticks > 0 || isWord(field):
			words++
		case !strings.HasPrefix(field, "http"):
			others++
		}
		inCode = inCode != (ticks%2 == 1)
	}
	return others >= 3 && others >= words || startsLikeOutput(line)
}

// startsLikeOutput knows a shell's prompt, a test runner's banner and a "[tag]".
func startsLikeOutput(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	switch first {
	case "$", "❯", "➜", "===", "---", "FAIL", "PASS":
		return true
	}
	return strings.HasPrefix(first, "[") && strings.HasSuffix(first, "]")
}

// isWord is true of letters with the punctuation of prose, and of a run of an unspaced script.
func isWord(field string) bool {
	field = strings.TrimFunc(field, unicode.IsPunct)
	isForeign := func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("-'’", r) }
	return field != "" && (!strings.ContainsFunc(field, isForeign) || strings.ContainsFunc(field, isUnspaced))
}

// startsAlike is true of lines that open with the same word or sign, as those of a log do.
func startsAlike(a, b string) bool {
	const enough = 4
	return len(a) > enough && len(b) > enough && a[:enough] == b[:enough] && !unicode.IsLetter(firstRune(a))
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
