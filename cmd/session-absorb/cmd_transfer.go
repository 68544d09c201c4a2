package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
	"session-absorb/cmd/session-absorb/internal/term"
	"session-absorb/handoff"
)

func (a *app) transferCommand() *cli.Command {
	return &cli.Command{
		Name: "transfer", Usage: "copy a whole session to another CLI, which can then resume it", ArgsUsage: "[SESSION]",
		Description: example("sa transfer TMS01 --to codex --resume", "ssh box sa export TMS01 | sa transfer --file - --to claude --target-cwd ."),
		Flags: subjectFlags(append(newestFlags(), transferFlags(
			textFlag("to", "the target `CLI`, or markdown for a HANDOFF.md"),
			textFlag("file", "read an export from `PATH`, or - for standard input"),
		)...)...),
		Action: func(c *cli.Context) error {
			options, err := a.transferOptions(c, c.String("to"))
			if err != nil {
				return err
			}
			named := c.IsSet("session") || c.NArg() > 0
			if c.IsSet("cwd") && (named || c.IsSet("file")) {
				a.lib.Warnf("--cwd was ignored, since it only chooses a session. The folder to carry on in is --target-cwd")
			}
			if c.IsSet("file") {
				if named {
					return errors.New("--file and a session were both given. Give one of them")
				}
				return a.transferFile(c, options)
			}
			var e absorb.Entry
			var words []string
			if named {
				e, words, err = a.subject(c)
			} else {
				e, err = a.newestOf(c, c.String("source"))
			}
			if err = cmp.Or(err, noMore(c, words)); err != nil {
				return err
			}
			return a.transfer(c, e, options, c.Bool("resume"))
		},
	}
}

func newestFlags() []cli.Flag {
	return []cli.Flag{
		textFlag("cwd", "take the newest session of the project around `DIR`"),
		switchFlag("latest", "take the newest session of any folder"),
		switchFlag("resume", "open the new session"),
	}
}

func transferFlags(own ...cli.Flag) []cli.Flag {
	return append(own,
		textFlag("target-cwd", "carry on in `DIR`, rather than in the session's folder"),
		textFlag("tools", "write tool calls in this `STYLE`: structured or text"),
		countFlag("budget", 0, "carry at most `N` characters; what suits the target"),
		switchFlag("dry-run", "write to a temporary folder instead"),
		switchFlag("verbose", "also print the files that were read and written"),
	)
}

func (a *app) transferOptions(c *cli.Context, to string) (absorb.TransferOptions, error) {
	style, err := oneOf(c, "tools", string(absorb.StructuredCalls), string(absorb.ProseCalls))
	options := absorb.TransferOptions{To: absorb.Markdown, Cwd: a.path(c, "target-cwd"), Calls: absorb.CallStyle(style), Budget: c.Int("budget")}
	if err == nil && !strings.EqualFold(to, string(absorb.Markdown)) {
		options.To, err = a.sourceOf(to)
	}
	if err == nil && options.To == "" {
		err = fmt.Errorf(`name the target: claude, codex, gemini, opencode or markdown. Run "sa %s --help" for an example`, c.Command.Name)
	}
	if err == nil && options.To == absorb.Markdown && c.Bool("resume") {
		err = errors.New("a Markdown page cannot be resumed. Leave out --resume, or name a CLI")
	}
	return options, err
}

// newestOf returns the newest session of a CLI, which may be the calling one.
func (a *app) newestOf(c *cli.Context, from string) (absorb.Entry, error) {
	source, err := a.sourceOf(from)
	if err != nil {
		return absorb.Entry{}, err
	}
	if c.Bool("latest") && !c.IsSet("cwd") {
		return a.lib.Find("latest", source)
	}
	e, err := a.lib.Catalog.Newest(cmp.Or(a.path(c, "cwd"), a.env.Dir), source)
	if err != nil {
		return e, err
	}
	return a.lib.Catalog.AssignAlias(e), nil
}

func (a *app) transferFile(c *cli.Context, options absorb.TransferOptions) error {
	export := a.stdin
	if c.String("file") != "-" {
		file, err := os.Open(a.env.Abs(c.String("file")))
		if err != nil {
			return fmt.Errorf("cannot open %q: %w. Check --file", c.String("file"), errors.Unwrap(err))
		}
		defer file.Close()
		export = file
	}
	done, err := a.lib.TransferExport(c.Context, export, options)
	if err != nil {
		return err
	}
	return a.reportTransfer(c, done, c.String("file"), c.Bool("resume"))
}

func (a *app) transfer(c *cli.Context, e absorb.Entry, options absorb.TransferOptions, resume bool) error {
	done, err := a.lib.Transfer(c.Context, e, options)
	if err != nil {
		return err
	}
	if done.Source != absorb.Markdown {
		handoff.SwitchIfLimited(a.lib, e, store.Switch{To: done.Key})
	}
	return a.reportTransfer(c, done, e.Path, resume)
}

func (a *app) reportTransfer(c *cli.Context, done absorb.Transferred, read string, resume bool) (err error) {
	var text strings.Builder
	from := a.lib.CLI(done.From.Source).Name + " " + done.From.Name()
	switch {
	case done.DryRun:
		fmt.Fprintf(&text, "Dry run: %s was written to %s only.\n", from, term.Path(done.Path))
	case done.Source == absorb.Markdown:
		fmt.Fprintf(&text, "Wrote %s to %s.\n", from, term.Path(done.Path))
	default:
		fmt.Fprintf(&text, "Copied %s to %s, as %s.\n", from, a.lib.CLI(done.Source).Name, newName(done.Alias, done.Key))
	}
	fmt.Fprintf(&text, "Carried: %s.\nDropped: %s.\n", done.Carried, done.Dropped)
	if c.Bool("verbose") {
		fmt.Fprintf(&text, "Read: %s\nWritten: %s\n", term.Path(read), term.Path(done.Path))
	}
	resumable := !done.DryRun && done.Resume != ""
	if resumable {
		fmt.Fprintf(&text, "Resume: %s\n", done.Resume)
	}
	result := struct {
		absorb.Transferred
		Launch *opening `json:"launch,omitempty"`
	}{Transferred: done}
	if resume = resume && resumable; resume && !a.takesOver() {
		result.Launch = new(opening)
		*result.Launch, err = a.tryBeside(c, done.Plan)
		text.WriteString(result.Launch.String())
	}
	if err = errors.Join(a.emit(result, func() string { return a.lib.Clean(text.String()) }), err); err != nil || !resume || !a.takesOver() {
		return err
	}
	return a.openHere(c, done.Plan)
}

func newName(alias string, key session.Key) string {
	if alias == "" {
		return key.ID
	}
	return alias + " (" + key.ID + ")"
}
