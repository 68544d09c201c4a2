package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/handoff"
)

func (a *app) ackCommand() *cli.Command {
	return &cli.Command{
		Name: "ack", Usage: "record that a handoff has landed", ArgsUsage: "ID [NOTE]",
		Description: example(`sa ack 3 --note "starting on the frontend"`),
		Flags:       []cli.Flag{textFlag("note", "a `NOTE` for the sender")},
		Action: func(c *cli.Context) error {
			if c.NArg() == 0 {
				return errors.New(`name the handoff by its number, as in "sa ack 1". Run "sa inbox" to see them`)
			}
			id, err := handoff.ParseID(c.Args().First())
			if err != nil {
				return err
			}
			note := strings.Join(c.Args().Tail(), " ")
			if c.IsSet("note") {
				if note = c.String("note"); note == "" {
					return errors.New("the --note text is empty. Write something, or leave it out")
				}
				if err := noMore(c, c.Args().Tail()); err != nil {
					return err
				}
			}
			item, first, err := handoff.Ack(a.lib, id, note)
			if err != nil {
				return err
			}
			return a.emit(struct {
				handoff.Item
				First bool `json:"first"`
			}{item, first}, func() string {
				if first {
					return fmt.Sprintf("Handoff %d from %s is acknowledged.\n", id, item.From())
				}
				return fmt.Sprintf("Handoff %d was already %s. Nothing changed.\n", id, a.acknowledgement(item))
			})
		},
	}
}
