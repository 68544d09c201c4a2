package term

import (
	"strconv"
	"strings"

	"session-absorb/absorb/termtext"
)

// Path returns a path exactly as it is, unless that would break the line or
// control the terminal. Then it is quoted, with escapes.
func Path(path string) string {
	if strings.Contains(path, "\n") || termtext.Clean(path) != path {
		return strconv.Quote(path)
	}
	return path
}
