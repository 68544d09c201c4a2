package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
	"session-absorb/cmd/bench/corpus"
)

// Below small a session costs little more than starting up, and from large on
// its memory is limited too.
const small, large = 1e6, 50e6

func (b *bench) sessionJobs() (jobs []job) {
	for _, probe := range b.probes {
		reading, moving := timesEmpty(9), timesEmpty(9)
		switch {
		case probe.Probe >= large:
			reading, moving = b.timesJQ(0.2, probe), b.timesJQ(0.4, probe)
			// What is kept of a session grows with it; the limits are for 100 MB.
			scale := max(probe.Probe/100e6, 1)
			reading.memory, moving.memory = 40e6*scale, 50e6*scale
		case probe.Probe >= small:
			reading, moving = b.timesJQ(0.26, probe), b.timesJQ(0.4, probe)
		}
		to := "claude"
		if string(probe.Source) == to {
			to = "codex"
		}
		add := func(command string, c call, t target, after func([]byte) error) {
			name := fmt.Sprintf("`%s`, %s, %s", command, probe.Source, sizeOf(probe))
			jobs = append(jobs, job{name: name, call: c, first: b.listed, after: after, target: t})
		}
		add("digest", call{argv: sa("digest", probe.ID), want: []string{session.QuoteNotice, "Goal"}}, reading, nil)
		add("ask", call{argv: sa("ask", probe.ID, "--json", "--question", question(probe)), want: []string{probe.ID, `"score"`}}, reading, nil)
		add("handoff", b.handingOff(probe, b.env.Home), reading, nil)
		add("transfer", b.transferring(probe, to), moving, b.removeCopy)
		add("export", call{argv: sa("export", probe.ID), want: []string{probe.ID, `"role"`}}, target{}, nil)
	}
	return jobs
}

// question asks about the session's last prompt.
func question(probe corpus.Session) string {
	words := strings.Fields(probe.LastPrompt)
	return "what about " + strings.Join(words[:min(len(words), 8)], " ")
}

// handingOff leaves a handoff for a folder.
func (b *bench) handingOff(probe corpus.Session, folder string) call {
	return call{
		argv: sa("handoff", "--session", probe.ID, "--no-launch", "--workspace", b.workspace, "--target-cwd", folder, "--done", "API routes", "--pending", "frontend wiring", "--json"),
		want: []string{"brief_path", "frontend wiring"},
	}
}

func (b *bench) transferring(probe corpus.Session, to string) call {
	return call{argv: sa("transfer", probe.ID, "--to", to, "--target-cwd", b.workspace, "--json"), want: []string{`"resume"`}}
}

// removeCopy checks that a transfer wrote a session, and takes it out of the store.
func (b *bench) removeCopy(output []byte) error {
	path := gjson.GetBytes(output, "path").Str
	if info, err := os.Stat(path); err != nil || info.Size() < 1000 || !host.Within(path, b.env.Home) {
		return fmt.Errorf("the transfer left no session at %q", path)
	}
	return os.Remove(path)
}
