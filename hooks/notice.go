package hooks

import (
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

// A noticeSource returns the zero notice when it has nothing to say.
type noticeSource func() (notice, error)

// gather joins the notices of sources. One that fails does not stop the rest.
func gather(sources ...noticeSource) (provider.HookReply, error) {
	var reply provider.HookReply
	var failures error
	for _, source := range sources {
		n, err := source()
		reply.Notice = strings.TrimSpace(reply.Notice + "\n" + n.user)
		reply.Context = strings.TrimSpace(reply.Context + "\n" + n.model)
		// A store that cannot be opened fails every source with the same error.
		if err != nil && !errors.Is(failures, err) {
			failures = errors.Join(failures, err)
		}
	}
	return reply, failures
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
