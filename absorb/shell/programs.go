package shell

import (
	"path"
	"slices"
	"strings"
)

// lookingPrograms read, print or move about. Their arguments are never a task or another command.
var lookingPrograms = []string{
	"[", "ag", "awk", "bat", "cat", "cd", "chmod", "cmp", "code", "command", "cut", "diff", "du", "echo", "false",
	"fd", "file", "find", "gh", "git", "grep", "head", "jq", "kill", "less", "ln", "ls", "lsof", "man", "mkdir", "nl",
	"open", "pgrep", "pkill", "popd", "printf", "ps", "pushd", "pwd", "rg", "rmdir", "sa", "sed", "session-absorb",
	"set", "sleep", "sort", "stat", "tail", "test", "tr", "tree", "true", "type", "uniq", "wc", "which", "xargs",
	"yq",
}

// OnlyLooks reports a step that runs none of the project's code. When it fails, that is mostly an answer.
func (s Step) OnlyLooks() bool {
	isProjectScript := len(s.Words) > 0 && strings.Contains(s.Words[0], "/") && !strings.Contains(s.Words[0], "/bin/")
	return len(s.Words) == 0 || !isProjectScript && slices.Contains(lookingPrograms, s.Program())
}

// NameWords splits the name of a task or script, such as "test:unit" or "ci/run_tests.sh", into its words.
func NameWords(name string) []string {
	return strings.FieldsFunc(strings.ToLower(path.Base(name)), func(r rune) bool { return r < 'a' || r > 'z' })
}

// IsOwnProgram reports a name of session-absorb itself.
func IsOwnProgram(name string) bool { return name == "sa" || name == "session-absorb" }

// OwnSteps returns the steps of a script that run session-absorb itself, or nil.
func OwnSteps(script string) []Step {
	mentions := func(text string) bool { return strings.Contains(script, text) }
	if !mentions("sa ") && !mentions("session-absorb") && !mentions("sa.exe") {
		return nil // not worth parsing
	}
	var own []Step
	for _, step := range Steps(script) {
		// A path that starts with ~ or a variable is unknown as a whole.
		byPath := step.Program() == Unknown && (mentions("/sa ") || mentions("/session-absorb"))
		if byPath || IsOwnProgram(step.Program()) {
			own = append(own, step)
		}
	}
	return own
}
