package folder

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"time"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"github.com/natefinch/atomic"

	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
)

// version tells one state of one folder from all others. The system moves its change
// time whenever a name in it is added, removed or replaced, and no program can set it.
type version struct {
	device, inode uint64
	changed       int64 // Unix nanoseconds
}

// settling is longer than the step of any file system's clock.
var settling = 2 * time.Second

// isSettled reports that a further change could not get the same time.
func (v version) isSettled() bool { return time.Since(time.Unix(0, v.changed)) > settling }

// MemoFile names the file for the listings of a CLI's folders.
func MemoFile(env host.Env, source session.Source) string {
	return filepath.Join(env.CacheDir(), string(source)+".folders")
}

// memo holds listings by version. Its file is a cache: one that is missing, damaged
// or read-only only makes a scan slower.
type memo struct {
	file  string
	known map[version]string
	used  []version
	// learnt is the work that saving would spare the next scan, in names.
	learnt int
}

const (
	// The file holds for each listing four numbers (its version and length) and its
	// names, and then a hash of all that.
	headSize, hashSize = 32, 8
	// Opening a folder costs as much as folderCost names, and saving about savingCost.
	folderCost, savingCost = 8, 300
)

func readMemo(file string) memo {
	m := memo{file: file, known: map[version]string{}}
	data, _ := os.ReadFile(file)
	number := binary.LittleEndian.Uint64
	end := len(data) - hashSize
	if end < 0 || xxhash.Sum64(data[:end]) != number(data[end:]) {
		return m
	}
	for data = data[:end]; len(data) >= headSize && number(data[24:]) <= uint64(len(data)-headSize); {
		names := data[headSize:][:number(data[24:])]
		m.known[version{number(data), number(data[8:]), int64(number(data[16:]))}] = unsafe.String(unsafe.SliceData(names), len(names))
		data = data[headSize+len(names):]
	}
	return m
}

func (m *memo) recall(v version) (names string, known bool) {
	if names, known = m.known[v]; known {
		m.used = append(m.used, v)
	}
	return names, known
}

func (m *memo) learn(v version, listing Listing) {
	m.known[v], m.used, m.learnt = listing.names, append(m.used, v), m.learnt+folderCost+listing.Len()
}

func (m *memo) save() {
	if m.learnt < savingCost || os.MkdirAll(filepath.Dir(m.file), 0o700) != nil {
		return
	}
	var data []byte
	for _, v := range m.used {
		for _, number := range [...]uint64{v.device, v.inode, uint64(v.changed), uint64(len(m.known[v]))} {
			data = binary.LittleEndian.AppendUint64(data, number)
		}
		data = append(data, m.known[v]...)
	}
	_ = atomic.WriteFile(m.file, bytes.NewReader(binary.LittleEndian.AppendUint64(data, xxhash.Sum64(data))))
}
