// Package shell reads the shell commands in a transcript. It runs nothing.
package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Limits on a script, which bound the depth of the parser's recursion.
const (
	maxScript   = 256 << 10
	maxBrackets = 20_000
)

// maxDir keeps a long run of cd from costing more than its length.
const maxDir = 4096

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// Unknown stands for a word whose value depends on the running shell.
const Unknown = "\x00"

// Step is one simple command of a script.
type Step struct {
	// Words start with the program, after wrappers such as sudo and timeout.
	Words []string
	// Writes are the files that its output is redirected to.
	Writes []string
	// Dir is where cd has led, relative to the script's own folder unless it is
	// absolute. It may be Unknown.
	Dir string
	// Guarded steps ran only if the one before succeeded.
	Guarded bool
	// Conditional steps may not have run even though the script succeeded.
	Conditional bool
	// Hidden steps can fail without the script's exit code showing it.
	Hidden bool
}

// Program returns the name of the step's program, without its folder.
func (s Step) Program() string {
	if len(s.Words) == 0 {
		return ""
	}
	return path.Base(s.Words[0])
}

// Steps returns a script's simple commands in order, or none if it does not parse.
func Steps(script string) []Step {
	if len(script) > maxScript || strings.Count(script, "(")+strings.Count(script, "{") > maxBrackets {
		return nil
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(script), "")
	if err != nil {
		return nil
	}
	var w walker
	w.list(file.Stmts, Step{})
	return w.steps
}

type walker struct {
	steps []Step
	dir   string
}

func (w *walker) list(list []*syntax.Stmt, context Step) {
	for i, statement := range list {
		step := context
		step.Hidden = context.Hidden || i < len(list)-1
		w.statement(statement, step)
	}
}

func (w *walker) statement(statement *syntax.Stmt, step Step) {
	step.Hidden = step.Hidden || statement.Background || statement.Negated
	step.Dir = w.dir
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		left, right := step, step
		left.Hidden = step.Hidden || command.Op != syntax.AndStmt
		right.Guarded = step.Guarded || command.Op == syntax.AndStmt
		right.Conditional = step.Conditional || command.Op == syntax.OrStmt
		w.statement(command.X, left)
		w.statement(command.Y, right)
	case *syntax.Subshell:
		w.list(command.Stmts, step)
		w.dir = step.Dir
	case *syntax.Block:
		w.list(command.Stmts, step)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			w.statement(command.Stmt, step)
		}
	case *syntax.CallExpr:
		for _, word := range command.Args {
			step.Words = append(step.Words, literal(word))
		}
		step.Words = unwrap(step.Words)
		w.follow(step)
	}
	for _, redirect := range statement.Redirs {
		if slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll}, redirect.Op) {
			step.Writes = append(step.Writes, literal(redirect.Word))
		}
	}
	// The redirect of a group or loop is a step of its own, with no words.
	if _, simple := statement.Cmd.(*syntax.CallExpr); simple || len(step.Writes) > 0 {
		w.steps = append(w.steps, step)
	}
}

// follow changes the folder if the step does.
func (w *walker) follow(step Step) {
	if program := step.Program(); program != "cd" && program != "pushd" && program != "popd" {
		return
	}
	if len(step.Words) != 2 || step.Words[1] == "-" || len(w.dir) > maxDir {
		w.dir = Unknown
		return
	}
	w.dir = Resolve(w.dir, step.Words[1])
}

// Resolve returns the path that name stands for in dir. Both, and so the result,
// may be Unknown.
func Resolve(dir, name string) string {
	switch {
	case filepath.IsAbs(name) || path.IsAbs(name):
		return filepath.Clean(name)
	case dir == Unknown || name == Unknown:
		return Unknown
	}
	return filepath.Join(dir, name)
}

func literal(word *syntax.Word) string {
	if text := word.Lit(); text != "" && !strings.ContainsAny(text, `\~`) {
		return text
	}
	known := !strings.HasPrefix(word.Lit(), "~") // expanding it would look up users
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.ParamExp, *syntax.CmdSubst, *syntax.ArithmExp, *syntax.ProcSubst:
			known = false
		}
		return known
	})
	if !known {
		return Unknown
	}
	// The empty quotes stop tilde expansion; without ReadDir nothing is globbed.
	quoted := &syntax.Word{Parts: append([]syntax.WordPart{&syntax.SglQuoted{}}, word.Parts...)}
	for field, err := range expand.FieldsSeq(&expand.Config{}, quoted) {
		if err == nil {
			return field
		}
	}
	return Unknown
}

// unwrap drops programs that only run another one.
func unwrap(words []string) []string {
	for len(words) > 1 {
		switch {
		case slices.Contains([]string{"sudo", "env", "command", "nice", "nohup", "npx", "bunx", "uvx"}, words[0]),
			strings.Contains(words[0], "="), strings.HasPrefix(words[0], "-"):
			words = words[1:]
		case words[0] == "timeout",
			slices.Contains([]string{"uv run", "poetry run", "pipenv run", "bundle exec", "pnpm exec"}, words[0]+" "+words[1]):
			words = words[2:]
		default:
			return words
		}
	}
	return words
}
