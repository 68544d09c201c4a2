package chat

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"session-absorb/absorb/provider"
)

// errPlainWords means that the words are none of the exact forms.
var errPlainWords = errors.New("not a command")

// command is a command line, and a sentence on how its session was chosen if
// that was by a description.
type command struct {
	args  []string
	guess string
}

func commandOf(name string, args ...string) (command, error) {
	return command{args: append([]string{name}, args...)}, nil
}

// leavesATrace reports a command that opens a window or writes a file.
func leavesATrace(args []string) bool {
	acts := func(word string) bool {
		return isOneOf(word, "launch", "resume", "brief", "switch", "sync", "transfer", "handoff", "fork-myself")
	}
	return acts(args[0]) || isNearest(args[0]) && len(args) > 1 && acts(args[1])
}

// route reads the words after "/absorb" as one of the exact forms. Each word is passed
// on as it was typed; only those before the first flag are ever regrouped.
func (c *Chat) route(words []string) (command, error) {
	prose, flags := cutAt(words, isFlag)
	if len(prose) == 0 {
		prose = []string{"list"}
	}
	routed, err := c.routeVerb(prose, flags)
	if hasFlag(flags, "--no-launch") {
		routed.args = without(routed.args, "--launch")
	}
	routed.args = append(routed.args, flags...)
	return routed, err
}

func (c *Chat) routeVerb(prose, flags []string) (command, error) {
	verb := strings.ToLower(prose[0])
	rest := prose[1:]
	if args, isStatus := c.statusCommand(prose); isStatus {
		return command{args: args}, nil
	}
	switch {
	case verb == "fork" && len(rest) == 1 && isOneOf(rest[0], "myself", "me"):
		return commandOf("fork-myself")
	case verb == "blame" && len(rest) == 1:
		return commandOf(verb, c.withoutMentions(rest)...)
	case needsTerminal(verb) && (len(rest) == 0 || verb == "export" && len(rest) == 1):
		return command{}, fmt.Errorf(`%q is not a chat command. Run "sa %[1]s" in a terminal`, verb)
	case verb == "help" && len(rest) == 1:
		return commandOf(verb, rest...)
	case verb == "search":
		return commandOf(verb, keepPhrases(rest)...)
	case isOneOf(verb, "list", "ls") && (len(rest) < 2 || len(flags) > 0):
		if !hasFlag(flags, "--json", "--plain", "--chat-menu") {
			rest = append(slices.Clone(rest), "--chat-menu")
		}
		return commandOf("list", rest...)
	case verb == "switch" && len(rest) == 2 && isOneOf(rest[0], "to") && c.isCLI(rest[1]):
		return commandOf(verb, rest[1])
	case c.isCommand(verb, rest, flags):
		return commandOf(verb, rest...)
	case isAction(verb) && verb != "other":
		return c.routeAction(verb, rest, flags)
	case c.isName(verb, len(rest) == 0 || isAction(rest[0]) || c.isCLI(rest[0])):
		return c.act(prose[0], rest, flags)
	}
	return command{}, errPlainWords
}

// isCommand tells "switch codex" from "switch statement in the parser".
func (c *Chat) isCommand(verb string, rest, flags []string) bool {
	switch verb {
	case "handoff", "inbox", "ack", "fork-myself":
		return true
	case "status":
		return len(rest) < 2 && len(c.namesIn(rest)) == 0 || c.isPeriod(strings.Join(rest, " "))
	case "blame", "pick":
		return len(rest) < 2
	case "db", "doctor":
		return len(rest) == 0
	case "switch", "sync", "transfer", "init":
		isProse := func(word string) bool { return !c.isCLI(word) && !c.isName(word, true) }
		return !slices.ContainsFunc(rest, isProse) || len(flags) > 0 || verb == "switch" && len(rest) == 1
	}
	return false
}

// keepPhrases puts back the quotation marks around words that were quoted together.
func keepPhrases(words []string) []string {
	words = slices.Clone(words)
	for i, word := range words {
		if strings.Contains(word, " ") && !strings.Contains(word, `"`) {
			words[i] = `"` + word + `"`
		}
	}
	return words
}

func isAction(word string) bool {
	return isOneOf(word, "digest", "show", "diff", "resume", "fork", "launch", "brief", "ask", "handoff", "other")
}

// routeAction reads "ACTION SESSION", where the session may be described.
func (c *Chat) routeAction(verb string, rest, flags []string) (command, error) {
	switch {
	case len(rest) == 0 && verb == "fork":
		return commandOf("fork-myself")
	case len(rest) == 0:
		return commandOf(verb)
	case verb == "digest" && !slices.ContainsFunc(rest, func(word string) bool { return !c.isName(word, true) }):
		return commandOf(verb, rest...)
	case c.isName(rest[0], len(rest) == 1):
		return c.act(rest[0], append([]string{verb}, rest[1:]...), flags)
	case len(c.namesIn(rest)) > 0:
	case verb == "ask" && !hasFlag(flags, "--question"):
		// In "ask the UI session why it fails", the word "session" ends the description.
		description, question := cutAt(rest, isSessionNoun)
		if len(description) > 0 && len(question) > 1 {
			return c.describe(description, append([]string{verb}, question[1:]...))
		}
	case isOneOf(verb, "digest", "ask"):
		return c.describe(rest, []string{verb})
	case isSessionNoun(rest[len(rest)-1]) && !isOneOf(rest[0], "me", "us"):
		return c.describe(rest, []string{verb})
	}
	return command{}, errPlainWords
}

// act reads "[ACTION]", "ask QUESTION" or "diff FILE…" for a named session.
func (c *Chat) act(name string, words, flags []string) (command, error) {
	if len(words) == 0 {
		words = []string{"digest"}
		if isNearest(name) {
			return commandOf(strings.ToLower(name))
		}
	}
	action := strings.ToLower(words[0])
	var rest []string
	switch {
	case action == "ask" && len(words) > 1:
		rest = []string{"--question", strings.Join(words[1:], " ")}
	case action == "diff" && !slices.ContainsFunc(words[1:], func(word string) bool { return !c.isPath(word) }):
		rest = c.withoutMentions(words[1:])
	case len(words) == 1 && (isAction(action) || c.isCLI(action)):
	case hasFlag(flags, "--live", "--limit", "--timeout") && c.areReadingFlags(flags): // the flags of ask
		action = "ask"
		rest = []string{"--question", strings.Join(words, " ")}
	default:
		return command{}, errPlainWords
	}
	if isNearest(name) && isOneOf(action, "digest", "ask", "brief", "launch", "show") {
		return commandOf(strings.ToLower(name), append([]string{action}, rest...)...)
	}
	name, err := c.resolveNearest(name)
	if err != nil {
		return command{}, err
	}
	switch {
	case action == "fork":
		return commandOf("launch", name, "--mode", "native")
	case action == "handoff":
		return commandOf(action, "--session", name)
	case action == "other" || c.isCLI(action):
		target, err := c.targetCLI(name, action)
		if err != nil {
			return command{}, err
		}
		return commandOf("handoff", "--session", name, "--target-cli", string(target.Source), "--launch")
	}
	return commandOf(action, append([]string{name}, rest...)...)
}

func (c *Chat) isCLI(word string) bool {
	_, err := c.lib.CLINamed(word)
	return err == nil
}

// targetCLI is the CLI that was typed. "other" is the first installed one that the
// session does not belong to.
func (c *Chat) targetCLI(name, typed string) (provider.CLI, error) {
	if typed != "other" {
		return c.lib.CLINamed(typed)
	}
	e, err := c.lib.Catalog.Find(name, "")
	if err != nil {
		return provider.CLI{}, err
	}
	for _, cli := range c.lib.CLIs() {
		if _, err := c.lib.StartPlan(cli.Source, c.lib.Env.Dir, ""); err == nil && cli.Source != e.Source {
			return cli, nil
		}
	}
	return provider.CLI{}, errors.New(`no other CLI is on PATH. ` +
		`Install one, or choose "handoff" to leave a brief for later`)
}
