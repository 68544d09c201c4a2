package main

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/sqlite"
)

// A call is a process to run, and how it must end.
type call struct {
	home *home
	argv []string
	vars []string
	// stdin makes the input anew for each run. It may be nil.
	stdin func() []byte
	// leftovers is a folder that is deleted after each run, or "".
	leftovers string
	// want must be in the output. With none, there must be no output.
	want   string
	status int
}

func (h *home) sa(args ...string) call {
	return call{home: h, argv: append([]string{product}, args...)}
}

func (c call) prints(want string) call {
	c.want = want
	return c
}

func (c call) exitsWith(status int) call {
	c.status = status
	return c
}

// handoff leaves a handoff for a folder.
func (h *home) handoff(from probe, folder string) call {
	return h.sa("handoff", "--json", "--session", from.ID, "--no-launch", "--workspace", h.workspace,
		"--target-cwd", folder, "--done", "API routes", "--pending", "frontend wiring").prints("brief_path")
}

// transfer moves the target CLI's folder, so that the copies stay out of the store.
func (h *home) transfer(from probe) call {
	to, folderVar := "claude", "CLAUDE_CONFIG_DIR"
	if string(from.Source) == to {
		to, folderVar = "codex", "CODEX_HOME"
	}
	c := h.sa("transfer", from.ID, "--json", "--to", to, "--target-cwd", h.workspace).prints(`"resume"`)
	c.leftovers = filepath.Join(h.workspace, "copies")
	c.vars = []string{folderVar + "=" + c.leftovers}
	return c
}

// hookInput is what Claude Code and Codex both send to a hook.
type hookInput struct {
	SessionID  string    `json:"session_id"`
	Transcript string    `json:"transcript_path"`
	Cwd        string    `json:"cwd"`
	Event      string    `json:"hook_event_name"`
	Source     string    `json:"source,omitempty"`
	Title      string    `json:"session_title,omitempty"`
	Prompt     string    `json:"prompt,omitempty"`
	Tool       string    `json:"tool_name,omitempty"`
	ToolInput  toolInput `json:"tool_input,omitzero"`
}

// toolInput has the field of Claude Code's Edit, and that of Codex's apply_patch.
type toolInput struct {
	File  string `json:"file_path"`
	Patch string `json:"command"`
}

// hook runs an event's hook in a session. adjust fills in what is particular to the event.
func (h *home) hook(event provider.Event, in probe, adjust func(*hookInput)) call {
	c := h.sa("hook", string(event), "--source", string(in.Source))
	c.stdin = func() []byte {
		input := hookInput{SessionID: in.ID, Transcript: in.Path, Cwd: in.Cwd}
		adjust(&input)
		text, _ := json.Marshal(input) // it holds only strings
		return text
	}
	return c
}

// idlePromptHook is the row for an ordinary prompt. A first one may set the
// session's title, which the CLI sends along from then on.
func (b *bench) idlePromptHook(name string, limit budget, in probe) job {
	title := ""
	c := in.home.hook(provider.Prompt, in, func(input *hookInput) {
		input.Event = "UserPromptSubmit"
		input.Prompt = "now run the tests"
		input.Title = title
	})
	return row(name, limit, c).after(func(ctx context.Context) error {
		if err := b.do(in.home.sa("list").prints("1. "))(ctx); err != nil {
			return err
		}
		_, output, err := b.meter(ctx, c)
		title = gjson.GetBytes(output, "hookSpecificOutput.sessionTitle").Str
		return err
	})
}

// editHook changes another file each time.
func (h *home) editHook(in probe) call {
	return h.hook(provider.Edit, in, func(input *hookInput) {
		file := filepath.Join(h.workspace, uuid.NewString())
		input.Event = "PostToolUse"
		input.Cwd = h.workspace
		input.Tool = "Edit"
		if in.Source == "codex" {
			input.Tool = "apply_patch"
		}
		input.ToolInput = toolInput{File: file, Patch: "*** Begin Patch\n*** Update File: " + file + "\n*** End Patch"}
	})
}

// compactionHook starts a session over after a summary.
func (h *home) compactionHook(in probe) call {
	return h.hook(provider.SessionStart, in, func(input *hookInput) {
		input.Event = "SessionStart"
		input.Source = "compact"
	}).prints("was compacted")
}

// busySiblings has the largest session of each main CLI take a prompt and edit files in the
// workspace, where a handoff waits.
func (b *bench) busySiblings(ctx context.Context) error {
	const editsEach = 50
	if err := b.pendingHandoffs(b.main, 1)(ctx); err != nil {
		return err
	}
	for _, p := range b.probes {
		if !isMainSource(p.Source) || p.Probe != b.probes[len(b.probes)-1].Probe {
			continue
		}
		calls := []call{b.main.hook(provider.Prompt, p, func(input *hookInput) {
			input.Cwd = b.main.workspace
			input.Prompt = "now rename the helpers"
		})}
		for range editsEach {
			calls = append(calls, b.main.editHook(p))
		}
		for _, c := range calls {
			if _, _, err := b.meter(ctx, c); err != nil {
				return err
			}
		}
	}
	return nil
}

// startHook starts a new session each time, which needs an alias and has not seen the inbox.
func (h *home) startHook(beside probe) call {
	return h.hook(provider.SessionStart, beside, func(input *hookInput) {
		input.Event = "SessionStart"
		input.Source = "startup"
		input.SessionID = uuid.NewString()
		input.Transcript = filepath.Join(filepath.Dir(beside.Path), input.SessionID+".jsonl")
		input.Cwd = h.workspace
	}).prints("inbox")
}

// pendingHandoffs leaves handoffs for a home's workspace: a real one, and copies of its row.
func (b *bench) pendingHandoffs(h *home, count int) step {
	return func(ctx context.Context) error {
		if err := b.do(h.handoff(b.probes[0], h.workspace))(ctx); err != nil {
			return err
		}
		db, err := sqlite.Open(filepath.Join(h.env.DataDir(), "store.db"), time.Minute)
		if err != nil {
			return err
		}
		var columns string
		err = db.QueryRow("SELECT group_concat(name) FROM pragma_table_info('handoffs') WHERE NOT pk").Scan(&columns)
		if err == nil {
			_, err = db.Exec(`WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies LIMIT ?)
				INSERT INTO handoffs (`+columns+`) SELECT `+columns+` FROM handoffs, copies
				WHERE id = (SELECT max(id) FROM handoffs)`, count-1)
		}
		return errors.Join(err, db.Close())
	}
}
