//go:build unix

package reliability

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"session-absorb/cmd/bench/corpus"
)

func TestThirtyTwoHandoffsOnANewStore(t *testing.T) {
	h := newHome(t, 4)
	var crowd sync.WaitGroup
	for i := range 32 {
		crowd.Go(func() { h.ok(h.handOff(fmt.Sprint("note ", i))...) })
	}
	crowd.Wait()
	briefs := map[string]bool{}
	for _, saved := range h.handoffs() {
		briefs[saved.BriefPath] = true
		if !strings.Contains(string(must(os.ReadFile(saved.BriefPath))),
			"- "+saved.Done[0]+"\n") {
			t.Errorf("handoff %d has another's brief", saved.ID)
		}
	}
	if len(briefs) != 32 {
		t.Errorf("%d briefs", len(briefs))
	}
}

func TestSixtyFourCommandsWhileTranscriptsGrow(t *testing.T) {
	h := newHome(t, 24)
	h.ok(h.handOff("first")...)
	var growing, crowd sync.WaitGroup
	done := make(chan struct{})
	for _, s := range h.sessions[:len(sources)] {
		growing.Go(func() {
			for {
				select {
				case <-done:
					return
				case <-time.After(40 * time.Millisecond):
					check(corpus.Grow(h.path, &s, "one more request"))
				}
			}
		})
	}
	acks := make([]string, 8)
	for i := range 8 {
		s := h.sessions[i%len(sources)]
		for _, args := range [][]string{
			{"list", "--limit=100"}, {"digest", s.ID}, {"ask", s.ID, s.LastPrompt}, {"search", corpus.Needle},
			h.handOff(fmt.Sprint("note ", i)), {"transfer", s.ID, "--to", string(sources[(i+1)%len(sources)])},
		} {
			crowd.Go(func() { h.ok(args...) })
		}
		crowd.Go(func() { acks[i] = h.ok("ack", "1") })
		crowd.Go(func() {
			hook := h.command("hook", "session-start", "--source", "claude")
			hook.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id": "new-%d", "cwd": %q, "transcript_path": `+
				`"/none"}`, i, s.Cwd))
			if r := finish(hook); !strings.Contains(r.stdout, "additionalContext") {
				t.Errorf("the hook gave %+v", r)
			}
		})
	}
	crowd.Wait()
	close(done)
	growing.Wait()
	h.ok("index") // waits for a build that a search left behind

	aliases := map[string]bool{}
	for _, s := range h.list() {
		aliases[s.Alias] = true
	}
	census := decode[struct{ Aliases, Handoffs int }](h.ok("db", "--json"))
	firsts := strings.Count(strings.Join(acks, ""), "is acknowledged")
	if sessions := len(h.sessions) + 8; len(aliases) != sessions || census.Aliases != sessions+8 ||
		census.Handoffs != 9 || firsts != 1 {
		t.Errorf("%d aliases for %d sessions, %+v, %d first acks", len(aliases), sessions, census, firsts)
	}
}
