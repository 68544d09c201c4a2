package seal

import (
	"strings"
	"testing"
)

func TestOnlyAnEditBreaksTheSeal(t *testing.T) {
	const page = "<!-- " + Mark + " -->\nquoted: " + Mark + "\n"
	sealed := Text(page)
	for text, want := range map[string]bool{
		sealed: true,
		"\ufeff" + strings.ReplaceAll(sealed, "\n", "\r\n") + "\r\n": true,
		sealed + "mine": false,
		strings.Replace(sealed, " -->", " mine -->", 1): false,
		page: false,
		Mark: false,
		"":   false,
	} {
		if Intact(text) != want {
			t.Errorf("Intact(%q) is not %v", text, want)
		}
	}
}
