package chat

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"session-absorb/absorb"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// request is a command line, and a sentence on how its session was chosen if
// that was by a description.
type request struct {
	args  []string
	guess string
}

// route reads the words after "/absorb". Each word is passed on as it was typed;
// only those before the first flag are ever regrouped.
func (c *Chat) route(words []string) (request, error) {
	prose, flags := words, []string(nil)
	if first := slices.IndexFunc(words, isFlag); first >= 0 {
		prose, flags = words[:first], words[first:]
	}
	if len(prose) == 0 {
		if hasFlag(flags, "--help", "-h") {
			return request{args: []string{"--help"}}, nil
		}
		prose = []string{"list"}
	}
	routed, err := c.routeProse(strings.ToLower(prose[0]), prose, flags)
	if hasFlag(flags, "--no-launch") {
		routed.args = slices.DeleteFunc(routed.args, func(arg string) bool { return arg == "--launch" })
	}
	routed.args = append(routed.args, flags...)
	return routed, err
}

func (c *Chat) routeProse(verb string, prose, flags []string) (request, error) {
	rest := prose[1:]
	plainly := func(args ...string) (request, error) { return request{args: args}, nil }
	switch verb {
	case "help":
		return plainly("--help")
	case "list", "ls":
		if !hasFlag(flags, "--json", "--plain", "--chat-menu") {
			rest = append(slices.Clone(rest), "--chat-menu")
		}
		return plainly(append([]string{"list"}, rest...)...)
	case "search": // words that were quoted together are a phrase
		args := []string{verb}
		for _, word := range rest {
			if strings.Contains(word, " ") && !strings.Contains(word, `"`) {
				word = `"` + word + `"`
			}
			args = append(args, word)
		}
		return plainly(args...)
	case "init", "blame", "inbox", "handoff", "transfer", "sync", "switch", "fork-myself":
		return plainly(append([]string{verb}, rest...)...)
	case "db", "doctor": // but "db migration" is a description
		if len(rest) == 0 {
			return plainly(verb)
		}
	case "install", "uninstall", "web", "mcp", "hook", "chat", "export", "demo", "completion", "complete", absorb.RetitleCommand:
		if len(rest) == 0 || verb == "export" && len(rest) == 1 {
			return request{}, fmt.Errorf(`%q is not a chat command. Run "sa %[1]s" in a terminal`, verb)
		}
	case "ack":
		return plainly(append([]string{verb}, withProse(rest, "--note")...)...)
	case "pick":
		if len(rest) < 2 {
			return plainly(append([]string{verb}, rest...)...)
		}
		return c.act(rest[0], rest[1:])
	case "here", "last":
		switch {
		case len(rest) == 0:
			return plainly(verb)
		case slices.Contains([]string{"digest", "ask", "brief", "launch", "show"}, strings.ToLower(rest[0])):
			return plainly(append([]string{verb, strings.ToLower(rest[0])}, withProse(rest, "--question")[1:]...)...)
		}
		nearest, err := c.nearest(verb)
		if err != nil {
			return request{}, err
		}
		return c.act(nearest[0].Name(), rest)
	case "fork", "digest", "show", "ask", "brief", "launch", "resume":
		return c.routeAction(verb, rest, flags)
	}
	if c.isName(prose[0], len(prose) == 1 || c.isAction(prose[1])) {
		return c.act(prose[0], rest)
	}
	return c.describe(prose, "digest")
}

func (c *Chat) nearest(verb string) ([]absorb.Entry, error) {
	if verb == "last" {
		return c.lib.Last("", 1)
	}
	return c.lib.Siblings(c.lib.Env.Dir, "", 1)
}

// routeAction reads "ACTION SESSION", where the session may be described.
func (c *Chat) routeAction(verb string, rest, flags []string) (request, error) {
	switch {
	case len(rest) == 0 && verb == "fork":
		return request{args: []string{"fork-myself"}}, nil
	case len(rest) == 0:
		return request{args: []string{verb}}, nil
	case verb == "digest" && !slices.ContainsFunc(rest, func(word string) bool { return !c.isName(word, true) }):
		return request{args: append([]string{verb}, rest...)}, nil
	case c.isName(rest[0], len(rest) == 1):
		return c.act(rest[0], append([]string{verb}, rest[1:]...))
	case verb == "ask" && !hasFlag(flags, "--question"):
		// In "ask the UI session why it fails", the word "session" ends the description.
		if end := slices.IndexFunc(rest, isSessionNoun); end > 0 && end < len(rest)-1 {
			return c.describe(rest[:end], append([]string{verb}, rest[end+1:]...)...)
		}
		return request{}, &unclearError{description: strings.Join(rest, " "), action: append([]string{verb}, rest...)}
	}
	return c.describe(rest, verb)
}

// isName reports a word that is meant as a session's name. Alone, one that looks
// like an alias or id is meant so even if it names nothing, and must then fail.
func (c *Chat) isName(word string, alone bool) bool {
	lower := strings.ToLower(word)
	if lower == "self" || lower == "latest" || lower == "here" {
		return true
	}
	if data, err := c.lib.Store(); err == nil {
		if _, found, _ := data.ByAlias(strings.Trim(word, "[]")); found {
			return true
		}
	}
	if !strings.ContainsFunc(word, unicode.IsDigit) || strings.ContainsFunc(word, unicode.IsSpace) {
		return false
	}
	if alone {
		return true
	}
	_, err := c.lib.Find(word, "")
	return err == nil
}

func (c *Chat) isAction(word string) bool {
	_, err := c.lib.Provider(session.Source(word))
	return err == nil || slices.Contains([]string{"digest", "show", "resume", "fork", "launch", "brief", "ask", "handoff", "other"}, strings.ToLower(word))
}

// act reads "[ACTION [WORDS]]" for a named session.
func (c *Chat) act(name string, words []string) (request, error) {
	if len(words) == 0 {
		return request{args: []string{"digest", name}}, nil
	}
	action, question := strings.ToLower(words[0]), withProse(words, "--question")[1:]
	var args []string
	switch target, err := c.lib.Provider(session.Source(action)); {
	case action == "ask" || action == "brief" || action == "launch":
		args = append([]string{action, name}, question...)
	case action == "fork":
		args = append([]string{"launch", name, "--mode", "native"}, question...)
	case action == "handoff":
		args = append([]string{action, "--session", name}, question...)
	case len(words) > 1: // "TMS01 show me why it failed"
		args = []string{"ask", name, "--question", strings.Join(words, " ")}
	case action == "digest" || action == "show" || action == "resume":
		args = []string{action, name}
	case action == "other":
		if target, err = c.otherCLI(name); err != nil {
			return request{}, err
		}
		fallthrough
	case err == nil:
		args = []string{"handoff", "--session", name, "--target-cli", string(target.CLI().Source), "--launch"}
	default:
		return request{}, fmt.Errorf("%q is not an action. Use digest, fork, other, ask QUESTION, brief, handoff, show or resume", words[0])
	}
	return request{args: args}, nil
}

// otherCLI is the first installed CLI that the session does not belong to.
func (c *Chat) otherCLI(name string) (provider.Provider, error) {
	e, err := c.lib.Find(name, "")
	if err != nil {
		return nil, err
	}
	for _, p := range c.lib.Providers() {
		if _, err := c.lib.Env.LookPath(p.CLI().Program); err == nil && p.CLI().Source != e.Source {
			return p, nil
		}
	}
	return nil, errors.New(`no other CLI is on PATH. Install one, or choose "handoff" to leave a brief for later`)
}

// withProse makes all but the first of words the value of a flag.
func withProse(words []string, flag string) []string {
	if len(words) < 2 {
		return words
	}
	return []string{words[0], flag, strings.Join(words[1:], " ")}
}

func hasFlag(words []string, names ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return slices.Contains(names, name)
	})
}

// expandPaths replaces a leading $PWD or $(pwd) in the value of a path flag, as
// the user's shell would have. The commands expand "~" themselves.
func expandPaths(words []string, dir string) []string {
	pathFlags := []string{"--cwd", "--target-cwd", "--workspace", "--file"}
	words = slices.Clone(words)
	for i, word := range words {
		flag, value := "", word
		if name, after, joined := strings.Cut(word, "="); joined && slices.Contains(pathFlags, name) {
			flag, value = name+"=", after
		} else if i == 0 || !slices.Contains(pathFlags, words[i-1]) {
			continue
		}
		for _, variable := range []string{"$(pwd)", "$PWD", "${PWD}"} {
			if rest, found := strings.CutPrefix(value, variable); found && (rest == "" || filepath.ToSlash(rest)[0] == '/') {
				words[i] = flag + dir + rest
			}
		}
	}
	return words
}
