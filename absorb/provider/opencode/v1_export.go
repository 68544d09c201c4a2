package opencode

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"time"

	"session-absorb/absorb/session"
)

// An id holds a 48-bit clock that counts 4,096 ticks to the millisecond.
const (
	ticksPerMilli = 4096
	clockMask     = 1<<48 - 1
)

// formatVersion is the release of OpenCode whose records these types mirror.
const formatVersion = "1.19.5"

func newID(prefix string, clock uint64) string {
	const randomLetters = 14
	return fmt.Sprintf("%s_%012x%s", prefix, clock&clockMask, rand.Text()[:randomLetters])
}

// newSessionID inverts the clock, so that the newest session sorts first.
func newSessionID(now time.Time) string {
	return newID("ses", ^(uint64(now.UnixMilli()) * ticksPerMilli))
}

// export is a session in the form that "opencode import" takes.
type export struct {
	Info     sessionJSON    `json:"info"`
	Messages []exportedStep `json:"messages"`
}

type exportedStep struct {
	Info  messageJSON `json:"info"`
	Parts []partJSON  `json:"parts"`
}

type sessionJSON struct {
	ID        string       `json:"id"`
	Slug      string       `json:"slug"`
	ProjectID string       `json:"projectID"`
	Directory string       `json:"directory"`
	Title     string       `json:"title"`
	Version   string       `json:"version"`
	Model     sessionModel `json:"model,omitzero"`
	Time      timesJSON    `json:"time"`
}

type sessionModel struct {
	ID         string `json:"id"`
	ProviderID string `json:"providerID"`
}

type modelJSON struct {
	ProviderID string `json:"providerID,omitempty"`
	ModelID    string `json:"modelID,omitempty"`
}

type timesJSON struct {
	Created   int64 `json:"created,omitempty"`
	Updated   int64 `json:"updated,omitempty"`
	Completed int64 `json:"completed,omitempty"`
	Start     int64 `json:"start,omitempty"`
	End       int64 `json:"end,omitempty"`
}

// idsJSON are columns in the database, and fields everywhere else.
type idsJSON struct {
	ID        string `json:"id,omitempty"`
	SessionID string `json:"sessionID,omitempty"`
	MessageID string `json:"messageID,omitempty"`
}

type messageJSON struct {
	idsJSON
	Role  string    `json:"role"`
	Time  timesJSON `json:"time"`
	Agent string    `json:"agent"`
	Model modelJSON `json:"model,omitzero"`
	*replyJSON
}

type replyJSON struct {
	modelJSON
	ParentID string `json:"parentID"`
	Mode     string `json:"mode"`
	Path     struct {
		Cwd  string `json:"cwd"`
		Root string `json:"root"`
	} `json:"path"`
	Cost   int             `json:"cost"`
	Tokens json.RawMessage `json:"tokens"`
	Finish string          `json:"finish"`
}

type partJSON struct {
	Type string `json:"type"`
	idsJSON
	Text   string     `json:"text,omitempty"`
	Mime   string     `json:"mime,omitempty"`
	URL    string     `json:"url,omitempty"`
	Tool   string     `json:"tool,omitempty"`
	CallID string     `json:"callID,omitempty"`
	State  *stateJSON `json:"state,omitempty"`
}

type stateJSON struct {
	Status   string          `json:"status"`
	Input    json.RawMessage `json:"input"`
	Output   *string         `json:"output,omitempty"`
	Error    *string         `json:"error,omitempty"`
	Title    *string         `json:"title,omitempty"`
	Metadata struct {
		Interrupted bool `json:"interrupted,omitempty"`
	} `json:"metadata"`
	Time        timesJSON  `json:"time"`
	Attachments []partJSON `json:"attachments,omitempty"`
}

// noTokens is the usage of a message that no model was paid for.
const noTokens = `{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}}`

// clock numbers and dates the records of one new session, in milliseconds.
type clock struct {
	ticks     uint64
	last, now int64
}

func newClock(start, now time.Time) clock {
	const lead = time.Minute // keeps the ids below those of the user's next prompt
	c := clock{ticks: uint64(now.Add(-lead).UnixMilli()) * ticksPerMilli, now: now.UnixMilli()}
	c.advance(cmp.Or(start, now))
	return c
}

// advance never goes back, because time orders the messages, nor past now,
// because OpenCode would take the next prompt for answered.
func (c *clock) advance(to time.Time) { c.last = min(max(c.last, to.UnixMilli(), 1), c.now) }

func (c *clock) newID(prefix string) string {
	c.ticks++
	return newID(prefix, c.ticks)
}

// exporter makes the records of one new session.
type exporter struct {
	export
	clock
	root     string
	model    modelJSON
	promptID string
}

func newExport(s *session.Session, where project, model sessionModel, now time.Time) export {
	e := exporter{
		clock: newClock(s.CreatedAt, now),
		root:  where.root,
		// The interface shows no prompt that lacks a model, and replaces one that it does not know.
		model: modelJSON{cmp.Or(model.ProviderID, "imported"), cmp.Or(model.ID, "imported")},
	}
	e.Info = sessionJSON{
		ID: newSessionID(now), Slug: "imported-session", ProjectID: where.id, Directory: where.cwd,
		Title: cmp.Or(s.Title, "Imported session"), Version: formatVersion, Model: model,
		Time: timesJSON{Created: e.last, Updated: e.now},
	}
	for i := range s.Turns {
		e.add(&s.Turns[i])
	}
	return e.export
}

func (e *exporter) ids(prefix, messageID string) idsJSON {
	return idsJSON{e.newID(prefix), e.Info.ID, messageID}
}

func (e *exporter) add(turn *session.Turn) {
	const agent = "build"
	e.advance(turn.Time)
	m := messageJSON{idsJSON: e.ids("msg", ""), Role: string(turn.Role), Time: timesJSON{Created: e.last}, Agent: agent}
	if turn.Role == session.User {
		m.Model = e.model
		e.promptID = m.ID
	} else {
		m.Time.Completed = e.last
		m.replyJSON = &replyJSON{modelJSON: e.model, ParentID: e.promptID, Mode: agent, Finish: "stop",
			Tokens: json.RawMessage(noTokens)}
		m.Path.Cwd = e.Info.Directory
		m.Path.Root = e.root
		if len(turn.Calls) > 0 {
			m.Finish = "tool-calls"
		}
	}
	var parts []partJSON
	if turn.Text != "" {
		parts = append(parts, partJSON{Type: "text", idsJSON: e.ids("prt", m.ID), Text: turn.Text})
	}
	parts = append(parts, e.files(turn.Images, m.ID)...)
	for i := range turn.Calls {
		parts = append(parts, e.tool(&turn.Calls[i], m.ID))
	}
	e.Messages = append(e.Messages, exportedStep{m, parts})
}

func (e *exporter) files(images []session.Image, messageID string) (parts []partJSON) {
	for _, image := range images {
		ids := e.ids("prt", messageID)
		parts = append(parts, partJSON{Type: "file", idsJSON: ids, Mime: image.MediaType, URL: image.DataURL()})
	}
	return parts
}

func (e *exporter) tool(call *session.Call, messageID string) partJSON {
	output := call.Output.Text()
	state := &stateJSON{
		Input: json.RawMessage(cmp.Or(call.Input.Text(), "{}")),
		Time:  timesJSON{Start: e.last, End: e.last},
	}
	if call.Status == session.Succeeded {
		state.Status = "completed"
		state.Output = &output
		state.Title = new("")
		state.Attachments = e.files(call.Details().Images, messageID)
	} else {
		state.Status = "error"
		state.Error = &output
		state.Metadata.Interrupted = call.Status == session.Aborted
	}
	return partJSON{Type: "tool", idsJSON: e.ids("prt", messageID), Tool: call.Name, CallID: call.ID, State: state}
}
