package claude

import (
	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
)

// sessionReader is what a session's conversations, its own and its subagents', share.
type sessionReader struct {
	*provider.Reader
	main      *conversation
	subagents subagents
}

// transcript is an open file, and the makers of its payloads.
type transcript struct {
	file                   *jsonl.File
	texts, inputs, outputs *jsonl.Values
}

func newTranscript(file *jsonl.File) *transcript {
	return &transcript{file, file.Texts(), file.Values(decodeInput), file.Wrapped(unwrapOutput)}
}

func read(r *provider.Reader) error {
	file := r.Open(r.Path)
	if file == nil {
		return nil // Open has kept the error
	}
	s := &sessionReader{Reader: r}
	t := newTranscript(file)
	if !r.HeaderOnly || !s.readEnds(t) {
		s.main = s.newConversation(t)
		s.eachRecord(file, s.addRecord)
	}
	r.Cwd, r.EarlierCwds = s.main.header.folders.result()
	r.ParentID = s.main.header.parentID
	s.main.build(r)
	s.addUnclaimedWorkflows()
	s.main.fillHeader(r)
	return nil
}

func (s *sessionReader) addRecord(r *record) {
	if r.isSidechain {
		s.addInlineSubagent(r)
	} else {
		s.main.add(r)
	}
}

// eachRecord decodes a whole file. The record is reused.
func (s *sessionReader) eachRecord(file *jsonl.File, visit func(*record)) {
	var r record
	damaged := 0
	for line := range file.Lines(0, file.Size()) {
		if !r.decode(line) && !file.MayBeUnfinished(line) {
			damaged++
		}
		visit(&r)
	}
	s.Warnings = append(s.Warnings, file.Warnings...)
	s.WarnDamaged(file.Path(), damaged)
}
