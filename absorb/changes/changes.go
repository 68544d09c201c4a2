// Package changes works out which files a tool call really changed.
package changes

import (
	"path/filepath"
	"slices"
	"strings"

	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
	"session-absorb/absorb/shell"
)

// Of returns the changes that landed: by an edit tool, a subagent, or a shell
// command that names its files. cwd is the session's folder. An edit whose format
// records no results counts too: IsCertain tells the two apart.
func Of(call *session.Call, cwd string) []session.Change {
	var landed []session.Change
	if call.Status == session.Succeeded || call.Status == session.Unknown {
		landed = slices.Clip(call.Changes)
	}
	for _, turn := range call.Details().Subagent {
		for i := range turn.Calls {
			landed = append(landed, Of(&turn.Calls[i], cwd)...)
		}
	}
	if call.Kind == session.CommandTool && MayChangeFiles(call.Subject) {
		for _, step := range Steps(call, cwd) {
			landed = append(landed, step.Changes...)
		}
	}
	return landed
}

// IsCertain reports whether a call's changes are known to have landed, and were not only attempted.
func IsCertain(call *session.Call) bool { return call.Status != session.Unknown }

// Step is one command of a script, with what it did to files.
type Step struct {
	// Dir is resolved against the folder in which the call ran.
	shell.Step
	// Took is set if the step certainly ran and succeeded.
	Took    bool
	Changes []session.Change
	// Unlisted is set if it may have changed files that cannot be named.
	Unlisted bool
}

// Steps reads the script of a command call.
func Steps(call *session.Call, cwd string) []Step {
	dir := cwd
	if own := call.Details().Dir; own != "" {
		dir = own
	}
	parsed := shell.Steps(call.Subject)
	steps := make([]Step, len(parsed))
	failed := call.Status == session.Failed
	ended := failed || call.Status == session.Succeeded
	reached := true // in a failed script: nothing before this step can have stopped it
	for i := range steps {
		step := &steps[i]
		step.Step = parsed[i]
		step.Dir = shell.Resolve(dir, step.Dir)
		tried := effectOf(step.Step)
		reached = reached || !step.Guarded
		mayHaveFailed := failed && (!reached || i == len(steps)-1)
		step.Took = ended && !step.Conditional && !mayHaveFailed
		reached = reached && (!tried.isEmpty() || seldomFails(step.Step))
		matters := !tried.isEmpty() || failed && step.Program() == "git"
		if !matters || call.Status == session.Refused {
			continue
		}
		if (failed || step.Hidden) && printedError(call, step.Step) {
			step.Took = false
			reached = false
			continue
		}
		step.apply(tried, cwd)
	}
	return steps
}

// apply lists the changes that are certain, and notes that there may be others.
func (s *Step) apply(tried effect, cwd string) {
	s.Unlisted = tried.unlisted && !IsScratch(s.Dir, cwd)
	for _, change := range tried.changes {
		change = resolved(change, s.Dir)
		switch {
		case IsScratch(change.Path, cwd):
		case s.Took && !strings.ContainsAny(change.Path+change.From, shell.Unknown+"*?{"):
			s.Changes = append(s.Changes, change)
		case tried.rewrites:
			s.Unlisted = true
		}
	}
}

func resolved(change session.Change, dir string) session.Change {
	change.Path = shell.Resolve(dir, change.Path)
	if change.From != "" {
		change.From = shell.Resolve(dir, change.From)
	}
	return change
}

// MayChangeFiles is false of most scripts that change none, and costs less than parsing.
func MayChangeFiles(script string) bool {
	redirects := strings.Count(script, ">") - strings.Count(script, ">&") - strings.Count(script, ">/dev/null")
	return redirects > 0 || containsAny(script, signsOfChange...)
}

var signsOfChange = []string{
	"rm ", "mv ", "cp ", "touch ", "tee ", "sed ", "perl ", "patch", "apply", "checkout", "restore", "-delete",
	"fmt", "format", "fix", "gen", "codemod", "write", "open(", "tidy", "prettier", "black", "isort", "imports",
	"fumpt", "rubocop",
}

func seldomFails(step shell.Step) bool {
	if git, ok := step.Git(); ok {
		return slices.Contains([]string{"add", "restore", "checkout", "stash", "status", "diff"}, git.Program())
	}
	return slices.Contains([]string{"cd", "mkdir", "echo"}, step.Program())
}

// printedError reports an error message from the step's program, or the shell's
// word that it could not get as far.
func printedError(call *session.Call, step shell.Step) bool {
	output := "\n" + call.Output.Text()
	gitErrors := []string{"\nerror: patch", "\nerror: corrupt", "\nerror: pathspec", "\nfatal: "}
	if step.Program() == "git" && containsAny(output, gitErrors...) {
		return true
	}
	return containsAny(output, "\n"+step.Program()+": ", step.Program()+": command not found", "cd: ")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

var scratchFolders = []string{"/dev/", "/tmp/", "/var/tmp/", "/private/tmp/", "/var/folders/", "/private/var/folders/"}

// IsScratch reports devices, and temporary files outside the session's folder.
func IsScratch(path, cwd string) bool {
	slashed := filepath.ToSlash(path) + "/"
	holdsPath := func(folder string) bool { return strings.HasPrefix(slashed, folder) }
	return slices.ContainsFunc(scratchFolders, holdsPath) && !host.Within(path, cwd)
}
