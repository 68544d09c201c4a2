// Package generated tells a file that session-absorb wrote, in any release, from one
// that the user wrote or edited, with nothing but its text to go by.
package generated

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// Mark stands in a comment of every such file.
const Mark = "Written by session-absorb, which leaves it alone once you edit it."

const sumSize = 6

// WithChecksum adds the text's own checksum after its mark.
func WithChecksum(text string) string {
	sum := sha256.Sum256([]byte(Normalize(text)))
	return strings.Replace(text, Mark, fmt.Sprintf("%s (%x)", Mark, sum[:sumSize]), 1)
}

// IsUnedited reports generated text that nobody has edited.
func IsUnedited(text string) bool {
	before, after, marked := strings.Cut(text, Mark)
	const checksum = len(" ()") + 2*sumSize
	return marked && len(after) >= checksum && text == WithChecksum(before+Mark+after[checksum:])
}

// Normalize drops what an editor or git may change without the user's hand.
func Normalize(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"))
}
