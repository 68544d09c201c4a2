package hooks

import (
	"fmt"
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
	waiting, err := handoff.Announced(h.lib, maxCounted+1)
	if len(waiting) == 0 {
		return notice{}, err
	}
	var lines []string
	for _, item := range waiting[:min(maxNamed, len(waiting))] {
		lines = append(lines, h.describe(item))
		if len(item.Pending) > 0 {
			lines = append(lines, "  Pending: "+termtext.Line(strings.Join(item.Pending, "; "), 120))
		}
	}
	count := termtext.Count(len(waiting), "handoff")
	if len(waiting) > maxCounted {
		count = fmt.Sprintf("More than %d handoffs", maxCounted)
	} else if len(waiting) > maxNamed {
		lines = append(lines, fmt.Sprintf("and %d more", len(waiting)-maxNamed))
	}
	list := strings.Join(lines, "\n")
	return notice{
		user: fmt.Sprintf("%s waiting. Type %s to read.\n%s", count, h.spell("inbox"), list),
		model: fmt.Sprintf("%s waiting. The user can type %s; `sa inbox ID` prints a brief. "+
			"Start on one only if the user asks.\n%s", count, h.spell("inbox"), chat.Enclose(list)),
	}, nil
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
