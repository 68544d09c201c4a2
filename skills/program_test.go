package skills

import "testing"

func TestAWindowsHookNeedsNoQuotes(t *testing.T) {
	for _, c := range [][3]string{
		{"windows", "C:/Users/José/session-absorb.exe", "C:/Users/José/session-absorb.exe"},
		{"windows", "C:/Users/A B/session-absorb.exe", "session-absorb.exe"},
		{"windows", "C:/Users/O'B/session-absorb.exe", "session-absorb.exe"},
		{"darwin", "/Users/A B/session-absorb", "/Users/A B/session-absorb"},
	} {
		if got := commandName(c[1], c[0]); got != c[2] || !isOurHook(commandLine(got, "hook")) {
			t.Errorf("on %s, %s is run as %s", c[0], c[1], got)
		}
	}
}
