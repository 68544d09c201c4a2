package claude

import (
	"slices"

	"session-absorb/absorb/session"
)

// maxQueued bounds the queue, which is searched for each message.
const maxQueued = 100

// queue follows the messages that were typed while the agent worked. One that
// is dequeued becomes a user record. One that is removed reached the model in
// mid-turn, and only some versions then write it down as an attachment.
type queue struct {
	waiting []queued
	// removed are the turns that stand until the same words arrive as a record.
	removed  []int
	dequeued bool // since the last prompt
}

type queued struct {
	speech
	at        int64 // Unix nanoseconds
	delivered bool
}

func (q *queue) isEmpty() bool { return len(q.waiting) == 0 && len(q.removed) == 0 }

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
	q, said := &c.queue, r.classify(blocksOf(r.content))
	switch string(r.operation) {
	case "enqueue":
		q.waiting = append(q.waiting[max(0, len(q.waiting)-maxQueued):], queued{speech: said, at: r.time.UnixNano()})
	case "dequeue":
		q.take("")
		q.dequeued = true
	case "popAll": // the user took them back into the input box
		q.waiting = nil
	case "remove":
		message, found := q.take(said.text)
		if !found {
			message.speech = said
		}
		if reason := string(r.reason); !message.delivered && (reason == "" || reason == "absorbed_mid_turn") {
			c.addRemoved(r, message.speech)
		}
	}
}

func (c *conversation) addRemoved(r *record, said speech) {
	switch {
	case said.kind == notification:
		c.addNotification(said.text)
	case said.kind == prompt && said.text != "":
		c.addTurn(r, c.tree.last(), session.Turn{Role: session.User, Text: said.text, MidTurn: true})
		c.queue.removed = append(c.queue.removed[max(0, len(c.queue.removed)-maxQueued):], len(c.turns)-1)
	}
}

// deliver notes that a record holds the user's words, so that the queue's copy
// of them does not count.
func (c *conversation) deliver(r *record, text string, midTurn bool) {
	q := &c.queue
	if i := slices.IndexFunc(q.removed, func(turn int) bool { return c.turns[turn].Text == text }); i >= 0 && (midTurn || q.dequeued || q.removed[i] == len(c.turns)-1) {
		c.places[q.removed[i]].superseded = true
		q.removed = slices.Delete(q.removed, i, i+1)
	} else if i := slices.IndexFunc(q.waiting, func(m queued) bool { return m.text == text && !m.delivered }); i >= 0 && !q.dequeued {
		q.waiting[i].delivered = true
	}
	if midTurn {
		return
	}
	if !q.dequeued {
		// The CLI empties its queue before it takes a new prompt, unless it was killed.
		q.waiting = slices.DeleteFunc(q.waiting, func(m queued) bool { return !m.delivered && m.at < r.time.UnixNano() })
	}
	q.removed, q.dequeued = nil, false
}
