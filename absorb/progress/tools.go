package progress

import (
	"slices"
	"strings"

	"session-absorb/absorb/shell"
)

// purpose is what a check finds out.
type purpose int

const (
	build purpose = iota + 1
	lint
	tests
	everything // "verify", "ci", or a bare "make"
	remoteCI
)

// checker is a command that checks the project.
type checker struct {
	step    shell.Step
	purpose purpose
	// language is "" for a task runner or a script, which may check any.
	language string
	// task is the subcommand or task, such as "test:unit".
	task string
	// targets narrow the check to some packages, files or tests.
	targets []string
}

// mayCheck is false of most scripts that check nothing, and costs less than parsing.
func mayCheck(script string) bool {
	return containsAny(script,
		"test", "check", "lint", "build", "make", "vet", "tsc", "clippy", "mypy", "pyright", "ruff", "jest", "spec",
		"mocha", "verify", "compile", "tox", "nox", "phpunit", "phpstan", "rubocop", "flake8", "analyze", "validate",
		"package", " ci", "e2e", "pre-commit", "run watch")
}

// dedicatedTool describes a program that does nothing but check.
func dedicatedTool(program string) (language string, does purpose) {
	switch program {
	case "pytest", "unittest", "tox", "nox":
		return "python", tests
	case "mypy", "pyright", "ruff", "flake8", "pylint":
		return "python", lint
	case "jest", "vitest", "mocha":
		return "javascript", tests
	case "eslint", "oxlint":
		return "javascript", lint
	case "tsc", "vue-tsc":
		return "javascript", build
	case "golangci-lint", "staticcheck":
		return "go", lint
	case "gotestsum":
		return "go", tests
	case "rspec", "phpunit", "ctest", "bats":
		return "", tests
	case "rubocop", "phpstan", "shellcheck", "pre-commit":
		return "", lint
	case "xcodebuild":
		return "", build
	}
	return "", 0
}

// buildTool describes a program whose subcommand or task says what it does.
func buildTool(program string) (language string, known bool) {
	switch program {
	case "go":
		return "go", true
	case "cargo":
		return "rust", true
	case "npm", "pnpm", "yarn", "bun", "deno", "playwright", "turbo", "nx":
		return "javascript", true
	case "make", "just", "task", "rake", "mix", "mvn", "mvnw", "gradle", "gradlew", "dotnet", "swift", "zig", "bazel",
		"flutter", "dart", "composer", "terraform":
		return "", true
	}
	return "", false
}

// purposeOfName reads "test", "test:unit", "run_tests.sh" and "typecheck", and not "latest".
func purposeOfName(name string) purpose {
	if strings.Contains(name, " ") {
		return 0
	}
	for _, word := range shell.NameWords(name) {
		switch word {
		case "test", "tests", "unittest", "nextest", "spec":
			return tests
		case "lint", "vet", "clippy", "check", "checks", "analyze", "validate":
			return lint
		case "build", "compile", "typecheck", "tsc", "package":
			return build
		case "verify":
			return everything
		}
	}
	return 0
}

// checkerOf finds the check that a step runs, itself or behind any wrapper.
func checkerOf(step shell.Step) (checker, bool) {
	if step.Program() == "gh" && (step.Value("pr") == "checks" || step.Value("run") == "watch") {
		return checker{step: step, purpose: remoteCI}, true
	}
	isOtherWork := step.Has("--version", "version", "--help", "install", "uninstall", "add", "remove", "get", "i",
		"view", "info", "show")
	if step.OnlyLooks() || isOtherWork || slices.Contains([]string{"rm", "mv", "cp", "touch", "tee"}, step.Program()) {
		return checker{}, false
	}
	for i := range step.Words {
		if found, ok := knownChecker(step.From(i)); ok {
			found.step = step
			return found, true
		}
	}
	if step.Has("sh", "bash") { // in a container or on another machine
		for _, inner := range shell.Steps(step.Value("-c", "-lc")) {
			if found, ok := checkerOf(inner); ok {
				step.Hidden = step.Hidden || inner.Hidden
				found.step = step
				return found, true
			}
		}
	}
	return scriptChecker(step)
}

func knownChecker(step shell.Step) (checker, bool) {
	program := step.Program()
	operands := slices.DeleteFunc(step.Operands("-C"), func(word string) bool { return word == "run" })
	if language, does := dedicatedTool(program); does != 0 {
		isFormatting := len(operands) > 0 && (operands[0] == "format" || operands[0] == "fmt") && !step.Has("--check")
		operands = slices.DeleteFunc(operands, func(word string) bool { return word == "check" })
		return checker{purpose: does, language: language, task: program, targets: narrowing(operands)}, !isFormatting
	}
	language, known := buildTool(program)
	if !known || (program == "go" || program == "cargo") && step.Has("run") && !step.Has("nextest") {
		return checker{}, false
	}
	if program == "make" && len(operands) == 0 || runsEverything(step, language) {
		return checker{purpose: everything, language: language}, true
	}
	for i, operand := range operands {
		if does := purposeOfName(operand); does != 0 {
			targets := narrowing(slices.Delete(operands, i, i+1))
			return checker{purpose: does, language: language, task: operand, targets: targets}, true
		}
	}
	return checker{}, false
}

// scriptChecker goes by the name of a script, or of the task given to a runner that is not known.
func scriptChecker(step shell.Step) (checker, bool) {
	operands := slices.DeleteFunc(step.Operands(), func(word string) bool { return word == "run" || word == "exec" })
	switch program := strings.TrimRight(step.Program(), "0123456789."); {
	case step.Has("--test"):
		return checker{step: step, purpose: tests, targets: narrowing(operands)}, true
	case step.Has("-c", "-e") || step.Input != "":
		return checker{}, false
	case strings.Contains(step.Words[0], "/") && purposeOfName(program) != 0:
		operands = slices.Insert(operands, 0, program)
	case len(operands) == 0:
		return checker{}, false
	case slices.Contains([]string{"python", "node", "ruby", "php", "sh", "bash", "tsx"}, program):
		if operands[0] == "manage.py" && len(operands) > 1 {
			operands = operands[1:]
		}
	case runsEverything(step, ""):
		return checker{step: step, purpose: everything}, true
	case strings.ContainsAny(operands[0], "/."):
		return checker{}, false // a file given to some program, not a task
	}
	does := purposeOfName(operands[0])
	return checker{step: step, purpose: does, task: operands[0], targets: narrowing(operands[1:])}, does != 0
}

// runsEverything reports a task runner's "ci" or "check". That of npm or cargo runs no tests.
func runsEverything(step shell.Step, language string) bool {
	task := step.Value("run", "make", "just", "task")
	return task == "ci" || task == "check" && language == ""
}

// narrowing drops the operands that stand for the whole project, and the values of flags such as -count.
func narrowing(operands []string) []string {
	return slices.DeleteFunc(operands, func(word string) bool {
		return word == "." || word == "./..." || word[0] >= '0' && word[0] <= '9'
	})
}

// isLike reports a checker that looks for the same sort of fault as other, or for more.
func (c checker) isLike(other checker) bool {
	if c.language != other.language && c.language != "" && other.language != "" {
		return false
	}
	if c.purpose == remoteCI || other.purpose == remoteCI {
		return c.purpose == other.purpose
	}
	return c.purpose == other.purpose || c.purpose == everything ||
		other.purpose == build && c.language != "javascript" ||
		other.purpose == everything && c.purpose == tests
}

// covers reports that a pass of c answers a failure of other, whose output is given.
func (c checker) covers(other checker, output string) bool {
	if !c.isLike(other) {
		return false
	}
	// "test:unit" says nothing of "test:integration", nor of plain "test".
	_, variant, hasVariant := strings.Cut(c.task, ":")
	if hasVariant && c.task != other.task && variant != "ci" && variant != "all" {
		return false
	}
	if strings.Contains(other.task, ":") && c.purpose == tests && !hasVariant && len(c.targets) == 0 {
		return false
	}
	failure := other.step.String() + "\n" + output
	return len(c.targets) == 0 || slices.ContainsFunc(c.targets, func(target string) bool {
		name, _, _ := strings.Cut(strings.Trim(target, "./^$"), "|")
		return strings.Contains(failure, name)
	})
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
