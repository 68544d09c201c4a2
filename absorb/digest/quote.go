package digest

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"session-absorb/absorb/redact"
	"session-absorb/absorb/termtext"
)

// shortQuote is the length of a task, a command or an error line.
const shortQuote = 200

type quoter struct{ masker *redact.Masker }

func (q quoter) line(text string, limit int) string {
	return termtext.Line(q.masker.Text(termtext.Clean(text)), limit)
}

// gist masks text and shortens it.
func (q quoter) gist(text string, limit int, cued func(string) bool) string {
	return shorten(q.masker.Text(termtext.Clean(text)), limit, cued)
}

// said quotes the user. With room to spare, a digest shows a longer Text.
func (q quoter) said(turn int, text string, limit int, roomy bool) Quote {
	// Some CLIs append the file of a skill that a prompt mentions.
	text, _, _ = strings.Cut(q.masker.Text(termtext.Clean(text)), "\n\n---\nname: ")
	quote := Quote{Turn: turn, Text: shorten(text, limit, isRule)}
	if roomy && len(text) > limit {
		quote.short, quote.Text = quote.Text, shorten(text, 3*limit, isRule)
	}
	return quote
}

// shorten keeps the sentences that matter most: the first few, those with a cue,
// the last, and then the others in order. People state the point after a pasted
// log as often as before it.
func shorten(text string, limit int, cued func(string) bool) string {
	whole := termtext.Line(text, limit+2)
	if utf8.RuneCountInString(whole) <= limit {
		return whole
	}
	parts := sentences(text)
	kept := make([]string, len(parts))
	room := limit
	// Counting is cheaper than cutting; a run of spaces can only make it too cautious.
	mayFit := func(i, most int) bool { return min(utf8.RuneCountInString(parts[i]), most) < room }
	keep := func(i, most int) bool {
		if kept[i] != "" || !mayFit(i, most) {
			return kept[i] != ""
		}
		part := termtext.Line(parts[i], most)
		size := utf8.RuneCountInString(part) + len(" . ")
		if size <= room {
			kept[i], room = part, room-size
		}
		return kept[i] != ""
	}
	if len(parts) == 1 || !keep(0, limit*2/3) {
		return termtext.Clip(whole, limit)
	}
	for i := 1; i < len(parts) && room-len(parts[i]) > limit*2/3; i++ {
		keep(i, limit)
	}
	if last := len(parts) - 1; cued(parts[last]) {
		keep(last, limit/3)
	}
	for i := range parts {
		if kept[i] == "" && mayFit(i, limit/2) && cued(parts[i]) {
			keep(i, limit/2)
		}
	}
	keep(len(parts)-1, limit/3)
	for i := 0; i < len(parts) && keep(i, limit/2); i++ {
	}
	for i := range kept {
		if kept[i] == "" {
			kept[i] = "…"
		}
	}
	return strings.ReplaceAll(strings.Join(slices.CompactFunc(kept, func(a, b string) bool { return a == "…" && b == "…" }), " "), "… …", "…")
}

// sentences splits text at full stops, and at the ends of lines that were not wrapped.
func sentences(text string) []string {
	var parts []string
	text = strings.ReplaceAll(text, "。", "。\n")
	start := 0
	for end := 0; end < len(text); {
		i := end + strings.IndexAny(text[end:], ".!?\n")
		if i < end {
			i = len(text) - 1
		}
		end = i + 1
		stop := text[i] != '\n' && strings.HasPrefix(text[end:], " ") && end-start > len("12.")
		if stop || text[i] == '\n' && !wrapped(text[start:i], text[end:]) || end == len(text) {
			if part := strings.TrimSpace(text[start:end]); part != "" {
				parts = append(parts, part)
			}
			start = end
		}
	}
	return parts
}

func wrapped(before, after string) bool {
	const shortestWrap = 60
	line := before[strings.LastIndexByte(before, '\n')+1:]
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(line, " "))
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, " "))
	return len(line) >= shortestWrap && len(before) < cueWindow && (unicode.IsLetter(last) || last == ',') && unicode.IsLower(next)
}

// cueWindow bounds how much of each end of a text is searched for cues.
const cueWindow = 2000

// hasCue reports whether cue accepts a lower-case word of text, given the one before.
func hasCue(text string, cue func(before, word string) bool) bool {
	if len(text) > 2*cueWindow {
		return hasCue(text[:cueWindow], cue) || hasCue(text[len(text)-cueWindow:], cue)
	}
	text = strings.ReplaceAll(text, "’", "'")
	before, start, isLower := "", 0, true
	for i, r := range text {
		if r >= 'a' && r <= 'z' || r == '\'' {
			continue
		}
		if r >= 'A' && r <= 'Z' || r >= utf8.RuneSelf && unicode.IsLetter(r) {
			isLower = false
			continue
		}
		if word := text[min(start, i):i]; word != "" {
			if !isLower {
				word, isLower = strings.ToLower(word), true
			}
			if cue(before, word) {
				return true
			}
			before = word
		}
		start = i + utf8.RuneLen(r)
	}
	return start < len(text) && cue(before, strings.ToLower(text[start:]))
}

// isRule is true of words with which people forbid, insist and correct.
func isRule(text string) bool {
	return hasCue(text, func(before, word string) bool {
		switch word {
		case "don't", "dont", "never", "always", "must", "mustn't", "shouldn't", "instead", "avoid", "stop", "wrong",
			"no", "nope", "without", "only", "keep", "leave", "prefer", "rather", "actually", "wait", "revert", "undo",
			"not", "important", "remember", "nicht", "pas", "nunca", "não", "не", "нет":
			return true
		case "sure":
			return before == "make"
		}
		return word[0] >= utf8.RuneSelf && containsAny(word, "不要", "不能", "不用", "不对", "别", "必须", "禁止", "ないで", "必ず", "하지", "말고")
	})
}

// isFinding is true of words with which an agent states a conclusion.
func isFinding(text string) bool {
	return hasCue(text, func(before, word string) bool {
		switch word {
		case "because", "cause", "caused", "causes", "culprit", "reason", "found", "confirmed", "means", "decided", "however", "blocked", "remaining":
			return true
		case "out":
			return before == "turns" || before == "ruled"
		case "is", "was":
			return before == "problem" || before == "issue" || before == "bug" || before == "fix"
		}
		return word[0] >= utf8.RuneSelf && containsAny(word, "原因", "因为", "发现")
	})
}

// isFiller is true of a prompt that means nothing without the turn before it.
func isFiller(text string) bool {
	const longest = 40
	return len(text) <= longest && !strings.ContainsFunc(text, unicode.IsDigit) && !hasCue(text, func(_, word string) bool {
		return !strings.Contains(" hi hello hey there ok okay k yes y yep yeah sure go on ahead continue proceed resume please thanks thank you do it looks good great nice excellent perfect awesome work job lgtm 继续 ", " "+word+" ")
	})
}

// isSmallTalk is true of a reply that is too short to report anything, or that only asks.
func isSmallTalk(text string) bool {
	text = strings.TrimSpace(text)
	return len(text) < 25 || len(text) < 100 && strings.HasSuffix(text, "?")
}

// isOwnCommand is true of "/absorb here" and its kin, which ask for no work.
func isOwnCommand(text string) bool {
	if !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "$") {
		return false
	}
	name := text[1:]
	if end := strings.IndexFunc(name, unicode.IsSpace); end >= 0 {
		name = name[:end]
	}
	return slices.Contains([]string{"absorb", "session-absorb", "handoff", "inbox", "ack"}, strings.ToLower(name))
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
