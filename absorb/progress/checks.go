package progress

import (
	"slices"
	"strings"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

const maxChecks = 30

// Check is the last run of a test, build or lint command, or of another command
// that failed during the last request.
type Check struct {
	Command string `json:"command"`
	Turn    int    `json:"turn"`
	Result  Result `json:"result"`
	Exit    int    `json:"exit,omitempty"`
	// Errors are a few short lines of a failed run's output.
	Errors     []string `json:"errors,omitempty"`
	EditsAfter int      `json:"edits_after"`
	// PassedAt is the turn at which a run that covers this one passed later.
	PassedAt int `json:"passed_later_at,omitempty"`
	// Outdated marks a failure that was not run again, although the work went on past it.
	Outdated bool `json:"outdated,omitempty"`
	// Incidental marks a failed command that is not known to be a check, or that could not start.
	Incidental bool `json:"incidental,omitempty"`
	// Pending marks a look at CI that found it still running. Its Result is Unfinished.
	Pending bool `json:"pending,omitempty"`
}

// Result is how a check ended.
type Result string

// The results of a check.
const (
	Pass       Result = "pass"
	Fail       Result = "fail"
	Unfinished Result = "unfinished"
	Unrecorded Result = "unknown" // the CLI's format holds no results
)

// Failing reports a failed check that counts: nothing later has overtaken it.
func (c Check) Failing() bool {
	return c.Result == Fail && c.PassedAt == 0 && !c.Outdated && !c.Incidental
}

// run is one command call that may be a check.
type run struct {
	call     *session.Call
	checkers []checker
	position position
	// lastStep is the index of the last step that checks.
	lastStep int
	// aim names the steps that do more than look around, without their flags.
	aim string
	// mayFailLater is set if a step after the checks can be the one that failed.
	mayFailLater bool
	committed    bool
	bySubagent   bool
}

func newRun(call *session.Call, steps []changes.Step, cwd string) run {
	r := run{call: call, lastStep: -1}
	for i, step := range steps {
		if changes.IsScratch(step.Dir, cwd) {
			continue
		}
		if !step.OnlyLooks() {
			r.aim += aimOf(step) + "\n"
		}
		found, isCheck := checkerOf(step.Step)
		git, isGit := step.Git()
		switch {
		case isCheck:
			r.checkers = append(r.checkers, found)
			r.lastStep = i
			r.mayFailLater = false
		case isGit && len(r.checkers) > 0 && git.Program() == "stash" && git.Has("pop", "apply"):
			return run{call: call} // it checked the code as it was before the session's edits
		case step.Guarded && step.Program() != "echo":
			r.mayFailLater = true
		}
	}
	return r
}

// aimOf is the same for a command and for its retry with other flags.
func aimOf(step changes.Step) string {
	const enough = 2 // as in "npm run deploy"
	operands := step.Operands()
	return step.Program() + " " + strings.Join(operands[:min(len(operands), enough)], " ")
}

func (r run) isWorthKeeping() bool {
	return len(r.checkers) > 0 || r.aim != "" && !r.bySubagent
}

// judge walks back from the last run, so the first that it sees of a command is the latest.
func judge(runs []run, end position, text cleaner) []Check {
	checks := []Check{}
	seen := map[string]bool{}
	achieved := map[string]bool{}
	var passes []run
	for _, r := range slices.Backward(runs) {
		if len(checks) == maxChecks {
			break
		}
		isRecent := r.position.request == end.request
		if r.call.Status == session.Succeeded {
			achieved[r.aim] = true
		}
		isNews := isRecent && r.call.Status == session.Failed && !achieved[r.aim]
		if !r.isLatest(seen) || len(r.checkers) == 0 && !isNews {
			continue
		}
		check, output := r.read(text)
		check.EditsAfter = end.edits - r.position.edits
		switch {
		case check.Incidental && !isRecent:
			continue
		case check.Result == Pass:
			passes = append(passes, r)
		case check.Result == Fail && !check.Incidental:
			suspects := r.suspects(output)
			check.PassedAt = passedAt(suspects, output, passes)
			check.Outdated = check.PassedAt == 0 && r.isOutdated(suspects, passes, end)
		}
		// A run with no verdict does not replace the one before it.
		if check.Result != Unfinished && !check.Incidental {
			for _, c := range r.checkers {
				seen[c.key()] = true
			}
		}
		checks = append(checks, check)
	}
	return checks
}

func (c checker) key() string { return c.step.Dir + "\n" + c.step.String() }

// isLatest reports a run that was not repeated, as a whole or check by check.
func (r run) isLatest(seen map[string]bool) bool {
	key := r.call.Subject
	if r.call.Status != session.Succeeded && r.call.Status != session.Failed {
		if seen[key] {
			return false
		}
		key += "\nunfinished"
	}
	if seen[key] {
		return false
	}
	seen[key] = true
	return len(r.checkers) == 0 || slices.ContainsFunc(r.checkers, func(c checker) bool { return !seen[c.key()] })
}

// read returns the run's result, with its output if that was needed.
func (r run) read(text cleaner) (check Check, output string) {
	check = Check{Command: text.line(r.command()), Turn: r.position.turn, Exit: r.call.Exit, Result: Pass}
	failed := r.call.Status == session.Failed
	hidden := 0
	for _, c := range r.checkers {
		if c.step.Hidden {
			hidden++
		}
	}
	switch {
	case r.call.Status == session.Unknown:
		check.Result = Unrecorded
		return check, ""
	case !failed && r.call.Status != session.Succeeded:
		check.Result = Unfinished
		return check, ""
	case !failed && hidden == 0, r.committed && r.mayFailLater && hidden == 0:
		return check, ""
	}
	output = termtext.Clean(r.call.Output.Text())
	isRemote := len(r.checkers) > 0 && r.checkers[0].purpose == remoteCI
	switch {
	case len(r.checkers) == 0 || couldNotStart(output, r.call.Exit):
		check.Result = Fail
		check.Incidental = true
	case isRemote:
		check.Result = remoteResult(output)
		check.Pending = check.Result == Unfinished && reportsPending(output)
	case reportsFailure(output):
		check.Result = Fail
	case !failed:
	case hidden == len(r.checkers) && strings.TrimSpace(output) == "", r.mayFailLater:
		check.Result = Unfinished // the exit code may be another command's
	case hidden < len(r.checkers):
		check.Result = Fail
	}
	if check.Result == Fail {
		for _, line := range errorLines(text.masker.Text(output)) {
			check.Errors = append(check.Errors, termtext.Line(line, maxLine))
		}
	}
	return check, output
}

// command shows a short script as it was run, and of a long one only the checks.
func (r run) command() string {
	script := r.call.Subject
	if len(r.checkers) == 0 || len(script) <= maxLine/2 && !strings.Contains(script, "\n") {
		return script
	}
	var commands []string
	for _, c := range r.checkers {
		commands = append(commands, c.step.String())
	}
	return strings.Join(commands, "; ")
}

// suspects returns the checkers of a failed run that can be the cause.
func (r run) suspects(output string) []checker {
	testsFailed := reportsFailedTests(output)
	suspects := slices.DeleteFunc(slices.Clone(r.checkers), func(c checker) bool {
		return (c.purpose == tests) != testsFailed
	})
	if len(suspects) == 0 {
		return r.checkers
	}
	return suspects
}

// passedAt returns the turn by which every suspect had passed again, or 0. passes are the newest first.
func passedAt(suspects []checker, output string, passes []run) int {
	last := 0
	for _, suspect := range suspects {
		turn := 0
		for _, pass := range passes {
			if slices.ContainsFunc(pass.checkers, func(c checker) bool { return c.covers(suspect, output) }) {
				turn = pass.position.turn
			}
		}
		if turn == 0 {
			return 0
		}
		last = max(last, turn)
	}
	return last
}

// isOutdated reports that files changed after the failure and that the work then moved on:
// a like check passed and was committed or was for a later request, or several requests followed.
func (r run) isOutdated(suspects []checker, passes []run, end position) bool {
	const several = 3
	if end.edits == r.position.edits {
		return false
	}
	wasCommitted := end.commits > r.position.commits
	if suspects[0].purpose == remoteCI {
		return wasCommitted
	}
	return slices.ContainsFunc(passes, func(pass run) bool {
		if pass.position.edits == r.position.edits {
			return false
		}
		isLike := slices.ContainsFunc(pass.checkers, func(c checker) bool { return c.isLike(suspects[0]) })
		requests := pass.position.request - r.position.request
		return isLike && (wasCommitted || requests > 0) || requests >= several
	})
}
