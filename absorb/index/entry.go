package index

import (
	"encoding/binary"
	"time"
)

// entry is what the index knows of a session.
type entry struct {
	outline
	stamp int64
	bytes int64 // the transcript's size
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

// summary packs the entry into one column, since each search reads every entry and
// the driver's cost goes by columns.
func (e *entry) summary() []byte {
	packed := pack(nil, e.bytes, bit(e.resumable), millis(e.first), millis(e.last),
		int64(e.answered), int64(e.end.said), int64(e.end.tools), int64(len(e.runs)))
	for _, r := range e.runs {
		packed = pack(packed, r.id, int64(r.count), bit(r.tool))
	}
	return append(packed, e.parent...)
}

func (e *entry) setSummary(packed []byte) error {
	u := unpacker{rest: packed}
	e.bytes, e.resumable, e.first, e.last = u.next(), u.next() == 1, fromMillis(u.next()), fromMillis(u.next())
	e.answered, e.end = int32(u.next()), mark{int32(u.next()), int32(u.next())}
	e.runs = make([]run, 0, 2) // one of either sort, until the session grows
	for count := u.next(); count > 0 && u.err == nil; count-- {
		e.runs = append(e.runs, run{u.next(), int32(u.next()), u.next() == 1})
	}
	e.parent = string(u.rest)
	return u.err
}

func pack(packed []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		packed = binary.AppendVarint(packed, n)
	}
	return packed
}

type unpacker struct {
	rest []byte
	err  error
}

func (u *unpacker) next() int64 {
	n, size := binary.Varint(u.rest)
	if size <= 0 {
		u.err = errDamaged
		return 0
	}
	u.rest = u.rest[size:]
	return n
}

func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

// millis gives 0 for an unknown time.
func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func fromMillis(ms int64) time.Time {
	if ms == 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}
