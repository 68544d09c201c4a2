package main

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"session-absorb/cmd/session-absorb/internal/web"
)

func (a *app) webCommand() *cli.Command {
	return &cli.Command{
		Name:        "web",
		Usage:       "open a live dashboard of all sessions in the browser",
		Description: example("sa web --port 7411 --no-open"),
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "port", Usage: "listen on `PORT` of 127.0.0.1", DefaultText: "any free one"},
			switchFlag("no-open", "only print the address"),
		},
		Action: a.web,
	}
}

func (a *app) web(c *cli.Context) error {
	if err := noMore(c, c.Args().Slice()); err != nil {
		return err
	}
	// A person reads the page, also when an agent's shell started it.
	a.lib.Close()
	a.env = a.lib.DetachedEnv()
	if err := a.open(c); err != nil {
		return err
	}
	ctx, stop := interruptible(c.Context)
	defer stop()
	server, err := web.Listen(a.lib, c.Int("port"))
	if err != nil {
		return err
	}
	address := struct {
		URL string `json:"url"`
	}{server.URL()}
	if err := a.emit(address, func() string { return fmt.Sprintln(address.URL) }); err != nil {
		return err
	}
	a.say("The dashboard runs at that address until you press Ctrl-C.")
	if !c.Bool("no-open") {
		if err := server.OpenBrowser(*cmp.Or(a.outside, &a.env)); err != nil {
			a.say("No browser was opened: %v. Open the address yourself.", err)
		}
	}
	return server.Serve(ctx)
}
