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
		slices.ContainsFunc([]string{"rm ", "mv ", "cp ", "touch ", "tee "}, func(word string) bool {
			return strings.Contains(script, word)
		}) ||
		strings.Contains(script, "sed ") && strings.Contains(script, "-i")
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
		tried := byStep(step)
		doubtful := step.Conditional || failed && (!reached || i == len(steps)-1)
		reached = reached && (len(tried) > 0 || step.Program() == "cd" || step.Program() == "mkdir")
		if len(tried) == 0 || doubtful || (failed || step.Hidden) && complains(call, step) {
			continue
		}
		folder := shell.Resolve(dir, step.Dir)
		for _, change := range tried {
			change.Path = shell.Resolve(folder, change.Path)
			if change.From != "" {
				change.From = shell.Resolve(folder, change.From)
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
	switch program, args := path.Base(words[0]), words[1:]; program {
	case "rm":
		return append(changes, each(session.Deleted, operands(args))...)
	case "touch":
		return append(changes, each(session.Modified, operands(args, "-d", "-r", "-t"))...)
	case "tee":
		return append(changes, each(session.Modified, operands(args))...)
	case "sed":
		return append(changes, each(session.Modified, editedInPlace(args))...)
	case "mv", "cp":
		return append(changes, moves(args, program == "mv")...)
	}
	return changes
}

// operands returns the arguments that are neither flags nor the values of valued ones.
func operands(args []string, valued ...string) []string {
	var found []string
	for i := 0; i < len(args); i++ {
		if slices.Contains(valued, args[i]) {
			i++
		} else if args[i] != "" && args[i][0] != '-' {
			found = append(found, args[i])
		}
	}
	return found
}

func editedInPlace(args []string) []string {
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-i") || strings.HasPrefix(arg, "--in-place") }) {
		return nil
	}
	files := operands(args, "-e", "-f")
	if len(files) > 0 && !slices.Contains(args, "-e") && !slices.Contains(args, "-f") {
		return files[1:] // the first is the script
	}
	return files
}

// moves returns what mv does with its arguments, or else cp.
func moves(args []string, renames bool) []session.Change {
	paths := operands(args, "-t")
	if at := slices.Index(args, "-t"); at >= 0 && at+1 < len(args) {
		paths = append(paths, args[at+1]+"/")
	}
	if len(paths) < 2 {
		return nil
	}
	var changes []session.Change
	sources, target := paths[:len(paths)-1], paths[len(paths)-1]
	for _, source := range sources {
		change := session.Change{Path: target, Operation: session.Added}
		if len(sources) > 1 || looksLikeFolder(target, source) {
			change.Path = path.Join(target, path.Base(source))
		}
		if renames {
			change.Operation, change.From = session.Renamed, source
		}
		changes = append(changes, change)
	}
	return changes
}

// looksLikeFolder guesses, since the disk may have changed: "a.go" goes into "lib",
// but "Makefile.new" becomes "Makefile".
func looksLikeFolder(target, source string) bool {
	name, extension := path.Base(target), path.Ext(source)
	return strings.HasSuffix(target, "/") || name == "." || name == ".." ||
		extension != "" && path.Ext(name) == "" && name+extension != path.Base(source)
}

func each(operation session.Operation, paths []string) []session.Change {
	var changes []session.Change
	for _, path := range paths {
		changes = append(changes, session.Change{Path: path, Operation: operation})
	}
	return changes
}

// isScratch reports devices, and temporary files outside the project.
func isScratch(name, cwd string) bool {
	return !host.Within(name, cwd) && slices.ContainsFunc([]string{"/dev/", "/tmp/", "/private/tmp/", "/var/folders/"}, func(folder string) bool {
		return strings.HasPrefix(filepath.ToSlash(name), folder)
	})
}
