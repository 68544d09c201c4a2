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

const inboxLimit = 20

type inboxOptions struct {
	// ID is the handoff whose brief to print. Without it, the inbox is listed.
	ID string
	handoff.Filter
}

func (a *app) inboxCommand() *cli.Command {
	return &cli.Command{
		Name: "inbox", Usage: "list the handoffs that wait here, or print one's brief", ArgsUsage: "[ID]",
		Description: example("sa inbox", "sa inbox 3"),
		Flags: []cli.Flag{
			textFlag("source", "the inbox of this `CLI`"),
			textFlag("cwd", "the inbox of `DIR`"),
			switchFlag("show-all", "also those that were acknowledged or withdrawn, or have expired"),
			switchFlag("everyone", "also those for other folders, CLIs and sessions"),
			countFlag("limit", inboxLimit, "list at most `N`"),
		},
		Action: func(c *cli.Context) error {
			options := inboxOptions{ID: c.Args().First(), Filter: handoff.Filter{
				Cwd:      a.path(c, "cwd"),
				ShowAll:  c.Bool("show-all"),
				Everyone: c.Bool("everyone"),
				Limit:    c.Int("limit"),
			}}
			var err error
			options.Source, err = a.sourceOf(c.String("source"))
			if err = cmp.Or(err, noMore(c, c.Args().Tail())); err != nil {
				return err
			}
			return a.inbox(options)
		},
	}
}

func (a *app) inbox(options inboxOptions) error {
	if options.ID != "" {
		return a.printHandoff(options.ID)
	}
	limit := cmp.Or(options.Limit, inboxLimit)
	options.Limit = limit + 1
	items, err := handoff.Inbox(a.lib, options.Filter)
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
}

func (a *app) printHandoff(typedID string) error {
	id, err := handoff.ParseID(typedID)
	if err != nil {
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
		if item.Status == handoff.Acknowledged || item.Status == handoff.Withdrawn {
			return fmt.Sprintf("%s\nHandoff %d was %s.\n", text, id, a.handoffState(item))
		}
		return fmt.Sprintf("%s\nOnce it has landed: %s %d\n", text, a.asTyped("ack"), id)
	})
}

func (a *app) inboxPage(items []handoff.Item) string {
	var page strings.Builder
	page.WriteString("# Inbox\n" + session.QuoteNotice + "\n")
	for _, item := range items {
		cli := a.lib.CLI(item.Source)
		from := a.style().Cue(cli, cli.Glyph+" "+item.From())
		fmt.Fprintf(&page, "\n## Handoff %d from %s: %s\n", item.ID, from, termtext.Clip(item.Title, 80))
		sent := "Sent"
		if item.Own {
			sent = "Your own, sent"
		}
		age := termtext.Age(item.CreatedAt, a.env.Now())
		fmt.Fprintf(&page, "%s %s for %s; %s.\n", sent, age, a.receiver(item.Target), a.handoffState(item))
		for _, list := range handoff.NoteLists(item.Notes) {
			for _, note := range list.Notes {
				indented := strings.ReplaceAll(termtext.Clip(note, inboxNote), "\n", "\n      ")
				fmt.Fprintf(&page, "- %s: %s\n", list.Heading, indented)
			}
		}
	}
	fmt.Fprintf(&page, "\nRead a brief with \"%s %[3]d\", and then confirm with \"%[2]s %[3]d\".\n",
		a.asTyped("inbox"), a.asTyped("ack"), items[0].ID)
	return page.String()
}

func (a *app) handoffState(item handoff.Item) string {
	switch item.Status {
	case handoff.Acknowledged:
		return a.acknowledgement(item)
	case handoff.Expired:
		return "expired with no ack"
	case handoff.Withdrawn:
		return "withdrawn " + termtext.Age(item.WithdrawnAt, a.env.Now())
	}
	state := string(item.Status)
	if item.RequireAck {
		state += ", needs an ack"
	}
	if item.SupersededBy != 0 {
		state += fmt.Sprintf("; handoff %d is a newer one of the same work", item.SupersededBy)
	}
	return state
}

// receiver says who a handoff is for.
func (a *app) receiver(target store.Target) string {
	who := "any CLI"
	if target.CLI != "" {
		who = a.lib.CLI(target.CLI).Name
	}
	if target.Session != "" {
		alias := a.lib.Catalog.Alias(session.Key{Source: target.CLI, ID: target.Session})
		who = "session " + termtext.Line(cmp.Or(alias, target.Session), 80)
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
