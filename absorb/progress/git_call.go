package progress

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"session-absorb/absorb/changes"
)

type gitPatterns struct{ commit, push, logLine, switched, status *regexp.Regexp }

var gitOutput = sync.OnceValue(func() gitPatterns {
	return gitPatterns{
		commit:  regexp.MustCompile(`^\[(\S+|detached HEAD) (?:\(.+\) )?([0-9a-f]{7,40})\] (.*)`),
		push:    regexp.MustCompile(`^(?:[+*] +)?(?:[0-9a-f]{7,}\.\.\.?([0-9a-f]{7,})|\[new branch\]) +\S+ -> (\S+)`),
		logLine: regexp.MustCompile(`^(?:\* )?([0-9a-f]{7,40})(?: (?:\((?:HEAD|tag|origin).*?\) )?(.*))?$`),
		switched: regexp.MustCompile(`^(?:Switched to (?:a new |and reset )?branch '|Already on '|` +
			`Successfully rebased and updated refs/heads/)(\S+)['.]$`),
		status: regexp.MustCompile(`^(?:On branch |## (?:No commits yet on )?)(\S+?)(?:\.\.\..*)?$`),
	}
})

// gitCall is a script with git commands, and its output.
type gitCall struct {
	turn   int
	failed bool
	lines  []string
	// steps have the subcommand as their program.
	steps []changes.Step
}

// find returns the last step with one of the subcommands.
func (c gitCall) find(subcommands ...string) (changes.Step, bool) {
	for _, step := range slices.Backward(c.steps) {
		if slices.Contains(subcommands, step.Program()) {
			return step, true
		}
	}
	return changes.Step{}, false
}

func (c gitCall) says(prefixes ...string) bool {
	return slices.ContainsFunc(c.lines, func(line string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
	})
}

// wentWell reports a step that certainly succeeded, even though it may have printed nothing.
func (c gitCall) wentWell(step changes.Step) bool {
	return step.Took && !c.failed &&
		(!step.Hidden || !c.says("fatal:", "error:", "nothing to commit", "nothing added", "no changes added"))
}
