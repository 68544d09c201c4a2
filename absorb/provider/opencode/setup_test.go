package opencode

import (
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
)

func TestOurCommandsReadAsTypedWithoutTheirFiles(t *testing.T) {
	p := New(host.At(t.TempDir()))
	file := p.SkillFile(provider.Skill{Name: "absorb", Description: "x", Body: "Some other release's text.\n"})
	_, body, _ := strings.Cut(file.Text, "\n---\n")
	body = strings.TrimSpace(body)
	for stored, want := range map[string]string{
		body:                         "/absorb",
		body + "\n\nhere ask why":    "/absorb here ask why",
		"Explain this:\n" + body[2:]: "Explain this:\n" + body[2:],
	} {
		if got := p.commandsOf("/shop")(stored); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
