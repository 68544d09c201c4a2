package hooks

import (
	"fmt"

	"session-absorb/absorb/provider"
	"session-absorb/handoff"
)

// blockIfSwitched stops a CLI that wakes up after a usage limit from editing the
// same files beside the session that took the work over.
func (h *hook) blockIfSwitched() (provider.HookReply, error) {
	successor, switched, err := handoff.SuccessorOf(h.lib, h.key)
	if !switched {
		return provider.HookReply{}, err
	}
	reason := fmt.Sprintf("This session's work went to %s, so it does not carry on by itself. You can still type here.",
		successor.Description)
	return provider.HookReply{Block: reason}, nil
}

// switchedAway says where the work went, each time that the session is opened again.
func (h *hook) switchedAway() (notice, error) {
	n, _, err := h.switchNotice()
	return n, err
}

// newSwitch says it once, on the first prompt after the switch.
func (h *hook) newSwitch() (notice, error) {
	n, isNew, err := h.switchNotice()
	h.state.IsSwitched = n.user != ""
	if !isNew {
		return notice{}, err
	}
	return n, nil
}

// endSwitch runs on an edit. One that the user has asked for since the switch makes this a
// working session again, which may wake up after its next limit.
func (h *hook) endSwitch() error {
	if !h.state.IsSwitched {
		return nil
	}
	data, err := h.lib.Catalog.Store()
	if err != nil {
		return err
	}
	if err := data.DeleteSwitch(h.key); err != nil {
		return err
	}
	h.state.IsSwitched = false
	return h.log.Save(h.state)
}

func (h *hook) switchNotice() (n notice, isNew bool, err error) {
	successor, switched, err := handoff.SuccessorOf(h.lib, h.key)
	if !switched {
		return notice{}, false, err
	}
	went := "This session's work went to " + successor.Description + "."
	n.user = went
	n.model = went + " Files may have changed since. " +
		"Do only what the user now asks, and read a file before you edit it."
	if successor.Name != "" {
		n.user += " " + h.spell(successor.Name) + " brings in what it has done."
		n.model += " `sa digest " + successor.Name + "` prints where the work stands."
	}
	isNew, err = h.firstNotice(h.key, "switched to "+successor.Description)
	return n, isNew, err
}
