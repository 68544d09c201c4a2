package absorb

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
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

// Present readies a turn to be shown. Of each tool's input and output it keeps
// about limit bytes, from the two ends.
func (l *Library) Present(turn *session.Turn, limit int) Turn {
	shown := Turn{Number: turn.Number, Role: turn.Role, Time: turn.Time, Text: l.Clean(turn.Text), MidTurn: turn.MidTurn, Images: len(turn.Images), Tools: []Tool{}}
	for i := range turn.Calls {
		call := &turn.Calls[i]
		tool := Tool{
			Name: l.Line(call.Name, maxTitle), Kind: call.Kind, Status: call.Status, Exit: call.Exit, Subject: termtext.Ends(l.Clean(call.Subject), limit),
			Input:    termtext.Ends(termtext.Clean(l.Masker.JSON(call.Input.Text())), limit),
			Output:   termtext.Ends(l.Clean(call.Output.Text()), limit),
			Feedback: l.Clean(call.Details().Feedback),
		}
		for _, change := range call.Changes {
			tool.Changes = append(tool.Changes, session.Change{Path: l.Line(change.Path, maxName), Operation: change.Operation, From: l.Line(change.From, maxName)})
		}
		for _, choice := range call.Details().Choices {
			tool.Choices = append(tool.Choices, session.Choice{Question: l.Clean(choice.Question), Answer: l.Clean(choice.Answer)})
		}
		shown.Tools = append(shown.Tools, tool)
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
	first, err := strconv.Atoi(from)
	last := first
	if isRange && err == nil {
		if last = max(first, len(turns)); to != "" {
			last, err = strconv.Atoi(to)
		}
	}
	switch {
	case err != nil || first < 1 || last < first:
		return nil, fmt.Errorf(`%q is not a turn. Give a number from 1, a range such as 3-8, or "all"`, typed)
	case first > len(turns):
		return nil, NotFound("there is no turn %d: the session has %s", first, termtext.Count(len(turns), "turn"))
	}
	return turns[first-1 : min(last, len(turns))], nil
}

// Markdown renders the turn, with everything that was said in block quotes.
func (t Turn) Markdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "## t%d %s", t.Number, t.Role)
	if !t.Time.IsZero() {
		text.WriteString(", " + t.Time.UTC().Format("2006-01-02 15:04 MST"))
	}
	if t.MidTurn {
		text.WriteString(", typed mid-turn")
	}
	if t.Images > 0 {
		text.WriteString(", " + termtext.Count(t.Images, "image"))
	}
	text.WriteString("\n")
	if t.Text != "" {
		text.WriteString(termtext.Quote(t.Text) + "\n")
	} else if t.Role == session.Summary {
		text.WriteString("The CLI stored this summary encrypted.\n")
	}
	for _, tool := range t.Tools {
		outcome := string(tool.Status)
		if tool.Exit != 0 {
			outcome += fmt.Sprintf(", exit %d", tool.Exit)
		}
		subject := tool.Subject
		if subject == "" {
			subject = tool.Input
		}
		fmt.Fprintf(&text, "- %s (%s): %s\n", tool.Name, outcome, termtext.Line(subject, 2*maxTitle))
		if strings.TrimSpace(tool.Output) != "" {
			text.WriteString("  " + strings.ReplaceAll(termtext.Quote(tool.Output), "\n", "\n  ") + "\n")
		}
	}
	return text.String()
}
