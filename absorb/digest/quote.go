package digest

import (
	"fmt"
	"path/filepath"
	"strings"

	"session-absorb/absorb/host"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// shortQuote is the length of a task, a command, a note or an error line.
const shortQuote = 200

// Source says where and how something was said.
type Source struct {
	Turn int          `json:"turn"`
	Role session.Role `json:"role,omitempty"`
	// Note says how or why it was said.
	Note string `json:"note,omitempty"`
	// From names the session that it is inherited from, whose turn Turn then is.
	From string `json:"from,omitempty"`
	// Foreign is set if it is not known to have been said on this machine.
	Foreign bool `json:"foreign,omitempty"`
}

// The notes, or how they start.
const (
	noteMidTurn   = "typed mid-turn"
	noteAnswering = "answering: "
	noteRejecting = "rejecting "
	noteQuoting   = "quoting the agent"
	noteSubagent  = "from a subagent"
	noteAbsorbed  = "absorbed from another session"
)

// foreignUser is the speaker of a prompt that this machine's user may not have typed.
const foreignUser = "its user"

// Quote is one line from a turn. An ellipsis marks sentences that were left out.
type Quote struct {
	Source
	Text string `json:"text"`

	remark int // its index in the account
}

// place starts a line, so that its text can neither open a section nor close a fence.
func (s Source) place() string {
	return strings.TrimSpace(fmt.Sprintf("%s t%d", s.From, s.Turn))
}

func (s Source) speaker() string {
	switch {
	case s.Role == session.Assistant:
		return "agent"
	case s.Role == session.User && s.Foreign:
		return foreignUser
	}
	return s.Role.Label()
}

// isUnusualSpeaker reports a speaker who is named even under a heading that implies one.
func (s Source) isUnusualSpeaker() bool {
	return s.Role == session.Peer || s.Role == session.Summary || s.Foreign && s.Role == session.User
}

func (q Quote) line(speaker string) string {
	line := fmt.Sprintf(`%s %s"%s"`, q.place(), speaker, q.Text)
	if q.Note != "" {
		line += " (" + q.Note + ")"
	}
	return line
}

// quoter makes text fit to print. It masks before it cuts.
type quoter struct{ masker *redact.Masker }

func (q quoter) clean(text string) string { return q.masker.Text(termtext.Clean(text)) }

func (q quoter) line(text string, limit int) string { return termtext.Line(q.clean(text), limit) }

// relative shortens a path that lies in a folder.
func relative(path, folder string) string {
	if len(path) > len(folder) && host.Within(filepath.FromSlash(path), filepath.FromSlash(folder)) {
		return strings.TrimLeft(path[len(folder):], `/\`)
	}
	return path
}
