package session

import "testing"

func TestSkillOf(t *testing.T) {
	for prompt, want := range map[string]string{
		"/absorb here":       "absorb",
		"$Inbox\r\n3":        "inbox",
		"/tools:handoff now": "handoff",
		"/handoff: the cart": "handoff",
		"/usr/bin/ack hangs": "usr/bin/ack",
		"run /absorb":        "",
		"/":                  "",
		"":                   "",
	} {
		if got := SkillOf(prompt); got != want {
			t.Errorf("SkillOf(%q) = %q, want %q", prompt, got, want)
		}
	}
}
