// Package redact masks secrets in transcript text.
//
// A secret is known by its own shape (a provider's key, a JWT, a private key), by
// its place (a URL's password, a program's flag), or by its name, its look and
// the syntax between the two. Only the secret is replaced; its name stays, so the
// text still reads. Masking masked text changes nothing.
//
// Mask before cutting: half a secret may no longer look like one.
package redact

import (
	"strings"
	"sync/atomic"
)

// Revision changes whenever the same text may be masked differently. A cache of
// masked text includes it in its stamp.
const Revision = 3

// Mask stands in for a secret where secrets are not told apart.
const Mask = maskPrefix + "]"

const maskPrefix = "[REDACTED"

// A Masker masks secrets and counts them. It is safe for concurrent use, and its
// result never depends on what it masked before. A nil Masker masks nothing.
type Masker struct {
	count atomic.Int64
	// key is nil if placeholders carry no tag.
	key func() []byte
}

// New returns a Masker that writes [Mask] for every secret. It suits text that is
// cached or ranked, which must not depend on a key.
func New() *Masker { return &Masker{} }

// Count returns how many secrets have been masked.
func (m *Masker) Count() int {
	if m == nil {
		return 0
	}
	return int(m.count.Load())
}

// Placeholders counts the placeholders in masked text, with or without a tag.
func Placeholders(s string) int { return strings.Count(s, maskPrefix) }

// A mask can expose a neighbour that touched the secret, so masked text is read
// again. The bound keeps the cost linear.
const maxPasses = 8

// Text returns s with its secrets masked.
func (m *Masker) Text(s string) string {
	if m == nil {
		return s
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	for range maxPasses {
		text := unescape(s, buffer)
		secrets := findSecrets(text)
		if len(secrets) == 0 {
			break
		}
		var out strings.Builder
		out.Grow(len(s))
		copied := 0
		for i, source := range sourceSpans(s, secrets) {
			out.WriteString(s[copied:source.start])
			out.WriteString(m.placeholder(secrets[i].in(text)))
			copied = source.end
		}
		out.WriteString(s[copied:])
		s = out.String()
	}
	return s
}
