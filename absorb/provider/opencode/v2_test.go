package opencode

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
	"session-absorb/absorb/sqlite"
)

// testdata/v2-home holds the conversation's tables as OpenCode 2.2.5 wrote them for a mock model.
const (
	cartV2  = "ses_d28418a60ffeA8XlF2bexgPHBk"
	forkV2  = "ses_d28417457ffe29Rg5vmPb1CHSw"
	sleepV2 = "ses_d284172d0ffeJ0nNHlumphkw9e"
)

func storeV2(t *testing.T) *fixture {
	t.Helper()
	s := &fixture{Provider: New(host.At(providertest.Home(t, "testdata/v2-home"))), t: t}
	s.path = filepath.Join(s.Home, mainDatabase)
	var err error
	if s.db, err = sqlite.Open(s.path, time.Second, "synchronous(off)"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.db.Close() })
	return s
}

func TestVersion2Home(t *testing.T) {
	prompts := []string{
		"Fix the cart total. Never touch tax.js.", "Delegate the docs.", "Look at it.", "/care the cart",
		"Ask me.", "Read the env.",
	}
	changed := []string{"cart.js", "docs.md", "notes.md"}
	providertest.Run(t, providertest.Suite{
		New: newProvider, Home: "testdata/v2-home",
		Noise: []string{"Overwrite the notes", "executed by the user", "great care"},
		Sessions: map[string]providertest.Facts{
			cartV2: {
				Title: "Cart total", Cwd: shop, Model: "mock-1", Stop: session.Answered,
				Prompts: prompts, LastReply: "Could not.", Calls: 9, Changed: changed,
			},
			forkV2: {Parent: cartV2, Prompts: append(slices.Clone(prompts), "A fork."), Calls: 9, Changed: changed},
			sleepV2: {
				Stop: session.Interrupted, Prompts: []string{"Sleep."}, Calls: 1,
				Outline: []string{"user: Sleep.", "assistant: Sleeping. [shell interrupted]"},
			},
		},
	})
}

func TestWhatVersion2Records(t *testing.T) {
	s := sample(t, "v2-home", cartV2)
	outline := providertest.Outline(s.Turns)
	providertest.Equal(t, "the first request", outline[1:5], []string{
		"assistant: Looking. [read ok]", "assistant: [edit ok] [edit failed] [write ok]",
		"assistant: [shell failed 1]", "assistant: The test still fails.",
	})
	const summary = "summary (keeps 2): ## Objective\n- Fix the cart total.\n\n## Next Move\n1. Rerun the test."
	providertest.Equal(t, "the compaction is there", slices.Contains(outline, summary), true)
	providertest.Equal(t, "the prompt's images", len(s.Turns[5].Images), 1)
	providertest.Equal(
		t,
		"the user's command",
		[]any{s.Shell[0].After, s.Shell[0].Exit, s.Shell[0].Output.Text()},
		[]any{5, 3, "mine\n"},
	)
	providertest.Equal(t, "the undo", s.Rewound, []session.Rewind{{After: len(s.Turns), Turns: 3}})

	calls := providertest.Calls(s.Turns)
	providertest.Equal(t, "a new file", calls[3].Changes[0].Operation, session.Added)
	providertest.Equal(t, "the subagent's answer", calls[5].Output.Text(), "Wrote docs.md.")
	providertest.Equal(t, "a result's image", calls[6].Details().Images[0].MediaType, "image/png")
	providertest.Equal(
		t,
		"choices",
		calls[7].Details().Choices,
		[]session.Choice{{Question: "Round up?", Answer: "Yes"}},
	)
	providertest.Equal(
		t,
		"a refusal",
		[]any{calls[8].Status, calls[8].Details().Feedback},
		[]any{session.Refused, "Stay in the project."},
	)
}

func TestALimitInVersion2(t *testing.T) {
	for _, kind := range []string{"provider.quota", "provider.rate-limit"} {
		s := storeV2(t)
		s.exec(
			`UPDATE session_message SET data = json_object('outcome', 'failed',
				'error', json_object('type', ?, 'message', 'Wait.'))
			WHERE session_id = ? AND type = 'idle'`,
			kind,
			sleepV2,
		)
		ref, _ := s.Locate(sleepV2)
		h, err := s.Header(ref)
		providertest.Equal(t, kind, []any{h.Stop, h.StopDetail, err}, []any{session.RateLimited, "Wait.", nil})
	}
}

func TestASharedSessionIsTakenFromTheVersionThatChangedItLast(t *testing.T) {
	s := sessionStore(t)
	s.add(prompt, text("before the upgrade"))
	s.exec("DROP TABLE session_message; DROP TABLE event; DROP TABLE event_sequence")
	s.exec("ATTACH ? AS newer; CREATE TABLE session_v2 AS SELECT * FROM newer.session_v2", storeV2(t).path)
	s.exec("CREATE TABLE session_message (id, session_id, type, seq, time_created, time_updated, data)")
	wantScan(t, s.Provider, 4, "")
	s.exec(`INSERT INTO session_v2 (id, directory, time_created, time_updated) VALUES (?, '/', 1, 1)`, testID)
	s.exec(`INSERT INTO session_message VALUES ('m', ?, 'user', 1, 1, 1, '{"text":"after the upgrade"}')`, testID)
	wantScan(t, s.Provider, 4, "")
	s.wantOutline("user: after the upgrade")
	s.exec("UPDATE session SET time_updated = 2")
	s.wantOutline("user: before the upgrade")
}

func TestRoundTripThroughVersion2(t *testing.T) {
	s := storeV2(t)
	cwd := host.Real(t.TempDir())
	s.exec("UPDATE session_v2 SET directory = ?", filepath.ToSlash(cwd))
	for seed := range 40 {
		want := providertest.Sessions(s.Accepts(cwd), cwd).Example(seed)
		got := providertest.Read(t, s, s.imported(want))
		providertest.Check(t, got)
		providertest.Equal(t, "content", providertest.Content(got.Turns), providertest.Content(want.Turns))
	}
}

func TestVersion2IsCallerAndForksInItsMinimalInterface(t *testing.T) {
	id, inside := New(host.At(os.DevNull, "OPENCODE_SESSION_ID="+cartV2)).Caller()
	providertest.Equal(t, "caller", []any{id, inside}, []any{cartV2, true})
	s := storeV2(t)
	var launcher provider.Launcher = s
	providertest.Equal(t, "fork", launcher.Fork(providertest.Read(t, s, cartV2).Header, "Why?"),
		[]string{program, "mini", "--session", cartV2, "--fork", "--prompt=Why?"})
}
