package gemini

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-faster/jx"
	"github.com/google/uuid"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const timeLayout = "2006-01-02T15:04:05.000Z"

// Accepts implements provider.Importer. The hosted API may demand a signature
// on each call, which only its own models can give, so calls default to prose.
func (*Provider) Accepts() provider.Accepts {
	return provider.Accepts{Characters: 800_000, PromptImages: true}
}

// Import implements provider.Importer.
func (p *Provider) Import(ctx context.Context, s *session.Session, scratch string) (_ provider.Imported, err error) {
	id, now, cwd := uuid.NewString(), p.env.Now().UTC(), host.Real(s.Cwd)
	transcript := encode(s, id, cwd, now)
	if err := ctx.Err(); err != nil {
		return provider.Imported{}, err
	}
	chats := scratch
	if chats == "" {
		chats, err = p.chatsFolder(cwd)
	}
	path := filepath.Join(chats, filePrefix+now.Format("2006-01-02T15-04")+"-"+id[:shortID]+".jsonl")
	if err == nil {
		err = publish(path, transcript)
	}
	if err != nil {
		return provider.Imported{}, fmt.Errorf("cannot save the session for Gemini CLI: %w. Check that the folder can be written", err)
	}
	return provider.Imported{ID: id, Path: path}, nil
}

// publish writes under a name that the CLI ignores. It deletes an unfinished
// "session-" file, and with it every file of that session.
func publish(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".import-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// encoder writes records.
type encoder struct{ jx.Encoder }

func (e *encoder) text(key, value string) {
	e.FieldStart(key)
	e.Str(value)
}

func (e *encoder) object(key string, fields func()) {
	if key != "" {
		e.FieldStart(key)
	}
	e.ObjStart()
	fields()
	e.ObjEnd()
}

func (e *encoder) list(key string, elements func()) {
	e.FieldStart(key)
	e.ArrStart()
	elements()
	e.ArrEnd()
}

func encode(s *session.Session, id, cwd string, now time.Time) []byte {
	size := 0
	for i := range s.Turns {
		size += len(s.Turns[i].Text)*9/8 + 200
	}
	out := make([]byte, 0, size)
	var e encoder
	line := func(fields func()) {
		e.Reset()
		e.object("", fields)
		out = append(append(out, e.Bytes()...), '\n')
	}
	last := cmp.Or(s.CreatedAt, now)
	line(func() {
		e.text("sessionId", id)
		e.text("projectHash", hashOf(cwd))
		e.text("startTime", last.UTC().Format(timeLayout))
		e.text("lastUpdated", now.Format(timeLayout)) // the CLI deletes what is 30 days old
		e.text("kind", "main")
		if s.Title != "" {
			e.text("summary", s.Title)
		}
	})
	for i := range s.Turns {
		turn := &s.Turns[i]
		last = cmp.Or(turn.Time, last)
		stamp := last.UTC().Format(timeLayout)
		line(func() {
			e.text("id", fmt.Sprintf("%s-%d", id[:shortID], i+1))
			e.text("timestamp", stamp)
			if turn.Role == session.User {
				e.prompt(turn)
			} else {
				e.reply(turn, stamp)
			}
		})
	}
	return out
}

func (e *encoder) prompt(turn *session.Turn) {
	e.text("type", "user")
	text := turn.Text
	if isMistakable(text) {
		text = "The user wrote: " + text
		e.list("displayContent", func() { e.object("", func() { e.text("text", turn.Text) }) })
	}
	e.list("content", func() {
		if text != "" {
			e.object("", func() { e.text("text", text) })
		}
		for _, image := range turn.Images {
			e.object("", func() {
				e.object("inlineData", func() {
					e.text("mimeType", image.MediaType)
					e.text("data", image.Base64.Text())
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
	e.text("type", "gemini")
	e.text("content", turn.Text)
	if len(turn.Calls) == 0 {
		return
	}
	e.list("toolCalls", func() {
		for i := range turn.Calls {
			e.object("", func() { e.call(&turn.Calls[i], stamp) })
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
	e.text("id", call.ID)
	e.text("name", call.Name)
	e.FieldStart("args")
	// In valid JSON a line break can only be spacing, and here it would end the record.
	e.RawStr(strings.NewReplacer("\n", " ", "\r", " ").Replace(cmp.Or(call.Input.Text(), "{}")))
	e.text("status", status)
	e.text("timestamp", stamp)
	e.text("resultDisplay", output)
	e.list("result", func() {
		e.object("", func() {
			e.object("functionResponse", func() {
				e.text("id", call.ID)
				e.text("name", call.Name)
				e.object("response", func() { e.text(outcome, output) })
			})
		})
	})
}
