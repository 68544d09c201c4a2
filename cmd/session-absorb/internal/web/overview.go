package web

import (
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
	Status  string         `json:"status"`
	Digest  *digest.Digest `json:"digest"`
	// Markdown is the digest as "sa digest" prints it.
	Markdown string    `json:"markdown"`
	Commands []command `json:"commands"`
	Warnings []string  `json:"warnings"`
}

// command is a line to paste into a shell.
type command struct {
	Label string `json:"label"`
	Line  string `json:"line"`
}

func (s *Server) overview(r *http.Request) (o overview, err error) {
	lib := s.lib
	err = s.sessions.view(r, func(e absorb.Entry, read *session.Session) {
		d := lib.DigestOf(r.Context(), e, read, digest.DefaultBudget)
		o = overview{
			Session:  rowOf(d.Session, projectNames(lib)(e.Cwd)),
			Cwd:      lib.Clean(e.Cwd),
			Folder:   lib.Folder(e.Cwd),
			Model:    lib.Line(e.Model, 80),
			Status:   d.Status(),
			Digest:   d.Digest,
			Markdown: d.Markdown(),
			Commands: commandsFor(lib, e),
			Warnings: []string{},
		}
		for i, file := range d.Files {
			d.Files[i].Path = lib.Env.Tilde(d.Relative(file.Path))
			d.Files[i].From = lib.Env.Tilde(d.Relative(file.From))
		}
		for _, warning := range read.Warnings {
			o.Warnings = append(o.Warnings, lib.Clean(warning))
		}
	})
	return o, err
}

func commandsFor(lib *absorb.Library, e absorb.Entry) []command {
	sa := func(label string, args ...string) command {
		return command{label, launch.Plan{Argv: append([]string{"sa"}, args...)}.CommandLine()}
	}
	commands := []command{
		sa("Absorb", "digest", e.Name()),
		sa("Resume", "resume", e.Name()),
		sa("Fork", "launch", e.Name()),
		sa("Hand off", "handoff", "--session", e.Name()),
	}
	for _, target := range lib.TransferTargets() {
		if target.Source != e.Source {
			move := sa("Move to "+target.Name, "transfer", e.Name(), "--to", string(target.Source), "--resume")
			commands = append(commands, move)
		}
	}
	return commands
}
