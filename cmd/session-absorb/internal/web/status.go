package web

import (
	"net/http"
	"slices"
	"time"

	"session-absorb/absorb"
)

// A status has the threads of the last day, but no fewer or more than these.
const (
	fewestThreads = 8
	mostThreads   = 50
	statusWindow  = 24 * time.Hour
)

// status is "sa status" for the project that the parameter "project" names, or else for all.
// It is apart from the board because it has to read transcripts.
func (s *Server) status(r *http.Request) ([]absorb.ThreadStatus, error) {
	latest := s.watcher.last()
	project := r.FormValue("project")
	folder := latest.folders[project]
	if project != "" && folder == "" {
		return []absorb.ThreadStatus{}, nil
	}
	since := millis(s.lib.Env.Now().Add(-statusWindow))
	recent := 0
	for _, row := range latest.board.Sessions {
		isInProject := project == "" || slices.Contains(row.Projects, project)
		if isInProject && row.Updated >= since && row.ContinuedAs == nil {
			recent++
		}
	}
	limit := min(max(recent, fewestThreads), mostThreads)
	status := s.lib.Status(absorb.StatusOptions{Cwd: folder, Limit: limit, Memo: &s.statuses})
	return append([]absorb.ThreadStatus{}, status.Threads...), nil
}
