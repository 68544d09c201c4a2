// Package handoff leaves a session's work for another to pick up.
//
// Send leaves a handoff, Inbox lists those that wait, Read returns a brief, and Ack records
// that it has landed. WriteBrief and PrepareFork make a brief without a handoff.
//
// A brief is a Markdown page: the sender's notes, the digest, and excerpts. A
// handoff is a brief with a row in the store, which says who it is for and who
// acknowledged it. The store keeps the brief's text too, so a handoff outlives
// its folder and its transcript.
package handoff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
	"session-absorb/absorb/termtext"
)

// DefaultExcerpts is how many excerpts a brief holds at most.
const DefaultExcerpts = 8

// With no question, the excerpts are those on the open work, from the recent turns.
const (
	maxTopic    = 160
	recentTurns = 60
)

// BriefOptions adjust a brief.
type BriefOptions struct {
	// Question chooses the excerpts. By default the open work does.
	Question string
	Excerpts int
	// Workspace is the folder below which the brief is saved.
	Workspace string
}

// Brief is a page that was saved, or in a dry run would have been.
type Brief struct {
	Path string `json:"brief_path"`
	Text string `json:"text"`
}

// Prompt starts a session on the brief. The page may be too long for an argument.
func (b Brief) Prompt() string {
	return catalog.BriefPrompt + b.Path +
		" first. It holds another session's context. Then do what its last section says."
}

// WriteBrief saves a brief of a session, with no notes and no row in the inbox.
func WriteBrief(ctx context.Context, lib *absorb.Library, e absorb.Entry, options BriefOptions) (Brief, error) {
	text, _, err := compose(ctx, lib, e, options, nil)
	if err != nil {
		return Brief{}, err
	}
	return save(lib, e, options.Workspace, text)
}

// compose writes the page. With typed notes it is a handoff's, and it also
// returns the notes as they stand in it.
func compose(
	ctx context.Context, lib *absorb.Library, e absorb.Entry, options BriefOptions, typed *Notes,
) (string, store.Notes, error) {
	var notes store.Notes
	s, err := lib.ReadTurns(e)
	if err != nil {
		return "", notes, err
	}
	defer s.Close()
	beforeHandingOff(lib, s)
	digest := lib.DigestOf(ctx, e, s, 0)
	kind := "Brief"
	if typed != nil {
		kind = "Handoff"
		notes = typed.complete(lib, digest)
	}
	var page strings.Builder
	fmt.Fprintf(&page, "# %s from %s %s: %s\nWritten %s. %s\n", kind, lib.CLI(e.Source).Name, e.Name(),
		termtext.Clip(e.Title, 80),
		lib.Env.Now().UTC().Format("2006-01-02 15:04 MST"), session.QuoteNotice)
	page.WriteString(NotesMarkdown(notes))
	question := strings.TrimSpace(options.Question)
	if question != "" {
		page.WriteString("\n## The user's question\n" + termtext.Quote(lib.Clean(question)) + "\n")
	}
	state := digest.Markdown()
	page.WriteString("\n" + state)

	request, _ := digest.Unfinished()
	topic := question
	turns := s.Turns
	if topic == "" {
		open := slices.Concat(notes.Pending, notes.Blocked, []string{request.Text})
		topic = termtext.Line(strings.Join(open, " "), maxTopic)
		turns = turns[max(len(turns)-recentTurns, 0):]
	}
	if topic != "" {
		// The receiver acts on a brief unasked, so it gets no tool output.
		recent := &session.Session{Header: s.Header, Turns: turns}
		hits, err := lib.AskSaid(e, recent, topic, cmp.Or(options.Excerpts, DefaultExcerpts))
		if err != nil {
			return "", notes, err
		}
		if question == "" {
			hits = slices.DeleteFunc(hits, func(hit absorb.Hit) bool { return strings.Contains(state, hit.Text) })
		}
		if len(hits) > 0 {
			page.WriteString("\n# Excerpts, best first\n" + Excerpts(hits))
		} else if question != "" {
			page.WriteString("\nNothing in the session answers the question.\n")
		}
	}
	page.WriteString("\n# What to do first\n" + firstSteps(digest, notes, question != ""))
	return page.String(), notes, s.Close()
}

// Excerpts renders hits as block quotes, each under its turn.
func Excerpts(hits []absorb.Hit) string {
	var text strings.Builder
	for _, hit := range hits {
		fmt.Fprintf(&text, "\nt%d, %s:\n%s\n", hit.Turn, speakerOf(hit), termtext.Quote(hit.Text))
	}
	return text.String()
}

func speakerOf(hit absorb.Hit) string {
	switch {
	case hit.FromState:
		return "where the work stands"
	case hit.Tool != "":
		return "a call to " + termtext.Line(hit.Tool, 80)
	case hit.Role == session.Peer:
		return hit.Role.Label()
	case hit.Subagent:
		return "a subagent"
	case hit.Request != "":
		return fmt.Sprintf(`%s, replying to "%s"`, hit.Role, hit.Request)
	}
	return string(hit.Role)
}

func firstSteps(digest absorb.Digest, notes store.Notes, asked bool) string {
	var steps []string
	if len(digest.Files) > 0 {
		steps = append(steps,
			"Look at the changed files as they are now; they may have moved on since this was written.")
	}
	for _, check := range digest.Checks {
		if check.Failing() {
			steps = append(steps, fmt.Sprintf("See whether the check that failed at t%d still fails.", check.Turn))
			break
		}
	}
	request, unfinished := digest.Unfinished()
	switch {
	case asked:
		steps = append(steps, "Answer the user's question, at the top.")
	case len(notes.Pending) > 0:
		steps = append(steps, "Start on the first pending item, keeping to the user's rules.")
	case unfinished && request.From == "":
		steps = append(steps, fmt.Sprintf("Finish request t%d, keeping to the user's rules.", request.Turn))
	case len(digest.OpenTasks())+len(digest.InheritedOpen) > 0:
		steps = append(steps, "Start on the first open task, keeping to the user's rules.")
	default:
		steps = append(steps, "Tell the user in two lines where the work stands, and ask what comes next.")
	}
	if len(notes.Blocked) > 0 {
		steps = append(steps, "Ask the user about what is blocked, rather than working around it.")
	}
	var text strings.Builder
	for i, step := range steps {
		fmt.Fprintf(&text, "%d. %s\n", i+1, step)
	}
	return text.String()
}
