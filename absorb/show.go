package absorb

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// The most characters that are shown of a tool's name, and of what it was called for.
const (
	maxToolName = 200
	maxSubject  = 400
)

// Turn is a message as it is shown: masked, and free of terminal controls.
type Turn struct {
	Number  int          `json:"turn"`
	Role    session.Role `json:"role"`
	Time    time.Time    `json:"time"`
	Text    string       `json:"text"`
	MidTurn bool         `json:"mid_turn,omitempty"`
	Images  int          `json:"images,omitempty"`
	Tools   []Tool       `json:"tools"`
}

// Tool is a tool call as it is shown.
type Tool struct {
	Name     string           `json:"name"`
	Kind     session.Kind     `json:"kind"`
	Status   session.Status   `json:"status"`
	Subject  string           `json:"subject"`
	Exit     int              `json:"exit,omitempty"`
	Changes  []session.Change `json:"changes,omitempty"`
	Input    string           `json:"input"`
	Output   string           `json:"output"`
	Feedback string           `json:"feedback,omitempty"`
	Choices  []session.Choice `json:"choices,omitempty"`
}

// How many bytes of each tool's input and output are shown, in one turn and in many.
const (
	toolTextAlone = 20_000
	toolText      = 1_000
)

// Show returns a session's turns in a range, which TurnRange reads.
func (l *Library) Show(e Entry, turnRange string) ([]Turn, error) {
	s, err := l.ReadTurns(e)
	if err != nil {
		return nil, err
	}
	turns, err := TurnRange(s.Turns, turnRange)
	limit := toolText
	if len(turns) == 1 {
		limit = toolTextAlone
	}
	shown := make([]Turn, len(turns))
	for i := range turns {
		shown[i] = l.Present(&turns[i], limit)
	}
	return shown, cmp.Or(err, s.Close())
}

// Present readies a turn to be shown. Of each tool's input and output it keeps
// about limit bytes, from the two ends.
func (l *Library) Present(turn *session.Turn, limit int) Turn {
	shown := Turn{
		Number:  turn.Number,
		Role:    turn.Role,
		Time:    turn.Time,
		Text:    l.Clean(turn.Text),
		MidTurn: turn.MidTurn,
		Images:  len(turn.Images),
		Tools:   make([]Tool, len(turn.Calls)),
	}
	for i := range turn.Calls {
		shown.Tools[i] = l.PresentCall(&turn.Calls[i], limit)
	}
	return shown
}

// PresentCall is Present for one call.
func (l *Library) PresentCall(call *session.Call, limit int) Tool {
	tool := Tool{
		Name:     l.Line(call.Name, maxToolName),
		Kind:     call.Kind,
		Status:   call.Status,
		Exit:     call.Exit,
		Subject:  termtext.Ends(l.Clean(call.Subject), limit),
		Changes:  l.presentChanges(call.Changes),
		Input:    termtext.Ends(termtext.Clean(l.Masker.JSON(call.Input.Text())), limit),
		Output:   termtext.Ends(l.Clean(call.Output.Text()), limit),
		Feedback: l.Clean(call.Details().Feedback),
	}
	for _, choice := range call.Details().Choices {
		choice.Question = l.Clean(choice.Question)
		choice.Answer = l.Clean(choice.Answer)
		tool.Choices = append(tool.Choices, choice)
	}
	return tool
}

func (l *Library) presentChanges(changes []session.Change) []session.Change {
	var shown []session.Change
	for _, change := range changes {
		change.Path = l.Line(change.Path, maxFolder)
		change.From = l.Line(change.From, maxFolder)
		shown = append(shown, change)
	}
	return shown
}

// TurnRange returns the turns that "N", "N-M", "N-" or "all" stands for. A digest's
// "t12" is taken too.
func TurnRange(turns []session.Turn, typed string) ([]session.Turn, error) {
	spec := strings.NewReplacer("t", "", " ", "", "–", "-").Replace(strings.ToLower(typed))
	if spec == "all" {
		return turns, nil
	}
	from, to, isRange := strings.Cut(spec, "-")
	first, firstErr := strconv.Atoi(from)
	last := first
	var lastErr error
	if to != "" {
		last, lastErr = strconv.Atoi(to)
	} else if isRange {
		last = max(first, len(turns))
	}
	switch {
	case firstErr != nil || lastErr != nil || first < 1 || last < first:
		return nil, fmt.Errorf(`%q is not a turn. Give a number from 1, a range such as 3-8, or "all"`, typed)
	case first > len(turns):
		return nil, NotFound("there is no turn %d: the session has %s", first, termtext.Count(len(turns), "turn"))
	}
	return turns[first-1 : min(last, len(turns))], nil
}

// Markdown renders the turn, with everything that was said in block quotes.
func (t Turn) Markdown() string {
	var text strings.Builder
	text.WriteString(t.heading() + "\n")
	if t.Text != "" {
		text.WriteString(termtext.Quote(t.Text) + "\n")
	} else if t.Role == session.Summary {
		text.WriteString("The CLI stored this summary encrypted.\n")
	}
	for _, tool := range t.Tools {
		subject := termtext.Line(cmp.Or(tool.Subject, tool.Input), maxSubject)
		fmt.Fprintf(&text, "- %s (%s): %s\n", tool.Name, tool.Status.WithExit(tool.Exit), subject)
		if strings.TrimSpace(tool.Output) != "" {
			text.WriteString("  " + strings.ReplaceAll(termtext.Quote(tool.Output), "\n", "\n  ") + "\n")
		}
	}
	return text.String()
}

func (t Turn) heading() string {
	heading := fmt.Sprintf("## t%d %s", t.Number, t.Role.Label())
	if !t.Time.IsZero() {
		heading += ", " + t.Time.UTC().Format("2006-01-02 15:04 MST")
	}
	if t.MidTurn {
		heading += ", typed mid-turn"
	}
	if t.Images > 0 {
		heading += ", " + termtext.Count(t.Images, "image")
	}
	return heading
}
