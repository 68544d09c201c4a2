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
			reply, err := h.replyWithTitle(
				h.emptiedStore,
				h.newSwitch,
				h.unlessQuiet(handoffs, h.ownExpiredHandoffs),
				h.unlessQuiet(usage, h.nearLimit),
				h.sinceLastPrompt,
			)
			return reply, errors.Join(err, h.lib.Catalog.RecordBrief(h.key, h.Prompt))
		})
	}
	answer := chat.New(h.lib, run, roomForOutput).Type(ctx, skill, text)
	reply, err := withTimeout(promptTimeout, func() (provider.HookReply, error) {
		switch {
		case skill == "inbox":
			_, _ = h.catchUpOnHandoffs() // the command reports a store that cannot be read
		case skill == "absorb" && answer.Code == 0:
			h.takeUpIfAsked(text)
		}
		reply, err := h.replyWithTitle()
		return reply, errors.Join(err, h.recordPrompt())
	})
	return h.withAnswer(reply, answer), err
}

func (h *hook) replyWithTitle(sources ...noticeSource) (provider.HookReply, error) {
	reply, noticeErr := gather(sources...)
	title, titleErr := h.retitle()
	reply.Title = title
	return reply, errors.Join(noticeErr, titleErr)
}

// sinceLastPrompt gives the notices that the session's state keeps from being said twice.
// If that cannot be saved they are dropped, or else every prompt would get them.
func (h *hook) sinceLastPrompt() (notice, error) {
	news, newsErr := h.unlessQuiet(handoffs, h.newHandoffs)()
	if h.state.OwesGreeting { // it names every waiting handoff to the model
		news.model = ""
	}
	greeting, greetingErr := h.owedGreeting()
	news = news.plus(greeting)
	reminder, reminderErr := h.afterSilentCompaction(maxReminder - len(news.user) - len(news.model))
	if err := h.recordPrompt(); err != nil {
		return notice{}, err
	}
	return news.plus(reminder), errors.Join(newsErr, greetingErr, reminderErr)
}

// recordPrompt notes where the session works and on what, for other sessions' hooks.
func (h *hook) recordPrompt() error {
	h.state.Request = h.request()
	h.state.Project = h.project()
	h.state.Transcript = h.Transcript
	return h.log.Save(h.state)
}

// project is the same in all work trees of a repository.
func (h *hook) project() string { return h.lib.Catalog.Project(h.lib.Env.Dir).MainRoot() }
