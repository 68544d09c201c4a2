package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
	"session-absorb/absorb/termtext"
	"session-absorb/handoff"
)

// inboxNote is how much of a note the list shows; the brief has all of it.
const inboxNote = 500

func (a *app) inboxCommand() *cli.Command {
	return &cli.Command{
		Name: "inbox", Usage: "list the handoffs that wait here, or print one's brief", ArgsUsage: "[ID]",
		Description: example("sa inbox", "sa inbox 3"),
		Flags: []cli.Flag{
			textFlag("source", "the inbox of this `CLI`"),
			textFlag("cwd", "the inbox of `DIR`"),
			switchFlag("show-all", "also those that were acknowledged or have expired"),
			switchFlag("everyone", "also those for other folders, CLIs and sessions"),
			countFlag("limit", 20, "list at most `N`"),
		},
		Action: func(c *cli.Context) error {
			if c.NArg() > 0 {
				return a.printHandoff(c)
			}
			source, err := a.sourceOf(c.String("source"))
			if err != nil {
				return err
			}
			limit := c.Int("limit")
			items, err := handoff.Inbox(a.lib, handoff.Filter{Source: source, Cwd: a.path(c, "cwd"), ShowAll: c.Bool("show-all"), Everyone: c.Bool("everyone"), Limit: limit + 1})
			if err != nil {
				return err
			}
			if len(items) > limit {
				items = items[:limit]
				a.lib.Warnf("there are older handoffs than these: raise --limit for them")
			}
			if len(items) == 0 {
				return a.nothing(`no handoff waits here. "sa inbox --show-all --everyone" lists every one`)
			}
			return a.emit(items, func() string { return a.inboxPage(items) })
		},
	}
}

func (a *app) printHandoff(c *cli.Context) error {
	id, err := handoff.ParseID(c.Args().First())
	if err = cmp.Or(err, noMore(c, c.Args().Tail())); err != nil {
		return err
	}
	item, text, err := handoff.Read(a.lib, id)
	if err != nil {
		return err
	}
	return a.emit(struct {
		handoff.Item
		Text string `json:"text"`
	}{item, text}, func() string {
		if item.Ack != nil {
			return fmt.Sprintf("%s\nHandoff %d was %s.\n", text, id, a.acknowledgement(item))
		}
		return fmt.Sprintf("%s\nOnce it has landed: sa ack %d\n", text, id)
	})
}

func (a *app) inboxPage(items []handoff.Item) string {
	var page strings.Builder
	page.WriteString("# Inbox\n" + session.QuoteNotice + "\n")
	for _, item := range items {
		cli := a.lib.CLI(item.Source)
		fmt.Fprintf(&page, "\n## Handoff %d from %s: %s\n", item.ID, a.style().Cue(cli, cli.Glyph+" "+item.From()), termtext.Clip(item.Title, 80))
		sent, state := "Sent", string(item.Status)
		if item.Own {
			sent = "Your own, sent"
		}
		if item.Ack != nil {
			state = a.acknowledgement(item)
		} else if item.RequireAck {
			state += ", needs an ack"
		}
		fmt.Fprintf(&page, "%s %s for %s; %s.\n", sent, termtext.Age(item.CreatedAt, a.env.Now()), a.receiver(item.Target), state)
		for _, list := range handoff.NoteLists(item.Notes) {
			for _, note := range list.Notes {
				fmt.Fprintf(&page, "- %s: %s\n", list.Heading, strings.ReplaceAll(termtext.Clip(note, inboxNote), "\n", "\n      "))
			}
		}
	}
	fmt.Fprintf(&page, "\nRead a brief with \"sa inbox %d\", and then confirm with \"sa ack %[1]d\".\n", items[0].ID)
	return page.String()
}

// receiver says who a handoff is for.
func (a *app) receiver(target store.Target) string {
	who := "any CLI"
	if target.CLI != "" {
		who = a.lib.CLI(target.CLI).Name
	}
	if target.Session != "" {
		who = "session " + termtext.Line(cmp.Or(a.lib.Alias(session.Key{Source: target.CLI, ID: target.Session}), target.Session), 80)
	}
	if target.Cwd != "" {
		who += " in " + a.lib.Folder(target.Cwd)
	}
	return who
}

func (a *app) acknowledgement(item handoff.Item) string {
	text := "acknowledged by " + item.AckBy + " " + termtext.Age(item.Ack.At, a.env.Now())
	if item.Ack.Note != "" {
		text += `: "` + termtext.Line(item.Ack.Note, inboxNote) + `"`
	}
	return text
}
