package chat

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// isFlag is true of "--note", "--note=x" and "-h", but not of "- item" or "--".
func isFlag(word string) bool {
	name, _, _ := strings.Cut(strings.TrimPrefix(word, "--"), "=")
	return word == "-h" || strings.HasPrefix(word, "--") && name != "" && !strings.ContainsFunc(name, unicode.IsSpace)
}

// cutAt splits words before the first that matches.
func cutAt(words []string, matches func(string) bool) (before, from []string) {
	if at := slices.IndexFunc(words, matches); at >= 0 {
		return words[:at], words[at:]
	}
	return words, nil
}

func hasFlag(words []string, names ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return slices.Contains(names, name)
	})
}

// cutReadingFlags splits off the flags at the end of a sentence. Any other is a word of the
// request, as in "here and add a --limit flag".
func (c *Chat) cutReadingFlags(words []string) (sentence, flags []string) {
	for i := 1; i < len(words); i++ {
		if c.areReadingFlags(words[i:]) {
			return words[:i], words[i:]
		}
	}
	return words, nil
}

// areReadingFlags reports words that are only flags of digest, ask and search, with values that fit.
func (c *Chat) areReadingFlags(words []string) bool {
	for len(words) > 0 {
		name, value, hasValue := strings.Cut(words[0], "=")
		words = words[1:]
		if slices.Contains([]string{"--new", "--json", "--no-redact"}, name) {
			continue
		}
		if !hasValue && len(words) > 0 {
			value = words[0]
			words = words[1:]
		}
		if !c.fitsFlag(name, value) {
			return false
		}
	}
	return true
}

func (c *Chat) fitsFlag(name, value string) bool {
	switch name {
	case "--budget", "--limit", "--timeout":
		return value != "" && unicode.IsDigit(rune(value[0]))
	case "--live":
		return isOneOf(value, "never", "auto", "always")
	case "--source", "--from":
		return c.isCLI(value)
	case "--since":
		return c.isPeriod(value)
	case "--self":
		return c.isName(value, true)
	case "--cwd":
		return value != "" && c.isPath(value)
	}
	return false
}

// expandPaths replaces a leading $PWD or $(pwd) in the value of a path flag, as
// the user's shell would have. The commands expand "~" themselves.
func expandPaths(words []string, dir string) []string {
	pathFlags := []string{"--cwd", "--target-cwd", "--workspace", "--file"}
	words = slices.Clone(words)
	for i, word := range words {
		flag := ""
		value := word
		if name, after, joined := strings.Cut(word, "="); joined && slices.Contains(pathFlags, name) {
			flag = name + "="
			value = after
		} else if i == 0 || !slices.Contains(pathFlags, words[i-1]) {
			continue
		}
		for _, variable := range []string{"$(pwd)", "$PWD", "${PWD}"} {
			rest, found := strings.CutPrefix(value, variable)
			if found && (rest == "" || filepath.ToSlash(rest)[0] == '/') {
				words[i] = flag + dir + rest
			}
		}
	}
	return words
}
