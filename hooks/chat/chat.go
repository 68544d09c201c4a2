// Package chat turns what the user types in a session, such as "/absorb 2 fork",
// into commands, and runs them in this process. It knows which commands a chat may
// run, but does not parse their flags: the Runner does.
//
// Only an exact form opens a window or writes a file. Any other words are the user's
// request: they are passed on to the model with what is known about them.
package chat

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"session-absorb/absorb"
	"session-absorb/absorb/generated"
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/handoff"
)

// Runner runs a command of session-absorb for a caller, with no input.
type Runner func(ctx context.Context, env host.Env, caller session.Key, args []string) Result

// Result is what a command printed, and its exit code.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// The exit codes of a command that fails.
const (
	exitNotFound = 1
	exitFailure  = 2
)

// Chat answers the commands of one session.
type Chat struct {
	lib  *absorb.Library
	run  Runner
	room int
}

// New returns a Chat that tries to keep a digest within room bytes, unless that is 0.
func New(lib *absorb.Library, run Runner, room int) *Chat { return &Chat{lib, run, room} }

// Typed reports whether a prompt is one of our skills, and what follows its name.
// It is false of a skill with that name which the user wrote.
func Typed(cli provider.Provider, prompt string) (skill, text string, ok bool) {
	skill, ok = strings.CutPrefix(strings.TrimLeftFunc(prompt, unicode.IsSpace), cli.CLI().SkillPrefix)
	if end := strings.IndexFunc(skill, unicode.IsSpace); end >= 0 {
		text = skill[end:]
		skill = skill[:end]
	}
	installable, hasSkills := cli.(provider.Installable)
	if !ok || !hasSkills || !slices.Contains(session.OwnSkills, skill) {
		return "", "", false
	}
	file := installable.SkillFile(provider.Skill{Name: skill})
	for _, path := range append([]string{file.Path}, file.ConflictingPaths...) {
		if data, err := os.ReadFile(path); err == nil {
			return skill, text, strings.Contains(string(data), generated.Mark)
		}
	}
	return skill, text, true
}

// Type answers a skill and the raw text after it.
func (c *Chat) Type(ctx context.Context, skill, text string) Answer {
	words, err := Split(text)
	if err != nil {
		return c.refuse(err)
	}
	// A note in prose keeps its quotation marks and line breaks.
	if skill == "handoff" && len(words) > 1 && !slices.ContainsFunc(words, isFlag) {
		words = []string{strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))}
	}
	return c.Say(ctx, skill, words)
}

// Say answers a skill and the words after it.
func (c *Chat) Say(ctx context.Context, skill string, words []string) Answer {
	words = expandPaths(words, c.lib.Env.Dir)
	switch {
	case !slices.Contains(session.OwnSkills, skill):
		known := strings.Join(session.OwnSkills, ", ")
		return c.refuse(fmt.Errorf("there is no chat command %q. Use one of: %s", skill, known))
	case len(words) == 1 && (words[0] == "?" || isOneOf(bareWord(words[0]), "help")):
		return c.help()
	case skill == "inbox" && len(words) > 0 && !slices.ContainsFunc(words, isFlag):
		return c.inbox(ctx, words)
	case !strings.HasSuffix(skill, "absorb"):
		return c.execute(ctx, append([]string{skill}, words...))
	case len(words) == 0:
		return c.picker(ctx)
	case len(words) == 1 && isOneOf(words[0], "--help", "-h"):
		return c.help()
	}
	words = c.separateName(words)
	if len(words) > 2 && isOneOf(words[0], "pick") && !isFlag(words[2]) && c.isName(words[1], true) {
		words = words[1:] // "pick 2 fork" is "2 fork"
	}
	command, err := c.route(withoutCourtesy(words))
	wasQuestion := hasQuestionMark(words) && !hasQuestionMark(command.args)
	if err == nil && wasQuestion && leavesATrace(command.args) { // as in "SHOP01 fork?"
		err = errPlainWords
	}
	if unclear, ok := errors.AsType[*unclearError](err); ok {
		return c.delegate(ctx, unclear)
	}
	switch {
	case errors.Is(err, errPlainWords):
		return c.plainWords(ctx, words)
	case err != nil:
		return c.refuse(err)
	}
	return c.execute(ctx, command.args).withGuess(command.guess)
}

// inbox answers "3 and finish it": a handoff's number, a request, or both.
func (c *Chat) inbox(ctx context.Context, words []string) Answer {
	args := []string{"inbox"}
	first := bareWord(words[0])
	if _, err := handoff.ParseID(first); err == nil {
		args = append(args, first)
		words = words[1:]
	} else if len(words) == 1 && isOneOf(first, "all") {
		return c.execute(ctx, []string{"inbox", "--show-all"})
	}
	request := slices.DeleteFunc(slices.Clone(words), isPlease)
	return c.withRequest(c.execute(ctx, args), strings.Join(request, " "))
}

func (c *Chat) refuse(err error) Answer {
	code := exitFailure
	if errors.Is(err, absorb.ErrNotFound) {
		code = exitNotFound
	}
	message := c.respell(c.lib.Clean(err.Error()))
	return Answer{
		Lead:   "session-absorb could not do what the user typed. Tell them why.",
		Output: message,
		Notice: c.lib.Line(message, maxNotice),
		Again:  "sa --help",
		Code:   code,
	}
}

// isOneOf compares in any letter case. The choices are in lower case.
func isOneOf(word string, choices ...string) bool {
	return slices.Contains(choices, strings.ToLower(word))
}
