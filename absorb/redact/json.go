package redact

import (
	"errors"
	"io"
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
	var previous span
	copied := 0
	for current := nextString(s, 0); current != none; previous, current = current, nextString(s, current.end) {
		text := r.decode(s[current.start:current.end])
		masked := m.Text(text)
		if previous != none && masked == text {
			masked = m.member(s[previous.start+1:previous.end-1], strings.TrimSpace(s[previous.end:current.start]), text)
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

// member masks a whole string that the one before it names as a secret: its key,
// or a flag in an argument list.
func (m *Masker) member(name, between, value string) string {
	if len(name) > longestName || between != ":" && (between != "," || !strings.HasPrefix(name, "--")) {
		return value
	}
	if len(value) < shortestValue || !hasAnchor(name) {
		return value
	}
	how := assigned
	if between == "," {
		how = literal
	}
	start := 0
	if endsWithAny(name, "authorization") {
		if start = afterScheme(value, 0); start > 0 {
			how = literal
		}
	}
	isCookie := endsWithAny(name, "cookie") && strings.Contains(value, "=")
	if meaning := senseOf(name); !isCookie && (meaning == ordinary || !isSecretText(value[start:], meaning, how)) {
		return value
	}
	m.count.Add(1)
	return value[:start] + Mask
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
