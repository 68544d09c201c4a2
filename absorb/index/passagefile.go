package index

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// A passage file holds one session: a block for each passage, then one for its pairFilter. Each
// block ends in a checksum. The file ends in the offset of each block, and of the last one's end.

const offsetSize = 8

func passagesDir(dir string) string { return filepath.Join(dir, "passages") }

func passageFileName(f fingerprint) string { return fmt.Sprintf("%016x", uint64(f)) }

// storedPassage is a passage's block, as JSON.
type storedPassage struct {
	content
	// Output is set if Text lacks the tool's output, which is the bulk of a transcript.
	Output *outputLocation `json:",omitempty"`
}

// passageFileWriter writes to a temporary file, so that no search sees half of one.
type passageFileWriter struct {
	file    *os.File
	buffer  *bufio.Writer
	offsets []uint64
}

func newPassageFileWriter(dir string) (*passageFileWriter, error) {
	file, err := os.CreateTemp(passagesDir(dir), "partial")
	if err != nil {
		return nil, err
	}
	return &passageFileWriter{file: file, buffer: bufio.NewWriterSize(file, 64<<10), offsets: []uint64{0}}, nil
}

func (w *passageFileWriter) addPassage(p storedPassage) error {
	data, err := json.Marshal(p)
	if err != nil {
		return err
	}
	return w.addBlock(data)
}

func (w *passageFileWriter) addBlock(data []byte) error {
	written, err := w.buffer.Write(withChecksum(data))
	w.offsets = append(w.offsets, w.offsets[len(w.offsets)-1]+uint64(written))
	return err
}

// finish gives the file its name. It does not wait for the disk: a block that a crash loses fails its checksum.
func (w *passageFileWriter) finish(pairs pairFilter, f fingerprint) error {
	err := cmp.Or(
		w.addBlock(pairs),
		binary.Write(w.buffer, binary.LittleEndian, w.offsets),
		w.buffer.Flush(),
		w.file.Close())
	if err != nil {
		return err
	}
	return os.Rename(w.file.Name(), filepath.Join(filepath.Dir(w.file.Name()), passageFileName(f)))
}

// discard does nothing after finish.
func (w *passageFileWriter) discard() {
	_ = w.file.Close()
	_ = os.Remove(w.file.Name())
}

// passageFile reads one session's file.
type passageFile struct {
	dir         string
	fingerprint fingerprint
	passages    int
}

func (f passageFile) passage(number int) (storedPassage, error) {
	var p storedPassage
	data, err := f.block(number)
	if err != nil {
		return p, err
	}
	err = json.Unmarshal(data, &p)
	return p, err
}

func (f passageFile) pairs() (pairFilter, error) { return f.block(f.passages) }

func (f passageFile) block(number int) ([]byte, error) {
	file, err := os.Open(filepath.Join(passagesDir(f.dir), passageFileName(f.fingerprint)))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	table := info.Size() - offsetSize*int64(f.passages+2)
	var offsets [2 * offsetSize]byte
	if _, err := file.ReadAt(offsets[:], table+offsetSize*int64(number)); err != nil {
		return nil, errors.Join(errDamaged, err)
	}
	start := binary.LittleEndian.Uint64(offsets[:])
	end := binary.LittleEndian.Uint64(offsets[offsetSize:])
	if start > end || end > uint64(max(table, 0)) {
		return nil, errDamaged
	}
	data := make([]byte, end-start)
	if _, err := file.ReadAt(data, int64(start)); err != nil {
		return nil, err
	}
	return verifyChecksum(data)
}
