package hooks

import (
	"errors"
	"fmt"

	"session-absorb/absorb/provider"
)

// sessionStart sets no title, which would stop the CLI from generating one and
// overwrite a rename.
func (h *hook) sessionStart() (provider.HookReply, error) {
	reply, err := gather(h.emptiedStore, h.alias, h.switchedAway, h.waitingHandoffs, h.expiredHandoffsHere)
	if err != nil {
		return reply, err
	}
	return reply, errors.Join(h.recordTab())
}

// alias gives the session its alias, and announces it.
func (h *hook) alias() (notice, error) {
	alias, err := h.lib.Register(h.key, h.lib.Env.Dir)
	if err != nil {
		return notice{}, err
	}
	return notice{
		user: "Session alias: " + alias,
		model: fmt.Sprintf("This session's alias is %s. Another session can take in its work with %s.",
			alias, h.spell(alias)),
	}, nil
}

// recordTab lets "here" find the session that the user has just cleared in this tab.
func (h *hook) recordTab() error {
	if h.Tab == "" {
		return nil
	}
	data, err := h.lib.Store()
	if err != nil {
		return err
	}
	_, err = data.StartInTab(h.key, h.Tab)
	return err
}
