package hooks

import (
	"context"
	"errors"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/termtext"
	"session-absorb/hooks/chat"
)

const (
	maxRequest = 140 // characters
	// maskedPrompt is far more than that, so that no secret is cut before it is masked.
	maskedPrompt = 2000
	// A prompt shorter than this many bytes, such as "go on", carries on the request before it.
	briefPrompt = 16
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
			reply, err := h.replyWithTitle(
				h.emptiedStore,
				h.newSwitch,
				h.unlessQuiet(handoffs, h.newHandoffs),
				h.unlessQuiet(handoffs, h.ownExpiredHandoffs),
				h.unlessQuiet(usage, h.nearLimit),
				h.owedGreeting,
				h.unlessQuiet(compactions, h.afterSilentCompaction),
			)
			return reply, errors.Join(err, h.lib.Catalog.RecordBrief(h.key, h.Prompt))
		})
	}
	if skill == "inbox" {
		_, _ = h.catchUpOnHandoffs() // the command reports a store that cannot be read
	}
	answer := chat.New(h.lib, run, roomForOutput).Type(ctx, skill, text)
	reply, err := withTimeout(promptTimeout, func() (provider.HookReply, error) { return h.replyWithTitle() })
	return h.withAnswer(reply, answer), err
}

func (h *hook) replyWithTitle(sources ...noticeSource) (provider.HookReply, error) {
	reply, noticeErr := gather(sources...)
	title, titleErr := h.retitle()
	reply.Title = title
	return reply, errors.Join(noticeErr, titleErr, h.recordPrompt())
}

// recordPrompt notes where the session works and on what, for other sessions' hooks.
func (h *hook) recordPrompt() error {
	request := h.lib.Line(termtext.Clip(h.Prompt, maskedPrompt), maxRequest)
	if len(request) >= briefPrompt || h.state.Request == "" {
		h.state.Request = request
	}
	h.state.Project = h.project()
	h.state.Transcript = h.Transcript
	return h.log.Save(h.state)
}

// project is the same in all work trees of a repository.
func (h *hook) project() string { return h.lib.Catalog.Project(h.lib.Env.Dir).MainRoot() }
