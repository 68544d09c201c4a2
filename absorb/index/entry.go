package index

import (
	"slices"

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
	runs []run
}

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
func (e *entry) passageID(position int32, tool bool) int64 {
	for _, r := range e.runs {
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

// pack encodes the entry so that many can be read as one value, since each search
// reads every entry and the driver's cost goes by rows and columns.
func (e *entry) pack() []byte {
	packed := pack(nil, int64(e.key), e.stamp, e.bytes, bit(e.resumable), e.first, e.last,
		int64(e.answered), int64(e.end.said), int64(e.end.tools), int64(len(e.runs)))
	for _, r := range e.runs {
		packed = pack(packed, r.id, int64(r.count), bit(r.tool))
	}
	return packText(packed, string(e.source), e.parent)
}

// unpackEntries decodes count entries in a row.
func unpackEntries(packed string, count int) ([]entry, error) {
	u := unpacker{rest: packed}
	entries := make([]entry, count)
	runs := make([]run, 0, 2*count) // one of either sort, until a session grows
	for i := range entries {
		e := &entries[i]
		e.key, e.stamp, e.bytes, e.resumable, e.first, e.last = sessionKey(u.next()), u.next(), u.next(), u.next() == 1, u.next(), u.next()
		e.answered, e.end = int32(u.next()), mark{int32(u.next()), int32(u.next())}
		from := len(runs)
		for count := u.next(); count > 0 && u.err == nil; count-- {
			runs = append(runs, run{u.next(), int32(u.next()), u.next() == 1})
		}
		e.runs, e.source, e.parent = slices.Clip(runs[from:]), session.Source(u.text()), u.text()
	}
	if u.rest != "" {
		return nil, errDamaged
	}
	return entries, u.err
}
