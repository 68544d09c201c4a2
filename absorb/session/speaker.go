package session

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// MessageParts is a message in the user's role, split by who wrote it.
type MessageParts struct {
	User string // the person's words
	Peer string // what another agent sent
	// Program holds what a CLI, an editor or a plugin added, each piece as it was written.
	Program []string
}

// SplitByAuthor decides who wrote each part of a message in the user's role. Every
// release and plugin brings new wrappers, so it goes by their shape. userTags name the
// elements in which a CLI wraps the person's words, if <user_query> and its like do not
// cover them. A reader should first use what its format says of a message's origin.
func SplitByAuthor(text string, userTags ...string) MessageParts {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, NotePrefix) {
		return MessageParts{User: text}
	}
	if context, request, found := cutRequestHeading(text); found {
		return MessageParts{User: unwrapPastes(request), Program: []string{context}}
	}
	if isProgramMessage(text) {
		return MessageParts{Program: []string{text}}
	}
	elements := findElements(text)
	if len(elements) == 0 {
		return MessageParts{User: text}
	}
	m := message{text: text, elements: elements, prose: without(text, elements)}
	if parts, found := m.splitAtUserWrapper(userTags); found {
		return parts
	}
	if parts, found := m.splitAtPeerMessages(); found {
		return parts
	}
	return m.splitOffInjections()
}

// cutRequestHeading splits an editor's context from the request below it.
func cutRequestHeading(text string) (context, request string, found bool) {
	if !strings.HasPrefix(text, "#") && !strings.HasPrefix(text, "<") {
		return "", "", false
	}
	context, rest, found := strings.Cut("\n"+text, "\n## My request")
	addressee, request, hasColon := strings.Cut(rest, ":")
	isHeading := addressee == "" || strings.HasPrefix(addressee, " for ") && !strings.Contains(addressee, "\n")
	return strings.TrimSpace(context), strings.TrimSpace(request), found && hasColon && isHeading
}

// isProgramMessage recognises the messages that a program sends without a wrapper.
func isProgramMessage(text string) bool {
	firstLine, _, _ := strings.Cut(text, "\n")
	isInstructionFile := strings.HasPrefix(firstLine, "# ") && strings.Contains(firstLine, ".md instructions")
	return isInstructionFile || strings.HasPrefix(text, "[SYSTEM") || isEvent(text)
}

// isEvent reports one line of JSON about a task, a tool or an agent.
func isEvent(text string) bool {
	if !strings.HasPrefix(text, "{") || strings.Contains(text, "\n") || !gjson.Valid(text) {
		return false
	}
	for key, value := range gjson.Parse(text).ForEach {
		name := strings.ToLower(key.Str)
		subject, isID := strings.CutSuffix(name, "id")
		if isID && hasWord(subject, "task tool tooluse agent subagent hook") {
			return true
		}
		if name == "type" && hasWord(value.Str, "notification") {
			return true
		}
	}
	return false
}

// message is a text that has elements.
type message struct {
	text     string
	elements []element
	prose    string // the text around the elements
}

func (m message) splitAtUserWrapper(userTags []string) (parts MessageParts, found bool) {
	var words []string
	for _, e := range m.elements {
		// With words around it, a wrapper that the reader did not name is one that the person quotes.
		if slices.Contains(userTags, e.name) || m.prose == "" && e.wrapsUser() {
			words = append(words, strings.TrimSpace(e.body))
		} else {
			parts.Program = append(parts.Program, m.text[e.start:e.end])
		}
	}
	if m.prose != "" {
		parts.Program = append(parts.Program, m.prose)
	}
	parts.User = unwrapPastes(strings.Join(words, "\n\n"))
	return parts, len(words) > 0
}

// splitAtPeerMessages takes a lead-in line, and whatever follows the messages, for the
// CLI's. A longer lead-in or a question is that of a person who quotes a message.
func (m message) splitAtPeerMessages() (parts MessageParts, found bool) {
	first := slices.IndexFunc(m.elements, element.isFromPeer)
	if first < 0 {
		return MessageParts{}, false
	}
	leadIn := without(m.text[:m.elements[first].start], m.elements[:first])
	if strings.Contains(leadIn, "\n") || strings.ContainsAny(m.prose, "?？") {
		return MessageParts{}, false
	}
	var messages []string
	for _, e := range m.elements {
		body := strings.TrimSpace(e.body)
		if e.isFromPeer() && !isEvent(body) {
			messages = append(messages, body)
		} else {
			parts.Program = append(parts.Program, m.text[e.start:e.end])
		}
	}
	if m.prose != "" {
		parts.Program = append(parts.Program, m.prose)
	}
	parts.Peer = strings.TrimSpace(strings.Join(messages, "\n\n"))
	return parts, true
}

func (m message) splitOffInjections() MessageParts {
	// Whoever writes <task> or <div> writes markup, and so may write <success_criteria>.
	writesMarkup := slices.ContainsFunc(m.elements, func(e element) bool { return !e.hasProgramName() })
	refersToPaste := hasWord(m.prose, "this these above below following html xml markup tag element component")
	first, last := m.proseBounds()

	var parts MessageParts
	var injected []element
	for _, e := range m.elements {
		isAtEdge := e.end <= first || e.start >= last
		switch {
		case !e.hasProgramName(), e.isPaste(), e.isInSentence(m.text):
			continue
		case e.namesHarness():
		case writesMarkup:
			continue
		case m.prose == "":
		case !isAtEdge, e.isIntroduced(m.text), e.holdsMarkup(), refersToPaste && !e.holdsSentences():
			continue
		}
		injected = append(injected, e)
		parts.Program = append(parts.Program, m.text[e.start:e.end])
	}
	parts.User = unwrapPastes(without(m.text, injected))
	return parts
}

// proseBounds returns where the first prose starts, and where the last ends.
func (m message) proseBounds() (first, last int) {
	for _, e := range m.elements {
		if strings.TrimSpace(m.text[first:e.start]) != "" {
			break
		}
		first = e.end
	}
	last = len(m.text)
	for _, e := range slices.Backward(m.elements) {
		if strings.TrimSpace(m.text[e.end:last]) != "" {
			break
		}
		last = e.start
	}
	return first, last
}

// unwrapPastes removes the tags that a CLI puts around what the person pasted.
func unwrapPastes(text string) string {
	var out strings.Builder
	done := 0
	for _, e := range findElements(text) {
		if e.isPaste() {
			out.WriteString(text[done:e.start])
			out.WriteString(strings.Trim(e.body, "\r\n"))
			done = e.end
		}
	}
	return strings.TrimSpace(out.String() + text[done:])
}

// hasWord reports whether text has one of some words, which are in lower case.
func hasWord(text, words string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		for wanted := range strings.FieldsSeq(words) {
			if strings.EqualFold(word, wanted) {
				return true
			}
		}
	}
	return false
}
