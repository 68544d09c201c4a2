package chat

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kballard/go-shellquote"

	"session-absorb/absorb/session"
	"session-absorb/handoff"
)

const maxNotice = 160

func (c *Chat) call(ctx context.Context, args ...string) Result {
	caller, _ := c.lib.Catalog.Caller() // a command that needs it reports the doubt
	result := c.run(ctx, c.lib.Env, caller, args)
	result.Stderr = c.respell(result.Stderr)
	return result
}

// execute runs one command.
func (c *Chat) execute(ctx context.Context, args []string) Answer {
	if isDigest(args) {
		return c.answer(args, c.digestWithin(ctx, c.room, args))
	}
	result := c.call(ctx, args...)
	if result.Code == 0 && slices.Equal(args, []string{"inbox"}) {
		if id, ok := c.onlyHandoff(); ok { // saves the user a step
			args = []string{"inbox", strconv.FormatInt(id, 10)}
			result.Stdout += "\n" + c.call(ctx, args...).Stdout
		}
	}
	return c.answer(args, result)
}

// answer presents the result of running args.
func (c *Chat) answer(args []string, result Result) Answer {
	answer := Answer{
		Lead:     fmt.Sprintf("session-absorb has run the user's command (sa %s). Do not run it again.", args[0]),
		Output:   strings.TrimSpace(result.Stderr + "\n" + result.Stdout),
		Again:    again(args),
		Code:     result.Code,
		HasRules: result.Code == 0 && (isDigest(args) || args[0] == "inbox" && len(args) > 1),
	}
	if result.Code != 0 {
		answer.Lead = fmt.Sprintf("session-absorb ran the user's command (sa %s), which ended with exit code %d. "+
			"Tell them why.", args[0], result.Code)
	} else if args[0] == "switch" {
		answer.Lead += " Say where the work went, and do no more of it here."
	} else if isOneOf(args[0], "status", "list", "blame", "search", "diff") {
		answer.Lead += " The user has seen only its first line: tell them what it says."
	}
	answer.Notice = c.lib.Line(headline(args[0], result), maxNotice)
	return answer
}

// headline shows the user the outcome even if the model cannot answer, as at a rate limit.
func headline(command string, result Result) string {
	text := result.Stdout
	if result.Code != 0 || strings.TrimSpace(text) == "" {
		text = strings.TrimPrefix(result.Stderr, "sa: ") + text
	}
	if command == "ack" { // which prints a line for each handoff
		return text
	}
	text = strings.TrimPrefix(text, session.QuoteNotice)
	line, _, _ := strings.Cut(strings.TrimLeft(text, "# \n"), "\n")
	return line
}

// onlyHandoff returns the id of the waiting handoff, if there is just one that is not superseded.
func (c *Chat) onlyHandoff() (int64, bool) {
	items, _ := handoff.Inbox(c.lib, handoff.Filter{}) // the command has just read them
	items = slices.DeleteFunc(items, func(item handoff.Item) bool {
		return item.Status != handoff.Pending || item.SupersededBy != 0
	})
	if len(items) != 1 {
		return 0, false
	}
	return items[0].ID, true
}

func isDigest(args []string) bool {
	return args[0] == "digest" || isNearest(args[0]) && (len(args) == 1 || isFlag(args[1]) || args[1] == "digest")
}

// digestWithin has a digest leave out its least useful lines, rather than lose its end.
// Its budget counts characters, which in many languages take several bytes.
func (c *Chat) digestWithin(ctx context.Context, room int, args []string) Result {
	const leastBudget = 1000
	result := c.call(ctx, args...)
	if result.Code != 0 || c.room == 0 || hasFlag(args, "--budget", "--new", "--json") {
		return result
	}
	budget := utf8.RuneCountInString(result.Stdout)
	for len(result.Stdout) > room && budget > leastBudget {
		budget = max(leastBudget, budget*room/len(result.Stdout)*95/100)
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
	args = without(args, "--new") // nothing is new by now
	if line := "sa " + shellquote.Join(args...); len(line) <= longest {
		return line
	}
	return "sa " + args[0] + ", with the user's words"
}

func without(words []string, unwanted string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == unwanted })
}
