// Package changes works out which files a tool call really changed.
package changes

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
	"session-absorb/absorb/shell"
)

// Of returns the changes that landed: by an edit tool, a subagent, or a plain
// shell command such as rm, mv or a redirect. cwd is the session's folder.
func Of(call *session.Call, cwd string) []session.Change {
	var landed []session.Change
	if call.Status == session.Succeeded {
		landed = slices.Clip(call.Changes)
	}
	for _, turn := range call.Details().Subagent {
		for i := range turn.Calls {
			landed = append(landed, Of(&turn.Calls[i], cwd)...)
		}
	}
	ran := call.Status == session.Succeeded || call.Status == session.Failed
	if call.Kind == session.CommandTool && ran && mayChangeFiles(call.Subject) {
		landed = append(landed, byCommand(call, cwd)...)
	}
	return landed
}

// mayChangeFiles spares most commands the cost of parsing.
func mayChangeFiles(script string) bool {
	return strings.Count(script, ">") > strings.Count(script, ">&")+strings.Count(script, ">/dev/null") ||
		slices.ContainsFunc([]string{"rm ", "mv ", "cp ", "touch ", "tee ", "sed -i"}, func(word string) bool {
			return strings.Contains(script, word)
		})
}

func byCommand(call *session.Call, cwd string) []session.Change {
	var landed []session.Change
	dir := cwd
	if own := call.Details().Dir; own != "" {
		dir = own
	}
	steps := shell.Steps(call.Subject)
	failed := call.Status == session.Failed
	reached := true // in a failed script: nothing before this step can have stopped it
	for i, step := range steps {
		reached = reached || !step.Guarded
		if step.Program() == "cd" && len(step.Words) == 2 {
			dir = resolve(dir, step.Words[1])
		}
		tried := byStep(step)
		doubtful := step.Conditional || failed && (!reached || i == len(steps)-1)
		reached = reached && (len(tried) > 0 || step.Program() == "cd" || step.Program() == "mkdir")
		if len(tried) == 0 || doubtful || (failed || step.Hidden) && complains(call, step) {
			continue
		}
		for _, change := range tried {
			change.Path = resolve(dir, change.Path)
			if change.From != "" {
				change.From = resolve(dir, change.From)
			}
			if !strings.ContainsAny(change.Path+change.From, shell.Unknown+"*?{") && !isScratch(change.Path, cwd) {
				landed = append(landed, change)
			}
		}
	}
	return landed
}

// complains reports an error message from the step's program, or the shell's
// word that it could not get as far.
func complains(call *session.Call, step shell.Step) bool {
	output := "\n" + call.Output.Text()
	return strings.Contains(output, "\n"+step.Program()+": ") || strings.Contains(output, "cd: ")
}

func byStep(step shell.Step) []session.Change {
	changes := each(session.Modified, step.Writes)
	words := step.Words
	if step.Program() == "git" && len(words) > 2 && !slices.Contains(words, "--cached") && (words[1] == "rm" || words[1] == "mv") {
		words = words[1:]
	}
	if len(words) < 2 {
		return changes
	}
	operands := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return word == "" || word[0] == '-' })
	switch program := path.Base(words[0]); {
	case program == "rm":
		return append(changes, each(session.Deleted, operands)...)
	case program == "touch", program == "tee":
		return append(changes, each(session.Modified, operands)...)
	case len(operands) < 2:
	case program == "sed" && strings.HasPrefix(words[1], "-i"):
		scripts := max(1, len(words)-len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "-e" })))
		return append(changes, each(session.Modified, operands[min(scripts, len(operands)):])...)
	case program == "mv", program == "cp":
		sources, target := operands[:len(operands)-1], operands[len(operands)-1]
		for _, source := range sources {
			change := session.Change{Path: target, Operation: session.Added}
			if len(sources) > 1 || strings.HasSuffix(target, "/") || path.Base(target) == "." || path.Base(target) == ".." ||
				path.Ext(source) != "" && path.Ext(target) == "" {
				change.Path = path.Join(target, path.Base(source))
			}
			if program == "mv" {
				change.Operation, change.From = session.Renamed, source
			}
			changes = append(changes, change)
		}
	}
	return changes
}

func each(operation session.Operation, paths []string) []session.Change {
	var changes []session.Change
	for _, path := range paths {
		changes = append(changes, session.Change{Path: path, Operation: operation})
	}
	return changes
}

func resolve(dir, name string) string {
	if filepath.IsAbs(name) || path.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// isScratch reports devices, and temporary files outside the project.
func isScratch(name, cwd string) bool {
	return !host.Within(name, cwd) && slices.ContainsFunc([]string{"/dev/", "/tmp/", "/private/tmp/", "/var/folders/"}, func(folder string) bool {
		return strings.HasPrefix(filepath.ToSlash(name), folder)
	})
}
