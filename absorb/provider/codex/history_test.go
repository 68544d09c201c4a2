package codex_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func adding(path string) []session.Change {
	return []session.Change{{Path: path, Operation: session.Added}}
}

func TestRewindsKeepTheirEditsApart(t *testing.T) {
	s := newStore(t)
	s.write("a", numbered(0, meta("a", paginated), typed("one"), said("1"), typed("two"), added("x", "/p/two"))...)
	s.write("a_r1", numbered(3, meta("a", basedOn("a", 3)), typed("three"), added("y", "/p/three"))...)
	s.write("a_r2",
		numbered(3, meta("a", basedOn("a", 3)), typed("four"), said("4"), typed("five"), ran("z", "rm old", 0, ""))...)
	s.write("a_r3", numbered(6, meta("a", basedOn("r2", 6)), typed("six"))...)
	read := s.read("a")
	wantOutline(t, read, "user: one", "assistant: 1", "user: four", "assistant: 4", "user: six")
	var changes []session.Change
	for _, rewind := range read.Rewound {
		providertest.Equal(t, "turns", rewind.Turns, 2)
		changes = append(changes, rewind.Changes...)
	}
	providertest.Equal(t, "rewound changes", changes, slices.Concat(
		adding("/p/two"), []session.Change{{Path: filepath.Join("/p", "old"), Operation: session.Deleted}},
		adding("/p/three")))
}

func TestForkThatSaidNothingYet(t *testing.T) {
	s := newStore(t)
	s.write("a",
		numbered(0, meta("a", paginated), typed("one"), said("1"), typed("two"), event("turn_aborted", ""),
			typed("later"), said("2"))...)
	s.write("b", numbered(5, meta("b", basedOn("a", 5)+`,"forked_from_id":"a"`))...)
	providertest.Facts{Title: "one", Parent: "a", Stop: session.Interrupted, Prompts: []string{"one", "two"}}.Check(t,
		s.read("b"))
}

func TestBaseMayBeArchived(t *testing.T) {
	s := newStore(t, "testdata/home")
	parent, _ := s.Locate("01a2d382-eff7-7231-a1b7-9e1fdf4d629f")
	must(t, os.Rename(parent.Path, s.path("archived_sessions", filepath.Base(parent.Path))))
	fork := s.read(forkID)
	providertest.Equal(t, "turns", len(fork.Turns), 9)
	providertest.Equal(t, "archived", fork.Archived, false)
}

func TestBrokenChains(t *testing.T) {
	s := newStore(t)
	s.write("orphan", numbered(5, meta("orphan", basedOn("../gone", 5)), typed("mine"))...)
	s.write("self", numbered(5, meta("self", basedOn("self", 9)), typed("mine"))...)
	s.write("x", numbered(5, meta("x", basedOn("y", 5)), typed("mine"))...)
	s.write("y", numbered(0, meta("y", basedOn("x", 9)))...)
	for id, warning := range map[string]string{
		"orphan": "is not in", "self": "its own ancestor", "x": "its own ancestor",
	} {
		read := s.read(id)
		wantOutline(t, read, "user: mine")
		wantWarning(t, read, warning)
	}
}

func TestRollback(t *testing.T) {
	rollBack := func(n int) string { return event("thread_rolled_back", fmt.Sprint(`,"num_turns":`, n)) }
	s := readLines(t, typed("one"), said("1"), typed("two"), added("x", "/p/a"), typed("three"), rollBack(0),
		rollBack(-1), rollBack(2), typed("four"))
	wantOutline(t, s, "user: one", "assistant: 1", "user: four")
	providertest.Equal(t, "rewinds", s.Rewound, []session.Rewind{{After: 2, Turns: 3, Changes: adding("/p/a")}})

	stepwise := readLines(t, typed("one"), said("1"), typed("two"), added("x", "/p/a"), typed("three"),
		spawnOf("1", "gone"), rollBack(1), rollBack(1),
		typed("four"), said("4"), typed("five"), said("5"))
	providertest.Equal(t, "rewinds, step by step", stepwise.Rewound, []session.Rewind{
		{After: 2, Turns: 4, Changes: adding("/p/a")},
	})
	providertest.Equal(t, "warnings", stepwise.Warnings, nil)

	wantOutline(t, readLines(t, typed("one"), rollBack(1<<40), typed("one")), "user: one")
}

func spawnOf(id, thread string) string {
	return function(id, "spawn_agent", `{"task_name":"helper","message":"gAAAAABsecret"}`) + "\n" +
		output(id, `{"agent_id":"`+thread+`"}`)
}

func childOf(parent string) string {
	return `,"source":{"subagent":{"thread_spawn":{"parent_thread_id":"` + parent + `"}}}`
}

func TestSubagents(t *testing.T) {
	s := newStore(t)
	s.write("a", meta("a", ""), typed("go"), spawnOf("1", "b"), spawnOf("2", "gone"))
	s.write("b", meta("b", childOf("a")), typed("help"), spawnOf("1", "c"))
	s.write("c", meta("c", childOf("b")), typed("help more"), added("x", "/p/deep"), spawnOf("1", "a"),
		spawnOf("2", "b"))
	read := s.read("a")
	providertest.Facts{Prompts: []string{"go"}, Calls: 2, Changed: []string{"deep"}}.Check(t, read)
	providertest.Equal(t, "an encrypted task", calls(read)[0].Subject, "helper")
	wantWarning(t, read, `subagent "gone" is missing`)
	if child := s.header("c"); !child.Subagent || child.ParentID != "b" {
		t.Errorf("the subagent's header is %+v", child)
	}
}

func TestFilesHoldAllThatIsRead(t *testing.T) {
	s := newStore(t, "testdata/home")
	refs, err := s.Scan()
	must(t, err)
	want := map[string]int{rewoundID: 2, forkID: 2, delegatorID: 2}
	for _, ref := range refs {
		files := s.Files(ref)
		providertest.Equal(t, ref.ID, len(files), max(1, want[ref.ID]))
		if !slices.Contains(files, ref.Path) {
			t.Errorf("the files of %s lack its own: %q", ref.ID, files)
		}
	}
	unseen := refs[0]
	unseen.Path = s.rolloutPath("new")
	providertest.Equal(t, "a session since the scan", s.Files(unseen), nil)
}

func TestHeaderSkipsTheMiddle(t *testing.T) {
	s := newStore(t)
	filler := strings.Repeat(event("turn_aborted", "")+"\n"+said(strings.Repeat("x", 1000))+"\n", 50)
	// A rollback of everything shows if anything reads that far in.
	trap := event("thread_rolled_back", `,"num_turns":9`)
	s.write("a", meta("a", ""), typed("one"), said("1"), said("2"), filler, trap, filler, typed("two"), said("2"))
	providertest.Equal(t, "title", s.header("a").Title, "one")
	providertest.Equal(t, "title of the whole", providertest.Read(t, s.Provider, "a").Title, "two")
}

func TestAStampCoversEveryFileThatIsRead(t *testing.T) {
	// As in Codex's own files, the base is named only after long instructions.
	forkOf := func(id, parent string) string {
		instructions := `,"source":"cli","base_instructions":"` + strings.Repeat("x", 20_000) + `"`
		return meta(id, `,"forked_from_id":"`+parent+`"`+instructions+basedOn(parent, 9))
	}
	for changed, want := range map[string][]string{
		"root":     {"fork", "fork2", "root"},
		"fork":     {"fork", "fork2"},
		"helper":   {"fork", "fork2", "helper", "root"},
		"helper2":  {"fork", "fork2", "helper", "helper2", "root"},
		"stranger": {"stranger"},
	} {
		s := newStore(t)
		s.write("root", meta("root", `,"source":"cli"`), typed("secret"), spawnOf("1", "helper"))
		s.write("fork", forkOf("fork", "root"))
		s.write("fork2", forkOf("fork2", "fork"), typed("mine"))
		s.write("helper", meta("helper", childOf("root")), typed("help"), spawnOf("1", "helper2"))
		s.write("helper2", meta("helper2", childOf("helper")), typed("help more"))
		s.write("stranger", meta("stranger", `,"source":"cli"`))
		before := providertest.ScanContent(t, s.Provider)
		stale := func() []string {
			return ids(slices.DeleteFunc(slices.Clone(before), func(ref provider.Ref) bool {
				now, _ := s.Locate(ref.ID)
				s.CoverBulk(&now)
				return now == ref
			}))
		}
		providertest.Equal(t, "before any change", stale(), nil)
		s.write(changed, strings.TrimSpace(s.content(changed)), said("more"))
		providertest.Equal(t, changed+" grew", stale(), want)
		before = providertest.ScanContent(t, s.Provider)
		must(t, os.Remove(s.rolloutPath(changed)))
		providertest.Equal(t, changed+" was deleted", stale(), want)
		if changed == "root" {
			wantOutline(t, s.read("fork2"), "user: mine")
		}
	}
}

func (s store) content(name string) string {
	data, err := os.ReadFile(s.rolloutPath(name))
	must(s.t, err)
	return string(data)
}

func TestLinksInALargeStoreAreRememberedUntilTheirFileChanges(t *testing.T) {
	s := newStore(t)
	for i := range 60 {
		s.write(fmt.Sprint("other", i), meta("other", `,"source":"cli"`))
	}
	s.write("a", meta("a", ""))
	s.write("b", meta("b", ""))
	filesOf := func(id string) int {
		refs, err := s.Scan()
		must(t, err)
		scanned := refs[slices.IndexFunc(refs, func(ref provider.Ref) bool { return ref.ID == id })]
		located, _ := s.Locate(id)
		providertest.Equal(t, "Locate beside Scan", located, scanned)
		return len(s.Files(scanned))
	}
	s.write("child", meta("child", childOf("a")))
	providertest.Equal(t, "files", []int{filesOf("a"), filesOf("a"), filesOf("b")}, []int{2, 2, 1})
	memos, _ := filepath.Glob(filepath.Join(s.Env.CacheDir(), "stamps", "codex-*"))
	providertest.Equal(t, "memos", len(memos), 1)

	s.write("child", meta("child", childOf("b")), typed("moved"))
	providertest.Equal(t, "files after an edit", []int{filesOf("a"), filesOf("b")}, []int{1, 2})
	s.put(memos[0], "damaged")
	providertest.Equal(t, "files with a damaged memo", filesOf("b"), 2)
}
