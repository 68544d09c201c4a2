// Package transfer readies a session for another CLI, and carries one between
// machines as an export file. It knows no CLI: what differs between them comes
// in as provider.Accepts.
package transfer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// MinBudget is the least room for a history, in characters.
const MinBudget = 2000

// Options say what the target takes, and where the history comes from.
type Options struct {
	provider.Accepts
	Masker *redact.Masker
	// Origin names the source for the model, as in "Claude Code session TMS01".
	Origin string
	// Cwd is the folder in which the work goes on.
	Cwd string
	Now time.Time
	// Digest stands in for the first turns of the session, in budget characters.
	Digest func(turns, budget int) string
}

// Report counts what was carried and what was not.
type Report struct {
	Carried Carried `json:"carried"`
	Dropped Dropped `json:"dropped"`
}

// Carried counts what the target was given.
type Carried struct {
	Turns     int `json:"turns"`
	ToolCalls int `json:"tool_calls"`
	Images    int `json:"images"`
	Absorbed  int `json:"absorbed"`
	// Summary is set if a summary or digest stands in for earlier turns.
	Summary bool `json:"summary"`
}

// Dropped counts what stayed behind.
type Dropped struct {
	Reasoning int `json:"reasoning"`
	Rewound   int `json:"rewound_turns"`
	// Compacted turns lie before the last summary, which stands in for them.
	Compacted int `json:"compacted_turns"`
	// OverBudget turns were too old to fit; a digest stands in for them.
	OverBudget int `json:"over_budget_turns"`
	Shortened  int `json:"shortened"`
	Images     int `json:"images"`
	Secrets    int `json:"secrets"`
}

// String lists the counts that are not zero.
func (c Carried) String() string {
	summaries := 0
	if c.Summary {
		summaries = 1
	}
	return list(count{summaries, "summary", ""}, count{c.Turns, "turn", ""}, count{c.ToolCalls, "tool call", ""}, count{c.Images, "image", ""}, count{c.Absorbed, "absorbed digest", ""})
}

// String lists the counts that are not zero.
func (d Dropped) String() string {
	return list(count{d.Reasoning, "reasoning block", ""}, count{d.Rewound, "rewound turn", ""}, count{d.Compacted, "turn", " before the last compaction"},
		count{d.OverBudget, "older turn", " (a digest stands in)"}, count{d.Shortened, "long text", " cut short"},
		count{d.Images, "image", ""}, count{d.Secrets, "secret", " (masked)"})
}

type count struct {
	n           int
	noun, after string
}

func list(counts ...count) string {
	var parts []string
	for _, c := range counts {
		if c.n > 0 {
			parts = append(parts, termtext.Count(c.n, c.noun)+c.after)
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing")
}

const (
	closingNote = session.NotePrefix + "The conversation above was moved here"
	closingAck  = session.NotePrefix + "Understood. I will carry on from here with my own tools."
	// noteRoom is kept free for the closing note.
	noteRoom = 700
)

type fitter struct {
	Options
	Report
	source *session.Session
	// spare is how much may be spent beyond the least that each turn needs.
	spare int
	// longest bounds one text, where not everything fits.
	longest    int
	imageBytes int
	callIDs    map[string]bool
}

// Fit returns a copy of s that meets the promises of provider.Importer: masked,
// within the budget, and holding nothing that still lies in the transcript.
func Fit(s *session.Session, options Options) (*session.Session, Report) {
	f := &fitter{Options: options, source: s, callIDs: map[string]bool{}}
	masked := f.Masker.Count()
	for _, rewind := range s.Rewound {
		f.Dropped.Rewound += rewind.Turns
	}
	turns := f.withinBudget(f.history())
	for i := len(turns) - 1; i >= 0; i-- { // the newest get the spare room
		if images := f.carry(&turns[i]); len(images) > 0 {
			shown := note(turns[i].Time, "What the tools above showed.")
			shown.Images = images
			turns = slices.Insert(turns, i+1, shown)
		}
	}
	turns = slices.DeleteFunc(turns, func(t session.Turn) bool {
		return strings.TrimSpace(t.Text) == "" && len(t.Calls)+len(t.Images) == 0
	})
	for i := range turns {
		if turns[i].Number > 0 {
			f.Carried.Turns++
		}
	}
	if len(turns) == 0 || turns[0].Role != session.User {
		turns = slices.Insert(turns, 0, note(time.Time{}, "This history starts in the middle of a request."))
	}
	f.Carried.Summary = f.Dropped.OverBudget > 0 || slices.ContainsFunc(s.Turns, isSummary)
	f.Dropped.Secrets = f.Masker.Count() - masked
	turns = append(turns, session.Turn{Role: session.User, Time: f.Now, Text: f.closing()}, session.Turn{Role: session.Assistant, Time: f.Now, Text: closingAck})
	f.order(turns)
	header := session.Header{
		Key: s.Key, Title: s.Title, Named: s.Named, Cwd: f.Cwd, Branch: termtext.Line(f.Masker.Text(s.Branch), 200),
		CreatedAt: turns[0].Time, UpdatedAt: f.Now, HasPrompt: true,
	}
	return &session.Session{Header: header, Turns: turns}, f.Report
}

func isSummary(turn session.Turn) bool { return turn.Role == session.Summary }

func note(at time.Time, text string) session.Turn {
	return session.Turn{Role: session.User, Time: at, Text: session.NotePrefix + text}
}

func (f *fitter) closing() string {
	text := fmt.Sprintf("%s from %s. Its tool calls were made there and are only a record: use your own tools, and read a file again before you edit it.", closingNote, f.Origin)
	if f.source.Cwd != f.Cwd {
		text += " It ran in another folder, so its paths may differ from yours."
	}
	if cut := (Dropped{OverBudget: f.Dropped.OverBudget, Shortened: f.Dropped.Shortened, Images: f.Dropped.Images, Secrets: f.Dropped.Secrets}); cut != (Dropped{}) {
		text += " Left out: " + cut.String() + "."
	}
	if stop := f.source.Stop; stop != "" && stop != session.Answered {
		text += " The last request was not finished."
	}
	return text
}

// order numbers the turns, and gives them times that never fall or lie ahead.
func (f *fitter) order(turns []session.Turn) {
	next := f.Now
	for i := range slices.Backward(turns) {
		turn := &turns[i]
		if turn.Time.Year() < 2000 || turn.Time.After(next) {
			turn.Time = next
		}
		next = turn.Time
		turn.Number, turn.ID, turn.Reasoning, turn.Keeps = i+1, "", 0, 0
	}
}
