package hooks

import (
	"cmp"
	"errors"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/hooks/chat"
)

// A notice is a few lines for the user, the model or both. Text from another session
// goes to the model inside chat.Enclose.
type notice struct {
	user, model string
}

func (n notice) plus(next notice) notice {
	return notice{
		user:  strings.TrimSpace(n.user + "\n" + next.user),
		model: strings.TrimSpace(n.model + "\n" + next.model),
	}
}

// A noticeSource returns the zero notice when it has nothing to say.
type noticeSource func() (notice, error)

// join joins the notices of sources. One that fails does not stop the rest.
func join(sources ...noticeSource) (notice, error) {
	var all notice
	var failures error
	for _, source := range sources {
		n, err := source()
		all = all.plus(n)
		// A store that cannot be opened fails every source with the same error.
		if err != nil && (failures == nil || !strings.Contains(failures.Error(), err.Error())) {
			failures = errors.Join(failures, err)
		}
	}
	return all, failures
}

// gather makes a reply of the notices of sources.
func gather(sources ...noticeSource) (provider.HookReply, error) {
	n, err := join(sources...)
	return provider.HookReply{Notice: n.user, Context: n.model}, err
}

// forModel drops the part of a notice that the user has already seen.
func forModel(source noticeSource) noticeSource {
	return func() (notice, error) {
		n, err := source()
		return notice{model: n.model}, err
	}
}

// firstNotice reports whether a topic is new to a session, and records that it no longer is.
func (h *hook) firstNotice(to session.Key, topic string) (bool, error) {
	data, err := h.lib.Catalog.Store()
	if err != nil {
		return false, err
	}
	return data.FirstNotice(to, topic)
}

// spell writes a command as the user types it in this CLI.
func (h *hook) spell(command string) string { return chat.Spell(h.lib, command) }

// emptiedStore shows a warning that would otherwise reach only the log.
func (h *hook) emptiedStore() (notice, error) {
	data, err := h.lib.Catalog.Store()
	if err != nil {
		return notice{}, err
	}
	return notice{user: data.Warning}, nil
}

// nameOf names another session and its CLI, for a sentence.
func (h *hook) nameOf(key session.Key) (name, description string) {
	name = h.lib.Line(cmp.Or(h.lib.Catalog.Alias(key), key.ID), 80)
	return name, h.lib.CLI(key.Source).Name + " session " + name
}
