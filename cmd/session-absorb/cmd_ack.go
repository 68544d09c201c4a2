package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/handoff"
)

type ackOptions struct {
	// Words are the ids, or "all", and perhaps a note after them.
	Words []string
	Note  string
}

func (a *app) ackCommand() *cli.Command {
	return &cli.Command{
		Name: "ack", Usage: "record that handoffs have landed; by default, the one just read",
		ArgsUsage:   "[ID...|all] [NOTE]",
		Description: example(`sa ack 3 --note "starting on the frontend"`, "sa ack all"),
		Flags:       []cli.Flag{textFlag("note", "a `NOTE` for the sender")},
		Action: func(c *cli.Context) error {
			if c.IsSet("note") && c.String("note") == "" {
				return errors.New("the --note text is empty. Write something, or leave it out")
			}
			return a.ack(ackOptions{Words: c.Args().Slice(), Note: c.String("note")})
		},
	}
}

type ackResult struct {
	handoff.Item
	First bool `json:"first"`
}

// ack prints one object as JSON, or an array if several handoffs were asked for.
func (a *app) ack(options ackOptions) error {
	words := handoff.ParseAckWords(options.Words)
	if words.Note != "" && options.Note != "" {
		return fmt.Errorf("%q is not a handoff's number, and --note is given too. Give the note once", words.Note)
	}
	ids, err := words.Resolve(a.lib)
	if err != nil {
		return err
	}
	var results []ackResult
	var text strings.Builder
	for _, id := range ids {
		item, first, err := handoff.Ack(a.lib, id, words.Note+options.Note)
		if err != nil {
			return err
		}
		results = append(results, ackResult{item, first})
		if first {
			fmt.Fprintf(&text, "Handoff %d from %s is acknowledged.\n", id, item.From())
		} else {
			fmt.Fprintf(&text, "Handoff %d was already %s. Nothing changed.\n", id, a.acknowledgement(item))
		}
	}
	if len(results) == 1 && !words.All {
		return a.emit(results[0], text.String)
	}
	return a.emit(results, text.String)
}
