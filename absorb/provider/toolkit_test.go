package provider_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

// readLines reads a format with one short key for each kind of record.
func readLines(r *provider.Reader) error {
	for record := range r.Records(r.Path) {
		addRecord(r, record)
	}
	r.SetTitle(r.Document(filepath.Join(filepath.Dir(r.Path), r.ID+".json")).Get("title").Text())
	return nil
}

func addRecord(r *provider.Reader, record provider.Value) {
	turn := session.Turn{Time: record.Get("at").Time(), Text: record.Get("text").Text()}
	switch record.Get("is").Text() {
	case "user":
		r.Prompt(turn)
	case "reply":
		r.Reply(turn)
	case "call":
		r.AddCall(turn.Time, r.NewCall("", record.Get("name").Text(), record.Get("input")))
	case "result":
		r.NextUnanswered().Answer(session.Result{Output: record.Get("blocks.0.out").Payload()})
	}
}

func line(kind, text string) string { return fmt.Sprintf(`{"is":%q,"text":%q}`, kind, text) }

func fileCLI(globs ...string) *provider.CLI {
	return &provider.CLI{
		Source: "test", Program: "test", HeaderFromEnds: true,
		Store: provider.Files{Globs: globs, Sidecars: []string{"{id}.json", "{id}"}, Read: readLines},
	}
}

func write(t testing.TB, home, name string, lines ...string) string {
	t.Helper()
	path := filepath.Join(home, name)
	providertest.Write(t, path, lines...)
	return path
}

// oneSession returns a provider whose session "s" has the given lines.
func oneSession(t testing.TB, lines ...string) *provider.Base {
	t.Helper()
	home := t.TempDir()
	write(t, home, "s.jsonl", lines...)
	return provider.New(fileCLI("{id}.jsonl"), host.At(home))
}

func TestGlobsGiveTheID(t *testing.T) {
	for glob, name := range map[string]string{
		"p/*/{id}.jsonl":          "p/shop/a_1.jsonl",
		"p/*/*_{id}.jsonl":        "p/shop/2026-01-01_a_1.jsonl",
		"p/{id}/events.jsonl":     "p/a_1/events.jsonl",
		"p/{id}/{id}.chat.json":   "p/a_1/a_1.chat.json",
		"p/**/rollout-{id}.jsonl": "p/2026/01/rollout-a_1.jsonl",
	} {
		home := t.TempDir()
		path := write(t, home, name)
		write(t, home, filepath.Dir(name)+"/notes.txt")
		write(t, home, "p/empty/-option.jsonl")
		p := provider.New(fileCLI(glob), host.At(home))
		refs, err := p.Scan()
		located, _ := p.Locate("a_1")
		providertest.Equal(t, glob, []any{refs, located.Path, err}, []any{[]provider.Ref{located}, path, nil})
		if near, ok := p.Locate("1"); ok {
			t.Errorf("%s: a part of the id found %s", glob, near.Path)
		}
	}
}

func TestAStampFollowsTheTranscriptAndItsSidecars(t *testing.T) {
	p := oneSession(t, line("user", "one"))
	changes := map[string]func(){
		"a sidecar":         func() { write(t, p.Home, "s.json", `{"title":"Named"}`) },
		"a subagent's file": func() { write(t, p.Home, "s/agents/a.jsonl", line("user", "x")) },
	}
	if runtime.GOOS != "windows" {
		changes["an edit that keeps the size and the time"] = func() {
			path := filepath.Join(p.Home, "s.jsonl")
			before, _ := os.Stat(path)
			time.Sleep(20 * time.Millisecond) // a tick of the file system's clock
			_ = os.Chtimes(write(t, p.Home, "s.jsonl", line("user", "two")), time.Time{}, before.ModTime())
		}
	}
	for name, change := range changes {
		before, _ := p.Scan()
		change()
		if after, _ := p.Scan(); after[0].Stamp == before[0].Stamp {
			t.Errorf("the stamp is the same after %s", name)
		}
	}
	ref, _ := p.Locate("s")
	providertest.Equal(
		t,
		"files and title",
		[]any{len(p.Files(ref)), providertest.Read(t, p, "s").Title},
		[]any{3, "Named"},
	)
}

func TestAListHasOneCopyAndASearchHasBoth(t *testing.T) {
	home := t.TempDir()
	older := write(t, home, "a/s.jsonl", line("user", "older"))
	newer := write(t, home, "b/s.jsonl", line("user", "newer"))
	if err := os.Chtimes(older, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	p := provider.New(fileCLI("*/{id}.jsonl"), host.At(home))
	listed, _ := p.Scan()
	all, _ := p.ScanWithCopies()
	providertest.Equal(t, "listed", []any{len(listed), listed[0].Path}, []any{1, newer})
	h, _ := p.Header(all[0])
	providertest.Equal(t, "the other copy", []any{len(all), all[0].Superseded, h.Title}, []any{2, true, "older"})
}

func TestARecordThatFollowsATornOneIsKept(t *testing.T) {
	const torn = `{"is":"reply","usage":{"in":{"n":1}},"text":"a \"{quoted}\" reply"}`
	for cut := 1; cut < len(torn); cut++ {
		s := providertest.Read(
			t,
			oneSession(t, torn[:cut]+line("user", `say "}"`), torn[:cut], line("reply", "ok")),
			"s",
		)
		providertest.Equal(t, torn[:cut], providertest.Outline(s.Turns), []string{`user: say "}"`, "assistant: ok"})
		if len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], "2 damaged records") {
			t.Errorf("%s: warnings = %q", torn[:cut], s.Warnings)
		}
	}
}

func TestPayloadsAreFoundAgainInTheFile(t *testing.T) {
	p := oneSession(t, "\ufeff"+line("user", "go"),
		`  {"is":"call", "name":"x", "input": {"query": "é"}}`, `{"is":"call","name":"y","input":"free text"}`,
		`{"is":"call","name":"z","input":"{\"query\":\"nested\"}"}`,
		`{"blocks": [ {"n":1, "out" : "a\nb"} ], "is":"result"}`, `{"is":"result","blocks":[{"out":[{"text":"c"}]}]}`)
	var got []string
	for _, call := range providertest.Read(t, p, "s").Turns[1].Calls {
		got = append(got, call.Subject, call.Input.Text(), call.Output.Text(), string(call.Status))
	}
	providertest.Equal(t, "calls", got, []string{
		"é", `{"query": "é"}`, "a\nb", "ok",
		"", `{"input":"free text"}`, "c", "ok",
		"nested", `{"query":"nested"}`, "", "unanswered",
	})
}

func TestAHeaderFromTheEndsIsThatOfAFullRead(t *testing.T) {
	kinds := rapid.SampledFrom([]string{"user", "reply", "call", "noise", "noise"})
	sizes := rapid.SampledFrom([]int{1, 100, 20_000, 200_000})
	lines := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string {
		text := strings.Repeat("x", sizes.Draw(t, "size"))
		return fmt.Sprintf(`"is":%q,"text":%q}`, kinds.Draw(t, "kind"), text)
	}), 1, 12)
	for seed := range 60 {
		records := lines.Example(seed)
		for i := range records {
			records[i] = fmt.Sprintf(`{"at":%d,%s`, 1_700_000_000+i, records[i])
		}
		p := oneSession(t, records...)
		ref, _ := p.Locate("s")
		h, _ := p.Header(ref)
		providertest.Equal(t, fmt.Sprint("seed ", seed), h, providertest.Read(t, p, "s").Header)
	}
}

func TestATreeKeepsTheBranchOfItsLastRecord(t *testing.T) {
	node := func(id, parent, kind string) string {
		return fmt.Sprintf(`{"id":%q,"parent":%s,"is":%q,"text":%[1]q}`, id, parent, kind)
	}
	home := t.TempDir()
	write(t, home, "s.jsonl", `{"id":"s","is":"user","text":"outside"}`,
		node("dropped", "null", "user"), node("a", "null", "user"), node("b", `"a"`, "reply"),
		node("c", `"b"`, "user"), node("d", `"c"`, "reply"), node("e", `"b"`, "user"), node("f", `"lost"`, "reply"))
	read := func(r *provider.Reader) error {
		r.AddTree(r.Path, "id", "parent", addRecord)
		return nil
	}
	cli := &provider.CLI{Store: provider.Files{Globs: []string{"{id}.jsonl"}, Read: read}}
	s := providertest.Read(t, provider.New(cli, host.At(home)), "s")
	providertest.Equal(t, "turns", providertest.Outline(s.Turns),
		[]string{"user: outside", "user: a", "assistant: b", "user: e", "assistant: f"})
	providertest.Equal(t, "rewinds", s.Rewound, []session.Rewind{{After: 1, Turns: 1}, {After: 3, Turns: 2}})
}

func TestAnotherCLIsToolIsUnderstood(t *testing.T) {
	p := oneSession(t, `{"is":"call","name":"edit","input":{"target":"/a.go"}}`)
	providertest.Equal(t, "alone", providertest.Read(t, p, "s").Turns[0].Calls[0].Kind, session.OtherTool)
	withEdit := func(subject string) provider.Provider {
		return provider.New(
			&provider.CLI{Tools: provider.Tools{{Name: "edit", Kind: session.EditTool, Subject: subject}}},
			p.Env,
		)
	}
	provider.Register(p, withEdit("path"), withEdit("target"))
	providertest.Equal(t, "registered", providertest.Read(t, p, "s").Turns[0].Calls[0].Changes,
		[]session.Change{{Path: "/a.go", Operation: session.Modified}})
}

func TestCommandLinesComeFromTheDescription(t *testing.T) {
	h := session.Header{Key: session.Key{ID: "s"}}
	cli := &provider.CLI{Program: "x", Resume: []string{"--resume=" + provider.ID}}
	p := provider.New(cli, host.At("/"))
	providertest.Equal(t, "without a first prompt", [][]string{p.Start(""), p.Resume(h), p.Start("hi"), p.Fork(h, "")},
		[][]string{{"x"}, {"x", "--resume=s"}, nil, nil})
	cli.FirstPrompt = []string{"--", provider.PromptText}
	providertest.Equal(t, "a prompt stays text", p.Start("{id}"), []string{"x", "--", "{id}"})
}

func FuzzRecords(f *testing.F) {
	f.Add(
		line(
			"user",
			"a",
		) + "\n" + `{"is":"call","input":[1]}` + "\n" + `{"is":"res{"is":"result","blocks":[{"out":"x"}]}`,
	)
	home := f.TempDir()
	p := provider.New(fileCLI("{id}.jsonl"), host.At(home))
	f.Fuzz(func(t *testing.T, text string) {
		write(t, home, "s.jsonl", text)
		s := providertest.Read(t, p, "s")
		providertest.Check(t, s)
		if slices.ContainsFunc(providertest.Calls(s.Turns), func(c session.Call) bool { return c.Input.Size() == 0 }) {
			t.Error("a call has no input")
		}
	})
}
