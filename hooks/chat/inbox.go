package chat

import (
	"slices"
	"strconv"

	"session-absorb/handoff"
)

// onlyHandoff returns the command that prints the brief, if just one handoff waits.
func (c *Chat) onlyHandoff() ([]string, bool) {
	items, _ := handoff.Inbox(c.lib, handoff.Filter{})
	items = slices.DeleteFunc(items, func(item handoff.Item) bool { return item.Status != handoff.Pending })
	if len(items) != 1 {
		return nil, false
	}
	return []string{"inbox", strconv.FormatInt(items[0].ID, 10)}, true
}
