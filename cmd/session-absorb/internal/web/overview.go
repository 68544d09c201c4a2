package web

import (
	"cmp"
	"net/http"

	"session-absorb/absorb"
	"session-absorb/absorb/digest"
	"session-absorb/absorb/launch"
	"session-absorb/absorb/session"
)

// overview is all of a session's view but its turns.
type overview struct {
	Session row            `json:"session"`
	Cwd     string         `json:"cwd"`
	Folder  string         `json:"folder"`
	Model   string         `json:"model"`
	Turns   int            `json:"turns"`
	Digest  digest.Outline `json:"digest"`
	// Markdown is the digest as "sa digest" prints it.
	Markdown string    `json:"markdown"`
	Commands []command `json:"commands"`
	Warnings []string  `json:"warnings"`
}

// command is a line to paste into a shell.
type command struct {
	Label string `json:"label"`
	Line  string `json:"line"`
	// Key is the key that copies it. A command without one is folded away.
	Key string `json:"key,omitempty"`
}

func (s *Server) overview(r *http.Request) (overview, error) {
	lib := s.lib
	var o overview
	err := s.sessions.view(r, func(e absorb.Entry, read *session.Session) error {
		d := lib.DigestOf(r.Context(), e, read, digest.DefaultBudget)
		o = overview{
			Session:  rowOf(d.Session, lib.Env.Now()),
			Cwd:      lib.Clean(e.Cwd),
			Folder:   lib.Folder(e.Cwd),
			Model:    lib.Line(e.Model, 80),
			Turns:    d.Turns,
			Digest:   d.Outline(),
			Markdown: d.Markdown(),
			Commands: commandsFor(lib, e),
			Warnings: []string{},
		}
		o.Session.Branch = cmp.Or(d.Git.Branch, o.Session.Branch)
		for _, warning := range read.Warnings {
			o.Warnings = append(o.Warnings, lib.Clean(warning))
		}
		return nil
	})
	return o, err
}

// commandsFor leaves out what the session's CLI cannot do.
func commandsFor(lib *absorb.Library, e absorb.Entry) []command {
	var commands []command
	add := func(label, key string, args ...string) {
		line := launch.Plan{Argv: append([]string{"sa"}, args...)}.CommandLine()
		commands = append(commands, command{Label: label, Line: line, Key: key})
	}
	add("Absorb", "c", "digest", e.Name())
	if lib.CanResume(e) {
		add("Resume", "r", "resume", e.Name())
	}
	if lib.CanFork(e) {
		add("Fork", "", "launch", e.Name())
	}
	add("Hand off", "", "handoff", "--session", e.Name())
	for _, target := range lib.TransferTargets() {
		if target.Source != e.Source {
			add("Move to "+target.Name, "", "transfer", e.Name(), "--to", string(target.Source), "--resume")
		}
	}
	return commands
}
