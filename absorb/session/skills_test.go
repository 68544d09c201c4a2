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

func TestAsksForNoWork(t *testing.T) {
	for text, isWork := range map[string]bool{
		"Fix the cart":                        true,
		"/absorb here and finish it":          true,
		"/absorbent paper":                    true,
		"/src/inbox is empty":                 true,
		"/absorb here":                        false,
		"$absorb\nSHOP01":                     false,
		"/Session-Absorb status last week":    false,
		"/tools:absorb who changed a.go?":     false,
		"/absorb SHOP01 ask why it is blue":   false,
		"$handoff the retry test still fails": false,
		"/ack":                                false,
	} {
		if got := AsksForNoWork(text); got == isWork {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
