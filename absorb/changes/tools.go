package changes

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"session-absorb/absorb/shell"
)

// formatterFlags returns the flags of which a formatter needs one to write files. Some always write.
func formatterFlags(program string) (flags []string, isFormatter bool) {
	switch program {
	case "gofmt", "goimports", "gofumpt", "shfmt", "prettier", "biome":
		return []string{"-w", "--write", "--apply", "--fix"}, true
	case "clang-format", "autopep8", "yapf":
		return []string{"-i", "--in-place"}, true
	case "eslint", "stylelint", "markdownlint", "oxlint":
		return []string{"--fix"}, true
	case "rubocop":
		return []string{"-a", "-A", "--autocorrect"}, true
	case "black", "isort", "rustfmt", "stylua", "swiftformat":
		return nil, true
	}
	return nil, false
}

// effectOfTool reads formatters, generators and scripts.
func effectOfTool(step shell.Step) effect {
	if step.OnlyLooks() || step.Has("--check", "--check-only", "--diff", "--dry-run", "--help", "--version") {
		return effect{}
	}
	if flags, isFormatter := formatterFlags(step.Program()); isFormatter {
		if len(flags) > 0 && !step.Has(flags...) {
			return effect{}
		}
		return rewriteOrAll(step.Operands("--config", "-c", "--ignore-path", "-i"))
	}
	if isInterpreter(step.Program()) {
		if code := step.Input + step.Value("-c", "-e"); code != "" {
			return effect{unlisted: writesFiles().MatchString(code)}
		}
	}
	// The task is the program's own name, as in "./codegen.sh", or a word soon after it, as in "npm run format".
	names := append([]string{step.Program()}, step.Operands()...)
	for i, name := range names[:min(len(names), 3)] {
		if namesRewrite(name) {
			return rewriteOrAll(names[i+1:])
		}
		if i > 0 && !isRunVerb(name) {
			break
		}
	}
	return effect{unlisted: step.Has("--fix", "--write")}
}

func isRunVerb(word string) bool { return word == "run" || word == "exec" || word == "mod" }

func rewriteOrAll(paths []string) effect {
	result := rewrite(paths)
	result.unlisted = result.unlisted || len(paths) == 0
	return result
}

func isInterpreter(program string) bool {
	interpreters := []string{"python", "node", "bun", "deno", "ruby", "php"}
	return slices.Contains(interpreters, strings.TrimRight(program, "0123456789."))
}

// writesFiles matches the usual ways in which an inline script writes a file.
var writesFiles = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`open\(.*['"][wa]b?['"]|\.write_(text|bytes)\(|` +
		`[wW]riteFile(Sync)?\(|(File|Bun)\.write\(|file_put_contents`)
})

var rewriteWords = []string{"fmt", "format", "fix", "autofix", "gen", "generate", "codegen", "codemod", "tidy"}

// namesRewrite is true of "fmt", "lint:fix" and "scripts/codemod.py", and false of "format:check".
func namesRewrite(name string) bool {
	words := shell.NameWords(name)
	return !strings.Contains(name, " ") && !slices.Contains(words, "check") && !slices.Contains(words, "test") &&
		slices.ContainsFunc(words, func(word string) bool { return slices.Contains(rewriteWords, word) })
}
