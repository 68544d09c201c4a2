package handoff

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

const (
	// longestLimit is how far back a session can have met a limit that still holds.
	longestLimit = 8 * 24 * time.Hour
	// unknownLimit is how long a limit is taken to last if the CLI does not say.
	unknownLimit = time.Hour
)

// carryOnPrompt is a note, so that no digest takes it for the user's request.
const carryOnPrompt = session.NotePrefix +
	"A usage limit cut off the work on the last request. Take it up and finish it."

// ChooseTarget returns the CLI to switch a session to: an installed one that is not at a limit.
// It prefers the one that the thread came from, and then the one that was used last.
func ChooseTarget(lib *absorb.Library, e absorb.Entry) (session.Source, error) {
	now := lib.Env.Now()
	recent := lib.Catalog.List(catalog.Filter{Since: now.Add(-longestLimit), Continued: true, Automated: true})
	var preferred []session.Source
	for _, key := range lib.Catalog.Thread(e.Key) {
		preferred = append(preferred, key.Source)
	}
	for _, other := range recent {
		preferred = append(preferred, other.Source)
	}
	var usable []session.Source
	var limited []string
	for _, cli := range lib.TransferTargets() {
		if _, err := lib.Env.LookPath(cli.Program); err != nil || cli.Source == e.Source {
			continue
		}
		switch resetsAt, isLimited := limitOf(cli.Source, recent, now); {
		case !isLimited:
			usable = append(usable, cli.Source)
		case resetsAt.IsZero():
			limited = append(limited, cli.Name)
		default:
			limited = append(limited, cli.Name+" "+termtext.Resets(resetsAt, now))
		}
	}
	for _, source := range slices.Concat(preferred, usable) {
		if slices.Contains(usable, source) {
			return source, nil
		}
	}
	if len(limited) > 0 {
		return "", fmt.Errorf(`every other CLI is at a limit too (%s). `+
			`To switch all the same, name one, as in "sa switch CLI"`, strings.Join(limited, "; "))
	}
	return "", fmt.Errorf(`no CLI but %s is on PATH to switch to. `+
		`Install one, or run "sa switch markdown" for a page to paste`, lib.CLI(e.Source).Name)
}

// limitOf goes by the last request to a CLI that was answered or met a limit. recent is newest first.
func limitOf(source session.Source, recent []absorb.Entry, now time.Time) (resetsAt time.Time, isLimited bool) {
	for _, e := range recent {
		if e.Source != source || e.StopCopied {
			continue
		}
		switch {
		case e.Stop == session.Answered:
			return time.Time{}, false
		case e.Stop == session.RateLimited && e.ResetsAt.IsZero():
			return time.Time{}, now.Sub(e.UpdatedAt) < unknownLimit
		case e.Stop == session.RateLimited:
			return e.ResetsAt, e.ResetsAt.After(now)
		}
	}
	return time.Time{}, false
}

// CarryOn has the copy of a session that stopped at a limit open on the unfinished request.
func CarryOn(lib *absorb.Library, from absorb.Entry, done *absorb.Transferred) {
	if from.Stop != session.RateLimited || done.Resume == "" {
		return
	}
	copied := absorb.Entry{Header: session.Header{Key: done.Key, Cwd: done.Cwd, Path: done.Path}, Alias: done.Alias}
	plan, err := lib.ContinuePlan(copied, carryOnPrompt)
	if err != nil {
		lib.Warnf(`%s cannot resume a session on a prompt. Type "carry on" there`, lib.CLI(done.Source).Name)
		return
	}
	done.Plan = plan
}
