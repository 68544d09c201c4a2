package digest

import (
	"slices"
	"sort"
	"strings"

	"session-absorb/absorb/session"
	"session-absorb/absorb/shell"
	"session-absorb/absorb/termtext"
)

const maxChecks = 30

// Check is the last run of a test, build or lint command, or of another command
// that failed.
type Check struct {
	Command string `json:"command"`
	Turn    int    `json:"turn"`
	Result  Result `json:"result"`
	Exit    int    `json:"exit,omitempty"`
	// Errors are a few short lines of a failed run's output.
	Errors     []string `json:"errors,omitempty"`
	EditsAfter int      `json:"edits_after"`
	// PassedAt is the turn at which the same tool, run otherwise, passed later.
	PassedAt int `json:"passed_later_at,omitempty"`

	// incidental is set for a failed command that is not known to be a check.
	incidental bool
}

// Result is how a check ended.
type Result string

// The results of a check.
const (
	Pass       Result = "pass"
	Fail       Result = "fail"
	Unfinished Result = "unfinished"
)

// Failing reports a failure that nothing later has overtaken.
func (c Check) Failing() bool { return c.Result == Fail && c.PassedAt == 0 }

// addChecks walks back from the last command, so the first run seen is the latest.
func (b *builder) addChecks() {
	seen := map[string]bool{}
	passed := map[string]int{} // by tool
	lastRequest := b.GoalTurn
	if b.Latest != nil {
		lastRequest = b.Latest.Turn
	}
	for position, c := range slices.Backward(b.calls) {
		if c.Kind != session.CommandTool || c.Status == session.Refused {
			continue
		}
		if b.commands++; seen[c.Subject] || len(b.Checks) == maxChecks {
			continue
		}
		seen[c.Subject] = true
		// Only a recent failure of an unknown command is likely to matter still.
		recentFailure := c.Status == session.Failed && !c.delegated && c.turn >= lastRequest
		if !recentFailure && !mayCheck(c.Subject) {
			continue
		}
		steps := shell.Steps(c.Subject)
		checks := slices.DeleteFunc(slices.Clone(steps), func(step shell.Step) bool { return toolOf(step) == "" })
		check := Check{Turn: c.turn, Exit: c.Exit, EditsAfter: len(b.edits) - sort.SearchInts(b.edits, position+1), incidental: len(checks) == 0}
		if check.incidental && (!recentFailure || !slices.ContainsFunc(steps, doesWork)) {
			continue
		}
		fresh := check.incidental
		for _, step := range checks {
			key := "\n" + strings.Join(step.Words, " ") // apart from whole scripts
			fresh, seen[key] = fresh || !seen[key], true
		}
		if !fresh {
			continue
		}
		b.judge(&check, c.Call, slices.ContainsFunc(checks, func(step shell.Step) bool { return step.Hidden }))
		for _, step := range checks {
			if tool := toolOf(step); check.Result == Pass {
				passed[tool] = c.turn
			} else if check.Result == Fail && len(checks) == 1 {
				check.PassedAt = passed[tool]
			}
		}
		check.Command = b.line(commandOf(c.Subject, checks), shortQuote)
		b.Checks = append(b.Checks, check)
	}
}

// judge sets a check's result. After a pipe, only the output shows a failure.
func (b *builder) judge(check *Check, c *session.Call, hidden bool) {
	check.Result = Pass
	if c.Status != session.Succeeded && c.Status != session.Failed {
		check.Result = Unfinished
		return
	}
	if c.Status == session.Succeeded && !hidden {
		return
	}
	output := b.masker.Text(termtext.Clean(c.Output.Text()))
	if c.Status == session.Failed || reportsFailure(output) {
		check.Result = Fail
		for _, line := range errorLines(output) {
			check.Errors = append(check.Errors, termtext.Line(line, shortQuote))
		}
	}
}

// commandOf shows a short script as it was run, and of a long one only the checks.
func commandOf(script string, checks []shell.Step) string {
	if len(checks) == 0 || len(script) <= shortQuote/2 && !strings.Contains(script, "\n") {
		return script
	}
	var commands []string
	for _, step := range checks {
		commands = append(commands, strings.ReplaceAll(strings.Join(step.Words, " "), shell.Unknown, "…"))
	}
	return strings.Join(commands, "; ")
}
