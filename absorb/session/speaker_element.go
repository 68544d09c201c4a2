package session

import (
	"slices"
	"strings"
)

// element is a pair of tags in a message, with what they enclose. No program escapes
// that, so an XML parser is of no use.
type element struct {
	name, attributes, body string
	start, end             int
}

// tag is an opening or a closing tag.
type tag struct {
	name, attributes string
	start, end       int
	closes           bool
}

// findElements returns the outermost elements of text, except those quoted as code.
func findElements(text string) []element {
	if !strings.Contains(text, "</") {
		return nil
	}
	var openings []tag
	closings := map[string][]tag{}
	for _, t := range findTags(text) {
		if t.closes {
			closings[t.name] = append(closings[t.name], t)
		} else {
			openings = append(openings, t)
		}
	}
	var elements []element
	scanned := 0
	fences := 0
	for _, opening := range openings {
		if opening.start < scanned {
			continue
		}
		before := text[scanned:opening.start]
		fences += strings.Count(before, "```")
		scanned = opening.start
		candidates := closings[opening.name]
		next, _ := slices.BinarySearchFunc(candidates, opening.end, func(t tag, at int) int { return t.start - at })
		if fences%2 == 1 || strings.HasSuffix(before, "`") || next == len(candidates) {
			continue
		}
		closing := candidates[next]
		elements = append(elements, element{
			name: opening.name, attributes: opening.attributes, body: text[opening.end:closing.start],
			start: opening.start, end: closing.end,
		})
		scanned = closing.end
	}
	return elements
}

func findTags(text string) []tag {
	var tags []tag
	for at := 0; ; {
		skipped := strings.IndexByte(text[at:], '<')
		if skipped < 0 {
			return tags
		}
		start := at + skipped
		at = start + 1
		length := strings.IndexAny(text[at:], "<>")
		if length < 0 {
			return tags
		}
		inside := text[at : at+length]
		isClosed := text[at+length] == '>'
		content, closes := strings.CutPrefix(inside, "/")
		attributes := strings.TrimLeftFunc(content, isNameCharacter)
		name := content[:len(content)-len(attributes)]
		isWellFormed := name != "" && (attributes == "" || attributes[0] <= ' ')
		if isClosed && isWellFormed && !strings.HasSuffix(attributes, "/") {
			at += length + 1
			tags = append(tags, tag{name: name, attributes: attributes, start: start, end: at, closes: closes})
		}
	}
}

func isNameCharacter(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("-_:.", r)
}

// without returns text without some of its elements.
func without(text string, elements []element) string {
	var out strings.Builder
	done := 0
	for _, e := range elements {
		out.WriteString(text[done:e.start])
		done = e.end
	}
	return strings.TrimSpace(out.String() + text[done:])
}

// hasProgramName reports a name of several words, such as system-reminder or turn_aborted.
// HTML's names, and most that people make up, are one word.
func (e element) hasProgramName() bool {
	return strings.ContainsAny(e.name, "-_") || e.name == "skill" || e.name == "system"
}

// namesHarness reports a name that speaks of the agent's own machinery.
func (e element) namesHarness() bool {
	const machinery = "system reminder instruction instructions context hook ide " +
		"notification environment caveat metadata"
	return hasWord(e.name, machinery) && !e.hasStyling()
}

func (e element) wrapsUser() bool {
	first, rest, _ := strings.Cut(strings.ReplaceAll(e.name, "-", "_"), "_")
	isTwoWords := !strings.Contains(rest, "_")
	return isTwoWords && hasWord(first, "user human") && hasWord(rest, "query request input prompt message task")
}

func (e element) isFromPeer() bool {
	if !e.hasProgramName() || !hasWord(e.name, "message msg mail") || e.hasStyling() {
		return false
	}
	return hasWord(e.name, "agent subagent teammate peer") || hasWord(e.attributes, "from sender")
}

func (e element) isPaste() bool { return e.hasProgramName() && hasWord(e.name, "pasted") }

// hasStyling reports the attributes of a web component.
func (e element) hasStyling() bool {
	return hasWord(e.attributes, "class style slot href xmlns click")
}

func (e element) holdsMarkup() bool {
	return e.hasStyling() || strings.HasPrefix(strings.TrimSpace(e.body), "<")
}

// holdsSentences tells what a program says to the model from a label or a value.
func (e element) holdsSentences() bool {
	body := strings.TrimSpace(e.body)
	return strings.Contains(body, " ") && strings.HasSuffix(body, ".")
}

// isIntroduced reports an element that follows a colon.
func (e element) isIntroduced(text string) bool {
	before := strings.TrimSpace(text[:e.start])
	return strings.HasSuffix(before, ":") || strings.HasSuffix(before, "：")
}

// isInSentence reports an element with words on both sides of it, on the same line.
func (e element) isInSentence(text string) bool {
	before := strings.TrimRight(text[:e.start], " \t")
	after := strings.TrimLeft(text[e.end:], " \t\r")
	startsLine := before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, ">")
	endsLine := after == "" || after[0] == '\n' || after[0] == '<'
	return !startsLine && !endsLine
}
