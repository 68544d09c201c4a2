package opencode

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// Loading a value again costs a query, so the first few megabytes of a session's
// values stay in memory, and so do all small ones.
const (
	keptBytes  = 3 << 20
	smallValue = 96
)

// place names a value by its path, since OpenCode rewrites parts as it prunes them.
type place struct{ messageID, partID, path string }

func (p place) at(path string) place {
	p.path = path
	return p
}

type value struct {
	place
	kept []byte
}

// values is the session.Backing of tool input, tool output and images. The
// offset of a payload is its index here.
type values struct {
	archive archive
	all     []value
	budget  int

	mu       sync.Mutex
	lastID   string // a call's input and output are asked for together
	lastPart []byte
	err      error
}

func (v *values) payload(at place, raw []byte, changing bool) session.Payload {
	if len(raw) == 0 || v == nil {
		return session.Payload{}
	}
	stored := value{place: at}
	if changing || len(raw) <= max(v.budget, smallValue) {
		stored.kept, v.budget = bytes.Clone(raw), v.budget-len(raw)
	}
	v.all = append(v.all, stored)
	return session.Stored(v, int64(len(v.all)-1), len(raw))
}

// image returns nil unless url holds a picture.
func (v *values) image(at place, url []byte) *session.Image {
	const longestType = 100
	mediaType, _, ok := bytes.Cut(url[:min(len(url), longestType)], []byte(";base64,"))
	if !ok || !bytes.HasPrefix(mediaType, []byte(`"data:image/`)) {
		return nil
	}
	return &session.Image{MediaType: strings.ToValidUTF8(string(mediaType[len(`"data:`):]), ""), Base64: v.payload(at, url, false)}
}

// Raw implements session.Backing.
func (v *values) Raw(buf []byte, index int64, _ int) []byte {
	stored := v.all[index]
	if stored.kept != nil {
		return append(buf[:0], stored.kept...)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	var err error
	if v.lastID != stored.partID {
		v.lastID = stored.partID
		v.lastPart, err = v.archive.part(v.lastPart, stored.messageID, stored.partID)
	}
	raw := valueAt(v.lastPart, stored.path)
	if len(raw) == 0 {
		v.err = cmp.Or(v.err, err, fmt.Errorf("part %s was removed while its session was being read. Try again", stored.partID))
	}
	return append(buf[:0], raw...)
}

// valueAt follows keys and indexes that dots join. It reads no further than the value.
func valueAt(data []byte, path string) []byte {
	d := jx.DecodeBytes(data)
	for step := range strings.SplitSeq(path, ".") {
		found := false
		if index, err := strconv.Atoi(step); err == nil {
			for elements, err := d.ArrIter(); err == nil && !found && elements.Next(); index-- {
				if found = index == 0; !found {
					err = d.Skip()
				}
			}
		} else {
			for fields, err := d.ObjIter(); err == nil && !found && fields.Next(); {
				if found = string(fields.Key()) == step; !found {
					err = d.Skip()
				}
			}
		}
		if !found {
			return nil
		}
	}
	raw, _ := jsonl.Raw(d)
	return raw
}

// Decode implements session.Backing.
func (*values) Decode(raw []byte) string {
	return unwrap(jsonl.Valid(jsonl.Text(raw)))
}

// File implements session.Backing.
func (*values) File() string { return "" }

// Close returns the first failure to load a value.
func (v *values) Close() error {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.err
}

// unwrap removes what OpenCode puts around an image or a tool's output.
func unwrap(text string) string {
	inner := func(start, end string) string {
		_, rest, _ := strings.Cut(text, start)
		if at := strings.LastIndex(rest, end); at >= 0 {
			return rest[:at]
		}
		return text
	}
	switch {
	case strings.HasPrefix(text, "data:image/"):
		if _, data, ok := strings.Cut(text, ";base64,"); ok {
			return data
		}
	case strings.HasPrefix(text, "<path>"):
		return inner("<content>\n", "\n</content>")
	case strings.HasPrefix(text, "<task id="), strings.HasPrefix(text, "task_id: "):
		return inner("<task_result>\n", "\n</task_result>")
	}
	return text
}
