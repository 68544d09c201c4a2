package jsonl

import (
	"bytes"
	"cmp"
	"errors"

	"github.com/go-faster/jx"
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

// ErrEnough is returned by the field function of Record to leave the rest unread.
var ErrEnough = errors.New("the rest of the record is not needed")

// Record calls field for each key of an object. Unlike the decoder's own walk,
// it can be ended early without the cost of a stack trace.
func Record(d *jx.Decoder, field func(d *jx.Decoder, key []byte) error) error {
	fields, err := d.ObjIter()
	for err == nil && fields.Next() {
		err = field(d, fields.Key())
	}
	if errors.Is(err, ErrEnough) {
		return nil
	}
	return cmp.Or(err, fields.Err())
}
