package claude

import (
	"slices"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// build gives the live conversation to r, and notes each abandoned branch where it began.
func (c *conversation) build(r *provider.Reader) {
	c.finishReply()
	entries := slices.DeleteFunc(c.entries, func(e *entry) bool { return e.omitted })
	cuts := c.tree.cuts()
	abandoned := map[int][]*entry{}
	for _, e := range entries {
		if cut := cuts[e.node]; cut != root && e.turn.Role != "" {
			abandoned[cut] = append(abandoned[cut], e)
		}
	}
	r.Turns = slices.Grow(r.Turns, len(entries))
	var nodes []int // of the live turns
	for _, e := range entries {
		cut := cuts[e.node]
		switch {
		case cut != root:
			c.addRewind(r, abandoned[cut])
			delete(abandoned, cut)
		case e.shellRun != nil:
			r.AddShellRun(*e.shellRun)
		case e.injected != "":
			r.AddInjected(e.injected)
		default:
			if e.keepsFrom != root {
				dropped, _ := slices.BinarySearch(nodes, e.keepsFrom)
				e.turn.Keeps = len(nodes) - dropped
			}
			c.applyTasks(&e.turn)
			c.buildTurn(r, e)
			if len(r.Turns) > len(nodes) { // the Builder drops an empty turn
				nodes = append(nodes, e.node)
			}
		}
	}
}

func (c *conversation) addRewind(r *provider.Reader, entries []*entry) {
	if len(entries) == 0 {
		return
	}
	branch := r.Child()
	for _, e := range entries {
		c.buildTurn(branch, e)
	}
	r.Rewind(branch)
}

func (c *conversation) buildTurn(r *provider.Reader, e *entry) {
	for i := range e.turn.Calls {
		call := &e.turn.Calls[i]
		call.ResolvePaths(e.cwd)
		// The shell keeps its folder from one call to the next.
		if call.Kind == session.CommandTool && e.cwd != "" && e.cwd != r.Cwd {
			call.EditDetail().Dir = e.cwd
		}
		if note := c.notes[call.ID]; note != nil && startsSubagents(call) {
			c.reader.attachSubagents(r, call, note)
		}
	}
	r.Add(e.turn)
}
