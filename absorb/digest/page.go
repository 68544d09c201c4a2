package digest

import (
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"session-absorb/absorb/termtext"
)

// page is Markdown that is being written.
type page struct{ strings.Builder }

// section writes a heading and its lines, or nothing if there are none.
func (p *page) section(heading string, lines []string) {
	if len(lines) == 0 {
		return
	}
	p.WriteString("\n## " + heading + "\n")
	for _, line := range lines {
		p.WriteString(line)
		p.WriteByte('\n')
	}
}

// sizeOf counts the characters of lines, with their line breaks.
func sizeOf(lines []string) int {
	size := 0
	for _, line := range lines {
		size += utf8.RuneCountInString(line) + 1
	}
	return size
}

// within keeps the first lines that fit in room characters, and counts the rest.
// With any room at all, it keeps the start of the first.
func within(lines []string, room int) []string {
	if room <= 0 {
		return nil
	}
	const leastLine = 80
	var kept []string
	for i, line := range lines {
		if i == 0 {
			line = termtext.Clip(line, max(room, leastLine))
		}
		room -= utf8.RuneCountInString(line) + 1
		if room < 0 && i > 0 {
			return append(kept, fmt.Sprintf("and %d more", len(lines)-i))
		}
		kept = append(kept, line)
	}
	return kept
}

// largest returns the largest n from 1 to most that fits, or 0.
func largest(most int, fits func(n int) bool) int {
	return sort.Search(most, func(n int) bool { return !fits(n + 1) })
}

// spoken returns each quote's line, with its speaker.
func spoken(quotes []Quote) []string {
	lines := make([]string, len(quotes))
	for i, q := range quotes {
		lines[i] = q.line(q.speaker() + ": ")
	}
	return lines
}

// unattributed returns each quote's line, for a section whose heading names the speaker.
func unattributed(quotes []Quote) []string {
	lines := make([]string, len(quotes))
	for i, q := range quotes {
		lines[i] = q.line("")
		if q.isUnusualSpeaker() {
			lines[i] = q.line(q.speaker() + ": ")
		}
	}
	return lines
}
