package generated

import (
	"strings"
	"testing"
)

func TestOnlyAnEditChangesTheChecksum(t *testing.T) {
	const page = "<!-- " + Mark + " -->\nquoted: " + Mark + "\n"
	stamped := WithChecksum(page)
	for text, want := range map[string]bool{
		stamped: true,
		"\ufeff" + strings.ReplaceAll(stamped, "\n", "\r\n") + "\r\n": true,
		stamped + "mine": false,
		strings.Replace(stamped, " -->", " mine -->", 1): false,
		page: false,
		Mark: false,
		"":   false,
	} {
		if IsUnedited(text) != want {
			t.Errorf("IsUnedited(%q) is not %v", text, want)
		}
	}
}
