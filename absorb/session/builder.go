package session

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Builder makes a Session out of what a reader finds, in the order in which it
// happened. It numbers the turns, pairs calls with their results, resolves paths,
// and works out the title, the times and how the last request ended.
//
// A reader sets the header's other fields, such as Cwd and Model, directly and at
// any time before Finish. The zero value is ready.
type Builder struct {
	Session

	calls     map[string]callPlace // by id; of two with one id, the later
	turnIDs   map[string]bool
	reasoning int // thinking blocks that wait for the reply that they belong to
}

type callPlace struct{ turn, call int }

// Prompt adds a message that the transcript files under the user. What a program
// put there is left out, and what another agent sent becomes a Peer turn.
// userTags are those of SplitByAuthor.
func (b *Builder) Prompt(turn Turn, userTags ...string) {
	parts := SplitByAuthor(turn.Text, userTags...)
	for _, text := range parts.Program {
		b.AddInjected(text)
	}
	turn.Role = User
	turn.Text = parts.User
	if parts.Peer != "" {
		turn.Role = Peer
		turn.Text = parts.Peer
	}
	b.Add(turn)
}

// Reply adds a message of the model. If it holds only reasoning, that is counted
// with the next one.
func (b *Builder) Reply(turn Turn) {
	turn.Role = Assistant
	b.Add(turn)
}

// Add adds a turn whose role and text the reader is sure of. An empty turn is
// dropped, unless it is a Summary.
func (b *Builder) Add(turn Turn) {
	turn.Text = strings.TrimSpace(turn.Text)
	b.reasoning += turn.Reasoning
	if turn.Role != Summary && turn.Text == "" && len(turn.Calls)+len(turn.Images) == 0 {
		return
	}
	if turn.Role == Assistant {
		turn.Reasoning = b.reasoning
	}
	b.reasoning = 0
	turn.Number = len(b.Turns) + 1
	turn.ID = b.uniqueID(turn)
	turn.Keeps = min(max(turn.Keeps, 0), len(b.Turns))
	b.Turns = append(b.Turns, turn)
	b.indexCalls(0)

	switch {
	case turn.Role == Summary:
	case turn.Role == Assistant && len(turn.Calls) == 0:
		b.End(turn.Time, Answered, "")
	default:
		b.End(turn.Time, Unfinished, "")
	}
}

func (b *Builder) uniqueID(turn Turn) string {
	if b.turnIDs == nil {
		b.turnIDs = map[string]bool{}
	}
	id := cmp.Or(turn.ID, "turn-"+strconv.Itoa(turn.Number))
	for b.turnIDs[id] {
		id += "-" + strconv.Itoa(turn.Number)
	}
	b.turnIDs[id] = true
	return id
}

// AddCall adds a call to the model's last message, for formats that record each
// call by itself. It opens a reply if the last turn is not the model's.
func (b *Builder) AddCall(at time.Time, call Call) {
	last := len(b.Turns) - 1
	if last < 0 || b.Turns[last].Role != Assistant {
		b.Reply(Turn{Time: at, Calls: []Call{call}})
		return
	}
	b.Turns[last].Calls = append(b.Turns[last].Calls, call)
	b.indexCalls(len(b.Turns[last].Calls) - 1)
	b.End(at, Unfinished, "")
}

func (b *Builder) indexCalls(from int) {
	if b.calls == nil {
		b.calls = map[string]callPlace{}
	}
	last := len(b.Turns) - 1
	for i := from; i < len(b.Turns[last].Calls); i++ {
		b.calls[b.Turns[last].Calls[i].ID] = callPlace{last, i}
	}
}

// FindCall returns the call with an id, or nil. It is valid until another is added.
func (b *Builder) FindCall(id string) *Call {
	place, found := b.calls[id]
	if !found {
		return nil
	}
	return &b.Turns[place.turn].Calls[place.call]
}

// NextUnanswered returns the first call of the last turn that has no result, or
// nil. It serves formats that match results to calls by position.
func (b *Builder) NextUnanswered() *Call {
	if len(b.Turns) == 0 {
		return nil
	}
	calls := b.Turns[len(b.Turns)-1].Calls
	i := slices.IndexFunc(calls, func(call Call) bool { return call.Status == Unanswered })
	if i < 0 {
		return nil
	}
	return &calls[i]
}

// Result is how a call ended.
type Result struct {
	// Status is Succeeded if empty. A call with an exit code other than 0 has failed.
	Status Status
	Exit   int
	Output Payload
	Images []Image
}

// Answer gives a call its result. It does nothing to a nil call, since a transcript
// may hold a result whose call is lost.
func (c *Call) Answer(result Result) {
	if c == nil {
		return
	}
	c.Status = cmp.Or(result.Status, Succeeded)
	c.Exit = result.Exit
	c.Output = result.Output
	if c.Status == Succeeded && c.Exit != 0 {
		c.Status = Failed
	}
	if len(result.Images) > 0 {
		c.EditDetail().Images = result.Images
	}
}

// AddShellRun adds a command that the user ran with "!".
func (b *Builder) AddShellRun(call Call) {
	b.Shell = append(b.Shell, ShellRun{After: len(b.Turns), Call: call})
	b.AddInjected(call.Output.Text())
}

// AddInjected notes text that a hook or the CLI put in the context. It is kept only
// if it is a digest or a brief.
func (b *Builder) AddInjected(text string) {
	if IsAbsorbed(text) {
		b.Absorbed = append(b.Absorbed, Absorbed{After: len(b.Turns), Text: text})
	}
}

// End says how the request has ended so far. A later turn overrides it.
func (b *Builder) End(at time.Time, stop Stop, detail string) {
	b.Stop = stop
	b.StopDetail = detail
	b.ResetsAt = time.Time{}
	b.UpdatedAt = cmp.Or(at, b.UpdatedAt)
}

// SetTitle sets the title that the CLI or the user gave. An empty one is ignored.
func (b *Builder) SetTitle(title string) {
	title = TitleFrom(title)
	if title != "" {
		b.Title = title
		b.Named = true
	}
}

// AddText adds a block of text to a turn that is being put together.
func (t *Turn) AddText(block string) {
	if t.Text != "" && block != "" {
		t.Text += "\n\n"
	}
	t.Text += block
}

// Warnf names something that could not be read.
func (b *Builder) Warnf(format string, args ...any) {
	b.Warnings = append(b.Warnings, fmt.Sprintf(format, args...))
}

// Finish completes the session and returns it. The Builder must not be used again.
func (b *Builder) Finish() *Session {
	RestoreCopy(&b.Session)
	if first := slices.IndexFunc(b.Turns, func(turn Turn) bool { return turn.IsPrompt() }); first >= 0 {
		b.HasPrompt = true
		b.CreatedAt = cmp.Or(b.CreatedAt, b.Turns[first].Time)
	}
	hasWords := func(turn Turn) bool { return turn.IsPrompt() && turn.Text != "" }
	if first := slices.IndexFunc(b.Turns, hasWords); first >= 0 {
		b.Title = cmp.Or(b.Title, TitleFrom(b.Turns[first].Text))
	}
	b.State = cmp.Or(b.State, Idle)
	b.CreatedAt = cmp.Or(b.CreatedAt, b.UpdatedAt)
	if b.UpdatedAt.Before(b.CreatedAt) {
		b.UpdatedAt = b.CreatedAt // a fork is younger than its messages
	}
	for call := range b.AllCalls() {
		call.Complete(b.Cwd)
	}
	s := b.Session // a copy, so that the Builder's maps can be freed
	return &s
}

// Complete fills in what a reader left empty, and resolves the paths. Finish calls it.
func (c *Call) Complete(cwd string) {
	c.Kind = cmp.Or(c.Kind, OtherTool)
	c.Status = cmp.Or(c.Status, Unanswered)
	if c.Input.Size() == 0 {
		c.Input = Inline("{}")
	}
	if c.Detail != nil && c.Status != Succeeded && c.Status != Unknown {
		c.Detail.Tasks = nil
	}
	c.ResolvePaths(cwd)
}
