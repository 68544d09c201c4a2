package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
)

// The time should not grow with the number of handoffs, whoever they are for.
func BenchmarkSessionStart(b *testing.B) {
	for _, count := range []int{0, 5_000, 50_000} {
		b.Run(fmt.Sprint(count, " handoffs"), func(b *testing.B) {
			h := newHookHome(b)
			h.append("shop/.git/HEAD", "ref: refs/heads/main\n")
			h.addHandoffs(count)
			n := 0
			for b.Loop() {
				n++
				reply := h.hook("claude", "session-start", h.payload(n, "", ""))
				if strings.Contains(reply.raw, "More than 20 handoffs") != (count > 0) {
					b.Fatal(reply.raw)
				}
			}
		})
	}
}

// addHandoffs makes the oldest fifth wait here. The others are for another CLI,
// project or session, or have expired.
func (h hookHome) addHandoffs(count int) {
	handoffs := make([]store.ImportedHandoff, count)
	for i := range handoffs {
		handoff := store.Handoff{CreatedAt: time.Now(), Source: "claude", SessionID: fmt.Sprint(i), Cwd: h.env.Dir}
		handoff.Target.Cwd = h.env.Dir
		handoff.Pending = []string{"frontend wiring"}
		switch i * 5 / count {
		case 1:
			handoff.CLI = session.Source("codex")
		case 2:
			handoff.Target.Cwd = filepath.Join(h.env.Home, fmt.Sprint("project", i))
		case 3:
			handoff.Target = store.Target{CLI: "claude", Session: fmt.Sprint("other", i)}
		case 4:
			handoff.CreatedAt = handoff.CreatedAt.Add(-2 * store.Lifetime)
		}
		handoffs[i] = store.ImportedHandoff{Handoff: handoff, Brief: strings.Repeat("The brief. ", 100)}
	}
	data, err := store.Open(h.env.DataDir())
	if err != nil {
		h.Fatal(err)
	}
	defer data.Close()
	if _, err := data.Import("benchmark", nil, handoffs); err != nil {
		h.Fatal(err)
	}
}
