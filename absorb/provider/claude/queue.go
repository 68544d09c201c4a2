package claude

import (
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/session"
)

// maxQueued bounds the queue, which is searched for each message.
const maxQueued = 100

// queue follows the messages that were typed while the agent worked. One that is
// dequeued becomes a user record, unless a compaction comes first. One that is removed
// reached the model in mid-turn, and only some versions then write it as an attachment.
type queue struct {
	waiting []queued
	// dequeued are the messages whose user record is due.
	dequeued []queued
	// removed and compacted are turns made from the queue. They are omitted if the same
	// words arrive as a record.
	removed, compacted []*entry
	hasDequeued        bool // since the last prompt
}

type queued struct {
	userInput
	at        time.Time
	delivered bool
}

// push appends to a list, and forgets its oldest item if it is full.
func push[T any](list []T, item T) []T { return append(list[max(0, len(list)-maxQueued):], item) }

// take removes the message with this text, or the first if the text is unknown.
func (q *queue) take(text string) (message queued, found bool) {
	i := slices.IndexFunc(q.waiting, func(m queued) bool { return text == "" || m.text == text })
	if i < 0 {
		return message, false
	}
	message = q.waiting[i]
	q.waiting = slices.Delete(q.waiting, i, i+1)
	return message, true
}

func (c *conversation) addQueueOperation(r *record) {
	q := &c.queue
	said := r.classify(blocksOf(r.content))
	switch string(r.operation) {
	case "enqueue":
		q.waiting = push(q.waiting, queued{userInput: said, at: r.time})
	case "dequeue":
		if message, found := q.take(""); found && !message.delivered {
			q.dequeued = push(q.dequeued, message)
		}
		q.hasDequeued = true
	case "popAll": // the user took them back into the input box
		q.waiting = nil
	case "remove":
		message, found := q.take(said.text)
		if !found {
			message.userInput = said
		}
		reason := string(r.reason)
		if !message.delivered && (reason == "" || reason == "absorbed_mid_turn") {
			c.addRemoved(r, message.userInput)
		}
	}
}

func (c *conversation) addRemoved(r *record, said userInput) {
	switch {
	case said.kind == notification:
		c.addNotification(said.text)
	case said.isMessage() && said.text != "":
		c.queue.removed = push(c.queue.removed, c.addTurn(r, c.tree.last(), said.turn(true)))
	}
}

// addDequeued makes turns of the messages whose user record a compaction has replaced.
func (c *conversation) addDequeued(boundary *record, node int) {
	for _, message := range c.queue.dequeued {
		if !message.isMessage() || message.text == "" || strings.HasPrefix(message.text, "/compact") {
			continue
		}
		e := c.addTurn(boundary, node, message.turn(false))
		e.turn.Time = message.at
		c.queue.compacted = push(c.queue.compacted, e)
		c.header.ending = ending{stop: session.Unfinished}
	}
	c.queue.dequeued = nil
}

// forgetDequeued is called once the record of a dequeued message can no longer come.
func (q *queue) forgetDequeued() {
	q.dequeued = nil
	q.compacted = nil
}

// deliver notes that a record holds a message, so that the queue's copy does not count.
func (q *queue) deliver(text string, at time.Time, midTurn bool, entries []*entry) {
	hasText := func(e *entry) bool { return !e.omitted && e.turn.Text == text }
	compacted := slices.IndexFunc(q.compacted, hasText)
	removed := slices.IndexFunc(q.removed, hasText)
	waiting := slices.IndexFunc(q.waiting, func(m queued) bool { return m.text == text && !m.delivered })
	switch {
	case compacted >= 0:
		q.compacted[compacted].omitted = true
	case removed >= 0 && (midTurn || q.hasDequeued || q.removed[removed] == entries[len(entries)-1]):
		q.removed[removed].omitted = true
	case waiting >= 0 && !q.hasDequeued:
		q.waiting[waiting].delivered = true
	}
	if midTurn {
		q.dequeued = slices.DeleteFunc(q.dequeued, func(m queued) bool { return m.text == text })
		return
	}
	if !q.hasDequeued {
		// The CLI empties its queue before it takes a new prompt, unless it was killed.
		q.waiting = slices.DeleteFunc(q.waiting, func(m queued) bool { return !m.delivered && m.at.Before(at) })
	}
	q.dequeued = nil
	q.removed = nil
	q.hasDequeued = false
}
