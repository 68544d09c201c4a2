package digest

import (
	"path"
	"slices"
	"strings"

	"session-absorb/absorb/shell"
)

// mayCheck spares most commands the cost of parsing.
func mayCheck(script string) bool {
	return containsAny(script, "test", "check", "lint", "build", "make", "vet", "tsc", "clippy", "mypy", "pyright", "ruff", "jest",
		"spec", "mocha", "verify", "compile", "tox", "nox", "phpunit", "phpstan", "rubocop", "flake8", "analyze", "validate", "package") ||
		strings.HasPrefix(script, "act ")
}

// toolOf names the test, build or lint tool that a step runs, or is "".
func toolOf(step shell.Step) string {
	program := step.Program()
	if slices.ContainsFunc(step.Words, func(word string) bool { return word == "--version" || word == "--help" }) {
		return ""
	}
	switch program {
	case "pytest", "jest", "vitest", "mocha", "rspec", "phpunit", "ctest", "tox", "nox", "tsc", "mypy", "pyright", "ruff", "flake8", "pylint",
		"eslint", "rubocop", "phpstan", "golangci-lint", "staticcheck", "shellcheck", "xcodebuild", "act":
		return program
	}
	operands := slices.DeleteFunc(slices.Clone(step.Words[min(1, len(step.Words)):]), func(word string) bool {
		return strings.HasPrefix(word, "-") || word == "run"
	})
	switch strings.TrimRight(program, "0123456789.") {
	case "go", "cargo", "npm", "pnpm", "yarn", "bun", "deno", "make", "just", "task", "rake", "mix", "mvn", "mvnw", "gradle", "gradlew",
		"dotnet", "swift", "zig", "bazel", "flutter", "dart", "composer", "playwright", "terraform", "turbo", "nx":
		if slices.ContainsFunc(operands, func(word string) bool { return word == "install" || word == "add" || word == "get" || word == "i" }) {
			return ""
		}
		if program == "make" && len(operands) == 0 {
			return program
		}
		if at := slices.IndexFunc(operands, namesCheck); at >= 0 {
			return program + " " + operands[at]
		}
	case "python", "node", "ruby", "php", "sh", "bash":
		if slices.Contains(step.Words, "--test") {
			return program + " --test"
		}
		if len(operands) > 0 && !slices.Contains(step.Words, "-c") && !slices.Contains(step.Words, "-e") {
			inner := shell.Step{Words: append([]string{"./" + operands[0]}, operands[1:]...)}
			return toolOf(inner)
		}
	default:
		if len(step.Words) > 0 && strings.Contains(step.Words[0], "/") && namesCheck(program) {
			return program
		}
	}
	return ""
}

// namesCheck is true of "test", "test:unit", "run_tests.sh" and "typecheck", not of "latest".
func namesCheck(name string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(path.Base(name), func(r rune) bool { return r < 'a' || r > 'z' }), func(word string) bool {
		return strings.Contains(" test tests unittest nextest spec check checks typecheck lint build vet clippy verify compile analyze validate package tsc ", " "+word+" ")
	})
}

// doesWork is false of steps that only look around, whose failure is an answer.
func doesWork(step shell.Step) bool {
	return !strings.Contains(" cd ls cat head tail grep rg find fd which type test [ diff cmp stat wc sed awk echo printf git gh ps pgrep lsof sort uniq jq tr cut nl pwd true sleep sa session-absorb ",
		" "+step.Program()+" ")
}

// reportsFailure looks for the verdicts of common test runners and compilers.
func reportsFailure(output string) bool {
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if slices.ContainsFunc([]string{"FAIL", "--- FAIL", "not ok ", "error:", "error[", "panic:", "Traceback ", "npm ERR!", "npm error", "make: ***"},
			func(verdict string) bool { return strings.HasPrefix(line, verdict) }) || containsAny(line, ": error", "BUILD FAIL", "command not found") {
			return true
		}
		words := strings.Fields(line)
		for i := 1; i < len(words); i++ {
			count, noun := strings.TrimLeft(words[i-1], "(0"), strings.TrimRight(words[i], ",.;:)")
			if count != "" && strings.Trim(count, "0123456789") == "" && slices.Contains([]string{"failed", "failing", "failure", "failures", "error", "errors"}, noun) {
				return true
			}
		}
	}
	return false
}

// errorLines picks the few lines of a failed run that say most about why.
func errorLines(output string) []string {
	const most = 3
	var picked []string
	last, follows := "", false
	for line := range strings.Lines(output) {
		if line = strings.TrimSpace(line); strings.Trim(line, "=-_^~*#| ") == "" || line == "FAIL" {
			continue
		}
		last = line
		telling := containsAny(strings.ToLower(line), "fail", "error", "panic", "assert", "expected", "not ok", "undefined", "cannot", "not found", "✗", "✕", "✖") &&
			!containsAny(line, "=== FAILURES", "PASS", "✓", "✔", "... ok", "=== RUN")
		if (telling || follows) && !slices.Contains(picked, line) {
			if picked = append(picked, line); len(picked) == most {
				break
			}
		}
		follows = strings.HasPrefix(line, "--- FAIL") // Go gives the reason on the next line
	}
	if len(picked) == 0 && last != "" {
		return []string{last}
	}
	return picked
}
