package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/absorb/store"
	"session-absorb/cmd/session-absorb/internal/term"
	"session-absorb/handoff"
)

type transferOptions struct {
	absorb.TransferOptions
	// Resume opens the new session.
	Resume bool
	// Verbose also prints the files that were read and written.
	Verbose bool
}

func (a *app) transferCommand() *cli.Command {
	return &cli.Command{
		Name:      "transfer",
		Usage:     "copy a whole session to another CLI, which can then resume it",
		ArgsUsage: "[SESSION]",
		Description: example(
			"sa transfer TMS01 --to codex --resume",
			"ssh box sa export TMS01 | sa transfer --file - --to claude --target-cwd .",
		),
		Flags: slices.Concat(subjectFlags(), newestFlags(), transferFlags(
			textFlag("to", "the target `CLI`: "+targetChoices()+" for a HANDOFF.md"),
			textFlag("file", "read an export from `PATH`, or - for standard input"),
		)),
		Action: a.transferAction,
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

func (a *app) transferAction(c *cli.Context) error {
	options, err := a.transferOptions(c, c.String("to"))
	if err != nil {
		return err
	}
	isNamed := c.IsSet("session") || c.NArg() > 0
	if c.IsSet("cwd") && (isNamed || c.IsSet("file")) {
		a.lib.Warnf("--cwd was ignored, since it only chooses a session. The folder to carry on in is --target-cwd")
	}
	var e absorb.Entry
	var words []string
	switch {
	case c.IsSet("file") && isNamed:
		return errors.New("--file and a session were both given. Give one of them")
	case c.IsSet("file"):
		return a.transferFile(c.Context, c.String("file"), options)
	case isNamed:
		e, words, err = a.subject(c)
	default:
		e, err = a.sessionToTransfer(c, "", c.String("source"))
	}
	if err = cmp.Or(err, noMore(c, words)); err != nil {
		return err
	}
	return a.transfer(c.Context, e, options)
}

func (a *app) transferOptions(c *cli.Context, to string) (transferOptions, error) {
	style, err := oneOf(c, "tools", absorb.StructuredCalls, absorb.ProseCalls)
	if err != nil {
		return transferOptions{}, err
	}
	target := absorb.Markdown
	if !strings.EqualFold(to, string(absorb.Markdown)) {
		target, err = a.sourceOf(to)
	}
	switch {
	case err != nil:
		return transferOptions{}, err
	case target == "":
		return transferOptions{}, fmt.Errorf(`name the target: %s. Run "sa %s --help" for an example`,
			targetChoices(), c.Command.Name)
	case target == absorb.Markdown && c.Bool("resume"):
		return transferOptions{}, errors.New("a Markdown page cannot be resumed. Leave out --resume, or name a CLI")
	}
	options := transferOptions{Resume: c.Bool("resume"), Verbose: c.Bool("verbose")}
	options.To = target
	options.Cwd = a.path(c, "target-cwd")
	options.Calls = style
	options.Budget = c.Int("budget")
	return options, nil
}

// sessionToTransfer returns a CLI's session with a name or else its newest, which may be the caller.
func (a *app) sessionToTransfer(c *cli.Context, name, from string) (absorb.Entry, error) {
	source, err := a.sourceOf(from)
	if err != nil {
		return absorb.Entry{}, err
	}
	if name != "" {
		return a.find(name, source)
	}
	dir := cmp.Or(a.path(c, "cwd"), a.env.Dir)
	if c.Bool("latest") && !c.IsSet("cwd") {
		dir = catalog.Anywhere
	}
	return a.withAlias(a.lib.Catalog.Newest(dir, source))
}

func (a *app) transferFile(ctx context.Context, path string, options transferOptions) error {
	export := a.stdin
	if path != "-" {
		file, err := os.Open(a.env.Abs(path))
		if err != nil {
			return fmt.Errorf("cannot open %q: %w. Check --file", path, errors.Unwrap(err))
		}
		defer file.Close()
		export = file
	}
	done, err := a.lib.TransferExport(ctx, export, options.TransferOptions)
	if err != nil {
		return err
	}
	return a.reportTransfer(ctx, done, path, options)
}

func (a *app) transfer(ctx context.Context, e absorb.Entry, options transferOptions) error {
	done, err := a.lib.Transfer(ctx, e, options.TransferOptions)
	if err != nil {
		return err
	}
	if done.Source != absorb.Markdown {
		handoff.SwitchIfLimited(a.lib, e, store.Switch{To: done.Key})
	}
	return a.reportTransfer(ctx, done, e.Path, options)
}

// reportTransfer says what was copied from the file at read, and opens the copy if that was asked for.
func (a *app) reportTransfer(ctx context.Context, done absorb.Transferred, read string, options transferOptions) error {
	result := struct {
		absorb.Transferred
		Launch *absorb.Opening `json:"launch,omitempty"`
	}{Transferred: done}
	text := a.transferSummary(done)
	if options.Verbose {
		text += fmt.Sprintf("Read: %s\nWritten: %s\n", term.Path(read), term.Path(done.Path))
	}
	isResumable := !done.DryRun && done.Resume != ""
	if isResumable {
		text += "Resume: " + done.Resume + "\n"
	}
	printResult := func() error { return a.emit(result, func() string { return a.lib.Clean(text) }) }

	if !options.Resume || !isResumable {
		return printResult()
	}
	if a.takesOver() {
		if err := printResult(); err != nil {
			return err
		}
		return a.openHere(ctx, done.Plan)
	}
	opening, err := a.lib.OpenBeside(ctx, done.Plan)
	result.Launch = &opening
	text += opening.String()
	return errors.Join(printResult(), err)
}

func (a *app) transferSummary(done absorb.Transferred) string {
	from := a.lib.CLI(done.From.Source).Name + " " + done.From.Name()
	name := done.ID
	if done.Alias != "" {
		name = done.Alias + " (" + done.ID + ")"
	}
	var summary string
	switch {
	case done.DryRun:
		summary = fmt.Sprintf("Dry run: the copy of %s for %s was written to %s only.\n",
			from, cmp.Or(a.lib.CLI(done.Source).Name, string(done.Source)), term.Path(done.Path))
	case done.Source == absorb.Markdown:
		summary = fmt.Sprintf("Wrote %s to %s.\n", from, term.Path(done.Path))
	default:
		summary = fmt.Sprintf("Copied %s to %s, as %s.\n", from, a.lib.CLI(done.Source).Name, name)
	}
	return summary + fmt.Sprintf("Carried: %s.\nDropped: %s.\n", done.Carried, done.Dropped)
}
