package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"session-absorb/absorb/provider/providertest"
)

func TestABadLineLosesNothingElse(t *testing.T) {
	deep := strings.Repeat("[", 200_000) + strings.Repeat("]", 200_000)
	for name, c := range map[string]struct {
		line    string
		damaged bool
	}{
		"half a record": {says("a>b", "lost")[:60], true},
		"not JSON":      {"<<<<<<< HEAD", true},
		"not an object": {"[1]", true},
		"zeroes":        {strings.Repeat("\x00", 4096), true},
		"deep nesting": {
			`{"type":"assistant","message":{"content":[{"type":"tool_use","input":` + deep + `}]}}`, true,
		},
		"an unknown record": {`{"type":"novelty","message":{"role":"user","content":"no"}}`, false},
		"an unknown block":  {user("a>b", []object{{"type": "novelty", "text": "no"}}), false},
		"wrong types": {`{"type":"user","uuid":1,"parentUuid":[],"timestamp":{},"cwd":2,"origin":3,` +
			`"isMeta":"x","message":{"content":[4,null,{"type":"text","text":5}]}}`, false},
		"an orphan result": {result("a>b", "none", "x"), false},
		"20 MB":            {result("a>b", "none", strings.Repeat("x", 20<<20)), false},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t).read(user("a", "one"), c.line, user("b>c", "two"))
			hasOutline(t, s, "user: one", "user: two")
			if c.damaged != (len(s.Warnings) == 1 && strings.Contains(s.Warnings[0], s.Path)) {
				t.Errorf("warnings = %q", s.Warnings)
			}
		})
	}
}

func TestEveryCutOfTheLastLine(t *testing.T) {
	st := newStore(t)
	last := `{"parentUuid":"b","type":"user","message":{"content":"two"},"uuid":"c","origin":{"kind":"human"}}`
	for cut := 1; cut < len(last); cut++ {
		s := st.read(user("a", "one"), says("a>b", "1"), last[:cut])
		hasOutline(t, s, "user: one", "assistant: 1")
		equal(t, "warnings for "+last[:cut], len(s.Warnings), 1)
	}
}

func TestRecordWrittenAfterHalfOfAnother(t *testing.T) {
	for _, half := range []string{says("a>b", "lost")[:60], `{"type":"api-request","id":"x`, "\x00\x00"} {
		s := newStore(t).read(user("a", "one"),
			half+`{"parentUuid":"b","type":"user","message":{"content":"two"},"uuid":"c"}`)
		hasOutline(t, s, "user: one", "user: two")
		equal(t, "warnings", len(s.Warnings), 1)
	}
}

func TestInvalidUTF8(t *testing.T) {
	lines := []string{
		user("a~", "caf~ ^", object{"cwd": "/~", "gitBranch": "~"}),
		assistant("a~>b", "m", use("~", "Write", object{"file_path": "/~"})), result("b>c", "~", "~"),
	}
	s := newStore(t).read(strings.NewReplacer("~", "\xe9", "^", `\ud83d`).Replace(strings.Join(lines, "\n")))
	hasOutline(t, s, "user: caf\ufffd \ufffd", "assistant: [Write ok]")
}

func TestPromptOfTwentyMegabytes(t *testing.T) {
	s := newStore(t).read(user("a", strings.Repeat("word ", 4<<20)), says("a>b", "1"))
	equal(t, "length", len(s.Turns[0].Text), 20<<20-1)
	equal(t, "title", s.Title[:9], "word word")
}

func TestFloodsOfTags(t *testing.T) {
	const opening = "<system-reminder>"
	const element = opening + "</system-reminder>"
	for _, tags := range []string{"<", opening, "`" + opening, element, "\n" + element} {
		flood := strings.Repeat(tags, 10_000)
		s := newStore(t).read(user("a", "one </b>"+flood), assistant("a>b", "m", use("1", "Bash", nil)),
			result("b>c", "1", "out"+flood))
		equal(t, "texts", s.Turns[0].Text[:3]+calls(s)[0].Output.Text()[:3], "oneout")
	}
}

func TestFileWithoutTurnsIsNeverSilent(t *testing.T) {
	for _, line := range []string{`{"kind":"a future format"}`, user("a", "<command-name>/exit</command-name>"), ""} {
		s := newStore(t).read(line)
		if s.HasPrompt || s.UpdatedAt.IsZero() || len(s.Warnings) != 1 ||
			!strings.Contains(s.Warnings[0], "holds no messages") {
			t.Errorf("%q gives %+v with warnings %q", line, s.Header, s.Warnings)
		}
	}
}

// Whatever records are lost, repeated or out of order, the session is well formed.
func TestShuffledRecords(t *testing.T) {
	lines := slices.Concat(messageLines(t, sampleHome, "3"), messageLines(t, sampleHome, "4"),
		messageLines(t, choicesHome, "9"))
	edits := rapid.SliceOfN(rapid.IntRange(0, 1<<16), 7, 7)
	for seed := range 30 {
		at := edits.Example(seed)
		start := (at[0] + 7*seed) % (len(lines) - 24)
		part := slices.Clone(lines[start : start+24])
		part[at[1]%24], part[at[2]%24] = part[at[2]%24], part[at[1]%24]
		part = slices.Insert(part, at[3]%24, part[at[4]%24])
		part = slices.Insert(part, at[5]%24, lines[(at[5]+seed)%len(lines)])
		part = slices.Delete(part, at[6]%24, at[6]%24+1)
		st := newStore(t)
		st.ref(part...)
		providertest.Check(t, providertest.Read(t, st.Provider, scriptID))
		if t.Failed() {
			t.Fatalf("seed %d failed", seed)
		}
	}
}

// messageLines returns the records of a sample that bear on its turns.
func messageLines(t testing.TB, home, digit string) (lines []string) {
	paths, _ := filepath.Glob(home + "/.claude/projects/*/" + digit + "*" + extension)
	data, err := os.ReadFile(paths[0])
	must(t, err)
	for line := range strings.SplitSeq(string(data), "\n") {
		if strings.Contains(line, `"parentUuid"`) && !strings.Contains(line, `"renderedRole"`) ||
			strings.Contains(line, "queue") {
			lines = append(lines, line)
		}
	}
	return lines
}

func FuzzRead(f *testing.F) {
	lines := slices.Concat(messageLines(f, sampleHome, "3"), messageLines(f, choicesHome, "9"))
	for chunk := range slices.Chunk(lines, 6) {
		f.Add(strings.Join(chunk, "\n"))
	}
	f.Add(strings.Join(taskCalls(object{"subject": "a"}, object{"taskId": "1", "status": "completed"}), "\n"))
	st := newStore(f)
	f.Fuzz(func(t *testing.T, transcript string) {
		st.t = t
		st.read(transcript[:min(len(transcript), wholeFile-1)])
	})
}

// BenchmarkRead reads a recorded session, repeated to 20 MB under new ids.
func BenchmarkRead(b *testing.B) {
	data, err := os.ReadFile(sampleHome + "/.claude/projects/-home-dev-shop/22222222-2222-4222-8222-222222222222.jsonl")
	must(b, err)
	var copies []string
	for i := range (20 << 20) / len(data) {
		mark := fmt.Sprint(i)
		copies = append(copies, strings.NewReplacer(`"parentUuid":null`, `"parentUuid":"lost"`, `uid":"`, `uid":"`+mark,
			"toolu_", "toolu_"+mark, "msg_", "msg_"+mark).Replace(string(data)))
	}
	st := newStore(b)
	ref := st.ref(copies...)
	b.SetBytes(ref.Size)
	for b.Loop() {
		s, err := st.Read(ref)
		must(b, err)
		if got := len(calls(s)); got != 11*len(copies) {
			b.Fatalf("read %d calls", got)
		}
		must(b, s.Close())
	}
}
