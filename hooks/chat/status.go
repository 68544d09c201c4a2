package chat

import "strings"

// statusCommand reads "status for yesterday" and "what did I do last week?". It reports
// false if any word is about something else.
func (c *Chat) statusCommand(words []string) (args []string, isStatus bool) {
	var when, flags []string
	isAsked := false
	for _, typed := range words {
		word := strings.ToLower(bareWord(typed))
		switch {
		case isOneOf(word, "status", "do", "done", "doing", "work", "working", "happened"):
			isAsked = isAsked || word == "status" || isQuestion(words)
		case isOneOf(word, "all", "everywhere"):
			flags = append(flags, "--all")
		case c.isCLI(word):
			flags = append(flags, "--source", word)
		case !isOneOf(word, "what", "did", "have", "is", "was", "i", "we", "the", "of", "for", "from", "on", "in",
			"projects", "please"):
			when = append(when, word)
		}
	}
	if !isAsked || len(when) > 0 && !c.isPeriod(strings.Join(when, " ")) {
		return nil, false
	}
	return append(append([]string{"status"}, when...), flags...), true
}
