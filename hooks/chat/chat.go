// Package chat turns what the user types in a session, such as "/absorb 2 fork",
// into a command, and runs it in this process. It knows which commands a chat may
// run, but none of their flags: those are parsed in one place, by the Runner.
package chat

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kballard/go-shellquote"

	"session-absorb/absorb"
	"session-absorb/absorb/generated"
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Runner runs a command of session-absorb for a caller, with no input.
type Runner func(ctx context.Context, env host.Env, caller session.Key, args []string) Result

// Result is what a command printed, and its exit code.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Chat answers the commands of one session.
type Chat struct {
	lib  *absorb.Library
	run  Runner
	room int
}

// New returns a Chat that tries to keep a digest within room bytes, unless that is 0.
func New(lib *absorb.Library, run Runner, room int) *Chat { return &Chat{lib, run, room} }

// Skills returns the names that can be typed after a CLI's prefix.
func Skills() []string { return []string{"absorb", "session-absorb", "handoff", "inbox", "ack"} }

// Typed reports whether a prompt is one of our skills, and what follows its name.
// A skill of that name which the user wrote is none of our business.
func Typed(cli provider.Provider, prompt string) (skill, text string, ok bool) {
	skill, ok = strings.CutPrefix(strings.TrimLeftFunc(prompt, unicode.IsSpace), cli.CLI().SkillPrefix)
	if end := strings.IndexFunc(skill, unicode.IsSpace); end >= 0 {
		skill, text = skill[:end], skill[end:]
	}
	installable, hasSkills := cli.(provider.Installable)
	if !ok || !hasSkills || !slices.Contains(Skills(), skill) {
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
	return c.Say(ctx, skill, words)
}

// Say answers a skill and the words after it.
func (c *Chat) Say(ctx context.Context, skill string, words []string) Answer {
	words = expandPaths(words, c.lib.Env.Dir)
	switch {
	case !slices.Contains(Skills(), skill):
		return c.refuse(fmt.Errorf("there is no chat command %q. Use one of: %s", skill, strings.Join(Skills(), ", ")))
	case !strings.HasSuffix(skill, "absorb"):
		words = append([]string{skill}, words...)
	case len(words) == 0:
		return c.picker(ctx)
	}
	request, err := c.route(words)
	if unclear, ok := errors.AsType[*unclearError](err); ok {
		return c.delegate(ctx, unclear)
	} else if err != nil {
		return c.refuse(err)
	}
	answer := c.execute(ctx, request.args)
	if request.guess != "" {
		answer.Output, answer.Notice = request.guess+"\n\n"+answer.Output, request.guess
	}
	return answer
}

func (c *Chat) refuse(err error) Answer {
	code := 2
	if errors.Is(err, absorb.ErrNotFound) {
		code = 1
	}
	return Answer{
		Lead:   "session-absorb could not do what the user typed. Tell them why.",
		Output: c.lib.Clean(err.Error()), Notice: c.lib.Line(err.Error(), maxNotice), Again: "sa --help", Code: code,
	}
}

const maxNotice = 160

func (c *Chat) call(ctx context.Context, args ...string) Result {
	caller, _ := c.lib.Caller() // a command that needs it reports the doubt
	return c.run(ctx, c.lib.Env, caller, args)
}

func (c *Chat) execute(ctx context.Context, args []string) Answer {
	result := c.call(ctx, args...)
	switch {
	case result.Code != 0:
	case len(args) == 1 && args[0] == "inbox":
		if read, ok := c.onlyHandoff(); ok { // saves the user a step
			result.Stdout, args = result.Stdout+"\n"+c.call(ctx, read...).Stdout, read
		}
	case isDigest(args) && c.room > 0:
		result = c.shrink(ctx, args, result)
	}
	answer := Answer{
		Lead:   fmt.Sprintf("session-absorb has run the user's command (sa %s). Do not run it again.", args[0]),
		Output: strings.TrimSpace(result.Stderr + "\n" + result.Stdout), Again: again(args), Code: result.Code,
	}
	if result.Code != 0 {
		answer.Lead = fmt.Sprintf("session-absorb ran the user's command (sa %s), which ended with exit code %d. Tell them why.", args[0], result.Code)
	}
	// The user sees the outcome even if the model cannot answer, as at a rate limit.
	headline := result.Stdout
	if result.Code != 0 || strings.TrimSpace(headline) == "" {
		headline = answer.Output
	}
	headline, _, _ = strings.Cut(strings.TrimLeft(headline, "# \n"), "\n")
	answer.Notice = c.lib.Line(headline, maxNotice)
	return answer
}

func isDigest(args []string) bool {
	nearby := args[0] == "here" || args[0] == "last"
	return args[0] == "digest" || nearby && (len(args) == 1 || isFlag(args[1]) || args[1] == "digest")
}

// shrink has a digest leave out its least useful lines, rather than lose its end.
// Its budget counts characters, which in many languages take several bytes.
func (c *Chat) shrink(ctx context.Context, args []string, result Result) Result {
	const usualBudget, leastBudget = 8000, 1000
	if hasFlag(args, "--budget", "--new", "--json") {
		return result
	}
	for budget := min(usualBudget, utf8.RuneCountInString(result.Stdout)); len(result.Stdout) > c.room && budget > leastBudget; {
		budget = max(leastBudget, budget*c.room/len(result.Stdout)*95/100)
		smaller := c.call(ctx, append(slices.Clone(args), "--budget", strconv.Itoa(budget))...)
		if smaller.Code != 0 {
			break
		}
		result = smaller
	}
	return result
}

// again is a command line that shows once more what args printed.
func again(args []string) string {
	const longest = 400
	switch args[0] {
	case "handoff", "ack":
		return "sa inbox --show-all"
	case "transfer", "sync", "switch", "launch", "resume", "fork-myself":
		return "sa list"
	}
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--new" }) // nothing is new by now
	if line := "sa " + shellquote.Join(args...); len(line) <= longest {
		return line
	}
	return "sa " + args[0] + ", with the user's words"
}
