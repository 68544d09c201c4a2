package skills

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"session-absorb/absorb"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/termtext"
	"session-absorb/skills/settings"
)

const (
	day = 24 * time.Hour
	// deletedSoon is how far ahead Diagnose looks.
	deletedSoon = 7 * day
	history     = "history"
)

// LosingHistory names the CLIs that Install would set up and that delete old sessions
// because the user has not said otherwise.
func LosingHistory(lib *absorb.Library, options Options) []string {
	j := newJob(lib, options)
	clis, _ := j.installable() // Install reports a wrong name
	var names []string
	for _, cli := range j.wanted(clis) {
		forgetful, forgets := cli.(provider.Forgetful)
		if forgets && !forgetful.Retention().IsChosen {
			names = append(names, cli.CLI().Name)
		}
	}
	return names
}

// keepHistory stops a CLI from deleting old sessions, unless the user has chosen how long it keeps them.
func (j *job) keepHistory(retention provider.Retention) {
	change := Change{Action: Added, What: history, Path: retention.Path}
	var err error
	switch {
	case retention.MaxAge == 0:
		change.Action = Unchanged
	case retention.IsChosen:
		change.keep(fmt.Sprintf("you chose to keep sessions for %s. To keep them all, %s",
			inDays(retention.MaxAge), j.howToKeep(retention)))
	default:
		change.Note = "old sessions are no longer deleted: " + keepSetting(retention)
		_, err = j.editJSON(retention.Path, provider.JSON, func(doc *settings.JSON) error {
			return doc.Set(retention.Pointer, retention.Keep)
		})
	}
	j.addChange(change, err)
}

// leaveHistory says that the setting which keepHistory makes is still there.
func (j *job) leaveHistory(retention provider.Retention) {
	data, _ := os.ReadFile(retention.Path)
	doc, err := settings.ParseJSON(data, false)
	var value json.RawMessage
	isSet := err == nil && doc.Get(retention.Pointer, &value)
	if !isSet || strings.TrimSpace(string(value)) != fmt.Sprint(retention.Keep) {
		return
	}
	change := Change{What: history, Path: retention.Path}
	change.keep(keepSetting(retention) + " stays, since without it your old sessions would be deleted")
	j.addChange(change, nil)
}

// checkHistory counts the sessions that a CLI is about to delete.
func (d *doctor) checkHistory(p provider.Provider, refs []provider.Ref) {
	forgetful, forgets := p.(provider.Forgetful)
	if !forgets {
		return
	}
	retention := forgetful.Retention()
	if retention.MaxAge == 0 {
		d.check(history, "old sessions are kept")
		return
	}
	due := 0
	for _, ref := range refs {
		if d.env.Now().Sub(ref.ModTime) > retention.MaxAge-deletedSoon {
			due++
		}
	}
	fix := `To keep them all, run "sa install --keep-history"`
	if retention.IsChosen {
		fix = "To keep them all, " + d.howToKeep(retention)
	}
	problem := d.problem(fix, "%s will be deleted within a week, since %s keeps them for %s",
		termtext.Count(due, "session"), p.CLI().Name, inDays(retention.MaxAge))
	problem.Harmless = true
	if due == 0 && retention.IsChosen {
		d.check(history, problem.Cause)
		return
	}
	d.check(history, "", problem)
}

func (j *job) howToKeep(retention provider.Retention) string {
	return "set " + keepSetting(retention) + " in " + j.env.Tilde(retention.Path)
}

func keepSetting(retention provider.Retention) string {
	return fmt.Sprintf("%s = %v", strings.ReplaceAll(retention.Pointer[1:], "/", "."), retention.Keep)
}

func inDays(age time.Duration) string { return termtext.Count(int((age+day-1)/day), "day") }
