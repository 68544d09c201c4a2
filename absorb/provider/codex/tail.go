package codex

import (
	"fmt"
	"hash/crc32"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// cursor is the reader's whole state just before a prompt that opens a request.
type cursor struct {
	rollout string
	offset  int64
	length  int
	sum     uint32 // of the start of the prompt's line
	serial  int
	inTask  bool
	cwd     string // of the session
	dir     string // of the request
}

const (
	cursorFormat = "%q %d %d %d %d %t %q %q"
	// maxSummed reaches well past a record's time and ids.
	maxSummed = 256
)

func (c cursor) String() string {
	return fmt.Sprintf(cursorFormat, c.rollout, c.offset, c.length, c.sum, c.serial, c.inTask, c.cwd, c.dir)
}

func parseCursor(text string) (c cursor, ok bool) {
	_, err := fmt.Sscanf(text, cursorFormat, &c.rollout, &c.offset, &c.length, &c.sum, &c.serial, &c.inTask, &c.cwd, &c.dir)
	return c, err == nil && c.offset >= 0 && c.length > 0 && c.length <= maxSummed
}

func (c *conversation) cursorAt(r *record) cursor {
	start := r.line.Data[:min(len(r.line.Data), maxSummed)]
	return cursor{c.part.id, r.line.Offset, len(start), crc32.ChecksumIEEE(start), c.serial, c.inTask, c.Cwd, c.dir}
}

func (c cursor) fits(p *part) bool {
	return c.rollout == p.id && c.offset <= p.file.Size()-int64(c.length) &&
		crc32.ChecksumIEEE(p.file.Bytes(nil, c.offset, c.length)) == c.sum
}

// ReadTail implements provider.Tailer.
func (p *Provider) ReadTail(ref provider.Ref, checkpoint session.Checkpoint) (*session.Session, error) {
	current, err := openPart(ref.Path)
	if err != nil {
		return nil, err
	}
	s := newSession(ref)
	s.Closers = append(s.Closers, current.file)
	at, ok := parseCursor(checkpoint.Cursor)
	c := newConversation(s, current)
	if ok = ok && at.fits(current); ok {
		c.skipped, c.serial, c.inTask, c.Cwd, c.dir = checkpoint.Turn-1, at.serial, at.inTask, at.cwd, at.dir
		c.read(current, at.offset, nil)
	}
	if !ok || c.emptied {
		_ = s.Close() // no payload was handed out
		return nil, provider.ErrRewritten
	}
	s.Warnings = append(s.Warnings, current.file.Warnings...)
	c.finish(current)
	p.readSubagents(c, map[string]bool{ref.ID: true})
	return s, nil
}
