package hooks

import (
	"fmt"

	"session-absorb/absorb/provider"
)

func (h *hook) sessionStart() (provider.HookReply, error) {
	reply, err := gather(h.emptiedStore, h.alias, h.switchedAway, h.waitingHandoffs, h.expiredHandoffsHere)
	if err != nil {
		return reply, err
	}
	reply.Title = h.forkTitle()
	return reply, h.recordTab()
}

// alias gives the session its alias, and announces it.
func (h *hook) alias() (notice, error) {
	alias, err := h.lib.Catalog.Register(h.key, h.lib.Env.Dir)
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
	data, err := h.lib.Catalog.Store()
	if err != nil {
		return err
	}
	previous, err := data.StartInTab(h.key, h.Tab)
	if err != nil || !h.Cleared || previous.ID == "" {
		return err
	}
	return h.lib.Catalog.RecordClear(previous, h.key)
}
