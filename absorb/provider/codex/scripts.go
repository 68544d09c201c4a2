package codex

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// In code mode the model calls one tool, with JavaScript that calls the others.
// Events report the commands and patches that ran, and these stand in for the
// script. Its source supplies what has no event: plans, patches that did not
// apply, and whatever it was doing when it stopped.

// maxAwaited bounds each list that is searched for every record.
const maxAwaited = 64

func lastAwaited[T any](list []T) []T { return list[max(0, len(list)-maxAwaited):] }

// script is a call of the script tool that has no result yet.
type script struct {
	call   session.Call
	source string
	turn   int
	dir    string
}

func (c *conversation) openScript(call session.Call, source value) {
	if len(c.scripts) == maxAwaited {
		c.closeScripts()
	}
	c.scripts = append(c.scripts, script{call: call, source: source.text(), turn: len(c.Turns) - 1, dir: c.dir})
}

func (c *conversation) closeScripts() {
	for len(c.scripts) > 0 {
		c.closeScript(c.scripts[0].call.ID, result{status: session.Unanswered})
	}
}

// closeScript reports whether id was that of an open script.
func (c *conversation) closeScript(id string, outcome result) bool {
	i := slices.IndexFunc(c.scripts, func(s script) bool { return s.call.ID == id })
	if i < 0 {
		return false
	}
	s := c.scripts[i]
	c.scripts = slices.Delete(c.scripts, i, i+1)
	intent := readScript(s.source)
	// The script itself is listed only if its calls do not tell all that it did.
	if !c.addUnreportedCalls(s, intent, outcome) || len(outcome.images) > 0 {
		s.call.Subject = strings.Join(slices.Compact(intent.tools), ", ")
		s.call.Answer(session.Result{Status: outcome.status, Output: outcome.output, Images: outcome.images})
		c.addCallTo(s.turn, s.call)
	}
	if len(c.scripts) == 0 {
		c.nested = c.nested[:0]
	}
	return true
}

// addUnreportedCalls adds what a script did that no event reports. It returns whether
// the script's calls are then all known.
func (c *conversation) addUnreportedCalls(s script, intent intent, outcome result) (explained bool) {
	add := func(call session.Call) place {
		call.ID = fmt.Sprintf("%s_%d", s.call.ID, len(c.Turns[s.turn].Calls))
		return c.addCallTo(s.turn, call)
	}
	unreported := c.unreported(s, intent)
	explained = len(c.nested) > 0 && len(intent.tools) > 0

	// A plan took effect unless the script may have stopped before it.
	if intent.tasks != nil && (outcome.status == session.Succeeded || intent.tools[0] == planTool) {
		add(planCall(intent.tasks))
		explained = explained || len(unreported) == 0
	}
	stuck := c.stuckAt(unreported, outcome)
	switch {
	case stuck != nil:
		c.awaited = append(lastAwaited(c.awaited), add(*stuck))
		explained = true
	case outcome.status == session.Failed:
		explained = false
	case outcome.status == session.Succeeded && len(c.nested) == 0 && c.inferOutcomes(unreported, outcome):
		for _, call := range unreported {
			add(call)
		}
		explained = true
	}
	return explained && intent.onlyKnownTools
}

// unreported returns the commands and patches in a script that no event ended.
func (c *conversation) unreported(s script, intent intent) (calls []session.Call) {
	reported := slices.Clone(lastAwaited(c.nested))
	for _, step := range intent.steps[:min(len(intent.steps), maxAwaited)] {
		call := session.Call{Name: commandTool}
		inputKey := "cmd"
		if step.isPatch {
			call.Name = patchTool
			inputKey = "input"
			describePatch(&call, step.text, s.dir)
		} else {
			c.describeShellScript(&call, step.text, resolve(s.dir, step.dir))
		}
		if i := c.indexOfSame(reported, &call); i >= 0 {
			reported = slices.Delete(reported, i, i+1)
			continue
		}
		call.Input = session.Inline(jsonl.ObjectOf(inputKey, step.text))
		calls = append(calls, call)
	}
	return calls
}

// indexOfSame finds the call that runs the same command or patches the same file.
func (c *conversation) indexOfSame(places []place, wanted *session.Call) int {
	// By name only: events spell a folder as the system resolved it.
	isWantedFile := func(change session.Change) bool { return baseName(change.Path) == baseName(wanted.Subject) }
	return slices.IndexFunc(places, func(at place) bool {
		call := c.call(at)
		if isEdit(*call) && isEdit(*wanted) {
			return slices.ContainsFunc(call.Changes[:min(len(call.Changes), maxAwaited)], isWantedFile)
		}
		return call.Kind == wanted.Kind && call.Subject == wanted.Subject
	})
}

func isEdit(call session.Call) bool { return call.Kind == session.EditTool }

func baseName(name string) string { return path.Base(name[strings.LastIndexByte(name, '\\')+1:]) }

// stuckAt returns the call that a script did not get past, if that can be told.
func (c *conversation) stuckAt(unreported []session.Call, outcome result) *session.Call {
	patch := slices.IndexFunc(unreported, isEdit)
	if patch >= 0 && strings.Contains(outcome.output.Text(), patchFailure) {
		// It failed even if the script caught the error.
		unreported[patch].Answer(session.Result{Status: session.Failed, Output: outcome.output})
		return &unreported[patch]
	}
	ranToItsEnd := outcome.status == session.Succeeded || outcome.status == session.Failed
	refusalIsReported := len(c.nested) > 0 && c.call(c.nested[len(c.nested)-1]).Status == session.Refused
	if len(unreported) == 0 || ranToItsEnd || refusalIsReported {
		return nil
	}
	unreported[0].Answer(session.Result{Status: outcome.status, Output: outcome.output})
	return &unreported[0]
}

// inferOutcomes works out how the calls of a completed script ended where no
// event says, as in a legacy file. It needs each command's exit code to have
// been printed.
func (c *conversation) inferOutcomes(calls []session.Call, outcome result) bool {
	if len(calls) == 0 {
		return false
	}
	codes := printedExitCodes(outcome.output.Text())
	for i := range calls {
		switch call := &calls[i]; {
		case call.Kind == session.EditTool && !c.part.paginated:
			call.Status = session.Succeeded
		case call.Kind == session.CommandTool && len(codes) > 0:
			call.Answer(session.Result{Exit: codes[0], Output: outcome.output})
			codes = codes[1:]
		default:
			return false
		}
	}
	return len(codes) == 0
}

// printedExitCodes searches the text, since a script prints its results in any form it likes.
func printedExitCodes(output string) (codes []int) {
	for _, rest := range strings.Split(output, `"exit_code":`)[1:] {
		code, _ := provider.NumberAfter(strings.TrimLeft(rest, " "), "")
		codes = append(codes, code)
	}
	return codes
}

func planCall(tasks []session.Task) session.Call {
	type planStep struct {
		Step   string             `json:"step"`
		Status session.TaskStatus `json:"status"`
	}
	steps := make([]planStep, len(tasks))
	for i, task := range tasks {
		steps[i] = planStep{task.Text, task.Status}
	}
	return session.Call{
		Name:   planTool,
		Kind:   session.TasksTool,
		Status: session.Succeeded,
		Input:  session.Inline(jsonl.Encode(map[string][]planStep{"plan": steps})),
		Output: session.Inline(planUpdated),
		Detail: &session.Detail{Tasks: tasks},
	}
}
