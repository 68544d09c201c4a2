package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/termtext"
)

func (a *app) diffCommand() *cli.Command {
	return &cli.Command{
		Name:        "diff",
		Usage:       "print the edits that a session made, in order",
		ArgsUsage:   "SESSION [PATH...]",
		Description: example("sa diff TMS01", "sa diff here worker/send.go"),
		Flags:       subjectFlags(),
		Action:      a.onSubject(a.diffAction),
	}
}

func (a *app) diffAction(_ *cli.Context, e absorb.Entry, paths []string) error {
	return a.diff(e, paths)
}

func (a *app) diff(e absorb.Entry, paths []string) error {
	edits, err := a.lib.Diff(e, paths)
	switch {
	case err != nil:
		return err
	case len(edits) == 0 && len(paths) > 0:
		return a.nothing(`%s did not change %s. "sa diff %[1]s" prints all its edits`,
			e.Name(), termtext.Alternatives(paths))
	case len(edits) == 0:
		return a.nothing("%s changed no file", e.Name())
	}
	return a.emit(edits, func() string {
		var page strings.Builder
		page.WriteString(a.heading("Edits of", e))
		for _, edit := range edits {
			page.WriteString("\n" + a.editSection(edit, e.Cwd))
		}
		return a.highlight(e, page.String())
	})
}

func (a *app) editSection(edit absorb.Edit, cwd string) string {
	var changes []string
	for _, change := range edit.Changes {
		path := a.shortPath(change.Path, cwd)
		if change.From != "" {
			path = a.shortPath(change.From, cwd) + " to " + path
		}
		changes = append(changes, string(change.Operation)+" "+path)
	}
	if edit.Attempted {
		changes = append(changes, attemptedNote)
	}
	section := fmt.Sprintf("## t%d %s\n", edit.Turn, strings.Join(changes, ", "))
	if edit.Command != "" {
		section += "By this command:\n" + termtext.Quote(edit.Command) + "\n"
	}
	if edit.Diff == "" {
		return section
	}
	fence := "```"
	for strings.Contains(edit.Diff, fence) { // the edited text must not end the block
		fence += fence
	}
	return section + fence + "diff\n" + a.style().Diff(edit.Diff) + fence + "\n"
}
