package session

import (
	"encoding/json"
	"fmt"
	"strings"
)

// No CLI's format can hold all of a Session, so a transfer writes the rest as marks: a
// last line of NotePrefix and JSON, in a text or a tool's output. Marks lie in the text
// because that alone survives every CLI's resume and fork. RestoreCopy reads them.
//
// Copies outlive releases, so a field never changes its meaning.

// The two turns that end every copy.
const (
	ClosingNote = NotePrefix + "The conversation above was moved here"
	ClosingAck  = NotePrefix + "Understood. I will carry on from here with my own tools."
)

const (
	markStart  = "\n" + NotePrefix
	proseStart = "[Earlier tool call: "
)

// NoteKind says what a note of a transfer stands for.
type NoteKind string

// The kinds of note.
const (
	SummaryNote  NoteKind = "summary"
	PeerNote     NoteKind = "peer"
	AbsorbedNote NoteKind = "absorbed"
	DigestNote   NoteKind = "digest" // of the session's own start
	ShellNote    NoteKind = "shell"
	ImagesNote   NoteKind = "images" // from the calls of the turn before
	FillerNote   NoteKind = "filler"
)

// TurnMark is what a message in the user's role cannot say of itself.
type TurnMark struct {
	Note    NoteKind  `json:"note,omitempty"`
	MidTurn bool      `json:"mid_turn,omitempty"`
	Keeps   int       `json:"keeps,omitempty"`
	Shell   *CallMark `json:"shell,omitempty"`
	// Foreign is that of an Absorbed.
	Foreign bool `json:"foreign,omitempty"`
}

// CallMark is what a call's name, input and output cannot say to another CLI's reader.
type CallMark struct {
	Kind   Kind   `json:"kind"`
	Status Status `json:"status"`
	Exit   int    `json:"exit,omitempty"`
	// SubjectIn names the field of the input that holds the subject, to save repeating it.
	SubjectIn string   `json:"subject_in,omitempty"`
	Subject   string   `json:"subject,omitempty"`
	Dir       string   `json:"dir,omitempty"`
	Changes   []Change `json:"changes,omitempty"`
	// AlsoChanged was changed by what the copy leaves out, such as a subagent's turns.
	AlsoChanged []Change `json:"also_changed,omitempty"`
	Tasks       []Task   `json:"tasks,omitempty"`
	Choices     []Choice `json:"choices,omitempty"`
	Feedback    string   `json:"feedback,omitempty"`
	Plan        string   `json:"plan,omitempty"`
	Namespace   string   `json:"namespace,omitempty"`
	// ID is set if the copy has another for the call, or none.
	ID string `json:"id,omitempty"`
	// Origin is an index into the Origins of the ClosingMark.
	Origin int `json:"origin,omitempty"`
	// Images counts the call's share of the ImagesNote that follows.
	Images int `json:"images,omitempty"`
}

// ClosingMark ends the ClosingNote, and holds what concerns the whole copy.
type ClosingMark struct {
	// Origins are the session that was copied, and then those that it had copied calls from.
	Origins  []Key        `json:"origins"`
	Stop     Stop         `json:"stop,omitempty"`
	Prose    bool         `json:"prose,omitempty"`
	Branches []BranchMark `json:"branches,omitempty"`
	Rewound  []RewindMark `json:"rewound,omitempty"`
	// ForeignTurns is that of the Session.
	ForeignTurns int `json:"foreign_turns,omitempty"`
}

// BranchMark gives the Branch of the turns that follow the first After.
type BranchMark struct {
	After int    `json:"after"`
	Name  string `json:"name"`
}

// RewindMark is a Rewind.
type RewindMark struct {
	After   int      `json:"after"`
	Turns   int      `json:"turns"`
	Changes []Change `json:"changes,omitempty"`
}

// MarkLine returns a mark, with the line break before it.
func MarkLine[M TurnMark | CallMark | ClosingMark](mark M) string {
	var line strings.Builder
	line.WriteString(markStart)
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(mark) // strings and numbers always encode
	// A string in the mark must not open a call in prose.
	return strings.ReplaceAll(strings.TrimSuffix(line.String(), "\n"), proseStart, `\u005b`+proseStart[1:])
}

// cutMark takes the mark off a text that ends in one.
func cutMark[M TurnMark | CallMark | ClosingMark](text string) (body string, mark M, found bool) {
	text = "\n" + text // a reader may have trimmed the break before a mark that stood alone
	at := strings.LastIndex(text, markStart+"{")
	if at < 0 {
		return text[1:], mark, false
	}
	// A decoder stops at the end of the object: a CLI may have added to the text.
	if json.NewDecoder(strings.NewReader(text[at+len(markStart):])).Decode(&mark) != nil {
		return text[1:], *new(M), false
	}
	return strings.TrimPrefix(text[:at], "\n"), mark, true
}

// EscapeMarks keeps a transcript's own text from being read as a mark or a call.
func EscapeMarks(text string) string {
	text = strings.ReplaceAll(text, "[session-absorb", `[session-absorb\`)
	return strings.ReplaceAll(text, "[Earlier tool call", `[Earlier tool call\`)
}

func unescapeMarks(text string) string {
	text = strings.ReplaceAll(text, `[Earlier tool call\`, "[Earlier tool call")
	return strings.ReplaceAll(text, `[session-absorb\`, "[session-absorb")
}

// NoteText returns a note that has a heading of one line.
func NoteText(heading, body string) string { return NotePrefix + heading + "\n\n" + body }

func noteBody(text string) string {
	_, body, _ := strings.Cut(text, "\n\n")
	return body
}

// Prose writes a call as text, to follow that of its turn. The input must be one line,
// and the output must have been escaped.
func (c *Call) Prose() string {
	outcome := c.Status.WithExit(c.Exit)
	input := EscapeMarks(c.Input.Text())
	return fmt.Sprintf("\n\n%s%s %s]\n[Result (%s):]\n%s", proseStart, c.Name, input, outcome, c.Output.Text())
}

// parseProse undoes Prose for the calls at the end of a text.
func parseProse(text string) (said string, calls []Call) {
	parts := strings.Split(text, proseStart)
	for _, part := range parts[1:] {
		heading, result, _ := strings.Cut(part, "]\n")
		name, input, _ := strings.Cut(heading, " ")
		_, output, _ := strings.Cut(result, "\n")
		calls = append(calls, Call{Name: name, Input: Inline(unescapeMarks(input)), Output: Inline(output)})
	}
	return strings.TrimSpace(parts[0]), calls
}
