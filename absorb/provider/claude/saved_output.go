package claude

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// maxSavedOutput is the longest output that replaces its preview.
const maxSavedOutput = 8 << 20

// findSavedOutput finds the whole of an output that the transcript only previews. The
// transcript chooses the file's name, but never its folder.
func (s *sessionReader) findSavedOutput(preview string) (session.Payload, bool) {
	_, rest, _ := strings.Cut(preview, "saved to: ")
	recorded, _, _ := strings.Cut(rest, "\n")
	name, isText := strings.CutSuffix(recorded[strings.LastIndexAny(recorded, `/\`)+1:], ".txt")
	if s.HeaderOnly || openingTag(preview) != "persisted-output" || !isText || !provider.IsName(name) {
		return session.Payload{}, false
	}
	file := &savedOutput{path: filepath.Join(sessionFolder(s.Path), "tool-results", name+".txt")}
	info, err := os.Lstat(file.path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxSavedOutput {
		return session.Payload{}, false
	}
	s.Closers = append(s.Closers, file)
	return session.Stored(file, 0, int(info.Size())), true
}

// savedOutput is a file of tool output, which is open only while it is being read.
type savedOutput struct {
	path string
	mu   sync.Mutex
	err  error
}

func (s *savedOutput) Raw(buf []byte, _ int64, size int) []byte {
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

func (*savedOutput) Decode(raw []byte) string { return valid(raw) }
func (*savedOutput) File() string             { return "" }

func (s *savedOutput) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}
