package transfer

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/session"
)

// MaxExport is the largest export that is read, since it is held in memory.
const MaxExport = 1 << 30

// maxDepth is how deep subagents may nest.
const maxDepth = 8

var errNotExport = errors.New(`it is not an export. Make one with "sa export SESSION"`)

// Parse reads an export, whole or not at all. The result has no Path, and every
// field of it is as untrusted as the file.
func Parse(r io.Reader) (*session.Session, error) {
	limited := &io.LimitedReader{R: r, N: MaxExport + 1}
	// PowerShell saves a redirected output as UTF-16.
	lines := bufio.NewScanner(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, 4*jsonl.MaxRecord) // a turn may hold several records' worth of output
	var s *session.Session
	for number := 1; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		var next record
		err := json.Unmarshal(line, &next)
		switch {
		case limited.N == 0:
			return nil, fmt.Errorf("it is larger than %d MiB. "+
				"Transfer it on its own machine first, which cuts it to size, and export that", MaxExport>>20)
		case s == nil && next.Format != formatName:
			return nil, errNotExport
		case s == nil && next.Version > formatVersion:
			return nil, fmt.Errorf("it has format %d, and this release reads up to %d. Upgrade session-absorb",
				next.Version, formatVersion)
		case err != nil:
			return nil, fmt.Errorf("line %d is damaged or cut off (%w). Export the session again", number, err)
		case s == nil && (next.Session == nil || next.Version < 1):
			return nil, errNotExport
		case s == nil:
			s = &session.Session{Header: parseHeader(next.Session)}
		case next.End != nil:
			return finish(s, next.End)
		default:
			if err := add(s, next); err != nil {
				return nil, fmt.Errorf("line %d %w. Export the session again", number, err)
			}
		}
	}
	switch {
	case lines.Err() != nil:
		return nil, fmt.Errorf("it cannot be read: %w", lines.Err())
	case s == nil:
		return nil, errors.New(`it is empty. Check that "sa export" succeeded`)
	}
	return nil, errors.New("it is cut off before its end. Export the session again")
}

func parseHeader(h *headerRecord) session.Header {
	return session.Header{
		Key:       session.Key{Source: h.Source, ID: h.ID},
		Title:     h.Title,
		Named:     true,
		Cwd:       h.Cwd,
		Branch:    h.Branch,
		CreatedAt: h.CreatedAt,
		UpdatedAt: h.UpdatedAt,
		Stop:      h.Stop,
		State:     session.Idle,
		HasPrompt: true,
	}
}

func add(s *session.Session, next record) error {
	p := new(parser)
	switch {
	case next.Turn != nil:
		s.Turns = append(s.Turns, p.turn(*next.Turn))
		s.Turns[len(s.Turns)-1].Number = len(s.Turns)
	case next.Shell != nil:
		s.Shell = append(s.Shell, session.ShellRun{After: next.Shell.After, Call: p.call(next.Shell.Call)})
	case next.Absorbed != nil:
		s.Absorbed = append(s.Absorbed, session.Absorbed{
			After: next.Absorbed.After, Text: next.Absorbed.Text, Own: next.Absorbed.Own, Foreign: true,
		})
	case next.Rewound != nil:
		changes := convert(next.Rewound.Changes, p.change)
		s.Rewound = append(s.Rewound, session.Rewind{
			After: next.Rewound.After, Turns: next.Rewound.Turns, Changes: changes,
		})
	}
	return p.err
}

func finish(s *session.Session, end *endRecord) (*session.Session, error) {
	if end.Turns != len(s.Turns) {
		return nil, fmt.Errorf("it holds %d of its %d turns. Export the session again", len(s.Turns), end.Turns)
	}
	s.ForeignTurns = len(s.Turns)
	slices.SortStableFunc(s.Shell, func(a, b session.ShellRun) int { return cmp.Compare(a.After, b.After) })
	slices.SortStableFunc(s.Absorbed, func(a, b session.Absorbed) int { return cmp.Compare(a.After, b.After) })
	return s, nil
}

// parser keeps the first value that no export holds.
type parser struct {
	depth int
	err   error
}

func oneOf[T ~string](p *parser, what string, value T, known ...T) T {
	if p.err == nil && !slices.Contains(known, value) {
		p.err = fmt.Errorf("has the unknown %s %.40q", what, value)
	}
	return value
}

func (p *parser) turn(t turnRecord) session.Turn {
	p.depth++
	if p.depth > maxDepth {
		p.err = fmt.Errorf("nests subagents more than %d deep", maxDepth)
		t.Calls = nil
	}
	defer func() { p.depth-- }()
	role := oneOf(p, "role", t.Role, session.User, session.Assistant, session.Summary)
	if t.Peer {
		role = session.Peer
	}
	return session.Turn{
		Role:      role,
		Time:      t.Time,
		Text:      t.Text,
		Branch:    t.Branch,
		MidTurn:   t.MidTurn,
		Reasoning: t.Reasoning,
		Keeps:     t.Keeps,
		Images:    convert(t.Images, parseImage),
		Calls:     convert(t.Calls, p.call),
	}
}

func (p *parser) call(c callRecord) session.Call {
	status := oneOf(p, "status", c.Status,
		session.Succeeded, session.Failed, session.Refused, session.Aborted, session.Unanswered, session.Unknown)
	return session.Call{
		ID:      c.ID,
		Name:    c.Name,
		Kind:    c.Kind,
		Status:  status,
		Subject: c.Subject,
		Exit:    c.Exit,
		Changes: convert(c.Changes, p.change),
		Input:   session.Inline(c.Input),
		Output:  session.Inline(c.Output),
		Detail: &session.Detail{
			Dir:       c.Dir,
			Tasks:     c.Tasks,
			Choices:   c.Choices,
			Feedback:  c.Feedback,
			Plan:      c.Plan,
			Namespace: c.Namespace,
			Origin:    c.Origin,
			Images:    convert(c.Images, parseImage),
			Subagent:  convert(c.Subagent, p.turn),
		},
	}
}

func (p *parser) change(c session.Change) session.Change {
	oneOf(p, "change", c.Operation, session.Added, session.Modified, session.Deleted, session.Renamed)
	return c
}

func parseImage(i imageRecord) session.Image {
	return session.Image{MediaType: i.MediaType, Base64: session.Inline(i.Base64)}
}
