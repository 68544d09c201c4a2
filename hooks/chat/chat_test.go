package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/all"
	"session-absorb/absorb/session"
)

// desk is a home folder with Claude Code sessions SHOP01 and up, the oldest first.
type desk struct {
	*Chat
	ran        [][]string
	searchCode int
}

func newDesk(t *testing.T, caller session.Source, titles ...string) *desk {
	home := host.Real(t.TempDir())
	env := host.At(home, "PATH="+filepath.Join(home, "bin"))
	env.Dir = filepath.Join(home, "shop")
	write(t, filepath.Join(home, "bin", "codex"), "")
	write(t, filepath.Join(env.Dir, "README"), "")
	for i, title := range titles {
		id, at := fmt.Sprintf("%08d-aaaa-4aaa-8aaa-aaaaaaaaaaaa",
			i+1), time.Now().Add(time.Duration(i-len(titles))*time.Minute)
		text, _ := json.Marshal(title)
		write(t, filepath.Join(home, ".claude", "projects", "shop", id+".jsonl"), fmt.Sprintf(
			`{"type":"user","uuid":"u","parentUuid":null,"cwd":%q,"timestamp":%q,"message":{"role":"user",`+
				`"content":%s}}`+"\n", env.Dir, at.Format(time.RFC3339), text))
	}
	lib := absorb.Open(env, absorb.Options{Caller: session.Key{Source: caller, ID: "caller"}})
	t.Cleanup(lib.Close)
	lib.Catalog.SaveMenu(lib.Catalog.AssignAliases(lib.Catalog.List(catalog.Filter{})))
	d := &desk{}
	d.Chat = New(lib, func(_ context.Context, _ host.Env, _ session.Key, args []string) Result {
		d.ran = append(d.ran, args)
		if args[0] == "search" {
			return Result{Code: d.searchCode}
		}
		return Result{Stdout: "output of " + args[0]}
	}, 0)
	return d
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
}

var titles = []string{"Restyle the settings UI", "Fix duplicate invoice emails", "Invoice totals are wrong",
	"Plan the db migration", "Upgrade to oauth2"}

func (d *desk) types(line string) Answer {
	d.ran = nil
	skill, text, _ := strings.Cut(line, " ")
	return d.Type(context.Background(), skill, text)
}

func TestWordsBecomeOneCommand(t *testing.T) {
	d := newDesk(t, "claude", titles...)
	for line, want := range map[string]string{
		"absorb here":                                 "here",
		"session-absorb LAST --all":                   "last|--all",
		"absorb here ask what's left?":                "here|ask|--question|what's left?",
		"absorb last fork":                            "launch|SHOP05|--mode|native",
		"absorb list codex":                           "list|codex|--chat-menu",
		"absorb --json":                               "list|--json",
		"absorb 2":                                    "digest|2",
		"absorb 2 Fork":                               "launch|2|--mode|native",
		"absorb pick 2 brief":                         "brief|2",
		"absorb 2 other":                              "handoff|--session|2|--target-cli|codex|--launch",
		"absorb shop01 gemini":                        "handoff|--session|shop01|--target-cli|gemini|--launch",
		"absorb shop01 gemini --no-launch":            "handoff|--session|shop01|--target-cli|gemini|--no-launch",
		"absorb SHOP01 handoff --done x":              "handoff|--session|SHOP01|--done|x",
		"absorb ask SHOP02 why twice --limit 2":       "ask|SHOP02|--question|why twice|--limit|2",
		"absorb ask --session SHOP02 --question why":  "ask|--session|SHOP02|--question|why",
		"absorb digest SHOP01 SHOP02":                 "digest|SHOP01|SHOP02",
		"absorb digest SHOP99":                        "digest|SHOP99",
		"absorb fork":                                 "fork-myself",
		"absorb digest the UI session":                "digest|SHOP01",
		"absorb the duplicate email tab --budget 900": "digest|SHOP02|--budget|900",
		"absorb db migration":                         "digest|SHOP04",
		"absorb the oauth2 upgrade":                   "digest|SHOP05",
		"absorb ask the UI session why it is blue":    "ask|SHOP01|--question|why it is blue",
		`absorb search "lease expires" worker`:        `search|"lease expires"|worker`,
		"ack 1 looks good":                            "ack|1|looks|good",
		"absorb SHOP01 why is it blue --live auto":    "ask|SHOP01|--question|why is it blue|--live|auto",
		"absorb SHOP01 diff":                          "diff|SHOP01",
		"absorb SHOP01 diff ui/a.css":                 "diff|SHOP01|ui/a.css",
		"absorb status last week":                     "status|last|week",
		"absorb status of the refunds":                "search|--|status of the refunds",
		"absorb last week's refunds":                  "search|--|last week's refunds",
		"absorb «SHOP01»":                             "digest|SHOP01",
		"absorb @shop01?":                             "digest|shop01",
		"absorb ＳＨＯＰ０１、SHOP02":                        "digest|SHOP01|SHOP02",
		"absorb here…":                                "here",
		"absorb here—carry on":                        "here",
		"absorb here.go":                              "blame|here.go",
		"absorb SHOP01: diff.":                        "diff|SHOP01",
		"absorb SHOP01 diff README":                   "diff|SHOP01|README",
		"absorb SHOP01 diff @ui/a.css":                "diff|SHOP01|ui/a.css",
		"absorb Switch to Codex, please!":             "switch|Codex",
		"absorb fork myself":                          "fork-myself",
		"absorb status?":                              "status",
		"absorb Status for Yesterday.":                "status|yesterday",
		"absorb what did I do last week?":             "status|last|week",
		"absorb what did codex do everywhere?":        "status|--source|codex|--all",
		"absorb what did I do wrong?":                 "search|--|what did I do wrong?",
		"absorb search why twice?":                    "search|why|twice?",
		"absorb who changed “a.css”？":                 "blame|a.css",
		"absorb who broke ui/a.css:12:3":              "blame|ui/a.css",
		"absorb who changed the Makefile?":            "blame|Makefile",
		"absorb where is the --since flag?":           "search|--|where is the --since flag?",
		"absorb where is the flag? --since 2w":        "search|--since|2w|--|where is the flag?",
		"inbox 2.":                                    "inbox|2",
		"inbox all":                                   "inbox|--show-all",
		"absorb here diff":                            "diff|SHOP05",
		"absorb status yesterday":                     "status|yesterday",
		"absorb switch to codex":                      "switch|codex",
		"absorb SHOP01, 2":                            "digest|SHOP01|2",
		"absorb here SHOP01 shop01":                   "digest|SHOP05|SHOP01",
		"absorb fork the UI session":                  "launch|SHOP01|--mode|native",
		"absorb switch statement in the parser":       "search|--|switch statement in the parser",
		`handoff --target-cwd "$(pwd)" --done "$(pwd), $HOME; ~" --workspace=$PWD/a --cwd $PWDX --file $(id)`: "handoff|--target-cwd|DIR|--done|$(pwd), $HOME; ~|--workspace=DIR/a|--cwd|$PWDX|--file|$(id)",
	} {
		answer := d.types(line)
		want = strings.ReplaceAll(want, "DIR", d.lib.Env.Dir)
		if len(d.ran) != 1 || strings.Join(d.ran[0], "|") != want {
			t.Errorf("%s\n ran %q: %s\nwant %s", line, d.ran, answer.Output, want)
		}
	}
}

func TestASentenceOnlyReads(t *testing.T) {
	d := newDesk(t, "claude", titles...)
	verbs := strings.Fields("fork brief launch resume other codex switch sync transfer init show list")
	for _, verb := range verbs {
		for _, sentence := range []string{"SHOP01 %s me on it", "here %s it again", "%s SHOP01 for me",
			"%s the blue buttons"} {
			line := "absorb " + fmt.Sprintf(sentence, verb)
			answer := d.types(line)
			for _, args := range d.ran {
				if !isOneOf(args[0], "digest", "ask", "here", "search") {
					t.Errorf("%s ran %q", line, args)
				}
			}
			if !strings.Contains(answer.Lead, "The user's request: ") {
				t.Errorf("%s: %+v", line, answer)
			}
		}
	}
}

func TestAQuestionOpensNothing(t *testing.T) {
	d := newDesk(t, "claude", titles...)
	for _, line := range []string{"SHOP01 fork?", "here launch?", "SHOP01 codex?", "switch to codex?", "SHOP01 brief？"} {
		d.types("absorb " + line)
		if len(d.ran) == 0 || slices.ContainsFunc(d.ran, leavesATrace) {
			t.Errorf("%s ran %q", line, d.ran)
		}
	}
}

func TestAGuessIsOwnedUpTo(t *testing.T) {
	answer := newDesk(t, "claude", titles...).types("absorb the UI session")
	if want := `Took "the UI session" to mean SHOP01`; !strings.HasPrefix(answer.Output, want) ||
		!strings.HasPrefix(answer.Notice, want) {
		t.Errorf("%+v", answer)
	}
}

func TestOnlyChatCommandsRun(t *testing.T) {
	d := newDesk(t, "claude", titles...)
	for _, line := range []string{
		"absorb install", "absorb UNINSTALL --purge", "absorb uninstall claude", "absorb web --port 1", "absorb mcp",
		"absorb hook prompt",
		"absorb chat absorb", "absorb export SHOP01", "absorb --limit 1 uninstall", "absorb --json web",
		`handoff --done "open`,
	} {
		d.types(line)
		if slices.ContainsFunc(d.ran, func(args []string) bool { return args[0] != "list" && args[0] != "search" }) {
			t.Errorf("%s ran %q", line, d.ran)
		}
	}
}

func TestAnUnclearDescriptionGoesToAModel(t *testing.T) {
	for _, description := range []string{"the invoice session", "the money maths tab", "the UI tests session"} {
		d := newDesk(t, "claude", titles...)
		answer := d.types("absorb fork " + description)
		var input struct{ Model, Prompt string }
		if err := json.Unmarshal([]byte(answer.Output), &input); err != nil || input.Model != "haiku" ||
			len(d.ran) > 0 ||
			!strings.Contains(input.Prompt, description) || strings.Count(input.Prompt, "SHOP0") != len(titles) ||
			!strings.Contains(answer.Lead, "`sa chat absorb NAME fork`") {
			t.Errorf("ran %q: %+v", d.ran, answer)
		}
	}
	d := newDesk(t, "codex", titles...)
	d.searchCode = exitNotFound
	answer := d.types("absorb money maths")
	if !strings.Contains(answer.Lead, "yourself") ||
		!strings.Contains(answer.Output, "SHOP03: Invoice totals are wrong") {
		t.Errorf("%+v", answer)
	}
}

func TestPicker(t *testing.T) {
	labels := func(answer Answer, marker string) (questions [][]string) {
		_, after, _ := strings.Cut(answer.Output, marker+"\n")
		var input struct {
			Questions []struct{ Options []struct{ Label string } }
		}
		_ = json.NewDecoder(strings.NewReader(after)).Decode(&input)
		for _, question := range input.Questions {
			var options []string
			for _, option := range question.Options {
				options = append(options, option.Label)
			}
			questions = append(questions, options)
		}
		return questions
	}
	const actions = "[Digest Fork Handoff to other CLI More]"
	answer := newDesk(t, "claude", titles...).types("absorb")
	if first := labels(answer, "FIRST"); len(first) != 2 || len(first[0]) != provider.MaxOptions ||
		first[0][0] != "🟠 SHOP05 Upgrade to oauth2" || fmt.Sprint(first[1]) != actions ||
		fmt.Sprint(labels(answer, "SECOND")) != "[[Ask Brief Handoff]]" || strings.Contains(answer.Lead, "oauth2") {
		t.Errorf("%+v", answer)
	}
	if got := fmt.Sprint(labels(newDesk(t, "claude", "Alone").types("absorb"), "FIRST")); got != "["+actions+"]" {
		t.Errorf("one session gives %s", got)
	}
	if answer := newDesk(t, "codex", titles...).types("absorb"); answer.Output != "output of list" ||
		!strings.Contains(answer.Lead, "`$absorb 2 fork`") {
		t.Errorf("%+v", answer)
	}
	if answer := newDesk(t, "claude").types("absorb"); answer.Code != 1 {
		t.Errorf("%+v", answer)
	}
}

func TestTyped(t *testing.T) {
	lib := newDesk(t, "claude").lib
	write(t, filepath.Join(lib.Env.Home, ".claude", "skills", "handoff", "SKILL.md"), "the user's own")
	write(t, filepath.Join(lib.Env.Home, ".claude", "commands", "ack.md"), "the user's own")
	write(t, filepath.Join(lib.Env.Home, ".claude", "skills", "inbox", "SKILL.md"), provider.MarkdownSkill("edited"))
	for typed, want := range map[string]bool{
		"claude /absorb": true, "claude \n /absorb\nhere": true, "claude /inbox 1": true,
		"codex $handoff --done x": true,
		"claude /handoff":         false, "claude /ack 1": false, "claude /absorbent": false, "claude $absorb": false,
		"claude what is /absorb": false, "codex /absorb": false, "codex ": false,
	} {
		source, prompt, _ := strings.Cut(typed, " ")
		cli, _ := provider.Registry(all.Providers(lib.Env)).Named(session.Source(source))
		if _, _, got := Typed(cli, prompt); got != want {
			t.Errorf("%q: got %v", typed, got)
		}
	}
}
