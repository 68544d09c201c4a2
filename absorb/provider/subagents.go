package provider

import (
	"path/filepath"
	"strings"

	"session-absorb/absorb/session"
)

// ReadSubagentsByTask serves formats in which only its task ties a subagent to a call. Each file
// in dir with that suffix goes to the first free call whose subject is the subagent's first prompt.
func (r *Reader) ReadSubagentsByTask(dir, suffix string, read func(child *Reader, path string)) {
	if r.HeaderOnly {
		return
	}
	waiting := map[string][]*session.Call{}
	for call := range r.AllCalls() {
		if call.Kind == session.SubagentTool {
			task := session.SplitByAuthor(call.Subject).User
			waiting[task] = append(waiting[task], call)
		}
	}
	names, _ := readNames(dir) // most sessions have no such folder
	for _, name := range names {
		path := filepath.Join(dir, name)
		if !strings.HasSuffix(name, suffix) || path == r.Path {
			continue
		}
		child := r.Child()
		read(child, path)
		turns := child.Finish().Turns
		if len(turns) == 0 {
			continue
		}
		task := turns[0].Text
		if calls := waiting[task]; len(calls) > 0 {
			calls[0].EditDetail().Subagent = turns
			waiting[task] = calls[1:]
		} else {
			r.Warnf("%s: left out a subagent, since no call has its task", path)
		}
	}
}
