package chat

import (
	"slices"
	"strings"
	"unicode"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/rank"
)

// isNearest reports the words that choose a session by where and when it ran.
func isNearest(word string) bool { return isOneOf(word, "here", "last") }

// resolveNearest turns "here" or "last" into a session's name, and leaves any other as it is.
func (c *Chat) resolveNearest(name string) (string, error) {
	var entries []absorb.Entry
	var err error
	switch strings.ToLower(name) {
	case "here":
		entries, err = c.lib.Catalog.Siblings(c.lib.Env.Dir, "", 1)
	case "last":
		entries, err = c.lib.Catalog.Siblings(catalog.Anywhere, "", 1)
	default:
		return name, nil
	}
	if err != nil {
		return "", err
	}
	return c.lib.Catalog.AssignAlias(entries[0]).Name(), nil
}

// isName reports a word that is meant as a session's name. Where only a name can stand,
// one that looks like an alias or id is meant so even if it names nothing, and must then fail.
func (c *Chat) isName(word string, nameExpected bool) bool {
	switch {
	case isOneOf(word, "self", "latest", "here", "last") || c.isAlias(word):
		return true
	case !strings.ContainsFunc(word, unicode.IsDigit) || strings.ContainsFunc(bareWord(word), endsName):
		return false
	case nameExpected && !looksLikeFile(word):
		return true
	}
	_, err := c.lib.Catalog.Find(word, "")
	return err == nil
}

func (c *Chat) isAlias(word string) bool {
	data, err := c.lib.Catalog.Store()
	if err != nil {
		return false
	}
	_, found, _ := data.ByAlias(strings.Trim(word, "[]"))
	return found
}

// leadingNames splits "SHOP01, 3 and here then merge them" into the sessions and the rest.
func (c *Chat) leadingNames(words []string) (names, rest []string) {
	if len(words) > 1 && isOneOf(words[0], "last") && c.isPeriod("last "+bareWord(words[1])) {
		return nil, words
	}
	rest = words
	for len(rest) > 0 {
		next := rest
		if len(names) > 0 && len(next) > 1 && isOneOf(next[0], "and", "&", "+", ",") {
			next = next[1:]
		}
		var found []string
		for name := range strings.SplitSeq(bareWord(next[0]), ",") {
			if !c.isListedName(name, len(names) == 0, len(next) == 1) {
				return names, rest
			}
			found = append(found, name)
		}
		names = append(names, found...)
		rest = next[1:]
	}
	return names, rest
}

// isPeriod reports words such as "yesterday" or "last week".
func (c *Chat) isPeriod(text string) bool {
	_, _, err := rank.Period(text, c.lib.Env.Now())
	return err == nil
}

// isListedName is stricter after the first name, where the request may start:
// "SHOP01 3 tests fail", "SHOP01 last week's plan".
func (c *Chat) isListedName(word string, isFirst, isLastWord bool) bool {
	if isFirst {
		return c.isName(word, false) || c.isMistypedAlias(word)
	}
	return c.isAliasInSentence(word) || c.isMistypedAlias(word) || isLastWord && c.isName(word, false)
}

// isMistypedAlias reports "SHOP99" where there is a SHOP01. It must fail as a name,
// rather than be searched for as a word.
func (c *Chat) isMistypedAlias(word string) bool {
	letters := strings.TrimRightFunc(word, unicode.IsDigit)
	return letters != word && letters != "" && c.isAlias(letters+"01")
}

// isAliasInSentence takes a code such as AUTH for an alias only in capitals.
func (c *Chat) isAliasInSentence(word string) bool {
	distinct := strings.ContainsFunc(word, unicode.IsDigit) || word == strings.ToUpper(word)
	return distinct && len(word) > 1 && strings.ContainsFunc(word, unicode.IsLetter) && c.isAlias(word)
}

// namesIn returns the aliases that a sentence mentions.
func (c *Chat) namesIn(words []string) []string {
	const maxWords = 200 // pasted text may follow the sentence
	var names []string
	for _, word := range words[:min(len(words), maxWords)] {
		word = bareWord(word)
		if fileEnding.MatchString(word) { // a brief's name holds an alias
			continue
		}
		for name := range strings.FieldsFuncSeq(word, endsName) {
			if c.isAliasInSentence(name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// distinctNames drops the names that differ from an earlier one only in letter case.
func distinctNames(names []string) []string {
	var distinct []string
	for _, name := range names {
		if !slices.ContainsFunc(distinct, func(other string) bool { return strings.EqualFold(name, other) }) {
			distinct = append(distinct, name)
		}
	}
	return distinct
}
