package hooks

import (
	"cmp"
	"errors"
	"fmt"

	"session-absorb/absorb/provider"
)

func (h *hook) sessionStart() (provider.HookReply, error) {
	if h.Compacted {
		return gather(h.emptiedStore, forModel(h.greeting), h.unlessQuiet(compactions, h.afterCompaction))
	}
	reply, err := gather(h.emptiedStore, h.greeting, h.news, h.unlessQuiet(handoffs, h.expiredHandoffsHere))
	if err != nil {
		return reply, err
	}
	reply.Title = h.forkTitle()
	h.log.Prune()
	h.state.StartedAt = cmp.Or(h.state.StartedAt, h.lib.Env.Now())
	h.state.OwesGreeting = h.StartIsMute
	return reply, errors.Join(h.log.Save(h.state), h.recordTab())
}

// greeting is what a session needs to know for as long as it runs.
func (h *hook) greeting() (notice, error) { return join(h.alias, h.switchedAway) }

// news is what other sessions have left for a new one.
func (h *hook) news() (notice, error) {
	return join(h.unlessQuiet(limits, h.limitedSession), h.unlessQuiet(handoffs, h.waitingHandoffs))
}

// owedGreeting tells the model what the start could tell only the user.
func (h *hook) owedGreeting() (notice, error) {
	if !h.state.OwesGreeting {
		return notice{}, nil
	}
	h.state.OwesGreeting = false
	return join(forModel(h.greeting), forModel(h.news))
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
