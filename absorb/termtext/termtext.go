// Package termtext makes transcript text fit to show: free of terminal controls,
// and no longer than its place allows. Mask secrets before cutting.
package termtext

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Clean drops escape sequences, invalid UTF-8, and characters that move the
// cursor or reorder text. Newlines and tabs stay.
func Clean(text string) string {
	if isClean(text) {
		return text
	}
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\ufffd")
	}
	if strings.Contains(text, "\x1b") {
		// Line by line, so that a sequence which never ends swallows no more.
		var stripped strings.Builder
		for line := range strings.SplitSeq(text, "\n") {
			stripped.WriteString(ansi.Strip(line) + "\n")
		}
		text = strings.TrimSuffix(stripped.String(), "\n")
	}
	return strings.Map(cleanRune, text)
}

func cleanRune(r rune) rune {
	switch {
	case r >= ' ' && r <= '~', r == '\n', r == '\t':
		return r
	case r == '\u2028', r == '\u2029':
		return '\n'
	case unicode.IsControl(r), r >= '\u202a' && r <= '\u202e', r >= '\u2066' && r <= '\u2069':
		return -1
	}
	return r
}

func isClean(text string) bool {
	for _, r := range text {
		if (r < ' ' || r > '~') && (r == utf8.RuneError || cleanRune(r) != r) {
			return false
		}
	}
	return true
}

// Line returns text as one clean line of at most limit characters.
func Line(text string, limit int) string {
	text = strings.TrimSpace(Clean(text))
	if len(text) <= limit && !strings.ContainsAny(text, "\n\t") && !strings.Contains(text, "  ") {
		return text
	}
	var line strings.Builder
	line.Grow(min(len(text), limit+limit/4))
	count := 0
	for word := range strings.FieldsSeq(text) {
		if count > limit+1 {
			break
		}
		count += utf8.RuneCountInString(word) + 1
		if line.Len() > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(word)
	}
	return Clip(line.String(), limit)
}

// Clip cuts text to at most limit characters, the last of them an ellipsis.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	var count, cut int
	for offset := range text {
		count++
		if count == limit {
			cut = offset
		} else if count > limit {
			return strings.TrimRight(text[:cut], " ") + "…"
		}
	}
	return text
}

// Ends keeps about limit bytes from the two ends of text, and says what it cut.
func Ends(text string, limit int) string {
	const noteSize = 40
	if len(text) <= limit || len(text) <= noteSize {
		return text
	}
	half := max(limit-noteSize, 0) / 2
	head := strings.ToValidUTF8(text[:half], "")
	tail := strings.ToValidUTF8(text[len(text)-half:], "")
	return fmt.Sprintf("%s\n[… %d bytes cut …]\n%s", head, len(text)-len(head)-len(tail), tail)
}

// Quote returns text as a Markdown block quote, in which it can neither start a
// section nor close a fence of the page around it.
func Quote(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimSpace(Clean(text)), "\n", "\n> ")
}

// Age says how long before now a time was, as in "25 min ago".
func Age(then, now time.Time) string {
	switch age := now.Sub(then); {
	case then.IsZero():
		return "at an unknown time"
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%d min ago", age/time.Minute)
	case age < 48*time.Hour:
		return fmt.Sprintf("%d h ago", age/time.Hour)
	default:
		return fmt.Sprintf("%d days ago", age/(24*time.Hour))
	}
}

// Resets says when a limit ends, as in "resets 15:04" or "reset 5 min ago".
func Resets(at, now time.Time) string {
	if !at.After(now) {
		return "reset " + Age(at, now)
	}
	layout := "15:04"
	if at.Sub(now) > 20*time.Hour {
		layout = "Mon 2 Jan 15:04"
	}
	return "resets " + at.In(now.Location()).Format(layout)
}

// Count returns a number with its noun, which takes "s" in the plural.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Alternatives joins words as in "a, b or c".
func Alternatives(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
