// Package shell reads the shell commands in a transcript. It runs nothing.
package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Limits on a script, which bound the depth of the parser's recursion.
const (
	maxScript   = 256 << 10
	maxBrackets = 20_000
	maxNesting  = 3 // of "sh -c"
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
	// Input is the text of its here-document.
	Input string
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
	return strings.TrimSuffix(path.Base(s.Words[0]), ".exe")
}

// Args returns the words after the program.
func (s Step) Args() []string { return s.Words[min(1, len(s.Words)):] }

// Has reports whether any of the words is an argument.
func (s Step) Has(words ...string) bool {
	return slices.ContainsFunc(s.Args(), func(arg string) bool { return slices.Contains(words, arg) })
}

// Operands returns the arguments that are neither flags nor the values of the given flags.
func (s Step) Operands(flagsWithValue ...string) []string {
	var operands []string
	args := s.Args()
	for i := 0; i < len(args); i++ {
		if slices.Contains(flagsWithValue, args[i]) {
			i++
		} else if args[i] != "" && args[i][0] != '-' {
			operands = append(operands, args[i])
		}
	}
	return operands
}

// Value returns the argument after the first of the flags, or "".
func (s Step) Value(flags ...string) string {
	at := slices.IndexFunc(s.Words, func(word string) bool { return slices.Contains(flags, word) })
	if at < 0 || at+1 == len(s.Words) {
		return ""
	}
	return s.Words[at+1]
}

// From returns the step as if it started at a later word, as the command that a wrapper runs does.
func (s Step) From(word int) Step {
	s.Words = s.Words[word:]
	return s
}

// Git returns a git command as a step whose program is the subcommand, in the folder that -C names.
func (s Step) Git() (Step, bool) {
	if s.Program() != "git" {
		return s, false
	}
	for i := 1; i < len(s.Words); i++ {
		switch word := s.Words[i]; {
		case word == "-C" && i+1 < len(s.Words):
			i++
			s.Dir = Resolve(s.Dir, s.Words[i])
		case word == "-c":
			i++
		case !strings.HasPrefix(word, "-"):
			return s.From(i), true
		}
	}
	return s, false
}

// String returns the command for a reader, with "…" for what is not known.
func (s Step) String() string { return strings.ReplaceAll(strings.Join(s.Words, " "), Unknown, "…") }

// Steps returns a script's simple commands in order, or none if it does not parse.
func Steps(script string) []Step {
	var w walker
	w.script(script, Step{})
	return w.steps
}

func parse(script string) []*syntax.Stmt {
	if len(script) > maxScript || strings.Count(script, "(")+strings.Count(script, "{") > maxBrackets {
		return nil
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(script), "")
	if err != nil {
		return nil
	}
	return file.Stmts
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
