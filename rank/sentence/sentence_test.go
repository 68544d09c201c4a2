package sentence

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func analyze(speaker Speaker, text string) *Conversation {
	c := Analyze([]Message{{Speaker: speaker, Text: text}})
	c.Score(nil)
	return c
}

func TestSplitting(t *testing.T) {
	for text, want := range map[string]string{
		"It fails, e.g. on v1.2. Run `a. b` first! Why?":    "It fails, e.g. on v1.2.|Run `a. b` first!|Why?",
		"## Next\n1. Ship **it** today\n- Skip `**/*.go`":   "Next:|1. Ship it today|- Skip `**/*.go`",
		"Run it with:\n```sh\nmake run\n```\nThen wait.":    "Run it with: `make run`|Then wait.",
		"It reads:\n```\na\nb\nc\n```\nThat is the cause.":  "It reads: [code]|That is the cause.",
		"See [a.go](/p/a.go:3) and [#7](https://h/pull/7).": "See a.go and #7.",
		"| File | Why |\n|---|---|\n| a.go | stale |":       "File | Why|a.go | stale",
		"It is pushed.\n\n::git-push{cwd=\"/p\"}":           "It is pushed.",
		"缓存过期了。不要重启！":                                       "缓存过期了。|不要重启！",
		"A line that an editor wrapped because it had grown past the\nwidth of its window.": "" +
			"A line that an editor wrapped because it had grown past the|width of its window.",
		"A longer line that an editor wrapped because it had grown past the\nwidth of its window.": "" +
			"A longer line that an editor wrapped because it had grown past the width of its window.",
	} {
		var got []string
		for _, s := range analyze(Agent, text).Sentences {
			got = append(got, s.Text)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestRulesAreKnownByTheirWording(t *testing.T) {
	for text, want := range map[string]bool{
		"Don’t add dependencies.": true, "I don't want a cache here.": true, "We never log tokens.": true,
		"I don't see the button.": false, "It never fires.": false, "Must we keep it?": false,
		"Add a keeper class.":    false,
		"why do we always retry": false, "$ tool --never a=1 b=2": false,
		"Ändere niemals das Schema.": true, "Benenne die Funktion um.": false,
		"No toques la base de datos.": true, "N'ajoute aucune dépendance.": true, "Ajoute un test.": false,
		"Não altere o esquema.": true, "Не трогай базу.": true, "Тест не проходит.": false,
		"请不要改数据库。": true, "加一个测试。": false, "スキーマは変更しないでください。": true, "스키마를 바꾸지 마세요.": true,
	} {
		if got := analyze(User, text).Sentences[0].IsRule(); got != want {
			t.Errorf("%q is a rule: %v", text, got)
		}
	}
}

func TestFillers(t *testing.T) {
	for text, want := range map[string]bool{
		"Great work, thanks!": true, "Mach weiter": true, "请继续吧": true, "続けてください": true, "계속 진행해 주세요": true,
		"go test": false, "do 2": false, "继续修复登录": false, "Weiter mit dem Export": false,
	} {
		if IsFiller(text) != want {
			t.Errorf("%q is a filler: %v", text, !want)
		}
	}
}

func TestAShortAnswerIsGivenWhatItAnswers(t *testing.T) {
	options := "Which do you prefer?\n\na) Retry forever\nb) Give up at once\nc) Retry three times\n\nI lean to a."
	for _, c := range []struct{ prompt, reply, want string }{
		{"Yes, do c", options, "c) Retry three times"},
		{"yes", "It is fixed. Shall I push it?", "Shall I push it?"},
		{"Add a changelog entry for the new flag", "It is fixed. Shall I push it?", ""},
		{"Write a test", options, ""},
		{"yes", "It is fixed.", ""},
	} {
		got := ""
		if Answers(c.prompt, c.reply) {
			got = Answered(c.prompt, c.reply)
		}
		if got != c.want {
			t.Errorf("%q answers %q", c.prompt, got)
		}
	}
}

func TestAnItemBringsItsHeadingAndAQuestionItsAnswer(t *testing.T) {
	c := Analyze([]Message{
		{Speaker: User, Text: "Can the importer resume?"},
		{Speaker: Agent, Text: "No, it starts over.\n\nStill open:\n- Docs\n- Resuming", Closing: true, Request: 1},
	})
	for sentence, want := range map[int][]int{0: {0, 1}, 1: {1, 0}, 4: {4, 2}} {
		p := NewPicker(c)
		p.Add(sentence)
		if !slices.Equal(p.Steps[0], want) {
			t.Errorf("sentence %d came with %v", sentence, p.Steps)
		}
	}
}

func TestARepeatGivesWayToSomethingNew(t *testing.T) {
	c := analyze(Agent, "The lease expires early. The lease expires early! Mail goes out through a queue.")
	for i, need := range []float64{0.5, 0.4, 0.1} {
		c.Sentences[i].Need = need
	}
	p := NewPicker(c)
	p.Fill([]int{0, 1, 2}, 1000)
	if got := slices.Concat(p.Steps...); !slices.Equal(got, []int{0, 2, 1}) {
		t.Errorf("picked %v", got)
	}
}

func TestTheTableHasEveryFeature(t *testing.T) {
	if got := fitted().String(); got != strings.ReplaceAll(fittedTable, "\r", "") {
		t.Errorf("weights.txt does not match the features; run cmd/fit. It reads as:\n%s", got)
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, seed := range []string{"# A\n- b:\n  - c. It d\n```\ne", "[a](b.c) **", "好。'x", "|\n|a|",
		strings.Repeat("é", 400)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		Answered(text, text)
		IsFiller(text)
		for speaker := range Speakers {
			for i, s := range analyze(speaker, text).Sentences {
				if !utf8.ValidString(s.Text) || strings.Contains(s.Text, "\n") || s.Lead >= i ||
					!(s.Need > 0 && s.Need < 1) {
					t.Fatalf("sentence %d: %+v", i, s)
				}
			}
		}
	})
}

// quoteWith returns what is quoted of a message when only the sentence that holds part is asked for.
func quoteWith(speaker Speaker, text, part string) string {
	c := analyze(speaker, text)
	p := NewPicker(c)
	p.Add(slices.IndexFunc(c.Sentences, func(s Sentence) bool { return strings.Contains(s.Text, part) }))
	return c.Join(0, func(i int) bool { return slices.Contains(p.Steps[0], i) })
}

func TestAFragmentBringsWhatGivesItMeaning(t *testing.T) {
	for _, c := range []struct {
		speaker          Speaker
		text, part, want string
	}{
		{Agent, "## Polling\n- Simple\n## Pushing\n```\na\nb\nc\n```\n- No delay", "No delay",
			"… Pushing: [code] - No delay"},
		{Agent, "Run:\n```\na\nb\nc\n```\nRows are sorted.", "sorted", "… Rows are sorted."},
		{Agent, "The old parser reads dates.\n\nIt ignores zones.", "zones",
			"The old parser reads dates. It ignores zones."},
		{User, "Totals are per sheet here. Will that confuse people?", "confuse",
			"Totals are per sheet here. Will that confuse people?"},
	} {
		if got := quoteWith(c.speaker, c.text, c.part); got != c.want {
			t.Errorf("%q gave %q", c.text, got)
		}
	}
}
