package skills

import (
	"fmt"
	"slices"

	"session-absorb/absorb/provider"
)

// Action is what happened to one thing.
type Action string

// The actions. Kept is a choice, such as sparing an edited skill; Failed is not.
const (
	Added     Action = "added"
	Updated   Action = "updated"
	Removed   Action = "removed"
	Unchanged Action = "unchanged"
	Kept      Action = "kept"
	Failed    Action = "failed"
)

// Change is one line of a Report.
type Change struct {
	// CLI is empty for the program and its data.
	CLI    string `json:"cli,omitempty"`
	Action Action `json:"action"`
	What   string `json:"what"`
	Path   string `json:"path"`
	// Note says why, and what the user can do.
	Note string `json:"note,omitempty"`
}

// Report says what Install or Uninstall did, or in a dry run would do.
type Report struct {
	Changes []Change `json:"changes"`
	// Skipped are the CLIs that are not on this machine.
	Skipped []string `json:"skipped,omitempty"`
	// ToDo is what only the user can do.
	ToDo []provider.Problem `json:"to_do,omitempty"`
}

// Count returns how many changes have one of the actions.
func (r Report) Count(actions ...Action) (count int) {
	for _, change := range r.Changes {
		if slices.Contains(actions, change.Action) {
			count++
		}
	}
	return count
}

// keep marks the change as not made, on purpose.
func (c *Change) keep(why string) {
	c.Action = Kept
	c.Note = why
}

// addChange reports a change, which has failed if err is not nil.
func (j *job) addChange(change Change, err error) {
	change.CLI = j.cli
	if err != nil {
		change.Action = Failed
		change.Note = fmt.Sprintf("%v. It was left as it is: put that right and run this again", err)
	}
	j.report.Changes = append(j.report.Changes, change)
}
