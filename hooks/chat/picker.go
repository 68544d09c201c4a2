package chat

import (
	"context"
	"fmt"

	"session-absorb/absorb"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/termtext"
)

// menuSize keeps the numbered menu within a screen.
const menuSize = "12"

// picker prepares the choice of a session and an action: with the CLI's own
// question tool if it has one, and always as a numbered menu.
func (c *Chat) picker(ctx context.Context) Answer {
	entries := c.likeliest()
	if len(entries) == 0 {
		return c.refuse(absorb.NotFound(`there is no other session to absorb yet. ` +
			`Run "sa doctor" to see where sessions are looked for`))
	}
	menu := c.execute(ctx, []string{"list", "--chat-menu", "--limit", menuSize})
	if menu.Code != 0 {
		return menu
	}
	menu.Notice = ""
	menu.LeadMatters = true
	menu.Lead = fmt.Sprintf("Show the user the numbered menu in the block as it is, then stop. "+
		"Say that they answer with `%s`, as in `%s`, where ACTION is digest (the default), fork, "+
		"other (hand off to the other CLI), ask QUESTION, brief or handoff.",
		Spell(c.lib, "NUMBER ACTION"), Spell(c.lib, "2 fork"))
	chooser, ok := c.chooser()
	if !ok {
		return menu
	}
	how, first := chooser.AskUser(c.firstQuestions(entries))
	_, second := chooser.AskUser([]provider.Question{{Header: "More", Text: "What else?", Options: []provider.Option{
		{Label: "Ask", Description: "Find the turns that answer a question"},
		{Label: "Brief", Description: "Write a Markdown brief of it"},
		{Label: "Handoff", Description: "Leave it in the inbox for a later session"},
	}}})
	menu.Lead = "Have the user choose a session and an action. " + how +
		" The input is the line after FIRST in the block; " +
		"if they choose More, ask again with the line after SECOND. " +
		"Then run `sa chat absorb NAME ACTION`, where NAME is the chosen session's alias, " +
		"and ACTION is digest, fork, other (for Handoff to other CLI), ask 'QUESTION', brief or handoff.\n" +
		"Only if you lack that tool: " + menu.Lead
	menu.Output = "FIRST\n" + first + "\nSECOND\n" + second + "\n\n" + menu.Output
	return menu
}

// likeliest returns the few sessions that a question has room for, those of this
// project first.
func (c *Chat) likeliest() []absorb.Entry {
	entries, _ := c.lib.Catalog.Siblings(c.lib.Env.Dir, "", provider.MaxOptions)
	return c.topUp(entries, provider.MaxOptions)
}

func (c *Chat) firstQuestions(entries []absorb.Entry) []provider.Question {
	which := provider.Question{Header: "Session", Text: "Which session?"}
	for _, e := range entries {
		label := fmt.Sprintf("%s %s %s", c.lib.CLI(e.Source).Emoji, e.Name(), termtext.Clip(e.Title, 50))
		which.Options = append(which.Options, provider.Option{Label: label, Description: c.whereAndWhen(e)})
	}
	what := provider.Question{Header: "Action", Text: "What should be done with it?", Options: []provider.Option{
		{Label: "Digest", Description: "Bring its state into this session"},
		{Label: "Fork", Description: "Open a copy of it in a new terminal"},
		{Label: "Handoff to other CLI", Description: "Open another CLI with a brief of it"},
		{Label: "More", Description: "Ask, Brief or Handoff"},
	}}
	if len(entries) == 1 { // a question needs two options
		what.Text = "What should be done with " + which.Options[0].Label + "?"
		return []provider.Question{what}
	}
	return []provider.Question{which, what}
}
