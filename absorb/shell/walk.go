package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// walker flattens a script into steps. The Step that its methods take holds what
// the enclosing syntax says of the commands inside it.
type walker struct {
	steps     []Step
	dir       string
	variables map[string]string
	nesting   int
}

func (w *walker) script(script string, outer Step) {
	w.nesting++
	w.subshell(parse(script), outer)
	w.nesting--
}

func (w *walker) subshell(list []*syntax.Stmt, outer Step) {
	dir := w.dir
	w.list(list, outer)
	w.dir = dir
}

func (w *walker) list(list []*syntax.Stmt, outer Step) {
	for i, statement := range list {
		step := outer
		step.Hidden = outer.Hidden || i < len(list)-1
		w.statement(statement, step)
	}
}

// branch walks the body of a condition or a loop.
func (w *walker) branch(list []*syntax.Stmt, outer Step) {
	outer.Conditional = true
	outer.Hidden = true
	dir := w.dir
	w.list(list, outer)
	if w.dir != dir {
		w.dir = Unknown
	}
}

func (w *walker) statement(statement *syntax.Stmt, step Step) {
	step.Hidden = step.Hidden || statement.Background || statement.Negated
	step.Dir = w.dir
	if call, isSimple := statement.Cmd.(*syntax.CallExpr); isSimple {
		step.Words = w.call(call, step)
	} else {
		w.compound(statement.Cmd, step)
	}
	for _, redirect := range statement.Redirs {
		switch redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll:
			step.Writes = append(step.Writes, w.expand(redirect.Word))
		case syntax.Hdoc, syntax.DashHdoc:
			step.Input = hereDocument(redirect.Hdoc)
		}
	}
	// The redirect of a group or loop is a step of its own, with no words.
	if len(step.Words) > 0 || len(step.Writes) > 0 {
		w.steps = append(w.steps, step)
	}
}

func (w *walker) compound(command syntax.Command, step Step) {
	switch command := command.(type) {
	case *syntax.BinaryCmd:
		left := step
		left.Hidden = step.Hidden || command.Op != syntax.AndStmt
		right := step
		right.Guarded = step.Guarded || command.Op == syntax.AndStmt
		right.Conditional = step.Conditional || command.Op == syntax.OrStmt
		w.statement(command.X, left)
		w.statement(command.Y, right)
	case *syntax.Subshell:
		w.subshell(command.Stmts, step)
	case *syntax.Block:
		w.list(command.Stmts, step)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			w.statement(command.Stmt, step)
		}
	case *syntax.IfClause:
		for clause := command; clause != nil; clause = clause.Else {
			w.branch(clause.Cond, step)
			w.branch(clause.Then, step)
		}
	case *syntax.ForClause:
		if loop, ok := command.Loop.(*syntax.WordIter); ok {
			delete(w.variables, loop.Name.Value)
		}
		w.branch(command.Do, step)
	case *syntax.WhileClause:
		w.branch(command.Do, step)
	case *syntax.DeclClause:
		w.assign(command.Args, step)
	}
}

// call returns the words of a simple command, or none if it added the steps that it runs.
func (w *walker) call(call *syntax.CallExpr, step Step) []string {
	if len(call.Args) == 0 {
		w.assign(call.Assigns, step)
		return nil
	}
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = w.expand(word)
	}
	step.Words = unwrap(words)
	switch step.Program() {
	case "cd", "pushd", "popd":
		w.changeDir(step.Args())
	case "sh", "bash", "zsh":
		if script := step.Value("-c", "-lc", "-ec"); script != "" && w.nesting < maxNesting {
			step.Words = nil
			w.script(script, step)
		}
	}
	return step.Words
}

func (w *walker) changeDir(args []string) {
	if len(args) != 1 || args[0] == "-" || len(w.dir) > maxDir {
		w.dir = Unknown
		return
	}
	w.dir = Resolve(w.dir, args[0])
}

var (
	wrappers        = []string{"sudo", "env", "command", "nice", "nohup", "npx", "bunx", "uvx"}
	twoWordWrappers = []string{"uv run", "poetry run", "pipenv run", "bundle exec", "pnpm exec"}
)

// unwrap drops programs that only run another one.
func unwrap(words []string) []string {
	for len(words) > 1 {
		switch first := words[0]; {
		case first == "command" && words[1] == "-v":
			return words
		case slices.Contains(wrappers, first), strings.Contains(first, "="), strings.HasPrefix(first, "-"):
			words = words[1:]
		case first == "timeout", slices.Contains(twoWordWrappers, first+" "+words[1]):
			words = words[2:]
		default:
			return words
		}
	}
	return words
}
