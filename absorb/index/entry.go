package index

import "session-absorb/absorb/session"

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

// pack encodes the entry so that many can be read as one value, since each search
// looks at every entry and the driver's cost goes by rows and columns.
func (e *entry) pack() []byte {
	body := pack(nil, e.bytes, bit(e.resumable), e.first, e.last, int64(e.answered), int64(e.end.said), int64(e.end.tools), int64(len(e.runs)))
	for _, r := range e.runs {
		body = pack(body, r.id, int64(r.count), bit(r.tool))
	}
	return packText(packHashes(nil, int64(e.key), e.stamp), string(packText(body, string(e.source), e.parent)))
}

// unpack decodes the first of some entries into e, whose runs it overwrites.
func (e *entry) unpack(packed string) error {
	u := unpacker{rest: packed}
	e.key, e.stamp = sessionKey(u.hash()), u.hash()
	u.rest = u.text()
	e.bytes, e.resumable, e.first, e.last = u.next(), u.next() == 1, u.next(), u.next()
	e.answered, e.end, e.runs = int32(u.next()), mark{int32(u.next()), int32(u.next())}, e.runs[:0]
	for count := u.next(); count > 0 && u.err == nil; count-- {
		e.runs = append(e.runs, run{u.next(), int32(u.next()), u.next() == 1})
	}
	e.source, e.parent = session.Source(u.text()), u.text()
	return u.err
}

// entries holds every entry, packed. The zero value has none.
type entries struct {
	packed  string
	offsets map[sessionKey]int32
}

func entriesIn(packed string, count int) (entries, error) {
	all := entries{packed, make(map[sessionKey]int32, count)}
	u := unpacker{rest: packed}
	for u.rest != "" && u.err == nil {
		offset := len(packed) - len(u.rest)
		key, _, _ := u.hash(), u.hash(), u.text()
		all.offsets[sessionKey(key)] = int32(offset)
	}
	if len(all.offsets) != count {
		return entries{}, errDamaged
	}
	return all, u.err
}

// isCurrent reports that a transcript has an entry, and has not changed since.
func (all entries) isCurrent(t Transcript) bool {
	offset, found := all.offsets[t.key()]
	u := unpacker{rest: all.packed[offset:]}
	_, stamp := u.hash(), u.hash()
	return found && stamp == t.stamp()
}

// get unpacks a session's entry into e. A damaged one counts as missing.
func (all entries) get(key sessionKey, e *entry) (found bool) {
	offset, found := all.offsets[key]
	return found && e.unpack(all.packed[offset:]) == nil
}
