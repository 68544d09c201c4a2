// Package redact masks secrets in transcript text.
//
// A secret is known by its own shape (a provider's key, a JWT, a private key) or
// by its place (a URL's password, a header, a flag, an assignment). Only the
// secret is replaced, with [Mask]; its name stays, so the text still reads.
// Masking masked text changes nothing.
//
// Mask before cutting: half a secret may no longer look like one.
package redact

import (
	"strings"
	"sync/atomic"
)

// Mask stands in for each secret.
const Mask = "[REDACTED]"

// A Masker masks secrets and counts them. It is safe for concurrent use. A nil
// Masker masks nothing.
type Masker struct{ count atomic.Int64 }

// New returns a Masker that has masked nothing yet.
func New() *Masker { return &Masker{} }

// Count returns how many secrets have been masked.
func (m *Masker) Count() int {
	if m == nil {
		return 0
	}
	return int(m.count.Load())
}

// A mask can expose a neighbour that touched the secret, so masked text is read
// again. The bound keeps the cost linear.
const maxPasses = 8

// Text returns s with its secrets masked. It allocates only if there are any.
func (m *Masker) Text(s string) string {
	if m == nil {
		return s
	}
	for range maxPasses {
		masked, count := maskOnce(s)
		if count == 0 {
			break
		}
		m.count.Add(int64(count))
		s = masked
	}
	return s
}

func maskOnce(s string) (masked string, count int) {
	var out strings.Builder
	for {
		secret := firstSecret(s)
		if secret == none {
			break
		}
		if count == 0 {
			out.Grow(len(s))
		}
		out.WriteString(s[:secret.start])
		out.WriteString(Mask)
		s = s[secret.end:]
		count++
	}
	if count == 0 {
		return s, 0
	}
	out.WriteString(s)
	return out.String(), count
}
