package activity

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"session-absorb/absorb/session"
)

// maxEditBytes is how much of the end of a session's edits is searched: about a thousand.
const maxEditBytes = 256 << 10

// Edit is a session's change to a file. It is stored as a line: a hash of the path, then JSON.
type Edit struct {
	By      session.Key
	Tab     string `json:",omitempty"`
	Time    time.Time
	Request Request
	// Told is set once By has been told that another session changed the file too.
	Told bool `json:",omitempty"`
}

// Edits are the lines of one session.
type Edits []byte

func linePrefix(file string) []byte { return fmt.Appendf(nil, "\n%016x ", Hash(file)) }

// AddEdit notes a change to a file. Appending lets parallel tool calls do so at once.
func (l Log) AddEdit(file string, edit Edit) error {
	data, _ := json.Marshal(edit) // it is plain data
	return l.write(l.pathOf(edit.By)+editsSuffix, os.O_APPEND, slices.Concat(linePrefix(file), data))
}

// EditsOf returns a session's last edits.
func (l Log) EditsOf(key session.Key) Edits { return readEdits(l.pathOf(key)) }

// EditsOfOthers returns the last edits of each other session that has been active within a time.
func (l Log) EditsOfOthers(self session.Key, within time.Duration) []Edits {
	var others []Edits
	for _, f := range l.list() {
		if f.hasEdits && f.path != l.pathOf(self) && l.now.Sub(f.activeAt) < within {
			others = append(others, readEdits(f.path))
		}
	}
	return others
}

func readEdits(path string) Edits {
	file, err := os.Open(path + editsSuffix)
	if err != nil {
		return nil
	}
	defer file.Close()
	size, _ := file.Seek(0, io.SeekEnd)
	data := make([]byte, min(size, maxEditBytes))
	read, _ := file.ReadAt(data, size-int64(len(data)))
	return data[:read]
}

// Last returns the last edit of a file.
func (e Edits) Last(file string) (edit Edit, found bool) {
	prefix := linePrefix(file)
	at := bytes.LastIndex(e, prefix)
	if at < 0 {
		return Edit{}, false
	}
	line, _, _ := bytes.Cut(e[at+len(prefix):], []byte("\n"))
	err := json.Unmarshal(line, &edit)
	return edit, err == nil
}
