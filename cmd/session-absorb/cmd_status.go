package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/host"
	"session-absorb/absorb/termtext"
	"session-absorb/rank"
)

// The most requests, and the most files or checks, that the text names for one thread.
const (
	statusRequests = 6
	statusItems    = 3
)

// statusOptions are as the user typed them.
type statusOptions struct {
	When, Source, Cwd string
	AllProjects       bool
	Limit             int
}

func (a *app) statusCommand() *cli.Command {
	return &cli.Command{
		Name:        "status",
		Usage:       "say where each piece of work in this project stands, or what was done at a time",
		ArgsUsage:   "[WHEN]",
		Description: example("sa status", "sa status yesterday --all", "sa status last week"),
		Flags: []cli.Flag{
			switchFlag("all", "of every project"),
			textFlag("cwd", "of the project around `DIR`"),
			sourceFlag(),
			countFlag("limit", 0, "at most `N` threads; 8, or 40 with a time"),
		},
		Action: func(c *cli.Context) error {
			return a.status(statusOptions{
				When:        strings.Join(c.Args().Slice(), " "),
				Source:      c.String("source"),
				Cwd:         c.String("cwd"),
				AllProjects: c.Bool("all"),
				Limit:       c.Int("limit"),
			})
		},
	}
}

func (a *app) status(typed statusOptions) error {
	options, err := a.parseStatus(typed)
	if err != nil {
		return err
	}
	status := a.lib.Status(options)
	if len(status.Threads) == 0 {
		return a.nothing("%s", a.whyNoStatus(typed.When, options.Cwd))
	}
	if status.HasMore {
		defer a.say("Older threads were left out. Raise --limit to see them.")
	}
	return a.emit(status.Threads, func() string {
		paragraphs := make([]string, len(status.Threads))
		for i, t := range status.Threads {
			paragraphs[i] = a.statusParagraph(t, options)
		}
		return a.quoteNotice() + strings.Join(paragraphs, "\n")
	})
}

func (a *app) parseStatus(typed statusOptions) (absorb.StatusOptions, error) {
	source, err := a.sourceOf(typed.Source)
	if err != nil {
		return absorb.StatusOptions{}, err
	}
	options := absorb.StatusOptions{Source: source, Limit: typed.Limit}
	if !typed.AllProjects {
		options.Cwd = cmp.Or(a.abs(typed.Cwd), a.env.Dir)
		if err := host.RequireFolder(options.Cwd); err != nil {
			return options, fmt.Errorf("%w. Name a project's folder with --cwd, or use --all", err)
		}
	}
	if strings.TrimSpace(typed.When) != "" {
		options.From, options.To, err = rank.Period(typed.When, a.env.Now())
	}
	return options, err
}

func (a *app) whyNoStatus(when, cwd string) string {
	what := "no session was found"
	if when != "" {
		what = fmt.Sprintf("no session was active at that time (%s)", when)
	}
	if cwd == "" {
		return what + `. Run "sa list" to see the sessions`
	}
	return fmt.Sprintf("%s in %s. Add --all for every project", what, a.lib.Folder(cwd))
}

func (a *app) statusParagraph(t absorb.ThreadStatus, options absorb.StatusOptions) string {
	e := t.Session
	lines := []string{
		a.cue(e.Source, e.Name()) + " " + termtext.Clip(e.Title, 70) + marks(e),
		a.stateLine(t, options.Cwd),
	}
	requests := t.Requests
	if extra := len(requests) - statusRequests; extra > 0 {
		requests = requests[extra:]
		lines = append(lines, a.style().Faint("after "+termtext.Count(extra, "earlier request")+":"))
	}
	for _, request := range requests {
		lines = append(lines, "> "+request.Text)
	}
	if len(t.FailingChecks) > 0 {
		var commands []string
		for _, check := range t.FailingChecks {
			commands = append(commands, termtext.Clip(check.Command, 60))
		}
		lines = append(lines, a.style().Bold("FAIL")+" "+someOf(commands))
	}
	if len(t.Files) > 0 {
		verb := "changed "
		if t.OutcomesUnknown {
			verb = "changed or tried to change "
		}
		lines = append(lines, verb+someOf(a.shortPaths(t.Files, e.Cwd)))
	}
	if len(t.Shared) > 0 {
		lines = append(lines, a.sharedLine(t))
	}
	return strings.Join(lines, "\n  ") + "\n"
}

// stateLine names the folder only where it differs from dir, the one that was asked about.
func (a *app) stateLine(t absorb.ThreadStatus, dir string) string {
	e := t.Session
	state := e.Condition()
	if note := e.StopNote(a.env.Now()); note != "" {
		state += ", " + note
	}
	parts := []string{state, termtext.Age(e.UpdatedAt, a.env.Now())}
	if t.Branch != "" {
		parts = append(parts, "branch "+t.Branch)
	}
	if len(t.OpenTasks) > 0 {
		parts = append(parts, termtext.Count(len(t.OpenTasks), "open task"))
	}
	if !host.Within(dir, e.Cwd) {
		parts = append(parts, "in "+a.lib.Folder(e.Cwd))
	}
	return strings.Join(parts, " · ")
}

func (a *app) sharedLine(t absorb.ThreadStatus) string {
	var paths, others []string
	for _, shared := range t.Shared {
		paths = append(paths, shared.Path)
		others = append(others, shared.Sessions...)
	}
	slices.Sort(others)
	heading := "ALSO CHANGED BY " + strings.Join(slices.Compact(others), ", ")
	return a.style().Bold(heading) + ": " + someOf(a.shortPaths(paths, t.Session.Cwd))
}

// someOf lists the first few items, and counts the rest.
func someOf(items []string) string {
	if len(items) <= statusItems {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:statusItems], ", "), len(items)-statusItems)
}
