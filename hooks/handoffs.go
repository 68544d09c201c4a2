package hooks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
	"session-absorb/handoff"
	"session-absorb/hooks/chat"
)

// The first few waiting handoffs are named, and some more are counted.
const (
	maxNamed   = 3
	maxCounted = 20
)

func (h *hook) waitingHandoffs() (notice, error) {
	if _, err := h.catchUpOnHandoffs(); err != nil {
		return notice{}, err
	}
	waiting, err := handoff.Announced(h.lib, maxCounted+1)
	return h.announce(waiting, "handoff"), err
}

// newHandoffs tells an open session of those that were saved since it last heard.
func (h *hook) newHandoffs() (notice, error) {
	known, err := h.catchUpOnHandoffs()
	if err != nil || known == *h.state.LastHandoff {
		return notice{}, err
	}
	waiting, err := handoff.Announced(h.lib, maxCounted+1)
	waiting = slices.DeleteFunc(waiting, func(item handoff.Item) bool {
		return item.Own || item.ID <= known || item.ID > *h.state.LastHandoff
	})
	return h.announce(waiting, "new handoff"), err
}

// catchUpOnHandoffs notes that the session knows of every handoff so far, and returns
// the newest that it knew of before. One whose start was missed begins here.
func (h *hook) catchUpOnHandoffs() (known int64, err error) {
	data, err := h.lib.Catalog.Store()
	if err != nil {
		return 0, err
	}
	last, err := data.LastHandoffID()
	if err != nil {
		return 0, err
	}
	known = *cmp.Or(h.state.LastHandoff, &last)
	h.state.LastHandoff = &last
	return known, nil
}

func (h *hook) announce(waiting []handoff.Item, noun string) notice {
	if len(waiting) == 0 {
		return notice{}
	}
	var lines []string
	for _, item := range waiting[:min(maxNamed, len(waiting))] {
		lines = append(lines, h.describe(item))
		if len(item.Pending) > 0 {
			lines = append(lines, "  Pending: "+termtext.Line(strings.Join(item.Pending, "; "), 120))
		}
	}
	count := termtext.Count(len(waiting), noun)
	if len(waiting) > maxCounted {
		count = fmt.Sprintf("More than %d %ss", maxCounted, noun)
	} else if len(waiting) > maxNamed {
		lines = append(lines, fmt.Sprintf("and %d more", len(waiting)-maxNamed))
	}
	list := strings.Join(lines, "\n")
	return notice{
		user: fmt.Sprintf("%s waiting. Type %s to read.\n%s", count, h.spell("inbox"), list),
		model: fmt.Sprintf("%s waiting. The user can type %s; `sa inbox ID` prints a brief. "+
			"Start on one only if the user asks.\n%s", count, h.spell("inbox"), chat.Enclose(list)),
	}
}

func (h *hook) describe(item handoff.Item) string {
	from := termtext.Line(item.From(), 40)
	if item.Own {
		from = "this session"
	}
	age := termtext.Age(item.CreatedAt, h.lib.Env.Now())
	return fmt.Sprintf("Handoff %d from %s, %s: %s", item.ID, from, age, termtext.Line(item.Title, 70))
}

// ownExpiredHandoffs tells the sender, once, of each handoff that nobody read in time.
func (h *hook) ownExpiredHandoffs() (notice, error) { return h.expiredHandoffs("") }

// expiredHandoffsHere also tells the next session in the sender's folder, since after
// two weeks the sender may never be opened again.
func (h *hook) expiredHandoffsHere() (notice, error) { return h.expiredHandoffs(h.lib.Env.Dir) }

func (h *hook) expiredHandoffs(folder string) (notice, error) {
	expired, err := handoff.ExpiredUnread(h.lib, folder)
	if err != nil {
		return notice{}, err
	}
	var lines []string
	for _, item := range expired {
		var audience session.Key
		if item.Own {
			audience = h.key
		}
		isNew, err := h.firstNotice(audience, fmt.Sprint("expired ", item.ID))
		if err != nil {
			return notice{}, err
		}
		if isNew {
			read := h.spell(fmt.Sprint("inbox ", item.ID))
			lines = append(lines, fmt.Sprintf("%s\n  Nobody read it, and it has expired. %s still shows it.",
				h.describe(item), read))
		}
	}
	return notice{user: strings.Join(lines, "\n")}, nil
}
