package changes

import (
	"path"
	"slices"
	"strings"

	"session-absorb/absorb/session"
	"session-absorb/absorb/shell"
)

// effect is what a command sets out to do, by the paths that it was given.
type effect struct {
	changes []session.Change
	// rewrites is set for commands that edit source, whose unknown paths are worth a mention.
	// Those of rm and of redirects are mostly temporary files.
	rewrites bool
	unlisted bool
}

func (e effect) isEmpty() bool { return len(e.changes) == 0 && !e.unlisted }

func effectOf(step shell.Step) effect {
	result := effectOfProgram(step)
	result.changes = append(each(session.Modified, step.Writes), result.changes...)
	return result
}

func effectOfProgram(step shell.Step) effect {
	if git, ok := step.Git(); ok {
		return effectOfGit(git, step.Dir)
	}
	switch step.Program() {
	case "rm":
		return effect{changes: each(session.Deleted, step.Operands())}
	case "touch":
		return effect{changes: each(session.Modified, step.Operands("-d", "-r", "-t"))}
	case "tee":
		return effect{changes: each(session.Modified, step.Operands())}
	case "mv", "cp":
		return effect{changes: moves(step)}
	case "sed", "gsed", "perl":
		return editInPlace(step)
	case "patch":
		return applyPatch(step)
	case "xargs", "find":
		return effect{unlisted: rewritesEach(step)}
	}
	return effectOfTool(step)
}

// effectOfGit leaves out restoring files, whose effect depends on what came before.
func effectOfGit(git shell.Step, dir string) effect {
	var result effect
	switch {
	case git.Has("--cached"):
	case git.Program() == "rm", git.Program() == "mv":
		result = effectOfProgram(git)
	case git.Program() == "apply":
		result = applyPatch(git)
	case git.Program() == "checkout", git.Program() == "restore":
		result = rewrite(takenFromElsewhere(git))
	}
	if git.Dir != dir { // git -C
		for i, change := range result.changes {
			result.changes[i] = resolved(change, git.Dir)
		}
	}
	return result
}

// takenFromElsewhere returns the paths that a checkout or restore takes from another commit.
func takenFromElsewhere(git shell.Step) []string {
	source, paths := Restored(git)
	if source == "" || source == "HEAD" {
		return nil
	}
	return paths
}

// Restored returns the paths that a git checkout or restore overwrites, and the
// commit that it takes them from, which is "" for the index. A checkout of one word
// may be of a branch: then no file has that path.
func Restored(git shell.Step) (source string, paths []string) {
	if git.Has("-b", "-B", "-p", "--patch") || git.Has("--staged", "-S") && !git.Has("--worktree", "-W") {
		return "", nil
	}
	paths = git.Operands("-s", "--source")
	source = git.Value("-s", "--source")
	for _, arg := range git.Args() {
		if value, found := strings.CutPrefix(arg, "--source="); found {
			source = value
		}
	}
	switch {
	case git.Has("--ours", "--theirs"):
		return "MERGE_HEAD", paths
	case git.Program() == "restore" && source == "" && git.Has("--staged", "-S"):
		return "HEAD", paths
	case git.Program() == "checkout" && len(paths) > 1:
		if paths[0] == "HEAD" || slices.Index(git.Words, "--") > slices.Index(git.Words, paths[0]) {
			return paths[0], paths[1:]
		}
	}
	return source, paths
}

// rewrite is the effect of editing paths, of which those without an extension may be folders.
func rewrite(paths []string) effect {
	result := effect{rewrites: true}
	for _, name := range paths {
		if extension := path.Ext(name); extension == "" || extension == "." {
			result.unlisted = true
		} else {
			result.changes = append(result.changes, session.Change{Path: name, Operation: session.Modified})
		}
	}
	return result
}

func editInPlace(step shell.Step) effect {
	if !slices.ContainsFunc(step.Args(), isInPlaceFlag) {
		return effect{}
	}
	// A script follows -e or -f, also at the end of a cluster such as -pe.
	scriptFlags := slices.DeleteFunc(slices.Clone(step.Args()), func(arg string) bool {
		takesScript := strings.HasSuffix(arg, "e") || arg == "-f"
		return !takesScript || !strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "--")
	})
	files := step.Operands(scriptFlags...)
	if len(scriptFlags) == 0 && len(files) > 0 {
		files = files[1:] // the first is the script
	}
	return effect{changes: each(session.Modified, files), rewrites: true, unlisted: len(files) == 0}
}

// isInPlaceFlag is true of -i, -i.bak, -pi and -0pi, and false of perl's -Mstrict.
func isInPlaceFlag(arg string) bool {
	letters, isFlag := strings.CutPrefix(arg, "-")
	isShort := isFlag && strings.HasPrefix(strings.TrimLeft(letters, "07Erpnlwz"), "i")
	return isShort || strings.HasPrefix(arg, "--in-place")
}

// applyPatch names the files if the patch is in the script.
func applyPatch(step shell.Step) effect {
	if step.Has("--check", "--stat", "--numstat", "--dry-run") {
		return effect{}
	}
	result := effect{rewrites: true}
	old := ""
	for line := range strings.Lines(step.Input) {
		marker, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		name, _, _ = strings.Cut(name, "\t")
		target := strings.TrimPrefix(name, "b/")
		switch {
		case marker == "---":
			old = strings.TrimPrefix(name, "a/")
			continue
		case marker != "+++" || old == "":
		case name == "/dev/null":
			result.changes = append(result.changes, session.Change{Path: old, Operation: session.Deleted})
		case old == "/dev/null":
			result.changes = append(result.changes, session.Change{Path: target, Operation: session.Added})
		default:
			result.changes = append(result.changes, session.Change{Path: target, Operation: session.Modified})
		}
		old = ""
	}
	result.unlisted = len(result.changes) == 0
	return result
}

// rewritesEach reports an xargs or a find that edits the files that it goes through.
func rewritesEach(step shell.Step) bool {
	for i := 1; i < len(step.Words); i++ {
		inner := step.From(i)
		switch inner.Program() {
		case "sed", "gsed", "perl":
			return editInPlace(inner).rewrites
		}
		if _, isFormatter := formatterFlags(inner.Program()); isFormatter {
			return effectOfTool(inner).rewrites
		}
	}
	return false
}

// moves returns what mv or cp does with its arguments.
func moves(step shell.Step) []session.Change {
	paths := step.Operands("-t")
	if folder := step.Value("-t"); folder != "" {
		paths = append(paths, folder+"/")
	}
	if len(paths) < 2 {
		return nil
	}
	var changes []session.Change
	sources := paths[:len(paths)-1]
	target := paths[len(paths)-1]
	for _, source := range sources {
		change := session.Change{Path: target, Operation: session.Added}
		if len(sources) > 1 || looksLikeFolder(target, source) {
			change.Path = path.Join(target, path.Base(source))
		}
		if step.Program() == "mv" {
			change.Operation = session.Renamed
			change.From = source
		}
		changes = append(changes, change)
	}
	return changes
}

// looksLikeFolder guesses, since the disk may have changed: "a.go" goes into "lib",
// but "Makefile.new" becomes "Makefile".
func looksLikeFolder(target, source string) bool {
	name := path.Base(target)
	extension := path.Ext(source)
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
