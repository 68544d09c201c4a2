// Package running works out which sessions are open: by checking a CLI's own
// record, or from the list of processes where it keeps none.
package running

import (
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/session"
)

// recent is how long after its last message a session counts as open on a
// system whose processes cannot be listed.
const recent = 5 * time.Minute

// process is a running CLI.
type process struct {
	dir     string
	args    []string
	started time.Time
}

// Mark sets the state of the sessions that program has open. Each of its
// processes has the newest session of its folder that changed since it started,
// or else the one that its command line resumes.
func Mark(headers []*session.Header, program string, now time.Time) {
	byFolder := map[string][]*session.Header{}
	for _, h := range headers {
		if h.Cwd != "" && !h.Subagent {
			byFolder[h.Cwd] = append(byFolder[h.Cwd], h)
		}
	}
	if len(byFolder) == 0 {
		return
	}
	found, known := processes(program, func(dir string) bool { return byFolder[dir] != nil })
	if !known {
		for dir := range byFolder {
			found = append(found, process{dir: dir, started: now.Add(-recent)})
		}
	}
	// The youngest process has the fewest sessions to choose from.
	slices.SortFunc(found, func(a, b process) int { return b.started.Compare(a.started) })
	for _, p := range found {
		p.claim(byFolder[p.dir])
	}
}

func (p process) claim(headers []*session.Header) {
	var open *session.Header
	for _, h := range headers {
		isCandidate := !h.State.Live() && (!h.UpdatedAt.Before(p.started) || p.resumes(h.ID))
		if isCandidate && (open == nil || h.UpdatedAt.After(open.UpdatedAt)) {
			open = h
		}
	}
	if open == nil {
		return
	}
	open.State = session.Active
	if open.Stop == session.Unfinished && !open.StopCopied && !open.UpdatedAt.Before(p.started) {
		open.State = session.Working
	}
}

func (p process) resumes(id string) bool {
	forks := slices.Contains(p.args, "--fork") || slices.Contains(p.args, "--fork-session")
	return !forks && slices.ContainsFunc(p.args, func(arg string) bool {
		return arg == id || strings.HasSuffix(arg, "="+id)
	})
}
