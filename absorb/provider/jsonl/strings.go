package jsonl

import "github.com/go-faster/jx"

// Strings reads strings as String does, but makes no second copy of one that it
// has just read. Logs that repeat their records are much cheaper that way.
type Strings struct {
	scratch []byte
	recent  [256]string
}

// Read reads a string as valid UTF-8.
func (s *Strings) Read(d *jx.Decoder) (_ string, err error) {
	if d.Next() != jx.String {
		return "", d.Skip()
	}
	if s.scratch, err = d.StrAppend(s.scratch[:0]); len(s.scratch) == 0 {
		return "", err
	}
	slot := &s.recent[byte(len(s.scratch))*31+s.scratch[len(s.scratch)-1]]
	if *slot != string(s.scratch) {
		*slot = Valid(string(s.scratch))
	}
	return *slot, err
}
