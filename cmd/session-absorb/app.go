package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/session"
	"session-absorb/cmd/session-absorb/internal/term"
)

// app is one run of a command.
type app struct {
	invocation
	lib *absorb.Library
	// settings are those that lib was opened with.
	settings absorb.Options
	json     bool
}

// open runs before every command, once its flags are parsed.
func (a *app) open(c *cli.Context) error {
	a.json = c.Bool("json")
	a.openLibrary(a.options(c))
	if c.String("self") == "" {
		return nil
	}
	_, err := a.lib.Catalog.Caller()
	return err
}

func (a *app) openLibrary(settings absorb.Options) {
	a.settings = settings
	a.lib = absorb.Open(a.env, settings)
}

func (a *app) close() {
	if a.lib != nil {
		a.lib.Close()
	}
}

func (a *app) options(c *cli.Context) absorb.Options {
	return absorb.Options{
		NoRedact: c.Bool("no-redact"),
		DryRun:   c.Bool("dry-run"),
		Self:     c.String("self"),
		Caller:   a.caller,
		Warn:     a.warn,
	}
}

func (a *app) warn(message string) { fmt.Fprintln(a.stderr, "sa:", message) }

// emit prints a command's data: value under --json, and otherwise the text.
func (a *app) emit(value any, text func() string) error {
	if !a.json {
		_, err := io.WriteString(a.stdout, text())
		return err
	}
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// nothing reports an empty result, which under --json is still an array.
func (a *app) nothing(format string, args ...any) error {
	if a.json {
		fmt.Fprintln(a.stdout, "[]")
	}
	return absorb.NotFound(format, args...)
}

// say prints a message that is not data.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.stderr, a.lib.Clean(fmt.Sprintf(format, args...)))
}

func (a *app) style() term.Style { return term.StyleFor(a.stdout, a.env) }

// interactive reports whether a person is at a terminal.
func (a *app) interactive() bool { return term.IsTerminal(a.stdin) && term.IsTerminal(a.stdout) }

// interruptible returns a context that ends on Ctrl-C, for work that must clean up.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// sourceOf returns the CLI that the user typed, or "" if they typed none.
func (a *app) sourceOf(typed string) (session.Source, error) {
	if typed == "" || strings.EqualFold(typed, "all") || strings.EqualFold(typed, "any") {
		return "", nil
	}
	cli, err := a.lib.CLINamed(typed)
	return cli.Source, err
}

// path returns the absolute path in a flag, or "" if the flag is not set.
func (a *app) path(c *cli.Context, flag string) string { return a.abs(c.String(flag)) }

// abs resolves a path as it was typed, and leaves "" as it is.
func (a *app) abs(typed string) string {
	if typed == "" {
		return ""
	}
	return a.env.Abs(typed)
}

// noMore refuses arguments that a command would otherwise ignore.
func noMore(c *cli.Context, words []string) error {
	if len(words) == 0 {
		return nil
	}
	return fmt.Errorf(`%q was not expected. Put quotes around text with spaces, or run "sa %s --help"`,
		words[0], c.Command.Name)
}

// question returns --question, or else the words.
func question(c *cli.Context, words []string) (string, error) {
	if c.IsSet("question") && len(words) > 0 {
		return "", errors.New("the question was given twice, as --question and as words. " +
			"Put quotes around the whole of it")
	}
	return strings.TrimSpace(c.String("question") + strings.Join(words, " ")), nil
}
