package jsonl

import (
	"bytes"
)

// Document returns the first size bytes of a file that holds a single value on
// any number of lines, as if they were one line.
func (f *File) Document(size int) Line {
	data := f.Bytes(nil, 0, int(min(int64(size), f.size)))
	trimmed := bytes.TrimPrefix(data, []byte("\ufeff"))
	return Line{trimmed, int64(len(data) - len(trimmed))}
}

// ReadFile returns up to MaxRecord bytes of a regular file as UTF-8, without a
// BOM or the space around them.
func ReadFile(path string) ([]byte, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	data := file.Document(MaxRecord).Data
	return bytes.TrimSpace(data), file.Close()
}
