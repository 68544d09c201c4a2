package claude

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

// filler is bookkeeping that takes a file past the size at which it is read whole.
func filler(size int) string {
	return `{"type":"api-request-blob","text":"` + strings.Repeat("x", size) + `"}`
}

// atBothSizes reads a transcript as it is, and with a gap between its parts.
func atBothSizes(t *testing.T, head, tail []string, check func(*session.Session)) {
	t.Helper()
	check(newStore(t).read(slices.Concat(head, tail)...))
	check(newStore(t).read(slices.Concat(head, []string{filler(300_000)}, tail)...))
}

func TestTitles(t *testing.T) {
	custom := func(title string) string { return `{"type":"custom-title","customTitle":"` + title + `"}` }
	const generated = `{"type":"ai-title","aiTitle":"Generated"}`
	legacy := func(leaf string) string { return `{"type":"summary","summary":"Legacy","leafUuid":"` + leaf + `"}` }
	for name, c := range map[string]struct {
		head, tail []string
		want       string
	}{
		"the first prompt":      {nil, nil, "Fix the cart"},
		"generated":             {[]string{legacy("b")}, []string{generated}, "Generated"},
		"generated once, early": {[]string{generated}, nil, "Generated"},
		"a rename beats it":     {[]string{custom("Mine")}, []string{generated}, "Mine"},
		"the last rename": {
			[]string{custom("Old")}, []string{custom("Mine"), custom("[TMS01] Mine"), generated}, "[TMS01] Mine",
		},
		"a rename to nothing":        {nil, []string{custom(" "), generated}, "Generated"},
		"legacy":                     {[]string{legacy("c")}, nil, "Legacy"},
		"legacy, of another session": {[]string{legacy("elsewhere")}, nil, "Fix the cart"},
		"a title inside another line": {
			nil, []string{`{"type":"call-started","title":` + custom("No") + `}`}, "Fix the cart",
		},
	} {
		t.Run(name, func(t *testing.T) {
			head := append(c.head, user("z", "<command-name>/model</command-name>"), user("z>a", "Fix\n the cart"),
				says("a>b", "1"))
			atBothSizes(t, head, append([]string{says("b>c", "2")}, c.tail...), func(s *session.Session) {
				equal(t, "title", s.Title, c.want)
				equal(t, "named", s.Named, c.want != "Fix the cart")
			})
		})
	}
}

func TestTitleAfterAPromptOfOnlyAnImage(t *testing.T) {
	image := object{"type": "image", "source": object{"media_type": "image/png", "data": "AAAA"}}
	equal(t, "title", readLines(t, user("a", []object{image}), user("a>b", "Fix it")).Title, "Fix it")
}

func TestRenameFarFromBothEnds(t *testing.T) {
	st := newStore(t)
	st.write(scriptID+"/custom-title.json", `{"customTitle":"Mine"}`)
	s := st.read(user("a", "go"), says("a>b", "1"), filler(100_000), filler(1),
		`{"type":"custom-title","customTitle":"Mine"}`, filler(100_000))
	equal(t, "title", s.Title, "Mine")
}

func TestHowItStopped(t *testing.T) {
	synthetic := func(words string, fields object) string {
		return treeRecord("assistant", "c>d", fields,
			object{"message": object{"model": "<synthetic>", "content": []object{text(words)}}})
	}
	for name, c := range map[string]struct {
		lines []string
		want  session.Stop
	}{
		"a prompt": {nil, session.Unfinished},
		"a reply":  {[]string{says("c>d", "2")}, session.Answered},
		"a reply, then a ! command": {
			[]string{says("c>d", "2"), user("d>e", "<bash-input>ls</bash-input>")}, session.Answered,
		},
		"a reply, then /exit": {
			[]string{says("c>d", "2"), user("d>e", "<command-name>/exit</command-name>")}, session.Answered,
		},
		"a thought": {[]string{assistant("c>d", "m", object{"type": "thinking"})}, session.Unfinished},
		"a call": {
			[]string{assistant("c>d", "m", text("2"), use("1", "Bash", nil))}, session.Unfinished,
		},
		"an interruption":        {[]string{user("c>d", "[Request interrupted by user]")}, session.Interrupted},
		"the CLI's filler reply": {[]string{synthetic("No response requested.", nil)}, session.Unfinished},
		"a rate limit": {
			[]string{synthetic("Slow down", object{"isApiErrorMessage": true, "error": "rate_limit"})},
			session.RateLimited,
		},
		"a usage limit with no code": {
			[]string{synthetic("5-hour limit reached ∙ resets 3pm", object{"isApiErrorMessage": true})},
			session.RateLimited,
		},
		"another error": {
			[]string{synthetic("Context limit reached", object{"isApiErrorMessage": true, "error": "invalid_request"})},
			session.Errored,
		},
		"an error that passed": {
			[]string{synthetic("x", object{"isApiErrorMessage": true}), says("d>e", "2")}, session.Answered,
		},
	} {
		t.Run(name, func(t *testing.T) {
			tail := append([]string{user("b>c", "two")}, c.lines...)
			atBothSizes(t, []string{user("a", "one"), says("a>b", "1")}, tail, func(s *session.Session) {
				equal(t, "stop", s.Stop, c.want)
				equal(t, "model", s.Model, "m")
			})
		})
	}
}

func TestFolderIsTheFirstAndBranchTheLast(t *testing.T) {
	later := object{"cwd": "/p/sub", "gitBranch": "fix", "timestamp": "2026-02-02T00:00:00Z"}
	head := []string{filler(50), user("a", "one", object{"gitBranch": "main"}), says("a>b", "1")}
	atBothSizes(t, head, []string{user("b>c", "two", later)}, func(s *session.Session) {
		equal(t, "header", fmt.Sprint(s.Cwd, " ", s.Branch, " ", s.CreatedAt.Month(), " ", s.UpdatedAt.Month()),
			"/p fix January February")
	})
}

// Most samples are small enough to be read whole, so they are made larger.
func TestSampleHeadersFromTheEnds(t *testing.T) {
	p := New(host.At(providertest.Home(t, sampleHome, choicesHome)))
	refs, err := p.Scan()
	must(t, err)
	equal(t, "sessions", len(refs), 10)
	for _, ref := range refs {
		want := providertest.Read(t, p, ref.ID).Header
		data, err := os.ReadFile(ref.Path)
		must(t, err)
		padded := strings.ReplaceAll(string(data), `"type":"attachment",`,
			`"type":"attachment","pad":"`+strings.Repeat("x", 20_000)+`",`)
		must(t, os.WriteFile(ref.Path, []byte(padded), 0o600))
		got, err := p.Header(ref)
		must(t, err)
		equal(t, ref.ID, got, want)
	}
}

func TestHeaderDoesNotReadTheMiddle(t *testing.T) {
	st := newStore(t)
	allocations := func(turns int) float64 {
		ref := st.ref(slices.Repeat([]string{user("a", "one"), says("a>b", "1")}, turns)...)
		return testing.AllocsPerRun(3, func() {
			_, err := st.Header(ref)
			must(t, err)
		})
	}
	if short, long := allocations(1000), allocations(20_000); long > short+10 {
		t.Errorf("%v allocations for a long session, and %v for a short one", long, short)
	}
}
