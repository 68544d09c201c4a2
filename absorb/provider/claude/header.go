package claude

import (
	"bytes"
	"cmp"
	"path/filepath"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

const (
	// A file up to wholeFile is read through, which costs no more than its ends.
	wholeFile = 32 << 10
	// The CLI looks for titles in the last 64 KiB, and so keeps them there.
	titleWindow = 64 << 10
	// headTitleWindow catches a title that an older version wrote only once.
	headTitleWindow = 12 << 10
	// maxSearch is how far from each end the first and last message are sought.
	maxSearch = 8 << 20
)

// Header implements provider.Provider.
func (p *Provider) Header(ref provider.Ref) (session.Header, error) {
	file, err := jsonl.Open(ref.Path)
	if err != nil {
		return session.Header{}, err
	}
	if file.Size() <= wholeFile {
		s, _ := read(ref, &sideFiles{main: file, headerOnly: true}, cursor{}, 1)
		return s.Header, s.Close()
	}
	e := ends{file: file, facts: headerFacts{ref: ref}, seen: map[string]bool{}}
	e.readHead()
	e.readLastMessages()
	e.readLastTitles()
	return e.facts.header(func(uuid string) bool { return e.seen[uuid] }), file.Close()
}

// ends reads a header off the two ends of a transcript.
type ends struct {
	file   *jsonl.File
	facts  headerFacts
	record record
	seen   map[string]bool // uuids
}

func (e *ends) observe(facts *headerFacts, line jsonl.Line) {
	r := &e.record
	if r.decode(line); !r.isSidechain {
		e.seen[string(r.uuid)] = true
		facts.observe(r, r.speech())
	}
}

// observeTitle spares other records the cost of decoding.
func (e *ends) observeTitle(line jsonl.Line) {
	start := line.Data[:min(len(line.Data), 32)]
	if bytes.Contains(start, []byte("itle")) || bytes.Contains(start, []byte(`"summary"`)) {
		e.observe(&e.facts, line)
	}
}

// isRequest tells a copy of an API request, which can be 100 KB, by its opening.
func isRequest(line jsonl.Line) bool {
	return bytes.HasPrefix(line.Data, []byte(`{"type":"api-request-shape"`)) || bytes.HasPrefix(line.Data, []byte(`{"type":"api-request-blob"`))
}

// isInjection does the same for an attachment that is not the user's.
func isInjection(line jsonl.Line) bool {
	_, kind, found := bytes.Cut(line.Data[:min(len(line.Data), 256)], []byte(`,"attachment":{"type":"`))
	return found && len(kind) > 0 && kind[0] != 'q' // queued_command
}

func (e *ends) readHead() {
	f := &e.facts
	// A fork's first reply names its parent, and precedes any request of its own.
	pastCopies := false
	for line := range e.file.Lines(0, maxSearch+jsonl.MaxRecord) {
		switch {
		case isRequest(line):
			pastCopies = true
		case f.cwd != "" && isInjection(line):
		case f.firstPrompt == "" || !pastCopies:
			e.observe(f, line)
			pastCopies = pastCopies || f.hasReply || f.parentID != ""
		default:
			e.observeTitle(line)
		}
		end := line.Offset + int64(len(line.Data))
		if f.firstPrompt != "" && pastCopies && end > headTitleWindow || line.Offset > maxSearch {
			return
		}
	}
}

// readLastMessages goes backwards, so the first value of each fact stands.
func (e *ends) readLastMessages() {
	var last headerFacts
	for line := range e.file.Backward() {
		if e.file.Size()-line.Offset-int64(len(line.Data)) > maxSearch {
			break
		}
		if isRequest(line) || isInjection(line) {
			continue
		}
		one := headerFacts{cwd: e.facts.cwd}
		e.observe(&one, line)
		last.fillFrom(&one)
		if r := &e.record; r.kind == assistantRecord && !r.isSidechain && !r.message.isSynthetic() {
			break
		}
	}
	f := &e.facts
	last.fillFrom(f)
	f.branch, f.model, f.updated, f.hasPrompt = last.branch, last.model, last.updated, last.hasPrompt
	f.stop, f.stopDetail = last.stop, last.stopDetail
}

func (e *ends) readLastTitles() {
	early := e.facts.customTitle
	e.facts.customTitle = ""
	for line := range e.file.Lines(e.file.Size()-titleWindow, e.file.Size()) {
		e.observeTitle(line)
	}
	if e.facts.customTitle == "" {
		e.facts.customTitle = cmp.Or(storedTitle(e.file.Path()), early)
	}
}

// fillFrom takes from earlier records what the later ones did not say.
func (f *headerFacts) fillFrom(earlier *headerFacts) {
	f.branch, f.model = cmp.Or(f.branch, earlier.branch), cmp.Or(f.model, earlier.model)
	f.hasPrompt = f.hasPrompt || earlier.hasPrompt
	if f.updated.IsZero() {
		f.updated = earlier.updated
	}
	if f.stop == "" {
		f.stop, f.stopDetail = earlier.stop, earlier.stopDetail
	}
}

// storedTitle reads the copy that the CLI keeps of a rename.
func storedTitle(transcript string) string {
	data := readSideFile(filepath.Join(sideFolder(transcript), "custom-title.json"))
	if data == nil {
		return ""
	}
	title, _ := member(jx.DecodeBytes(data), "customTitle")
	return valid(title)
}
