package hooks

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
	"session-absorb/absorb/termtext"
	"session-absorb/handoff"
	"session-absorb/hooks/activity"
)

const (
	// sessionsChecked is how many of a project's last active sessions a start looks at.
	sessionsChecked = 4
	// limitNews is how long a limit is worth telling of, counted from when it reset or else struck.
	limitNews = 24 * time.Hour
	// failureReach is how many bytes a transcript may gain after a limit, from "!" commands and the like.
	failureReach = 128 << 10
	// retryTime is how long after its last turn a CLI may give up on a request.
	retryTime = 5 * time.Minute
	// warnAt is the percentage of a limit at which the user is warned.
	warnAt = 90
)

// takeUp follows a session's name in the chat command that takes its work over.
const takeUp = "continue"

// limitedSession tells a new session of the last in its project to stop at a limit, unless
// that one's work has been taken up. Codex runs no hook then, so the transcript's end is read.
func (h *hook) limitedSession() (notice, error) {
	wasPrompted := h.state.Project != ""
	if h.Resumed || h.Forked || wasPrompted {
		return notice{}, nil
	}
	others := h.log.Others(h.key, h.project(), sessionsChecked)
	for _, other := range others {
		if !h.mayHaveFailed(other) {
			continue
		}
		header, found := h.headerOf(other)
		if !found || !h.isLimitNews(header) || h.hasMovedOn(others, header.UpdatedAt) {
			continue
		}
		isTakenUp, err := h.isTakenUp(other.Key, header.UpdatedAt)
		if err != nil {
			return notice{}, err
		}
		if !isTakenUp {
			return h.limitNotice(other.Key, header), nil
		}
	}
	return notice{}, nil
}

// mayHaveFailed is false if the end of a session's transcript rules that out.
func (h *hook) mayHaveFailed(other activity.Session) bool {
	cli, _ := h.providers.Named(other.Key.Source)
	marker, marksFailures := cli.(provider.FailureMarker)
	if !marksFailures || other.Transcript == "" {
		return true
	}
	size := sizeOf(other.Transcript)
	return bytes.Contains(readRange(other.Transcript, size-failureReach, size), []byte(marker.FailureMark()))
}

func (h *hook) isLimitNews(header session.Header) bool {
	since := h.lib.Env.Now().Add(-limitNews)
	isRecent := header.UpdatedAt.After(since) || header.ResetsAt.After(since)
	return header.Stop == session.RateLimited && !header.StopCopied && isRecent
}

// hasMovedOn reports a session that started after a stop, and so was told of it, and has
// since changed files. The user has seen the notice, and chosen other work.
func (h *hook) hasMovedOn(others []activity.Session, stoppedAt time.Time) bool {
	return slices.ContainsFunc(others, func(other activity.Session) bool {
		return other.StartedAt.After(stoppedAt) && len(h.log.EditsOf(other.Key)) > 0
	})
}

// isTakenUp reports that a session was switched, or absorbed by another after it stopped.
func (h *hook) isTakenUp(key session.Key, stoppedAt time.Time) (bool, error) {
	_, switched, err := handoff.SuccessorOf(h.lib, key)
	if switched || err != nil {
		return switched, err
	}
	data, err := h.lib.Catalog.Store()
	if err != nil {
		return false, err
	}
	return data.IsAbsorbedUpTo(key, stoppedAt.Add(-retryTime))
}

func (h *hook) limitNotice(key session.Key, header session.Header) notice {
	now := h.lib.Env.Now()
	name, description := h.nameOf(key)
	age := termtext.Age(header.UpdatedAt, now)
	stopped := fmt.Sprintf("%s stopped at a limit %s with work unfinished", description, age)
	if !header.ResetsAt.IsZero() {
		stopped += "; the limit " + termtext.Resets(header.ResetsAt, now)
	}
	command := h.spell(name + " " + takeUp)
	return notice{
		user: fmt.Sprintf("%s. To take it up here, type %s", stopped, command),
		model: fmt.Sprintf("%s. The user can type `%s` to take it up here. Start on it only if they ask.",
			stopped, command),
	}
}

// takeUpIfAsked makes the command that limitNotice names a switch, so that the session at the
// limit does not wake up and do the same work. Other words may be only a question about it.
func (h *hook) takeUpIfAsked(text string) {
	words := strings.Fields(text)
	if len(words) != 2 || !strings.EqualFold(words[1], takeUp) {
		return
	}
	if limited, err := h.lib.Catalog.Find(words[0], ""); err == nil && limited.Key != h.key {
		handoff.SwitchIfLimited(h.lib, limited, store.Switch{To: h.key})
	}
}

// nearLimit warns once for each period of a limit, in whichever session is prompted first.
func (h *hook) nearLimit() (notice, error) {
	recorder, records := h.cli.(provider.UsageRecorder)
	if !records {
		return notice{}, nil
	}
	now := h.lib.Env.Now()
	for _, used := range recorder.Usage(h.Transcript) {
		if used.Percent < warnAt || !used.ResetsAt.After(now) {
			continue
		}
		// The time of a reset differs a little from one reply to the next.
		topic := fmt.Sprint("usage ", h.key.Source, " ", used.Window, " ", used.ResetsAt.Round(time.Hour).Unix())
		isNew, err := h.firstNotice(session.Key{}, topic)
		if err != nil {
			return notice{}, err
		}
		if isNew {
			warning := fmt.Sprintf("%s has used %d%% of a limit that %s. `!sa switch` moves this work to another CLI.",
				h.cli.CLI().Name, used.Percent, termtext.Resets(used.ResetsAt, now))
			return notice{user: warning, model: "The user has been told: " + warning + " Carry on as usual."}, nil
		}
	}
	return notice{}, nil
}
