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
