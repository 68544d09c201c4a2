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
	headTitleWindow = 16 << 10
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
	ends := ends{facts: headerFacts{ref: ref}, seen: map[string]bool{}}
	ends.readHead(file)
	ends.readTail(file)
	return ends.facts.header(func(uuid string) bool { return ends.seen[uuid] }), file.Close()
}

// ends reads a header off the two ends of a transcript.
type ends struct {
	facts  headerFacts
	record record
	seen   map[string]bool // uuids
}

// observe decodes a line, unless only titles are wanted and it holds none.
func (e *ends) observe(facts *headerFacts, line jsonl.Line, titlesOnly bool) {
	if titlesOnly && !mayBeTitle(line.Data) {
		return
	}
	if r := &e.record; !r.decode(line) && !r.isSidechain {
		e.seen[string(r.uuid)] = true
		facts.observe(r, r.speech())
	}
}

func mayBeTitle(line []byte) bool {
	return len(line) < 4096 && (bytes.Contains(line, []byte(`Title"`)) || bytes.Contains(line, []byte(`Uuid"`)) && bytes.Contains(line[:min(len(line), 24)], []byte(`"summary"`)))
}

func (e *ends) readHead(file *jsonl.File) {
	f := &e.facts
	for line := range file.Lines(0, file.Size()) {
		found := f.firstPrompt != "" && f.hasReply
		e.observe(f, line, found)
		if end := line.Offset + int64(len(line.Data)); end > maxSearch && f.hasPrompt || line.Offset > maxSearch || found && end > headTitleWindow {
			return
		}
	}
}

// readTail goes backwards, so the first value of each fact is the one that stands.
func (e *ends) readTail(file *jsonl.File) {
	var last headerFacts
	for line := range file.Backward() {
		found := last.stop != "" && last.model != "" && !last.updated.IsZero()
		one := headerFacts{hasReply: true, cwd: e.facts.cwd}
		e.observe(&one, line, found)
		last.fillFrom(&one)
		e.facts.legacyTitles = append(e.facts.legacyTitles, one.legacyTitles...)
		if distance := file.Size() - line.Offset; distance > maxSearch && last.stop != "" || distance > maxSearch+jsonl.MaxRecord ||
			found && (distance > titleWindow || last.customTitle != "") {
			break
		}
	}
	if last.customTitle == "" {
		last.customTitle = storedTitle(e.facts.ref.Path)
	}
	last.fillFrom(&e.facts)
	f := &e.facts
	f.branch, f.model, f.updated, f.stop, f.stopDetail = last.branch, last.model, last.updated, last.stop, last.stopDetail
	f.customTitle, f.generatedTitle, f.hasPrompt = last.customTitle, last.generatedTitle, last.hasPrompt
}

// fillFrom takes from earlier records what the later ones did not say.
func (f *headerFacts) fillFrom(earlier *headerFacts) {
	f.branch, f.model = cmp.Or(f.branch, earlier.branch), cmp.Or(f.model, earlier.model)
	f.customTitle, f.generatedTitle = cmp.Or(f.customTitle, earlier.customTitle), cmp.Or(f.generatedTitle, earlier.generatedTitle)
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
	title, _ := member(jx.DecodeBytes(readSideFile(filepath.Join(sideFolder(transcript), "custom-title.json"))), "customTitle")
	return valid(title)
}
