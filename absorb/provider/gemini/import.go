package gemini

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/uuid"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// Accepts implements provider.Importer. The hosted API may demand a signature
// on each call, which only its own models can give, so calls default to prose.
func (*Provider) Accepts(string) provider.Accepts {
	return provider.Accepts{
		Characters:   800_000,
		PromptImages: true,
		Images:       provider.ImageLimits{Formats: []string{"png", "jpeg", "webp"}},
	}
}

// Import implements provider.Importer.
func (p *Provider) Import(ctx context.Context, s *session.Session, scratch string) (_ provider.Imported, err error) {
	id, now, cwd := uuid.NewString(), p.Env.Now().UTC(), host.Real(s.Cwd)
	if err := ctx.Err(); err != nil {
		return provider.Imported{}, err
	}
	chats := scratch
	if chats == "" {
		provider.RemoveAbandoned(p.Home, "tmp/*/chats")
		chats, err = p.chatsFolder(cwd)
	}
	path := filepath.Join(chats, filePrefix+now.Format("2006-01-02T15-04")+"-"+id[:shortID]+".jsonl")
	if err == nil {
		err = provider.Publish(path, func(out io.Writer) error { return writeSession(ctx, out, s, id, cwd, now) })
	}
	if err != nil {
		return provider.Imported{}, fmt.Errorf("cannot save the session for Gemini CLI: %w. Check that the folder can be written", err)
	}
	return provider.Imported{ID: id, Path: path}, nil
}

// encoder writes records.
type encoder struct{ jsonl.Encoder }

func writeSession(ctx context.Context, out io.Writer, s *session.Session, id, cwd string, now time.Time) (err error) {
	var e encoder
	line := func(fields func()) {
		if err = cmp.Or(err, ctx.Err()); err == nil {
			_, err = out.Write(e.Line(fields))
		}
	}
	last := cmp.Or(s.CreatedAt, now)
	line(func() {
		e.Text("sessionId", id)
		e.Text("projectHash", hashOf(cwd))
		e.Text("startTime", jsonl.Stamp(last))
		e.Text("lastUpdated", jsonl.Stamp(now)) // the CLI deletes what is 30 days old
		e.Text("kind", "main")
		if s.Title != "" {
			e.Text("summary", s.Title)
		}
	})
	for i := range s.Turns {
		turn := &s.Turns[i]
		last = cmp.Or(turn.Time, last)
		stamp := jsonl.Stamp(last)
		line(func() {
			e.Text("id", fmt.Sprintf("%s-%d", id[:shortID], i+1))
			e.Text("timestamp", stamp)
			if turn.Role == session.User {
				e.prompt(turn)
			} else {
				e.reply(turn, stamp)
			}
		})
	}
	return err
}

func (e *encoder) prompt(turn *session.Turn) {
	e.Text("type", "user")
	text := turn.Text
	if isMistakable(text) {
		text = "The user wrote: " + text
		e.List("displayContent", func() { e.Object("", func() { e.Text("text", turn.Text) }) })
	}
	e.List("content", func() {
		if text != "" {
			e.Object("", func() { e.Text("text", text) })
		}
		for _, image := range turn.Images {
			e.Object("", func() {
				e.Object("inlineData", func() {
					e.Text("mimeType", image.MediaType)
					e.Text("data", image.Base64.Text())
				})
			})
		}
	})
}

// isMistakable reports a prompt that the CLI would drop on resume as a command,
// or that would be read back as the CLI's own words.
func isMistakable(text string) bool {
	text = strings.TrimSpace(text)
	var e entry
	e.readPrompt(&message{content: content{texts: []string{text}}})
	return strings.HasPrefix(text, "/") || strings.HasPrefix(text, "?") || e.turn.Text != text
}

func (e *encoder) reply(turn *session.Turn, stamp string) {
	e.Text("type", "gemini")
	e.Text("content", turn.Text)
	if len(turn.Calls) == 0 {
		return
	}
	e.List("toolCalls", func() {
		for i := range turn.Calls {
			e.Object("", func() { e.call(&turn.Calls[i], stamp) })
		}
	})
}

func (e *encoder) call(call *session.Call, stamp string) {
	status, outcome, output := "success", "output", call.Output.Text()
	switch call.Status {
	case session.Succeeded:
	case session.Failed:
		status, outcome = "error", "error"
	default:
		status, outcome = "cancelled", "error"
	}
	e.Text("id", call.ID)
	e.Text("name", call.Name)
	e.Embed("args", cmp.Or(call.Input.Text(), "{}"))
	e.Text("status", status)
	e.Text("timestamp", stamp)
	e.Text("resultDisplay", output)
	e.List("result", func() {
		e.Object("", func() {
			e.Object("functionResponse", func() {
				e.Text("id", call.ID)
				e.Text("name", call.Name)
				e.Object("response", func() { e.Text(outcome, output) })
			})
		})
	})
}
