package hooks

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/termtext"
	"session-absorb/handoff"
	"session-absorb/hooks/chat"
)

// announced is how many waiting handoffs are named. The rest are counted.
const announced = 3

// sessionStart announces the alias and any waiting handoffs. It sets no title,
// which would stop the CLI from generating one and overwrite a rename.
func (h *hook) sessionStart() ([]byte, error) {
	var reply provider.HookReply
	prefix := h.cli.CLI().SkillPrefix
	alias, err := h.lib.Register(h.key, h.lib.Env.Dir)
	if err == nil {
		reply.Notice = "Session alias: " + alias
		reply.Context = fmt.Sprintf("This session's alias is %s. Another session can take in its work with %sabsorb %[1]s.", alias, prefix)
	}
	waiting, inboxErr := handoff.Inbox(h.lib, handoff.Filter{})
	waiting = slices.DeleteFunc(waiting, func(item handoff.Item) bool { return item.Status != handoff.Pending })
	if len(waiting) > 0 {
		count := termtext.Count(len(waiting), "handoff") + " waiting"
		list := h.summarize(waiting)
		reply.Notice = strings.TrimSpace(fmt.Sprintf("%s\n%s. Type %sinbox to read.\n%s", reply.Notice, count, prefix, list))
		reply.Context = strings.TrimSpace(fmt.Sprintf("%s\n%s. The user can type %sinbox; `sa inbox ID` prints a brief. Start on one only if the user asks.\n%s",
			reply.Context, count, prefix, chat.Enclose(list)))
	}
	return h.encode(reply), errors.Join(err, inboxErr)
}

func (h *hook) summarize(waiting []handoff.Item) string {
	var lines []string
	for _, item := range waiting[:min(announced, len(waiting))] {
		from := termtext.Line(item.From(), 40)
		if item.Own {
			from = "this session"
		}
		lines = append(lines, fmt.Sprintf("Handoff %d from %s, %s: %s", item.ID, from, termtext.Age(item.CreatedAt, h.lib.Env.Now()), termtext.Line(item.Title, 70)))
	}
	if len(waiting) > announced {
		lines = append(lines, fmt.Sprintf("and %d more", len(waiting)-announced))
	}
	return strings.Join(lines, "\n")
}
