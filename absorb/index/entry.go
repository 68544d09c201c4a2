package index

import (
	"session-absorb/absorb/packed"
	"session-absorb/absorb/session"
)

// entry is what the index knows of a session.
type entry struct {
	outline
	key    sessionKey
	source session.Source
	stamp  int64
	bytes  int64 // the transcript's size
	// resumable is set if there is a checkpoint.
	resumable bool
	// runs hold its passages. Those of either sort are in order.
	runs runs
}

type runs []run

// run is a stretch of passage ids that were written together.
type run struct {
	id    int64
	count int32
	tool  bool
}

// cut keeps the passages before a mark, and returns the runs of the rest.
func (e *entry) cut(at mark) (dropped []run) {
	var kept []run
	for _, r := range e.runs {
		room := &at.said
		if r.tool {
			room = &at.tools
		}
		keep := min(r.count, *room)
		if *room -= keep; keep > 0 {
			kept = append(kept, run{r.id, keep, r.tool})
		}
		if keep < r.count {
			dropped = append(dropped, run{r.id + int64(keep), r.count - keep, r.tool})
		}
	}
	e.runs = kept
	return dropped
}

// passageID finds the passage at a position.
func (all runs) passageID(position int32, tool bool) int64 {
	for _, r := range all {
		if r.tool != tool {
			continue
		}
		if position < r.count {
			return r.id + int64(position)
		}
		position -= r.count
	}
	return 0
}

// pack encodes the entry so that many can stand in a row, and be skipped quickly.
func (e *entry) pack() []byte {
	body := packed.Numbers(nil, e.bytes, packed.Bit(e.resumable), e.first, e.last, int64(e.answered), int64(e.end.said), int64(e.end.tools), int64(len(e.runs)))
	for _, r := range e.runs {
		body = packed.Numbers(body, r.id, int64(r.count), packed.Bit(r.tool))
	}
	return packed.Texts(packed.Hashes(nil, int64(e.key), e.stamp), string(packed.Texts(body, string(e.source), e.parent)))
}

// unpack decodes the first of some entries into e, whose runs it overwrites.
func (e *entry) unpack(data string) error {
	u := packed.Reader{Rest: data}
	e.key, e.stamp = sessionKey(u.Hash()), u.Hash()
	u.Rest = u.Text()
	e.bytes, e.resumable, e.first, e.last = u.Number(), u.Number() == 1, u.Number(), u.Number()
	e.answered, e.end, e.runs = int32(u.Number()), mark{int32(u.Number()), int32(u.Number())}, e.runs[:0]
	for count := u.Number(); count > 0 && u.Err == nil; count-- {
		e.runs = append(e.runs, run{u.Number(), int32(u.Number()), u.Number() == 1})
	}
	e.source, e.parent = session.Source(u.Text()), u.Text()
	return u.Err
}
