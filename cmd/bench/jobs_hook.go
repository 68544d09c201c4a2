package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"session-absorb/absorb/provider"
	"session-absorb/cmd/bench/corpus"
	"session-absorb/hooks"
)

// hookPayload is what Claude Code and Codex both send to a hook.
type hookPayload struct {
	SessionID  string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Cwd        string `json:"cwd"`
	Event      string `json:"hook_event_name"`
	Source     string `json:"source,omitempty"`
	Title      string `json:"session_title,omitempty"`
	Prompt     string `json:"prompt,omitempty"`
}

func (p hookPayload) String() string {
	text, _ := json.Marshal(p) // it holds only strings
	return string(text)
}

func (b *bench) hookJobs() (jobs []job) {
	for _, p := range b.providers() {
		if _, hasHooks := p.(provider.HookCodec); !hasHooks {
			continue
		}
		for _, probe := range b.probes {
			if probe.Source == p.CLI().Source {
				jobs = append(jobs, b.hooksOf(p, probe)...)
				break
			}
		}
	}
	return jobs
}

func (b *bench) hooksOf(p provider.Provider, probe corpus.Session) []job {
	source := string(probe.Source)
	hook := func(event provider.Event, payload hookPayload, want ...string) call {
		return call{argv: sa("hook", string(event), "--source", source), stdin: payload.String(), want: want}
	}
	idle := hookPayload{SessionID: probe.ID, Transcript: probe.Path, Cwd: probe.Cwd, Event: "UserPromptSubmit", Prompt: "now run the tests"}
	digest := idle
	digest.Prompt = p.CLI().SkillPrefix + "absorb digest " + probe.ID
	jobs := []job{{
		name: "Session-start hook, " + source, first: b.handedOff, after: b.noFaultLogged, target: timesEmpty(6),
		before: func(_ context.Context, c *call) error {
			id := uuid.NewString() // each start is that of a new session, which needs an alias
			start := hookPayload{SessionID: id, Transcript: filepath.Join(filepath.Dir(probe.Path), id+".jsonl"), Cwd: b.workspace, Event: "SessionStart", Source: "startup"}
			*c = hook(provider.SessionStart, start, "alias", "inbox")
			return nil
		},
	}, {
		name: "Prompt hook with nothing to do, " + source, after: b.noFaultLogged, target: timesEmpty(4),
		// A first prompt may set the title, which the CLI sends along from then on.
		first: func(ctx context.Context) error {
			if err := b.listed(ctx); err != nil {
				return err
			}
			_, output, err := b.runCall(ctx, hook(provider.Prompt, idle, ""))
			idle.Title = gjson.GetBytes(output, "hookSpecificOutput.sessionTitle").Str
			return err
		},
		before: func(_ context.Context, c *call) error {
			*c = hook(provider.Prompt, idle)
			return nil
		},
	}}
	// Not every CLI lets a hook add to the model's context.
	if reply := p.(provider.HookCodec).EncodeReply(provider.Prompt, provider.HookReply{Context: "Goal"}); bytes.Contains(reply, []byte("Goal")) {
		jobs = append(jobs, job{name: "Prompt hook with a digest, " + source, call: hook(provider.Prompt, digest, "additionalContext", "Goal"), first: b.listed, after: b.noFaultLogged})
	}
	return jobs
}

// noFaultLogged is needed because a hook exits with 0 whatever happens.
func (b *bench) noFaultLogged([]byte) error {
	if fault := hooks.LastFault(b.env); fault != "" {
		return errors.Join(errors.New("the hook logged "+fault), os.Remove(hooks.LogPath(b.env)))
	}
	return nil
}
