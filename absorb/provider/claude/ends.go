package claude

import (
	"cmp"
	"path/filepath"

	"github.com/go-faster/jx"

	"session-absorb/absorb/internal/jsonl"
)

const (
	// A file up to wholeFile is read through, which costs no more than its ends.
	wholeFile = 32 << 10
	// The CLI looks for titles in the last 64 KiB, and so keeps them there.
	titleWindow = 64 << 10
	// headTitleWindow catches a title that an older version wrote only once.
	headTitleWindow = 12 << 10
)

// readEnds reads a transcript without its middle, and reports whether that gives its header.
func (s *sessionReader) readEnds(t *transcript) bool {
	size := t.file.Size()
	if size <= wholeFile {
		return false
	}
	s.main = s.newConversation(t)
	header := &s.main.header
	headEnd := s.readHead(t.file)
	lastReply := findLastReply(t.file, headEnd)
	tailStart := max(headEnd, min(lastReply, size-titleWindow))
	if tailStart > headEnd {
		stored := readSmallFile(filepath.Join(sessionFolder(s.Path), titleFile))
		header.customTitle = cmp.Or(stored.Get("customTitle").Text(), header.customTitle)
	}
	var r record
	for line := range t.file.Lines(tailStart, size) {
		if line.Offset >= lastReply || !isTreeRecord(line) {
			r.decode(line)
			s.addRecord(&r)
		}
	}
	// Where a session moved to, and whether a person took part in it, can lie anywhere.
	_, earlier := header.folders.result()
	return earlier == nil && !header.isAutomated()
}

// readHead reads up to the first prompt and the first reply, which names a fork's
// parent. It returns where it stopped.
func (s *sessionReader) readHead(file *jsonl.File) int64 {
	var r record
	for line := range file.Lines(0, file.Size()) {
		header := &s.main.header
		if header.hasWords && header.hasReply && line.Offset > headTitleWindow {
			return line.Offset
		}
		r.decode(line)
		s.addRecord(&r)
	}
	return file.Size()
}

// findLastReply returns the offset of the model's last record, or from if that lies earlier.
// The replies in a copy name no model, so a fresh copy is read whole, with its closing note.
func findLastReply(file *jsonl.File, from int64) int64 {
	var r record
	for line := range file.Backward() {
		if line.Offset <= from {
			break
		}
		r.decode(line)
		if r.kind == assistantRecord && !r.isSidechain && len(r.message.model) > 0 && !r.message.isSynthetic() {
			return line.Offset
		}
	}
	return from
}

// isTreeRecord tells most messages from titles by their first key alone.
func isTreeRecord(line jsonl.Line) bool {
	var d jx.Decoder
	d.ResetBytes(line.Data)
	fields, err := d.ObjIter()
	return err != nil || fields.Next() && string(fields.Key()) == "parentUuid"
}
