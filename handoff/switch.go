package handoff

import (
	"cmp"
	"fmt"

	"session-absorb/absorb"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
)

// maxHops bounds the following of switches, which handoffs can join into a circle.
const maxHops = 20

// Switch records that a session's work has gone to another for good. The hooks then stop
// the session from carrying on by itself.
func Switch(lib *absorb.Library, from session.Key, to store.Switch) error {
	data, err := lib.Catalog.Store()
	if err != nil {
		return err
	}
	return data.SetSwitch(from, to)
}

// SwitchIfLimited is Switch for a copy or a handoff, which may only be a side task. It
// takes the work over if the session has stopped at a usage limit.
func SwitchIfLimited(lib *absorb.Library, from absorb.Entry, to store.Switch) {
	if from.Stop != session.RateLimited || lib.DryRun() {
		return
	}
	if err := Switch(lib, from.Key, to); err != nil {
		lib.Warnf("%s may carry on by itself when its limit resets: %v", from.Name(), err)
	}
}

// Successor is the session that carries on another's work.
type Successor struct {
	// Name is what to type for it, or "" if it was launched on a brief and is not yet known.
	Name string
	// Description names it and its CLI, for a sentence.
	Description string
}

// SuccessorOf returns where a session's work is now, if it was switched away.
func SuccessorOf(lib *absorb.Library, key session.Key) (Successor, bool, error) {
	data, err := lib.Catalog.Store()
	if err != nil {
		return Successor{}, false, err
	}
	last, found, err := data.Switch(key)
	if !found {
		return Successor{}, false, err
	}
	for range maxHops {
		next, switchedAgain, _ := data.Switch(last.To)
		if !switchedAgain {
			break
		}
		if next.To == key { // the work came back
			return Successor{}, false, nil
		}
		last = next
	}
	cli := lib.CLI(last.To.Source).Name
	if last.To.ID == "" {
		description := "a new " + cli + " session"
		if last.Handoff != 0 {
			description += fmt.Sprintf(", with handoff %d", last.Handoff)
		}
		return Successor{Description: description}, true, nil
	}
	name := lib.Line(cmp.Or(lib.Catalog.Alias(last.To), last.To.ID), 80)
	return Successor{Name: name, Description: cli + " session " + name}, true, nil
}
