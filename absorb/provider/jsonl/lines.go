package jsonl

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
)

// MaxRecord is the longest line that is read. A longer one is skipped.
const MaxRecord = 64 << 20

const bufferSize = 128 << 10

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
		offset, end := max(from, 0), min(to, f.size)
		if offset >= end {
			return
		}
		reader := bufio.NewReaderSize(io.NewSectionReader(f.content, offset, end-offset), int(min(end-offset+1, bufferSize)))
		var long []byte
		for {
			data, err := reader.ReadSlice('\n')
			length := len(data)
			if errors.Is(err, bufio.ErrBufferFull) {
				// Measure first, so that a long line is allocated once or not at all.
				for errors.Is(err, bufio.ErrBufferFull) {
					data, err = reader.ReadSlice('\n')
					length += len(data)
				}
				if length > MaxRecord {
					f.Warnings = append(f.Warnings, fmt.Sprintf("%s: skipped a record of %d MiB at byte %d; the limit is %d MiB", f.path, length>>20, offset, MaxRecord>>20))
					data = nil
				} else {
					long = f.Bytes(long, offset, length)
					data = long
				}
			}
			trimmed := bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
			if len(trimmed) > 0 && !yield(Line{trimmed, offset + int64(cap(data)-cap(trimmed))}) {
				return
			}
			offset += int64(length)
			if err != nil {
				if !errors.Is(err, io.EOF) {
					f.Warnings = append(f.Warnings, fmt.Sprintf("%s: stopped reading at byte %d: %v", f.path, offset, err))
				}
				return
			}
		}
	}
}
