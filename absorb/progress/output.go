package progress

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The shell's exit codes for a program that is missing or cannot be run.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
)

// maxStartError is the most output that a command gives when it cannot start.
const maxStartError = 1500

// couldNotStart reports a program or task that does not exist, which says nothing of the code.
func couldNotStart(output string, exit int) bool {
	if reportsFailedTests(output) {
		return false
	}
	if exit == exitNotFound || exit == exitNotExecutable {
		return true
	}
	return len(output) < maxStartError && containsAny(strings.ToLower(output), "command not found", "missing script",
		"script not found", "no task ", "no rule to make target", "does not contain recipe", "unknown command",
		"no module named pytest", "flag provided but not defined", "unknown flag", "unrecognized arguments",
		"is not recognized as")
}

// A verdict is a kind of line that tells of a failure. Patterns are slow, so only a
// line that holds one of the hints is matched.
type verdict struct {
	pattern func() *regexp.Regexp
	hints   []string
}

func newVerdict(pattern string, hints ...string) verdict {
	return verdict{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) }), hints}
}

// failedTests are the verdicts of test runners, and failedOther those of compilers, linters and task runners.
// A line may start with a task's name in brackets, or before a colon.
var (
	failedTests = []verdict{
		newVerdict(`^(\[\S+\]|\S+:)?\s*(FAIL|--- FAIL|not ok |\(fail\)|panic:)`, "FAIL", "not ok", "(fail)", "panic:"),
		newVerdict(`(^|[\s(])[1-9]\d* (failed|failing|failures?|fail)\b|^(#|ℹ) fail [1-9]`, " fail"),
	}
	failedOther = []verdict{
		newVerdict(`^(\[\S+\])?\s*(error[:\[]|ERROR |Traceback |npm (ERR!|error)|make: \*\*\*)`,
			"error", "ERR", "Traceback", "***"),
		newVerdict(`: error|BUILD FAIL|ELIFECYCLE`, ": error", "BUILD FAIL", "ELIFECYCLE"),
		newVerdict(`(^|[\s(])[1-9]\d* (errors?|issues)\b`, " error", " issues"),
		newVerdict(`^\S+\.go:\d+:\d+: `, ".go:"),
		newVerdict(`(?i)^exit( code| status)?[:= ] ?[1-9]`, "xit", "EXIT"),
	}
)

func reportsFailedTests(output string) bool { return holdsVerdict(output, failedTests) }

func reportsFailure(output string) bool {
	return reportsFailedTests(output) || holdsVerdict(output, failedOther)
}

func holdsVerdict(output string, verdicts []verdict) bool {
	return slices.ContainsFunc(verdicts, func(v verdict) bool {
		return containsAny(output, v.hints...) && slices.ContainsFunc(verdictLines(output), v.matches)
	})
}

func (v verdict) matches(line string) bool {
	return containsAny(line, v.hints...) && v.pattern().MatchString(strings.TrimSpace(line))
}

// maxVerdictLines is how many lines at each end of an output are read for its verdict.
const maxVerdictLines = 200

func verdictLines(output string) []string {
	lines := strings.Split(output, "\n")
	if len(lines) > 2*maxVerdictLines {
		return slices.Delete(lines, maxVerdictLines, len(lines)-maxVerdictLines)
	}
	return lines
}

// remoteResult reads the table of "gh pr checks" and the end of "gh run watch".
func remoteResult(output string) Result {
	switch {
	case containsAny(output, "\tfail\t", "with 'failure'", "\nX "):
		return Fail
	case reportsPending(output) || !containsAny(output, "\tpass\t", "with 'success'", "✓"):
		return Unfinished
	}
	return Pass
}

func reportsPending(output string) bool { return strings.Contains(output, "\tpending\t") }

// errorLines picks the few lines of a failed run that say most about why.
func errorLines(output string) []string {
	const most = 3
	var picked []string
	last := ""
	isReason := false
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if strings.Trim(line, "=-_^~*#| ") == "" || line == "FAIL" {
			continue
		}
		last = line
		if (isReason || tellsOfFailure(line)) && !slices.Contains(picked, line) {
			picked = append(picked, line)
		}
		if len(picked) == most {
			break
		}
		isReason = strings.HasPrefix(line, "--- FAIL") // Go gives the reason on the next line
	}
	if len(picked) == 0 && last != "" {
		return []string{last}
	}
	return picked
}

var sourcePosition = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.\w+:\d+:\d+: `) })

func tellsOfFailure(line string) bool {
	if containsAny(line, "=== FAILURES", "PASS", "(pass)", "\tpass\t", "✓", "✔", "... ok", "=== RUN") ||
		containsAny(" "+line, " 0 fail", " 0 error") && !reportsFailure(line) {
		return false
	}
	hasSign := containsAny(strings.ToLower(line),
		"fail", "error", "panic", "assert", "expected", "not ok", "undefined", "cannot", "not found", "✗", "✕", "✖")
	return hasSign || strings.Contains(line, ": ") && sourcePosition().MatchString(line)
}
