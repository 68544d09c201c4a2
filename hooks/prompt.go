package hooks

import (
	"context"
	"errors"

	"session-absorb/absorb/provider"
	"session-absorb/hooks/chat"
)

// prompt answers a chat command, or gives the notices that are due. Either way it
// keeps the alias in the title.
func (h *hook) prompt(ctx context.Context, run chat.Runner) (provider.HookReply, error) {
	if h.WakeUp {
		return h.blockIfSwitched()
	}
	skill, text, isCommand := chat.Typed(h.cli, h.Prompt)
	if !isCommand {
		return withTimeout(promptTimeout, func() (provider.HookReply, error) {
			reply, err := h.replyWithTitle(h.emptiedStore, h.newSwitch, h.ownExpiredHandoffs)
			return reply, errors.Join(err, h.lib.Catalog.RecordBrief(h.key, h.Prompt))
		})
	}
	answer := chat.New(h.lib, run, roomForOutput).Type(ctx, skill, text)
	reply, err := withTimeout(promptTimeout, func() (provider.HookReply, error) { return h.replyWithTitle() })
	return h.withAnswer(reply, answer), err
}

func (h *hook) replyWithTitle(sources ...noticeSource) (provider.HookReply, error) {
	reply, noticeErr := gather(sources...)
	title, titleErr := h.retitle()
	reply.Title = title
	return reply, errors.Join(noticeErr, titleErr)
}
