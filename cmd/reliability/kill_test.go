//go:build unix

package reliability

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"session-absorb/absorb/session"
	"session-absorb/absorb/sqlite"
	"session-absorb/cmd/bench/corpus"
)

// killer kills commands at random points of their run.
type killer struct {
	*home
	random *rand.Rand
	// span follows how long a run takes, however loaded the machine is.
	span             time.Duration
	killed, finished int
}

// each calls round until enough of its commands have been killed.
func (h *home) each(round func(k *killer, number int)) {
	k := &killer{home: h, random: rand.New(rand.NewPCG(1, 2)), span: time.Hour}
	kills := must(strconv.Atoi(cmp.Or(os.Getenv("SESSION_ABSORB_KILLS"), "10")))
	for number := 1; k.killed < kills && !h.t.Failed(); number++ {
		round(k, number)
	}
	h.t.Logf("%d killed, %d finished", k.killed, k.finished)
}

// run returns what the command printed before it ended, one way or the other.
func (k *killer) run(args ...string) string {
	cmd := k.command(args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	check(cmd.Start())
	started := time.Now()
	// The first run is only timed. The writing comes late in a run.
	timer := time.AfterFunc(time.Duration(float64(k.span)*(0.3+0.7*k.random.Float64())),
		func() { _ = cmd.Process.Kill() })
	defer timer.Stop()
	switch _ = cmd.Wait(); cmd.ProcessState.ExitCode() {
	case -1:
		k.killed++
		k.span += k.span / 12
	case 0:
		k.finished++
		k.span = time.Since(started)
	default:
		k.t.Errorf("sa %q failed: %s", args, &stderr)
	}
	return stdout.String()
}

func (h *home) checkDatabase(path string) {
	db := must(sqlite.Open(path, time.Minute))
	defer db.Close()
	var verdict string
	if err := db.QueryRow("PRAGMA integrity_check").Scan(&verdict); err != nil || verdict != "ok" {
		h.t.Errorf("%s: %s %v", path, verdict, err)
	}
}

func TestKilledHandoffs(t *testing.T) {
	t.Parallel()
	h := newHome(t, 4)
	reported := map[int]string{}
	h.each(func(k *killer, number int) {
		note := fmt.Sprint("note ", number)
		if out := k.run(h.handOff(note)...); json.Valid([]byte(out)) {
			reported[decode[handoff](out).ID] = note
		}
	})
	for _, saved := range h.handoffs() {
		if reported[saved.ID] == saved.Done[0] {
			delete(reported, saved.ID)
		}
		if text := decode[handoff](h.ok("inbox", "--json",
			strconv.Itoa(saved.ID))).Text; text != string(must(os.ReadFile(saved.BriefPath))) {
			t.Errorf("the brief of handoff %d differs from its file", saved.ID)
		}
	}
	if len(reported) > 0 {
		t.Errorf("reported as saved, but lost: %v", reported)
	}
	for _, path := range must(filepath.Glob(filepath.Join(h.sessions[0].Cwd, ".session-absorb/briefs/*.md"))) {
		if !bytes.Contains(must(os.ReadFile(path)), []byte("# What to do first\n1. ")) {
			t.Errorf("%s is half written", path)
		}
	}
	h.checkDatabase(h.store())
}

func TestKilledAcks(t *testing.T) {
	t.Parallel()
	h := newHome(t, 4)
	h.each(func(k *killer, _ int) {
		id := strconv.Itoa(decode[handoff](h.ok(h.handOff("work")...)).ID)
		reported := strings.Contains(k.run("ack", id, "--note", "whole"), "acknowledged")
		after := h.ok("inbox", id)
		if acked := strings.Contains(after, "acknowledged by"); reported && !acked ||
			acked != strings.Contains(after, `"whole"`) {
			t.Errorf("reported %t, but: %s", reported, after)
		}
	})
	h.checkDatabase(h.store())
}

func TestKilledTransfers(t *testing.T) {
	for _, target := range sources {
		t.Run(string(target), func(t *testing.T) {
			t.Parallel()
			h := newHome(t, 4)
			source := h.sessions[0]
			before := must(os.ReadFile(source.Path))
			whole := h.ok("show", source.ID, "--turn=all")
			ending := whole[len(whole)-40:]
			old := map[session.Key]bool{}
			for _, s := range h.list() {
				old[s.Key] = true
			}
			reported := map[session.Key]bool{}
			h.each(func(k *killer, _ int) {
				if out := k.run("transfer", source.ID, "--to", string(target), "--json"); json.Valid([]byte(out)) {
					reported[decode[session.Key](out)] = true
				}
			})
			for _, s := range h.list() { // it fails on any file that cannot be read
				delete(reported, s.Key)
				// Marks are taken out of a copy only if it has its last two turns.
				shown := h.ok("show", s.ID, "--turn=all")
				if !old[s.Key] && (!strings.HasSuffix(shown, ending) || strings.Contains(shown, session.NotePrefix)) {
					t.Errorf("%s is half written", s.ID)
				}
			}
			h.ok("transfer", source.ID, "--to", string(target))
			check(filepath.WalkDir(h.path, func(path string, _ fs.DirEntry, _ error) error {
				if isTemp, _ := filepath.Match(".session-absorb-*.tmp", filepath.Base(path)); isTemp {
					t.Errorf("%s outlasted the next transfer", path)
				}
				return nil
			}))
			if len(reported) > 0 || !bytes.Equal(before, must(os.ReadFile(source.Path))) {
				t.Errorf("the source changed, or these were lost: %v", reported)
			}
			h.checkDatabase(h.store())
		})
	}
}

// contents returns the files below a folder, apart from our own bookkeeping.
func contents(root string) map[string]string {
	files := map[string]string{}
	check(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if name := filepath.Base(path); err == nil && entry.Type().IsRegular() && !strings.Contains(path, "/share/") &&
			(name == "session-absorb" || strings.Contains(" .json .toml .md .js ", " "+filepath.Ext(name)+" ")) {
			files[path] = string(must(os.ReadFile(path)))
		}
		return err
	}))
	return files
}

func TestKilledInstalls(t *testing.T) {
	t.Parallel()
	h := &home{t: t, path: t.TempDir(), sessions: []corpus.Session{{Cwd: "/"}}}
	reset := func() {
		check(os.RemoveAll(h.path))
		check(os.MkdirAll(h.file(".claude"), 0o755))
		check(os.WriteFile(h.file(".claude/settings.json"), []byte(`{"model": "mine"}`), 0o600))
	}
	reset()
	before := contents(h.path)
	h.ok("install", "--mcp")
	whole := contents(h.path)
	names := fileNames(h.path)
	h.each(func(k *killer, _ int) {
		reset()
		k.run("install", "--mcp")
		for path, content := range contents(h.path) {
			// Two steps may each add to one settings file.
			if content != whole[path] && (content != before[path] || content == "") &&
				(filepath.Ext(path) != ".json" || !json.Valid([]byte(content))) {
				t.Errorf("%s is half written", path)
			}
		}
		h.ok("install", "--mcp")
		if !maps.Equal(contents(h.path), whole) {
			t.Error("installing again did not finish the work")
		}
		h.ok("db") // the store is made, or rolled back, on its next use
		if found := fileNames(h.path); !slices.Equal(found, names) {
			t.Errorf("the kill left files behind:\n got %q\nwant %q", found, names)
		}
	})
}

// fileNames lists all that is below a folder, apart from the record of the install.
func fileNames(root string) []string {
	var names []string
	check(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "install.json" {
			names = append(names, path)
		}
		return err
	}))
	return names
}

func TestKilledIndexing(t *testing.T) {
	t.Parallel()
	h := newHome(t, 12)
	h.list()
	h.ok("index")
	want := h.ok("search", "--json", corpus.Needle)
	h.each(func(k *killer, number int) {
		if number%2 == 1 { // otherwise it carries on from the last kill
			check(os.RemoveAll(h.file(".cache")))
		}
		k.run("index")
		if number%2 == 0 {
			h.ok("index")
			if h.ok("search", "--json", corpus.Needle) != want {
				t.Error("the results changed")
			}
		}
	})
}
