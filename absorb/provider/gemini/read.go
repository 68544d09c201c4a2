package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

func (p *Provider) read(r *provider.Reader) error {
	l := replay(r, r.Path)
	r.Cwd = p.cwd(projectFolder(r.Path), l.projectHash, l.entries)
	r.CreatedAt = l.started
	r.Subagent = l.kind == "subagent"
	if !r.Subagent { // a subagent's summary is its result
		r.SetTitle(l.summary)
	}
	if name := filepath.Base(l.forkedFrom); strings.HasPrefix(name, filePrefix) {
		r.ParentID, _ = p.identify(filepath.Join(filepath.Dir(r.Path), name), "") // it may be gone
	}
	for _, e := range l.entries {
		addSubagents(r, e)
		addEntry(r, e)
	}
	r.UpdatedAt = cmp.Or(r.UpdatedAt, l.lastUpdated)
	return nil
}

// replay applies the records of a transcript of either kind.
func replay(r *provider.Reader, path string) *log {
	l := newLog(r)
	if isDocument(path) {
		l.apply(parseRecord(r.Document(path)))
		return l
	}
	for record := range r.Records(path) {
		l.apply(parseRecord(record))
	}
	l.finishRewind(false)
	return l
}

func addEntry(r *provider.Reader, e *entry) {
	r.Model = cmp.Or(e.model, r.Model)
	if e.turn.Role == session.User && !e.expanded {
		r.Prompt(e.turn)
	} else {
		r.Add(e.turn)
	}
	if e.stop != "" {
		r.End(e.turn.Time, e.stop, e.stopDetail)
	}
	for _, text := range e.injected {
		r.AddInjected(text)
	}
	if e.shell != nil {
		r.AddShellRun(*e.shell)
	}
	if len(e.rewound) > 0 {
		addRewound(r, e.rewound)
	}
}

// addRewound keeps its own stack, because rewinds nest without limit.
func addRewound(r *provider.Reader, entries []*entry) {
	abandoned := r.Child()
	stack := slices.Clone(entries)
	slices.Reverse(stack)
	for len(stack) > 0 {
		e := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		addSubagents(r, e)
		abandoned.Add(e.turn)
		for _, nested := range slices.Backward(e.rewound) {
			stack = append(stack, nested)
		}
	}
	r.Rewind(abandoned)
}

// addSubagents reads the subagents that an entry's calls ran. The CLI gives a subagent no
// tool to start another. Older releases kept no file, and the call holds the result.
func addSubagents(r *provider.Reader, e *entry) {
	for i := range e.turn.Calls {
		call := &e.turn.Calls[i]
		r.ReadSubagent(call, e.agents[call.ID], func(child *provider.Reader) {
			path := filepath.Join(filepath.Dir(r.Path), r.ID, child.ID+".jsonl")
			for _, e := range replay(child, path).entries {
				child.Add(e.turn)
			}
		})
	}
}
