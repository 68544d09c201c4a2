package claude

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// sideFiles is what a session's transcripts, its own and its subagents', share.
type sideFiles struct {
	main     *jsonl.File
	cwd      string
	parentID string
	// headerOnly leaves the files beside the transcript unopened.
	headerOnly bool
	subagents  subagents
	warnings   []string
	closers    []io.Closer
}

// transcript is an open file, and the makers of its payloads.
type transcript struct {
	file                   *jsonl.File
	texts, inputs, outputs *jsonl.Values
	side                   *sideFiles
}

func newSideFiles(main *jsonl.File) *sideFiles { return &sideFiles{main: main} }

func (s *sideFiles) open(file *jsonl.File) *transcript {
	s.closers = append(s.closers, file)
	return &transcript{file, file.Texts(), file.Values(decodeInput), file.Wrapped(unwrapOutput), s}
}

func (s *sideFiles) warn(format string, args ...any) {
	s.warnings = append(s.warnings, fmt.Sprintf(format, args...))
}

// maxSpill is the longest output that stands in for its preview.
const maxSpill = 8 << 20

// spilled finds the whole of an output that the transcript only previews. The
// transcript chooses the file's name, but never its folder.
func (s *sideFiles) spilled(preview string) (session.Payload, bool) {
	_, rest, _ := strings.Cut(preview, "saved to: ")
	recorded, _, _ := strings.Cut(rest, "\n")
	name, isText := strings.CutSuffix(recorded[strings.LastIndexAny(recorded, `/\`)+1:], ".txt")
	if s.headerOnly || openingTag(preview) != "persisted-output" || !isText || !provider.IsName(name) {
		return session.Payload{}, false
	}
	file := &spill{path: filepath.Join(sideFolder(s.main.Path()), "tool-results", name+".txt")}
	info, err := os.Lstat(file.path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxSpill {
		return session.Payload{}, false
	}
	s.closers = append(s.closers, file)
	return session.Stored(file, 0, int(info.Size())), true
}

// spill is a file of tool output, which is open only while it is being read.
type spill struct {
	path string
	mu   sync.Mutex
	err  error
}

func (s *spill) Raw(buf []byte, _ int64, size int) []byte {
	file, err := jsonl.Open(s.path)
	buf = buf[:0]
	if err == nil {
		buf = file.Bytes(buf, 0, min(size, int(file.Size())))
		err = file.Close()
	}
	if err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.err = err
	}
	return buf
}

func (*spill) Decode(raw []byte) string { return valid(raw) }
func (*spill) File() string             { return "" }

func (s *spill) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

// readSideFile returns nil for a file that cannot be read: none of them is essential.
func readSideFile(path string) []byte {
	data, _ := jsonl.ReadFile(path)
	return data
}
