package chat

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// maxFiles is how many of a sentence's words are tried as a file.
const maxFiles = 3

var (
	// fileEnding is an extension. "wait...what" has none.
	fileEnding = regexp.MustCompile(`(^|[^.])\.\d*[A-Za-z]\w*$`)
	lineNumber = regexp.MustCompile(`(:\d+)+$`)
)

func looksLikeFile(word string) bool {
	return strings.ContainsAny(word, `/\`) || fileEnding.MatchString(word)
}

// isPath also knows a name such as Makefile, if it is in the working folder.
func (c *Chat) isPath(word string) bool {
	_, err := os.Stat(c.lib.Env.Abs(word))
	return err == nil || looksLikeFile(word)
}

// withoutMentions takes off the "@" with which the CLIs mention a file.
func (c *Chat) withoutMentions(paths []string) []string {
	paths = slices.Clone(paths)
	for i, path := range paths {
		if _, err := os.Stat(c.lib.Env.Abs(path)); err != nil {
			paths[i] = strings.TrimPrefix(path, "@")
		}
	}
	return paths
}

// filesIn returns the words that may name a file, the likeliest first.
func filesIn(words []string) []string {
	var names []string
	for _, word := range words {
		name := lineNumber.ReplaceAllString(bareWord(word), "")
		for _, part := range append([]string{name}, strings.FieldsFunc(name, isUnspaced)...) {
			if looksLikeFile(part) && !slices.Contains(names, part) {
				names = append(names, part)
			}
		}
	}
	// A name without an extension counts alone, or as in "who changed the Makefile?".
	last := bareWord(words[len(words)-1])
	mayBeFile := len(words) == 1 && strings.ContainsFunc(last, unicode.IsUpper) || isOneOf(words[0], "who")
	if len(names) == 0 && mayBeFile && last != "" {
		return []string{last}
	}
	return names[:min(len(names), maxFiles)]
}
