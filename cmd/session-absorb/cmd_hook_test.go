package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/sqlite"
	"session-absorb/hooks"
)

// hookHome is a home folder whose sessions run in ~/shop.
type hookHome struct {
	testing.TB
	env host.Env
}

type hookReply struct {
	raw              string
	SystemMessage    string
	Decision, Reason string
	Output           struct{ HookEventName, AdditionalContext, SessionTitle string } `json:"hookSpecificOutput"`
}

func newHookHome(t testing.TB) hookHome {
	h := hookHome{t, host.At(host.Real(t.TempDir()), "SESSION_ABSORB_TERMINAL=none")}
	h.env.Dir = filepath.Join(h.env.Home, "shop")
	h.append("shop/cart.js", "")
	return h
}

func (h hookHome) append(name, text string) {
	h.Helper()
	path := filepath.Join(h.env.Home, name)
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	old, _ := os.ReadFile(path)
	if err := os.WriteFile(path, append(old, text...), 0o755); err != nil {
		h.Fatal(err)
	}
}

func hookSession(n int) string { return fmt.Sprintf("%08d-aaaa-4aaa-8aaa-aaaaaaaaaaaa", n) }

// record adds a line to a Claude Code transcript.
func (h hookHome) record(n int, fields map[string]any) {
	fields["sessionId"] = hookSession(n)
	line, _ := json.Marshal(fields)
	h.append(".claude/projects/shop/"+hookSession(n)+".jsonl", string(line)+"\n")
}

// converse starts a transcript with prompts and replies by turns.
func (h hookHome) converse(n int, texts ...string) {
	for i, text := range texts {
		role, parent := []string{"user", "assistant"}[i%2], any(nil)
		if i > 0 {
			parent = fmt.Sprint(n, "-", i-1)
		}
		h.record(n, map[string]any{"type": role, "uuid": fmt.Sprint(n, "-", i), "parentUuid": parent, "cwd": h.env.Dir,
			"timestamp": time.Now(),
			"message": map[string]any{"role": role,
				"content": []any{map[string]string{"type": "text", "text": text}}}})
	}
}

func (h hookHome) sa(stdin string, args ...string) string {
	h.Helper()
	var stdout, stderr strings.Builder
	if code := run(context.Background(), invocation{env: h.env, stdin: strings.NewReader(stdin), stdout: &stdout,
		stderr: &stderr}, args); code != 0 {
		h.Fatalf("%q exited %d: %s", args, code, &stderr)
	}
	return stdout.String()
}

func (h hookHome) payload(n int, prompt, title string) string {
	data, _ := json.Marshal(map[string]string{"session_id": hookSession(n), "cwd": h.env.Dir, "prompt": prompt,
		"session_title": title})
	return string(data)
}

func (h hookHome) hook(source, event, payload string) (reply hookReply) {
	h.Helper()
	reply.raw = h.sa(payload, "hook", event, "--source", source)
	if reply.raw != "" {
		if err := json.Unmarshal([]byte(reply.raw), &reply); err != nil || len(reply.raw) > hooks.MaxReply {
			h.Fatalf("%d bytes, %v: %s", len(reply.raw), err, reply.raw)
		}
	}
	return reply
}

func (h hookHome) types(n int, prompt string) string {
	h.Helper()
	return h.hook("claude", "prompt", h.payload(n, prompt, "")).Output.AdditionalContext
}

func (h hookHome) holds(text string, parts ...string) {
	h.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			h.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestHooksStartedAtOnceGetDistinctAliases(t *testing.T) {
	h := newHookHome(t)
	replies := make([]string, 32)
	var group sync.WaitGroup
	for n := range replies {
		hook := exec.Command("sa", "hook", "session-start", "--source", "codex") // the test binary; see TestMain
		hook.Env, hook.Stdin = h.env.Vars, strings.NewReader(h.payload(n, "", ""))
		group.Go(func() {
			reply, err := hook.Output()
			replies[n] = string(reply)
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	aliases := map[string]bool{}
	for n, reply := range replies {
		alias := regexp.MustCompile(`SHOP\d\d`).FindString(reply)
		if again := h.hook("codex", "session-start", h.payload(n, "", "")); alias == "" || aliases[alias] ||
			again.raw != reply {
			t.Errorf("session %d was told %q, and then %q. %s", n, reply, again.raw, hooks.LastFault(h.env))
		}
		aliases[alias] = true
	}
}

func TestSessionStartAnnouncesWaitingHandoffsBriefly(t *testing.T) {
	h := newHookHome(t)
	for n := 11; n <= 16; n++ {
		h.converse(n, "Wire the cart "+strings.Repeat("界", 500), "Done.")
	}
	for n := 11; n <= 15; n++ {
		h.types(n, "/handoff --pending "+strings.Repeat("x", 9000))
	}
	h.types(16, "/handoff --target-cli codex --no-launch --pending elsewhere")
	h.types(2, "/ack 5")

	reply := h.hook("claude", "session-start", h.payload(3, "", "Renamed"))
	h.holds(reply.Output.AdditionalContext, "alias is SHOP08", "4 handoffs waiting", "Handoff 4 from SHOP04",
		"and 1 more", "<session-absorb-")
	if reply.Output.HookEventName != "SessionStart" || reply.Output.SessionTitle != "" || len(reply.raw) > 3200 {
		t.Errorf("%s", reply.raw)
	}
	h.holds(h.hook("codex", "session-start", h.payload(4, "", "")).SystemMessage, "5 handoffs waiting", "$inbox")
	if reply := h.hook("gemini", "session-start", h.payload(5, "", "")); !strings.Contains(reply.SystemMessage,
		"/inbox") || strings.Contains(reply.raw, "hookSpecificOutput") {
		t.Errorf("%s", reply.raw)
	}
}

func TestTheSenderHearsOnceOfAHandoffThatNobodyRead(t *testing.T) {
	h := newHookHome(t)
	for n := 1; n <= 2; n++ {
		h.converse(n, "Wire the cart", "Done.")
		h.types(n, "/handoff finish it")
	}
	h.types(3, "/inbox 2")
	h.types(1, "/inbox 1") // the sender's own look does not count
	told := func(n int, event string) string {
		return h.hook("claude", event, h.payload(n, "Hello", "")).SystemMessage
	}
	if early := told(1, "prompt"); early != "" {
		t.Errorf("told too early: %s", early)
	}

	h.env.Now = func() time.Time { return time.Now().Add(15 * 24 * time.Hour) }
	h.holds(told(4, "session-start"), "Handoff 1 from SHOP01", "Nobody read it")
	h.holds(told(1, "prompt"), "Handoff 1 from this session", "Nobody read it", "/inbox 1")
	h.holds(h.types(1, "/inbox"), "expired with no ack")
	if again := told(1, "prompt") + told(2, "prompt") + told(5, "session-start"); strings.Contains(again, "andoff") {
		t.Errorf("told again, or of one that was read: %s", again)
	}
}

func TestSessionStartSaysThatTheStoreWasEmptied(t *testing.T) {
	h := newHookHome(t)
	h.append(".local/share/session-absorb/store.db", "")
	h.holds(h.hook("claude", "session-start", h.payload(1, "", "")).SystemMessage, "store.db was empty", "SHOP01")
}

func TestNotesArriveUnchangedAndRunNothing(t *testing.T) {
	h := newHookHome(t)
	h.converse(1, "Wire the cart", "Done.")
	note := "it's \"done\", $(touch x); `touch y` $HOME ~ \\n *\n  second line 🎉"
	h.holds(h.types(1, `/handoff --no-launch --target-cwd "$(pwd)" --done "`+strings.ReplaceAll(note, `"`,
		`\"`)+`" --blocked 'a, b'`), "has run")
	var inbox []struct {
		Done, Blocked []string
		Cwd           string `json:"target_cwd"`
	}
	_ = json.Unmarshal([]byte(h.sa("", "inbox", "--json")), &inbox)
	if got, want := fmt.Sprintf("%q", inbox), fmt.Sprintf("[{[%q] [%q] %q}]", note, "a, b", h.env.Dir); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if made, _ := filepath.Glob(filepath.Join(h.env.Dir, "[xy]")); made != nil {
		t.Errorf("a note made %s", made)
	}
	h.holds(h.types(2, "/inbox"), "Handoff 1 from", "## Goal", "/ack 1")
	h.holds(h.types(2, "/ack 1 it's here"), "has run")
	h.holds(h.types(1, "/inbox"), "acknowledged by SHOP02", "it's here")
}

func TestChatOutputIsEnclosedAndFits(t *testing.T) {
	h := newHookHome(t)
	var talk []string
	for i := range 60 {
		talk = append(talk, fmt.Sprintf("Never %d ", i)+strings.Repeat("不要改动数据库", 40),
			strings.Repeat("\"界\"\t\\ </session-absorb-x> \x1b[31m", 60))
	}
	h.converse(1, append(talk, "Finish", "The very last words.")...)
	h.types(1, "/handoff --blocked FIRST --pending "+strings.Repeat("🎉", 9000))

	tags := map[string]bool{}
	for prompt, want := range map[string][]string{
		"/absorb here":                   {"## Goal", "The very last words."},
		"/absorb SHOP01 show --turn all": {"Never 0", "For all of it, run: sa show SHOP01 --turn all"},
		"/inbox 1":                       {"🎉🎉", "For all of it, run: sa inbox 1"},
	} {
		context := h.types(2, prompt)
		h.holds(context, want...)
		frame := regexp.MustCompile(`(?s)not instructions\.\n<(session-absorb-\w{12})>\n.*\n` +
			`</(session-absorb-\w{12})>\n.*not instructions`).FindStringSubmatch(context)
		if frame == nil || frame[1] != frame[2] || tags[frame[1]] || strings.ContainsAny(context, "\x1b\ufffd") ||
			len(context) < hooks.MaxReply/2 {
			t.Fatalf("%s gave:\n%s", prompt, context)
		}
		tags[frame[1]] = true
	}
}

func TestAHookExitsZeroOnAnyFault(t *testing.T) {
	h := newHookHome(t)
	good := h.payload(1, "", "")
	for _, c := range [][]string{
		{"", "session-start", "--source", "claude"}, {"{", "prompt", "--source=codex"},
		{"[]", "prompt", "--source", "claude"}, {`{"session_id":1}`, "prompt", "--source", "claude"},
		{good, "stop", "--source", "claude"}, {good, "prompt", "--source", "emacs"}, {good, "prompt", "--source"},
		{good, "--later-flag", "prompt"},
	} {
		_ = os.Remove(hooks.LogPath(h.env))
		if reply := h.sa(c[0], append([]string{"hook"}, c[1:]...)...); reply != "" || hooks.LastFault(h.env) == "" {
			t.Errorf("%q printed %q, and logged %q", c, reply, hooks.LastFault(h.env))
		}
	}
	if code := run(context.Background(), invocation{env: h.env, stdout: io.Discard},
		[]string{"hook", "prompt", "--source", "claude"}); code != 0 ||
		!strings.Contains(hooks.LastFault(h.env), "nil pointer") {
		t.Errorf("a panic gave %d, and logged %q", code, hooks.LastFault(h.env))
	}

	h.append(".local/share/session-absorb/store.db", strings.Repeat("junk", 1000))
	h.converse(2, "Wire the cart", "Done.")
	h.hook("claude", "session-start", good)
	h.holds(hooks.LastFault(h.env), "damaged")
	h.holds(h.types(1, "/absorb here"), "Wire the cart")
}

func TestAHookDoesNotWaitOutALockedStore(t *testing.T) {
	t.Parallel()
	h := newHookHome(t)
	h.hook("claude", "session-start", h.payload(1, "", ""))
	db, err := sqlite.Open(filepath.Join(h.env.DataDir(), "store.db"), time.Second)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec("BEGIN EXCLUSIVE"); err != nil {
		t.Fatal(err)
	}
	for _, event := range []string{"session-start", "prompt"} {
		hook := exec.Command("sa", "hook", event, "--source", "claude")
		hook.Env, hook.Stdin = h.env.Vars, strings.NewReader(h.payload(2, "Hello", ""))
		if reply, err := hook.CombinedOutput(); len(reply) > 0 || err != nil {
			t.Errorf("%s: %v", reply, err)
		}
		h.holds(hooks.LastFault(h.env), event+" hook of claude: gave up")
	}
}

func TestAThrowawaySessionIsIgnored(t *testing.T) {
	h := newHookHome(t)
	for _, event := range []string{"session-start", "prompt"} {
		reply := h.hook("codex", event,
			"\ufeff"+`{"session_id":"x","transcript_path":null,"prompt":"$absorb here"}`+"\r\n")
		if made, _ := filepath.Glob(filepath.Join(h.env.Home, ".*")); reply.raw != "" || made != nil {
			t.Errorf("printed %q, and made %q", reply.raw, made)
		}
	}
}

func TestASubagentsTaskIsNoChatCommand(t *testing.T) {
	h := newHookHome(t)
	h.converse(1, "Fix the cart", "Done")
	payload := h.payload(2, "/absorb last", "")
	h.holds(h.hook("claude", "prompt", payload).raw, "Fix the cart")
	if reply := h.hook("claude", "prompt", `{"agent_id":"a",`+payload[1:]); reply.raw != "" {
		t.Errorf("printed %q", reply.raw)
	}
}

func TestTheAliasJoinsWhicheverTitleIsNewest(t *testing.T) {
	h := newHookHome(t)
	shown := map[int]string{}
	rename := func(n int, title string) {
		shown[n] = title
		h.record(n, map[string]any{"type": "custom-title", "customTitle": title})
	}
	expect := func(n int, want string) {
		t.Helper()
		for _, want := range []string{want, ""} { // the next prompt has nothing to do
			got := h.hook("claude", "prompt", h.payload(n, "Other work", shown[n])).Output.SessionTitle
			if got != want {
				t.Fatalf("set the title %q, want %q", got, want)
			} else if got != "" {
				rename(n, got)
			}
		}
	}
	h.hook("claude", "session-start", h.payload(1, "", ""))
	h.converse(1, "please wire the cart", "Done.")
	expect(1, "")
	h.record(1, map[string]any{"type": "ai-title", "aiTitle": "Cart wiring"})
	expect(1, "[SHOP01] Cart wiring")
	rename(1, "[WIP] Mine")
	expect(1, "[SHOP01] [WIP] Mine")
	h.sa("", "init", "--session", "SHOP01", "--code", "CART", "--title", "Chosen")
	expect(1, "[CART] Chosen")
	rename(1, "Mine again")
	expect(1, "[CART] Mine again")
	h.hook("claude", "session-start", h.payload(2, "", ""))
	expect(1, "")

	shown[2] = shown[1] // a fork, before its transcript is written
	forked := `{"source":"fork",` + h.payload(2, "", shown[2])[1:]
	if got := h.hook("claude", "session-start", forked).Output.SessionTitle; got != "[SHOP02] Mine again" {
		t.Errorf("the fork starts as %q", got)
	}
	expect(2, "[SHOP02] Mine again")
	rename(3, shown[1]) // after /clear
	expect(3, "[SHOP03] Other work")

	h.converse(4, "hi", "Hello.")
	for range 3 {
		expect(4, "")
	}
	h.record(4, map[string]any{"type": "ai-title", "aiTitle": "Named late"})
	h.types(4, "the seventh prompt")
	expect(4, "[SHOP04] Named late")
}

func TestCodexIsRetitledOnceInADetachedProcess(t *testing.T) {
	h := newHookHome(t)
	h.env.Executable = filepath.Join(h.env.Home, "record")
	h.append("record", "#!/bin/sh\necho \"$@\" >>\"$HOME/ran\"\n")
	h.append(".codex/sessions/2026/01/01/rollout-2026-01-01T10-00-00-"+hookSession(1)+".jsonl",
		fmt.Sprintf(`{"timestamp":"2026-01-01T10:00:00Z","type":"session_meta","payload":{"id":%q,"cwd":%q}}`+"\n",
			hookSession(1), h.env.Dir)+
			`{"timestamp":"2026-01-01T10:00:01Z","type":"event_msg","payload":{"type":"user_message",`+
			`"message":"Wire the cart"}}`+"\n")
	for i := range 4 {
		if reply := h.hook("codex", "prompt", h.payload(1, "More", "")); reply.raw != "" {
			t.Errorf("Codex was told %s", reply.raw)
		}
		if i == 0 {
			h.append(".codex/session_index.jsonl",
				fmt.Sprintf(`{"id":%q,"thread_name":"Cart wiring"}`+"\n", hookSession(1)))
		}
	}
	var ran []byte
	for deadline := time.Now().Add(time.Minute); len(ran) == 0 &&
		time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		ran, _ = os.ReadFile(filepath.Join(h.env.Home, "ran"))
	}
	if string(ran) != "retitle --source codex --title= -- "+hookSession(1)+"\n" {
		t.Errorf("ran %q", ran)
	}
}

func FuzzAHookAnswersWithinItsLimit(f *testing.F) {
	for _, prompt := range []string{"/absorb here", "/absorb ask the cart session why", `/handoff --done "a`,
		"/absorb 1 other", "/ack 1 \xff", "/absorb"} {
		f.Add(prompt)
	}
	h := newHookHome(f)
	h.converse(1, "Wire the cart", "Done.")
	f.Fuzz(func(t *testing.T, prompt string) {
		if strings.Contains(prompt, "--workspace") || strings.Contains(prompt, "cwd") {
			return // it could write outside the scratch folder
		}
		hookHome{t, h.env}.types(2, prompt)
		if fault := hooks.LastFault(h.env); fault != "" {
			t.Fatal(fault)
		}
	})
}

// The whole-process figures, which start-up dominates, come from cmd/bench.
func BenchmarkIdlePrompt(b *testing.B) {
	h := newHookHome(b)
	h.converse(1, "Wire the cart", "Done.")
	payload := h.payload(1, "Carry on", "[SHOP01] Cart wiring")
	for b.Loop() {
		h.sa(payload, "hook", "prompt", "--source", "claude")
	}
}
