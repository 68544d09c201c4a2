package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"session-absorb/absorb/termtext"
	"session-absorb/skills"
)

// emitReport fails if any step did. success gives the closing lines for when something changed.
func (a *app) emitReport(report skills.Report, success func() string) error {
	failures := report.Count(skills.Failed)
	closing := func() string {
		switch {
		case a.lib.DryRun():
			return "This was a dry run: nothing was changed."
		case failures > 0:
			return ""
		case report.Count(skills.Added, skills.Updated, skills.Removed) == 0:
			return "Nothing needed changing."
		}
		return success()
	}
	err := a.emit(report, func() string { return strings.TrimSpace(a.reportPage(report)+"\n"+closing()) + "\n" })
	if err != nil || failures == 0 {
		return err
	}
	return fmt.Errorf("%s failed, and the rest went ahead", termtext.Count(failures, "step"))
}

func (a *app) reportPage(report skills.Report) string {
	var page strings.Builder
	var heading string
	for _, group := range groupChanges(report.Changes) {
		first := group[0]
		if headingOf(first.CLI) != heading {
			heading = headingOf(first.CLI)
			fmt.Fprintln(&page, a.style().Bold(heading))
		}
		fmt.Fprintf(&page, "  %-7s  %s: %s\n", first.Action, first.What, a.paths(group))
		if first.Note != "" {
			fmt.Fprintf(&page, "           %s\n", a.lib.Clean(first.Note))
		}
	}
	if len(report.Skipped) > 0 {
		fmt.Fprintf(&page, "Not on this machine, so skipped: %s\n", strings.Join(report.Skipped, ", "))
	}
	for _, problem := range report.ToDo {
		fmt.Fprintf(&page, "\n%s %s.\n  %s\n", a.style().Bold("To do:"), problem.Cause, problem.Fix)
	}
	return page.String()
}

// groupChanges joins neighbours that differ only in their paths, and drops what is unchanged.
func groupChanges(changes []skills.Change) [][]skills.Change {
	var groups [][]skills.Change
	var previous skills.Change
	for _, change := range changes {
		previous.Path = change.Path
		switch {
		case change.Action == skills.Unchanged:
			continue
		case change == previous && change.Note == "":
			groups[len(groups)-1] = append(groups[len(groups)-1], change)
		default:
			groups = append(groups, []skills.Change{change})
		}
		previous = change
	}
	return groups
}

// headingOf names the section of a CLI, or that of the program itself for "".
func headingOf(cli string) string { return cmp.Or(cli, "session-absorb") }

func (a *app) paths(changes []skills.Change) string {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = a.env.Tilde(change.Path)
	}
	return inBraces(paths)
}

// inBraces writes paths that differ in one part as a shell would expand them: "~/a/{b,c}/d".
// It lists any others in full.
func inBraces(paths []string) string {
	const separator = string(filepath.Separator)
	parts := strings.Split(paths[0], separator)
	varying := -1 // the index of the one part that differs
	var names []string
	for _, path := range paths[1:] {
		others := strings.Split(path, separator)
		if len(others) != len(parts) {
			return strings.Join(paths, ", ")
		}
		for i := range parts {
			if others[i] == parts[i] {
				continue
			}
			if varying >= 0 && varying != i {
				return strings.Join(paths, ", ")
			}
			varying = i
			names = append(names, others[i])
		}
	}
	if varying >= 0 {
		parts[varying] = "{" + parts[varying] + "," + strings.Join(names, ",") + "}"
	}
	return strings.Join(parts, separator)
}
