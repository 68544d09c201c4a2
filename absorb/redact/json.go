package redact

import (
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/go-faster/jx"
)

// JSON masks the secrets in the strings of a JSON value, or of JSON Lines. The
// result is valid, and every other byte is kept. Anything else is masked as text.
func (m *Masker) JSON(s string) string {
	if m == nil {
		return s
	}
	r := readers.Get().(*stringReader)
	defer r.release()
	if !r.isJSON(s) {
		return m.Text(s)
	}
	var out strings.Builder
	var named []span // values that an earlier string names, as a key or a flag does
	copied := 0
	anchor := -1
	for current := nextString(s, 0); current != none; current = nextString(s, current.end) {
		if anchor < current.start {
			anchor = nextAnchor(s, current.start)
		}
		for len(named) > 0 && named[0].start <= current.start {
			named = named[1:]
		}
		isNamed := len(named) > 0 && named[0].start < current.end
		if !isNamed && anchor >= current.end && !mayHideAnchor(current.in(s)) {
			continue
		}
		text := r.decode(current.in(s))
		masked := text
		if isNamed {
			masked = m.namedString(current.in(s), text, named[0].start-current.start-1)
		}
		masked = m.Text(masked)
		if len(masked) <= longestName && mayNameString(s, current.end) {
			named = joinOverlaps(append(named, valuesNamedBy(s, current, masked)...))
		}
		if masked != text {
			var encoder jx.Encoder
			encoder.Str(masked)
			out.WriteString(s[copied:current.start])
			out.Write(encoder.Bytes())
			copied = current.end
		}
	}
	if copied == 0 {
		return s
	}
	out.WriteString(s[copied:])
	return out.String()
}

// mayHideAnchor reports an escape that may spell part of an anchor or interrupt one.
func mayHideAnchor(quoted string) bool {
	for i := indexFrom(quoted, 0, '\\'); i < len(quoted); i = indexFrom(quoted, i+2, '\\') {
		if c := quoted[i+1]; c == 'u' || c == '/' || c == '\\' {
			return true
		}
	}
	return false
}

// mayNameString reports whether a string or an object follows the string that ends at i.
func mayNameString(s string, i int) bool {
	rest := strings.TrimLeft(s[i:], ":, \t\r\n")
	return isOneOf(rest, 0, `"{`)
}

// valuesNamedBy returns the secrets that a string of the document labels in later ones.
func valuesNamedBy(s string, key span, text string) []span {
	shift := 0
	if text != s[key.start+1:key.end-1] { // it has escapes, which may spell the name
		head := `"` + text + `"`
		shift = key.end - len(head)
		s = head + s[key.end:min(len(s), key.end+2*lookahead)]
		key = span{0, len(head)}
	}
	values := slices.DeleteFunc(secretsAnchoredIn(s, key), func(value span) bool { return value.start < key.end })
	for i := range values {
		values[i] = span{values[i].start + shift, values[i].end + shift}
	}
	return values
}

// namedString masks a string from offset on. What comes before is a scheme such as "Basic ".
func (m *Masker) namedString(quoted, text string, offset int) string {
	if offset >= len(text) || offset > 0 && !strings.HasPrefix(quoted[1:], text[:offset]) {
		return text
	}
	return text[:offset] + m.placeholder(unescape(text[offset:], new([]byte)))
}

// nextString returns the next string of valid JSON, with its quotes.
func nextString(s string, from int) span {
	offset := strings.IndexByte(s[from:], '"')
	if offset < 0 {
		return none
	}
	start := from + offset
	for end := start + 1; ; end++ {
		end += strings.IndexByte(s[end:], '"')
		if backslashes := end - len(strings.TrimRight(s[:end], `\`)); backslashes%2 == 0 {
			return span{start, end + 1}
		}
	}
}

// A stringReader decodes JSON strings into a buffer that it reuses.
type stringReader struct {
	decoder jx.Decoder
	buffer  []byte
}

var readers = sync.Pool{New: func() any { return new(stringReader) }}

func (r *stringReader) release() {
	r.decoder.ResetBytes(nil)
	readers.Put(r)
}

func (r *stringReader) reset(s string) {
	r.decoder.ResetBytes(unsafe.Slice(unsafe.StringData(s), len(s))) // only ever read
}

func (r *stringReader) isJSON(s string) bool {
	r.reset(s)
	for r.decoder.Next() != jx.Invalid {
		if r.decoder.Skip() != nil {
			return false
		}
	}
	// Next also gives Invalid at the end of the input; only there does Skip hit it.
	return errors.Is(r.decoder.Skip(), io.EOF)
}

// decode returns a quoted string's text, which is valid until the next call.
func (r *stringReader) decode(quoted string) string {
	raw := quoted[1 : len(quoted)-1]
	if !strings.Contains(raw, `\`) {
		return raw
	}
	r.reset(quoted)
	text, err := r.decoder.StrAppend(r.buffer[:0])
	if err != nil {
		return raw
	}
	r.buffer = text
	return unsafe.String(unsafe.SliceData(text), len(text))
}
