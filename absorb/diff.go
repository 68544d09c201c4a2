package absorb

import (
	"path/filepath"
	"slices"
	"strings"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// maxDiff is about how many bytes of one edit are shown, from its two ends.
const maxDiff = 20_000

// Edit is one call that changed files. It is masked and safe to print.
type Edit struct {
	Turn    int              `json:"turn"`
	Changes []session.Change `json:"changes"`
	// Diff has a line for each that was added (+), removed (-) or kept (a space), and one
	// that starts with "@" between parts. It is empty if the transcript does not hold the text.
	Diff string `json:"diff"`
	// Command is the shell command that made the changes, if no edit tool did.
	Command string `json:"command,omitempty"`
	// Attempted marks an edit of which the transcript does not record whether it worked.
	Attempted bool `json:"attempted,omitempty"`
}

// Diff returns the edits that landed in a session, in order. With paths, it returns only
// those to these files or below these folders. A relative path may be from the working
// folder or from the session's, or else be the end of a file's path.
func (l *Library) Diff(e Entry, paths []string) ([]Edit, error) {
	s, err := l.ReadTurns(e)
	if err != nil {
		return nil, err
	}
	isWanted := l.pathFilter(e, paths)
	edits := []Edit{}
	var add func(call *session.Call, turn int)
	add = func(call *session.Call, turn int) {
		for _, inner := range call.Details().Subagent {
			for i := range inner.Calls {
				add(&inner.Calls[i], turn)
			}
		}
		if call.Kind == session.SubagentTool {
			return
		}
		if landed := changes.Of(call, s.Cwd); slices.ContainsFunc(landed, isWanted) {
			edits = append(edits, l.editOf(call, turn, landed))
		}
	}
	for _, turn := range s.Turns {
		for i := range turn.Calls {
			add(&turn.Calls[i], turn.Number)
		}
	}
	for i := range s.Shell {
		add(&s.Shell[i].Call, s.Shell[i].After)
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Turn - b.Turn })
	return edits, s.Close()
}

func (l *Library) editOf(call *session.Call, turn int, landed []session.Change) Edit {
	edit := Edit{Turn: turn, Changes: l.presentChanges(landed), Diff: termtext.Ends(l.DiffOf(call), maxDiff)}
	edit.Attempted = !changes.IsCertain(call)
	if edit.Diff == "" && call.Kind == session.CommandTool {
		edit.Command = termtext.Ends(l.Clean(call.Subject), maxDiff)
	}
	return edit
}

// DiffOf returns what an edit call asked for, as in Edit.Diff.
func (l *Library) DiffOf(call *session.Call) string {
	if call.Kind != session.EditTool {
		return ""
	}
	// Masked first: a diff may keep only some lines of a key.
	return l.Clean(l.providers.Diff(call.Name, l.Masker.JSON(call.Input.Text())))
}

// pathFilter compares paths within their work trees, so that any of them can name a file.
func (l *Library) pathFilter(e Entry, paths []string) func(session.Change) bool {
	project := l.Catalog.Project(e.Cwd)
	var wanted, endings []string
	for _, path := range paths {
		wanted = append(wanted, project.MainPath(l.Env.Abs(path)))
		if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~") {
			wanted = append(wanted, project.MainPath(filepath.Join(e.Cwd, path)))
			if host.IsGone(l.Env.Abs(path)) {
				endings = append(endings, path)
			}
		}
	}
	return func(change session.Change) bool {
		if slices.ContainsFunc(endings, func(ending string) bool { return endsIn(change.Path, ending) }) {
			return true
		}
		return len(paths) == 0 || slices.ContainsFunc(wanted, func(path string) bool {
			return host.Within(project.MainPath(change.Path), path) || host.Within(project.MainPath(change.From), path)
		})
	}
}
