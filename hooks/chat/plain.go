package chat

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"session-absorb/absorb/termtext"
)

const (
	// maxRequest is how many characters of the user's words are repeated and searched for.
	maxRequest = 400
	// excerptsInAll are shared between the sessions that were named.
	excerptsInAll = 3
	// maxExcerptBytes leaves most of a hook's reply to the digests.
	maxExcerptBytes = 2400
)

// plainWords answers words that are none of the exact forms.
func (c *Chat) plainWords(ctx context.Context, typed []string) Answer {
	words, flags := c.cutReadingFlags(typed)
	names, request := c.leadingNames(words)
	names = distinctNames(append(names, c.namesIn(request)...))
	if len(names) > 0 {
		return c.bringIn(ctx, names, strings.Join(request, " "), flags)
	}
	return c.lookUp(ctx, words, flags)
}

// bringIn answers with the digest of each session, and the excerpts that the request matches.
func (c *Chat) bringIn(ctx context.Context, names []string, request string, flags []string) Answer {
	for i, name := range names {
		var err error
		if len(names) > 1 { // alone, "here" is a command, which also names the other candidates
			names[i], err = c.resolveNearest(name)
		}
		if err != nil {
			return c.refuse(err)
		}
	}
	args := append([]string{"digest"}, names...)
	if isNearest(names[0]) {
		args = []string{strings.ToLower(names[0])}
	}
	args = append(args, flags...)

	var excerpts string
	if hasSubject(request) && !hasFlag(flags, "--json") {
		excerpts = c.excerpts(ctx, names, request)
	}
	result := c.digestWithin(ctx, c.room-len(excerpts)-len(c.requestLead(request)), args)
	if result.Code == 0 {
		result.Stdout += excerpts
	}
	return c.withRequest(c.answer(args, result), request)
}

// hasSubject is false of "and carry on with its work", whose words would match only by chance.
func hasSubject(request string) bool {
	filler := strings.Fields("and then now please go carry keep going continue finish resume proceed pick take " +
		"brief catch on up over off with from where there left it its it's the this that work job me us")
	return slices.ContainsFunc(strings.Fields(request), func(word string) bool {
		return !isOneOf(bareWord(word), filler...)
	})
}

func (c *Chat) excerpts(ctx context.Context, names []string, request string) string {
	limit := strconv.Itoa(max(1, excerptsInAll/len(names)))
	var text string
	for _, name := range names {
		args := []string{"ask", name}
		if isNearest(name) {
			args = []string{strings.ToLower(name), "ask"}
		}
		result := c.call(ctx, append(args, "--question="+termtext.Line(request, maxRequest), "--limit", limit)...)
		if result.Code == 0 { // the words need not match anything
			text += "\n" + result.Stdout
		}
	}
	if c.room > 0 && len(text) > maxExcerptBytes {
		text = strings.ToValidUTF8(text[:maxExcerptBytes], "") + "…"
	}
	return text
}

// lookUp answers words that name no session. It tries a file's name, the sessions' titles
// and a search, and only then asks a model which session is meant.
func (c *Chat) lookUp(ctx context.Context, words, flags []string) Answer {
	request := strings.Join(words, " ")
	for _, path := range filesIn(words) {
		args := []string{"blame", path}
		result := c.call(ctx, args...)
		isOnlyQuestion := isOneOf(words[0], "who") && looksLikeFile(path) // to which "nobody" is an answer
		if result.Code == 0 || isOnlyQuestion {
			return c.withRequest(c.answer(args, result), request)
		}
	}
	described, err := c.describe(words, []string{"digest"})
	if err == nil && !isQuestion(words) {
		return c.execute(ctx, append(described.args, flags...)).withGuess(described.guess)
	}
	unclear, isUnclear := errors.AsType[*unclearError](err)
	wantsSession := isUnclear && len(unclear.ranked) > 0 && isSessionNoun(words[len(words)-1]) && !isQuestion(words)
	if wantsSession { // and several titles fit
		return c.delegate(ctx, unclear)
	}
	query := termtext.Line(strings.Join(keepPhrases(words), " "), maxRequest)
	args := slices.Concat([]string{"search"}, flags, []string{"--", query})
	result := c.call(ctx, args...)
	if result.Code == exitNotFound && isUnclear {
		return c.delegate(ctx, unclear)
	}
	return c.withRequest(c.answer(args, result), request)
}

// withRequest has the model act on the user's words. They stand outside the quoted block,
// since they are the user's own.
func (c *Chat) withRequest(answer Answer, request string) Answer {
	if answer.Code == 0 && request != "" {
		answer.Lead += c.requestLead(request)
		answer.LeadMatters = true
	}
	return answer
}

func (c *Chat) requestLead(request string) string {
	return "\nThe user's request: " + c.lib.Line(request, maxRequest) +
		"\nAnswer it or carry it out now, with the block as background. Do not stop at a summary."
}
