package jsonl

import (
	"bytes"
	"fmt"
	"iter"
	"sync"
)

// MaxRecord is the longest line that is read. A longer one is skipped.
const MaxRecord = 64 << 20

// Reads start small, for callers that want only a few lines, and then double.
const (
	firstRead  = 16 << 10
	bufferSize = 256 << 10
)

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// Line is a line that is not blank, without a BOM or the space around it.
type Line struct {
	// Data is valid until the next line is read.
	Data   []byte
	Offset int64
}

// Lines yields the lines between two offsets, both clamped to the file. A range
// that starts or ends inside a line yields that fragment, which will not parse.
func (f *File) Lines(from, to int64) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		w := f.newWindow(yield)
		defer buffers.Put(w.buffer)
		start := max(from, 0) // of the next line
		end := min(to, f.size)
		for searched := start; start < end; {
			at := searched
			if searched-start < bufferSize/2 {
				at = start // read the line's first part again, to have it in one piece
			}
			if !w.load(at, min(w.grow(searched-at), end-at)) {
				return
			}
			for {
				i := bytes.IndexByte(w.data[searched-at:], '\n')
				if i < 0 {
					break
				}
				if !w.emit(start, searched+int64(i)) {
					return
				}
				start = searched + int64(i) + 1
				searched = start
			}
			searched = at + int64(len(w.data))
			if searched == end {
				w.emit(start, end)
				return
			}
		}
	}
}

// Backward yields the file's lines, the last one first.
func (f *File) Backward() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		w := f.newWindow(yield)
		defer buffers.Put(w.buffer)
		end := f.size // of the next line
		for searched := end; end > 0; {
			to := searched
			if end-searched < bufferSize/2 {
				to = end
			}
			at := max(0, to-w.grow(to-searched))
			if !w.load(at, to-at) {
				return
			}
			for {
				i := lastBreak(w.data[:searched-at])
				if i < 0 {
					break
				}
				if !w.emit(at+int64(i)+1, end) {
					return
				}
				end = at + int64(i)
				searched = end
			}
			searched = at
			if searched == 0 {
				w.emit(0, end)
				return
			}
		}
	}
}

// lastBreak goes by chunks, because only the forward search is vectorised.
func lastBreak(data []byte) int {
	const chunk = 256
	for len(data) > chunk && bytes.IndexByte(data[len(data)-chunk:], '\n') < 0 {
		data = data[:len(data)-chunk]
	}
	return bytes.LastIndexByte(data, '\n')
}

// window is the part of a file that is in memory.
type window struct {
	file   *File
	yield  func(Line) bool
	buffer *[bufferSize]byte
	data   []byte
	offset int64
	step   int64
	long   []byte // a line that did not fit; it is measured first, and allocated once
}

func (f *File) newWindow(yield func(Line) bool) window {
	return window{file: f, yield: yield, buffer: buffers.Get().(*[bufferSize]byte), step: firstRead}
}

// grow returns the size of the next read, which repeats some bytes of the last.
func (w *window) grow(repeated int64) int64 {
	size := min(repeated+w.step, bufferSize)
	w.step = min(2*w.step, bufferSize/2)
	return size
}

func (w *window) load(offset, size int64) bool {
	n, err := w.file.content.ReadAt(w.buffer[:size], offset)
	if int64(n) < size {
		w.warn("stopped reading at byte %d: %v", offset, err)
		return false
	}
	w.data = w.buffer[:n]
	w.offset = offset
	return true
}

// emit yields the line between two offsets, and reports whether to go on.
func (w *window) emit(start, end int64) bool {
	var data []byte
	switch {
	case start >= w.offset && end <= w.offset+int64(len(w.data)):
		data = w.data[start-w.offset : end-w.offset]
	case end-start > MaxRecord:
		w.warn("skipped a record of %d MiB at byte %d; the limit is %d MiB", (end-start)>>20, start, MaxRecord>>20)
	default:
		w.long = w.file.Bytes(w.long, start, int(end-start))
		data = w.long
	}
	trimmed := bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	return len(trimmed) == 0 || w.yield(Line{trimmed, start + int64(cap(data)-cap(trimmed))})
}

func (w *window) warn(format string, args ...any) {
	w.file.Warnings = append(w.file.Warnings, w.file.path+": "+fmt.Sprintf(format, args...))
}
