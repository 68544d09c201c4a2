package codex

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// In code mode the model calls one tool, with JavaScript that calls the others.
// Events report the commands and patches that ran, and these stand in for the
// script. Its source supplies what has no event: plans, patches that did not
// apply, and whatever it was doing when it stopped.

// maxAwaited bounds each list that is searched for every record.
const maxAwaited = 64

// script is a call of the script tool that has no result yet.
type script struct {
	call   session.Call
	source value // most are never decoded
	turn   int
	dir    string
}

func (c *conversation) openScript(call session.Call, source value) {
	if len(c.scripts) == maxAwaited {
		c.settleScripts()
	}
	c.scripts = append(c.scripts, script{call, append(c.spareSource, source...), len(c.Turns) - 1, c.dir})
	c.spareSource = nil
}

func (c *conversation) settleScripts() {
	for len(c.scripts) > 0 {
		c.settleScript(c.scripts[0].call.ID, result{status: session.Unanswered})
	}
}

// settleScript reports whether id was that of an open script.
func (c *conversation) settleScript(id string, outcome result) bool {
	i := slices.IndexFunc(c.scripts, func(s script) bool { return s.call.ID == id })
	if i < 0 {
		return false
	}
	s := c.scripts[i]
	c.scripts, c.spareSource = slices.Delete(c.scripts, i, i+1), s.source[:0]
	if outcome.status == session.Succeeded && len(outcome.images) == 0 && len(c.scripts) == 0 && c.reportedWhole(s.source) {
		c.nested = c.nested[:0]
		return true
	}
	intent := readScript(s.source.text())
	unreported := c.unreported(s, intent)
	explained := len(c.nested) > 0 && intent.onlyKnownTools && len(intent.tools) > 0
	add := func(call session.Call) place {
		call.ID = fmt.Sprintf("%s_%d", id, len(c.Turns[s.turn].Calls))
		return c.addCallTo(s.turn, call)
	}

	// A plan took effect unless the script may have stopped before it.
	if intent.tasks != nil && (outcome.status == session.Succeeded || intent.tools[0] == planTool) {
		add(planCall(intent.tasks))
		explained = explained || intent.onlyKnownTools && len(unreported) == 0
	}
	if stuck := c.stuckAt(unreported, outcome); stuck != nil {
		c.awaited = append(c.awaited[max(0, len(c.awaited)-maxAwaited):], add(*stuck))
		explained = intent.onlyKnownTools
	} else if outcome.status == session.Succeeded && len(c.nested) == 0 && inferOutcomes(unreported, outcome, c.part.paginated) {
		for _, call := range unreported {
			add(call)
		}
		explained = intent.onlyKnownTools
	} else if outcome.status == session.Failed {
		explained = false
	}
	if !explained || len(outcome.images) > 0 {
		s.call.Status, s.call.Output, s.call.Subject = outcome.status, outcome.output(), strings.Join(slices.Compact(intent.tools), ", ")
		if len(outcome.images) > 0 {
			s.call.EditDetail().Images = outcome.images
		}
		c.addCallTo(s.turn, s.call)
	}
	if len(c.scripts) == 0 {
		c.nested = c.nested[:0]
	}
	return true
}

// reportedWhole spares most scripts the cost of being read: those with one call
// of a known tool, and one event.
func (c *conversation) reportedWhole(source value) bool {
	return len(c.nested) == 1 && bytes.Count(source, []byte("tools.")) == 1 && bytes.Contains(source, []byte("tools."+c.call(c.nested[0]).Name+"(")) &&
		bytes.Count(source, []byte(patchStart)) <= 1
}

// unreported returns the commands and patches in a script that no event ended.
func (c *conversation) unreported(s script, intent intent) (calls []session.Call) {
	reported := slices.Clone(c.nested[max(0, len(c.nested)-maxAwaited):])
	for _, step := range intent.steps[:min(len(intent.steps), maxAwaited)] {
		call, key := session.Call{Name: commandTool}, "cmd"
		if step.isPatch {
			call.Name, key = patchTool, "input"
			describePatch(&call, step.text, s.dir)
		} else {
			c.describeScript(&call, step.text, resolve(s.dir, step.dir))
		}
		if i := slices.IndexFunc(reported, func(at place) bool { return sameWork(c.call(at), &call) }); i >= 0 {
			reported = slices.Delete(reported, i, i+1)
		} else {
			call.Input = session.Inline(jsonl.ObjectOf(key, step.text))
			calls = append(calls, call)
		}
	}
	return calls
}

func sameWork(a, b *session.Call) bool {
	if a.Kind == session.EditTool && b.Kind == session.EditTool {
		// By name only: events spell a folder as the system resolved it.
		return slices.ContainsFunc(a.Changes[:min(len(a.Changes), maxAwaited)], func(change session.Change) bool { return baseName(change.Path) == baseName(b.Subject) })
	}
	return a.Kind == b.Kind && a.Subject == b.Subject
}

func isEdit(call session.Call) bool { return call.Kind == session.EditTool }

func baseName(name string) string { return path.Base(name[strings.LastIndexByte(name, '\\')+1:]) }

// stuckAt returns the call that a script did not get past, if that can be told.
func (c *conversation) stuckAt(unreported []session.Call, outcome result) *session.Call {
	if len(unreported) == 0 {
		return nil
	}
	i := 0
	if patch := slices.IndexFunc(unreported, isEdit); patch >= 0 && bytes.Contains(outcome.raw, []byte(patchFailure)) {
		i, outcome.status = patch, session.Failed // even if the script caught the error
	} else if outcome.status == session.Succeeded || outcome.status == session.Failed ||
		len(c.nested) > 0 && c.call(c.nested[len(c.nested)-1]).Status == session.Refused {
		return nil
	}
	unreported[i].Status, unreported[i].Output = outcome.status, outcome.output()
	return &unreported[i]
}

// inferOutcomes works out how the calls of a completed script ended where no
// event says, as in a legacy file. It needs each command's exit code to have
// been printed.
func inferOutcomes(calls []session.Call, outcome result, paginated bool) bool {
	codes := bytes.Split(outcome.raw, []byte(`\"exit_code\":`))[1:]
	for i := range calls {
		call := &calls[i]
		switch {
		case call.Kind == session.EditTool && !paginated:
			call.Status = session.Succeeded
		case call.Kind == session.CommandTool && len(codes) > 0:
			ended := exitedWith(codes[0])
			call.Status, call.Exit, call.Output, codes = ended.status, ended.exit, outcome.output(), codes[1:]
		default:
			return false
		}
	}
	return len(calls) > 0 && len(codes) == 0
}

func planCall(tasks []session.Task) session.Call {
	steps := make([]string, len(tasks))
	for i, task := range tasks {
		steps[i] = strings.TrimSuffix(jsonl.ObjectOf("step", task.Text), "}") + `,"status":"` + string(task.Status) + `"}`
	}
	return session.Call{
		Name: planTool, Kind: session.TasksTool, Status: session.Succeeded, Detail: &session.Detail{Tasks: tasks},
		Input: session.Inline(`{"plan":[` + strings.Join(steps, ",") + `]}`), Output: session.Inline("Plan updated"),
	}
}
