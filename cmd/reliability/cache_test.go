//go:build unix

package reliability

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"session-absorb/absorb/session"
	"session-absorb/cmd/bench/corpus"
)

// newSmallHome has two small sessions of one CLI, in one project.
func newSmallHome(t *testing.T, source session.Source) *home {
	path := must(filepath.EvalSymlinks(t.TempDir()))
	options := corpus.Options{Seed: 7, Probes: []int64{60_000, 60_000}, Sources: []session.Source{source}}
	return &home{t: t, path: path, sessions: must(corpus.Write(path, options)).Sessions}
}

func forEachCLI(t *testing.T, test func(*testing.T, *home)) {
	for _, source := range corpus.Sources() {
		t.Run(string(source), func(t *testing.T) {
			t.Parallel()
			test(t, newSmallHome(t, source))
		})
	}
}

// fillCaches leaves every session in the header cache and in the index.
func (h *home) fillCaches() {
	h.list()
	h.ok("index")
}

// sameAsUncached runs a command with the cache and where there can be none, and returns its output.
func (h *home) sameAsUncached(args ...string) string {
	h.t.Helper()
	cached := finish(h.command(args...))
	cmd := h.command(args...)
	cmd.Env = append(cmd.Env, "XDG_CACHE_HOME="+os.DevNull)
	uncached := finish(cmd)
	if cached != uncached || cached.status > 1 {
		h.t.Fatalf("sa %q gives\n%+v\nand with no cache\n%+v", args, cached, uncached)
	}
	return cached.stdout
}

func (h *home) finds(want bool, args ...string) {
	h.t.Helper()
	output := h.sameAsUncached(append(args, "--json")...)
	if strings.Contains(output, "session_id") != want {
		h.t.Errorf("sa %q: found is %v: %.300s", args, !want, output)
	}
}

// cacheFilesWith returns the files of the cache in which grep would find a text.
func (h *home) cacheFilesWith(text string) []string {
	var found []string
	check(filepath.WalkDir(h.file(".cache"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && bytes.Contains(must(os.ReadFile(path)), []byte(text)) {
			found = append(found, path)
		}
		return err
	}))
	return found
}

func TestAnswersAreTheSameWithNoCache(t *testing.T) {
	forEachCLI(t, func(t *testing.T, h *home) {
		random := rand.New(rand.NewPCG(1, uint64(h.sessions[0].Source[1])))
		project := h.sessions[0].Cwd
		otherProject := project[:len(project)-1] + "X"
		check(os.Mkdir(otherProject, 0o700))
		words := []string{"walrus", "beluga", "dugong"} // of one length, so that an edit keeps the size
		word := func() string { return words[random.IntN(len(words))] }
		edited := h.sessions[0].LastEdited
		var restores []func()
		edits := map[string]func(*corpus.Session){
			"append": func(s *corpus.Session) { _ = corpus.Grow(h.path, s, "Feed the "+word()) }, // it may be deleted
			"edit":   func(s *corpus.Session) { h.replace(*s, word(), word()) },
			"retitle": func(s *corpus.Session) {
				h.replace(*s, s.Title, "Fix"+strings.Repeat("x", len(s.Title)-3))
			},
			"rename a changed file": func(s *corpus.Session) { h.replace(*s, filepath.Base(edited), "other.go") },
			"move to a project":     func(s *corpus.Session) { h.replace(*s, project, otherProject) },
			"move the transcript": func(s *corpus.Session) {
				moved := filepath.Join(filepath.Dir(s.Path)+"0", filepath.Base(s.Path))
				if !isDatabase(s.Path) && os.MkdirAll(filepath.Dir(moved), 0o700) == nil &&
					os.Rename(s.Path, moved) == nil {
					s.Path = moved
				}
			},
			"delete":  func(s *corpus.Session) { h.delete(*s) },
			"restore": func(*corpus.Session) { restores[random.IntN(len(restores))]() },
		}
		for i := range h.sessions {
			check(corpus.Grow(h.path, &h.sessions[i], "Feed the walrus and the beluga"))
			restores = append(restores, h.backUp(h.sessions[i]))
		}
		h.finds(true, "search", "walrus")
		h.finds(true, "blame", edited)
		names := slices.Sorted(maps.Keys(edits))
		for range 2 {
			random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
			for _, name := range names {
				s := &h.sessions[random.IntN(len(h.sessions))]
				t.Log(name, s.ID)
				edits[name](s)
				h.sameAsUncached("list", "--json")
				h.sameAsUncached("here", "--json")
				h.sameAsUncached("search", "--json", word()+" error")
				h.sameAsUncached("blame", "--json", edited)
			}
			for _, restore := range restores {
				restore()
			}
		}
	})
}

func TestScrubbedTextIsForgotten(t *testing.T) {
	forEachCLI(t, func(t *testing.T, h *home) {
		s := &h.sessions[0]
		early := s.LastPrompt[:20]
		h.replace(*s, early, early+" hunter22 ")
		check(corpus.Grow(h.path, s, "Feed the walrus"))
		h.fillCaches()
		h.finds(true, "search", "hunter22")
		h.replace(*s, "hunter22", "[REDACTED]")
		h.finds(false, "search", "hunter22")
		h.finds(true, "search", "walrus")
		h.finds(true, "search", `"`+filepath.Base(s.LastEdited)+`"`) // in a later tool call
		h.list()
		if files := h.cacheFilesWith("hunter22"); files != nil {
			t.Errorf("it is still in %q", files)
		}
	})
}

func TestADeletedSessionLeavesTheCache(t *testing.T) {
	forEachCLI(t, func(t *testing.T, h *home) {
		s := h.sessions[0]
		prompt := s.LastPrompt[:20]
		h.fillCaches()
		if h.cacheFilesWith(prompt) == nil {
			t.Fatal("the prompt was never cached, so this test proves nothing")
		}
		h.delete(s)
		h.list()
		h.sameAsUncached("search", "error")
		for _, text := range []string{s.Title, prompt} {
			if files := h.cacheFilesWith(text); files != nil {
				t.Errorf("%q is still in %q", text, files)
			}
		}
	})
}

func TestACorrectedProjectFolderIsFound(t *testing.T) {
	forEachCLI(t, func(t *testing.T, h *home) {
		s := h.sessions[0]
		moved := h.file("work", "moved")
		check(os.Mkdir(moved, 0o700))
		h.fillCaches()
		h.finds(false, "here", "--cwd", moved)
		h.replace(s, s.Cwd, moved)
		h.finds(true, "here", "--cwd", moved)
	})
}

func TestSinceGoesByMessagesAndNotByFileTimes(t *testing.T) {
	forEachCLI(t, func(t *testing.T, h *home) {
		s := &h.sessions[0]
		yesterdays := `"` + s.LastPrompt + `"`
		check(corpus.Grow(h.path, s, "Feed the walrus"))
		longAgo := time.Now().AddDate(-1, 0, 0)
		for _, path := range h.filesOf(*s) {
			check(os.Chtimes(path, longAgo, longAgo))
		}
		h.finds(true, "search", "walrus", "--since", "1h")
		h.fillCaches()
		h.finds(true, "search", "walrus", "--since", "1h")
		h.finds(false, "search", yesterdays, "--since", "1h")
		h.finds(true, "search", yesterdays)
	})
}

func appendTo(path string, lines ...string) {
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	file := must(os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600))
	must(file.WriteString(strings.Join(lines, "\n") + "\n"))
	check(file.Close())
}

// claudeRecord is a message whose uuid is its number, and whose parent has the number before.
func claudeRecord(number int, role, content, fields string) string {
	return fmt.Sprintf(`{"type":%q,"uuid":"%d","parentUuid":"%d","cwd":"/work",`+
		`"timestamp":"2026-05-01T09:00:%02[2]dZ","message":{"id":"m%[2]d","role":%[1]q,"content":%[4]s}%s}`, role,
		number, number-1, content, fields)
}

func TestABackgroundSubagentsWorkIsFound(t *testing.T) {
	t.Parallel()
	h := newSmallHome(t, "claude")
	parent := h.file(".claude/projects/-work/parent")
	agent := filepath.Join(parent, "subagents/agent-a1.jsonl")
	const sidechain = `,"isSidechain":true,"agentId":"a1"`
	appendTo(parent+".jsonl",
		claudeRecord(1, "user", `"Look into it."`, ""),
		claudeRecord(2, "assistant", `[{"type":"tool_use","id":"t1","name":"Agent","input":{"prompt":"Look."}}]`, ""),
		claudeRecord(3, "user", `[{"type":"tool_result","tool_use_id":"t1","content":"Launched."}]`,
			`,"toolUseResult":{"status":"async_launched","agentId":"a1"}`))
	appendTo(agent, claudeRecord(11, "user", `"Look."`, sidechain))
	h.fillCaches()
	h.finds(false, "search", "walrus")
	const edit = `[{"type":"tool_use","id":"t2","name":"Write",` +
		`"input":{"file_path":"/work/pen.go","content":"walrus"}}]`
	appendTo(agent,
		claudeRecord(12, "assistant", edit, sidechain),
		claudeRecord(13, "user", `[{"type":"tool_result","tool_use_id":"t2","content":"Done."}]`, sidechain))
	h.finds(true, "blame", "/work/pen.go")
	h.finds(true, "search", "walrus")
}

func TestTwoTranscriptsWithOneIDAreBothSearched(t *testing.T) {
	t.Parallel()
	h := newSmallHome(t, "claude")
	for folder, word := range map[string]string{"-work": "walrus", "-work-tree": "beluga"} {
		appendTo(h.file(".claude/projects", folder, "twice.jsonl"),
			claudeRecord(1, "user", `"Feed the otter."`, ""),
			claudeRecord(2, "assistant", `[{"type":"text","text":"`+word+`"}]`, ""))
	}
	h.fillCaches()
	h.finds(true, "search", "walrus")
	h.finds(true, "search", "beluga")
	if hits := decode[[]listed](h.ok("search", "--json", "otter")); len(hits) != 1 {
		t.Errorf("the turn that both have gives %d hits", len(hits))
	}
}

const (
	codexParent = "01900000-0000-7000-8000-000000000001"
	codexFork   = "01900000-0000-7000-8000-000000000002"
)

func (h *home) codexRollout(id string) string {
	return h.file(".codex/sessions/2026/05/01/rollout-2026-05-01T09-00-00-" + id + ".jsonl")
}

func codexRecord(ordinal int, kind, payload string) string {
	return fmt.Sprintf(`{"timestamp":"2026-05-01T09:00:%02dZ","ordinal":%[1]d,"type":%q,"payload":{%s}}`, ordinal,
		kind, payload)
}

func codexStart(ordinal int, id, fields string) string {
	return codexRecord(ordinal, "session_meta",
		`"id":"`+id+`","cwd":"/work","source":"cli","history_mode":"paginated"`+fields)
}

func codexPrompt(ordinal int, text string) string {
	return codexRecord(ordinal, "response_item",
		`"type":"message","role":"user","content":[{"type":"input_text","text":"`+text+`"}]`)
}

func TestADeletedParentsTurnsLeaveItsFork(t *testing.T) {
	t.Parallel()
	h := newSmallHome(t, "codex")
	parent := h.codexRollout(codexParent)
	appendTo(parent, codexStart(0, codexParent, ""), codexPrompt(1, "Feed the walrus."))
	base := fmt.Sprintf(`,"forked_from_id":%q,"history_base":{"thread_id":%[1]q,`+
		`"end_ordinal_exclusive":2,"end_byte_offset":%d}`,
		codexParent, must(os.Stat(parent)).Size())
	appendTo(h.codexRollout(codexFork), codexStart(2, codexFork, base), codexPrompt(3, "Feed the beluga."))
	h.fillCaches()
	if shown := h.ok("show", codexFork, "--turn", "all"); !strings.Contains(shown, "walrus") {
		t.Fatalf("the fork lacks its parent's turn, so this test proves nothing: %s", shown)
	}
	check(os.Remove(parent))
	h.sameAsUncached("list")
	h.finds(false, "search", "walrus")
	h.finds(true, "search", "beluga")
	if files := h.cacheFilesWith("walrus"); files != nil {
		t.Errorf("the parent's prompt is still in %q", files)
	}
}

func TestAPromptAfterATornRecordIsFound(t *testing.T) {
	t.Parallel()
	h := newSmallHome(t, "codex")
	rollout := h.codexRollout(codexParent)
	appendTo(rollout, codexStart(0, codexParent, ""), codexPrompt(1, "Feed the walrus."))
	h.fillCaches()
	whole := codexRecord(2, "event_msg", `"type":"token_count","info":{"total_token_usage":{"input_tokens":1200}}`)
	appendTo(rollout, whole[:len(whole)-12]+codexPrompt(3, "Feed the beluga."))
	h.finds(true, "search", "beluga")
}
