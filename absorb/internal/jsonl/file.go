// Package jsonl reads transcripts that hold one JSON record on each line, and
// leaves their bulky values on disk as payloads.
package jsonl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"session-absorb/absorb/host"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

// A file that is compressed or in UTF-16 is expanded in memory, up to
// maxExpanded. Beyond freeExpansion it may grow at most maxRatio times.
const (
	maxExpanded   = 512 << 20
	freeExpansion = 32 << 20
	maxRatio      = 100
)

// File is an open transcript, as large as it was when opened.
type File struct {
	// Warnings name the lines that Lines skipped.
	Warnings []string

	path     string
	file     *os.File
	content  io.ReaderAt
	size     int64
	expanded bool

	mu  sync.Mutex
	err error
}

// Open opens a regular file, which may end in .zst.
func Open(path string) (*File, error) {
	file, err := host.OpenWithoutWaiting(path)
	if err != nil {
		return nil, err
	}
	f := &File{path: path, file: file, content: file}
	if err := f.load(); err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return f, nil
}

func (f *File) load() error {
	info, err := f.file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	f.size = info.Size()
	if strings.HasSuffix(f.path, ".zst") {
		decoder, err := zstd.NewReader(f.file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxExpanded/4))
		if err != nil {
			return err
		}
		defer decoder.Close()
		return f.expand(decoder)
	}
	var mark [2]byte
	_, _ = f.file.ReadAt(mark[:], 0) // a shorter file has no mark
	if mark == [2]byte{0xff, 0xfe} || mark == [2]byte{0xfe, 0xff} {
		return f.expand(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(f.file))
	}
	return nil
}

func (f *File) expand(r io.Reader) error {
	limit := min(maxExpanded, max(freeExpansion, maxRatio*f.size))
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	switch {
	case int64(len(data)) > limit:
		return fmt.Errorf("it expands to more than %d MiB. Unpack it to plain UTF-8 if it is a real transcript",
			limit>>20)
	case err != nil && len(data) == 0:
		return err
	case err != nil:
		f.Warnings = append(f.Warnings, fmt.Sprintf("%s is damaged after %d bytes: %v", f.path, len(data), err))
	}
	f.content = bytes.NewReader(data)
	f.size = int64(len(data))
	f.expanded = true
	return nil
}

// Path returns the name that the file was opened by.
func (f *File) Path() string { return f.path }

// Size returns the length of the content in bytes.
func (f *File) Size() int64 { return f.size }

// Bytes reads size bytes at offset, in buf if they fit. It returns none after a
// failure, which Err and Close then report.
func (f *File) Bytes(buf []byte, offset int64, size int) []byte {
	if cap(buf) < size {
		buf = make([]byte, size)
	}
	if n, err := f.content.ReadAt(buf[:size], offset); n < size {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.err == nil {
			f.err = fmt.Errorf("%s changed or failed while it was being read: %w. Try again", f.path, err)
		}
		return buf[:0]
	}
	return buf[:size]
}

// Err returns the first failure to read.
func (f *File) Err() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.err
}

// Close closes the file and returns Err.
func (f *File) Close() error {
	_ = f.file.Close() // it was only read
	return f.Err()
}
