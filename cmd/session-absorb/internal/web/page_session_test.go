//go:build browser

package web

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"session-absorb/absorb"
	"session-absorb/cmd/internal/chromium"
)

func filler(lines int) string { return strings.Repeat("a line of filler\n", lines) }

func bash(command, output string) use {
	return use{tool: "Bash", input: map[string]string{"command": command}, output: output}
}

func TestPageShowsTheDigestOfTheCommand(t *testing.T) {
	w := sampleWorld(t)
	digests, err := w.other.Absorb(t.Context(), []absorb.Entry{w.entry(invoices)}, absorb.DigestOptions{})
	w.check(err)
	var headings []string
	for line := range strings.Lines(digests[0].Markdown()) {
		if heading, found := strings.CutPrefix(line, "## "); found {
			headings = append(headings, strings.TrimSpace(heading))
		}
	}
	p := w.open("#/session/" + invoices)
	p.Shows("aside .status", digests[0].Status())
	p.Is(`$$("aside h3[aria-label]").map((e) => e.ariaLabel).join("|")`, strings.Join(headings, "|"))
	for _, rule := range digests[0].Rules {
		p.Shows("aside li", rule.Text)
	}
}

func TestPageLeadsToTheWordsOfASearch(t *testing.T) {
	w := emptyWorld(t)
	s := w.talk("long").ask("Hello")
	s.reply(filler(300) + "late aardvark\n" + filler(60))
	s.ask(filler(300) + "pasted bandicoot\n" + filler(60))
	ls := bash("ls", "log")
	s.calls(ls, ls, ls, bash("cat log", filler(200)+"fourth capybara"), ls)
	s.calls(bash("cat log", filler(2000)+"middle dromedary\n"+filler(2000)))
	s.calls(bash("cat huge", filler(40_000)+"deep echidna\n"+filler(40_000)))
	s.delegate("Find the animal.", func(subagent *talk) {
		subagent.reply(filler(80)).calls(bash("cat zoo", filler(100)+"inner flamingo")).reply("I met a giraffe.")
	})
	s.call("Bash", map[string]string{"command": "true", "description": "Feed the hedgehog"}, "")
	s.ask("<bash-input>cat mine</bash-input>").ask("<bash-stdout>my iguana</bash-stdout><bash-stderr></bash-stderr>")
	s.chat(140)

	p := w.open("")
	for _, word := range []string{
		"aardvark", "bandicoot", "capybara", "dromedary", "echidna", "flamingo", "giraffe", "hedgehog", "iguana",
	} {
		p.Visit("#/search?q=" + word)
		p.Shows(".hit", word)
		p.Click(".hit")
		p.Sees(".turn.linked mark", word)
	}
}

func TestPageShowsWhatWasTypedAsItWas(t *testing.T) {
	const globs = "Delete build/*/cache and dist/*/tmp, src/**/a.o and lib/**/b.o, *.log and *.tmp."
	const prompt = globs + "\n- old line\n+ new line\n# not a heading"
	w := emptyWorld(t)
	s := w.talk("typed").ask(prompt).reply(globs + " It is **done**.\n+ kept")
	w.handOff(s.path(), "the rest")
	p := w.open("#/session/" + s.path())
	p.Is(`$(".turn.user .prose")?.innerText`, prompt)
	p.Shows("aside li", globs)
	p.Shows(".turn.assistant", globs)
	p.Shows(".turn.assistant strong", "done")
	p.Shows(".turn.assistant .item", "+")
	p.Visit("#/inbox")
	p.Click(".brief summary")
	p.Shows(".brief", globs)
}

func TestPageCountsLinesBeforeItCutsThem(t *testing.T) {
	w := emptyWorld(t)
	s := w.talk("write").ask("Write it")
	content := strings.Repeat("a line that is long enough to have the file cut\n", 1000)
	s.call("Write", map[string]string{"file_path": filepath.Join(s.cwd, "a.txt"), "content": content}, "Written.")
	p := w.open("#/session/" + s.path())
	p.Is(`$(".tool .added")?.textContent`, "+1000")
	p.Click(".tool summary")
	p.Shows(".diff", "bytes cut")
}

func TestPageSeesACommit(t *testing.T) {
	w := emptyWorld(t)
	program, err := exec.LookPath("git")
	w.check(err)
	w.check(os.Symlink(program, filepath.Join(w.env.Home, "git")))
	s := w.talk("edits").ask("Fix the cart").edit("cart.go", "a", "b").reply("Fixed.")
	git := func(args ...string) {
		t.Helper()
		cmd := exec.Command(program, append([]string{"-c", "user.name=Dev", "-c", "user.email=dev@example.com"}, args...)...)
		cmd.Dir = s.cwd
		cmd.Env = w.env.Vars
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	w.check(os.MkdirAll(s.cwd, 0o700))
	w.check(os.WriteFile(filepath.Join(s.cwd, "cart.go"), []byte("b"), 0o600))
	git("init")
	git("add", ".")
	p := w.open("#/session/" + s.path())
	p.Shows("aside li", "uncommitted")
	git("commit", "-m", "Fix the cart")
	p.Shows("aside li", "committed in")
}

func TestPageGoesWhereALinkLeadsEachTime(t *testing.T) {
	w := emptyWorld(t)
	s := w.talk("links").ask("Rename the colours in every file.").chat(40)
	var edits []use
	for i := 1; i <= 6; i++ {
		edits = append(edits, s.editOf(fmt.Sprintf("f%d.css", i), "", fmt.Sprintf("colour %d\n", i)+filler(50)))
	}
	s.calls(edits...).chat(120)
	const goal, fifth = `aside a[href$="turn=1"]`, `aside a[href$="f5.css"]`
	p := w.open("#/session/" + s.path())
	p.Sees(".turn", "Answer 168")
	staysOnTab(p)

	for range 2 {
		p.Click(fifth)
		p.Sees(".diff ins", "colour 5")
		p.Is(`$$(".tool[open]").length`, "1")
		p.Eval("scrollBy(0, 1500)")
		staysOnTab(p)
	}
	p.Click(fifth)
	p.Sees(".diff ins", "colour 5")
	p.Click(goal)
	p.Sees(".turn.linked", "Rename the colours")
	staysOnTab(p)

	p.Eval("history.back()")
	p.Sees(".diff ins", "colour 5")
	staysOnTab(p)
	p.Eval("history.back()")
	p.Sees(".turn", "Answer 168")
	p.Eval("history.forward()")
	p.Sees(".diff ins", "colour 5")
}

// staysOnTab checks that the Tab key moves the focus, and not the page.
func staysOnTab(p chromium.Tab) {
	top := p.Eval("(window.before = document.activeElement, scrollY)")
	p.Press(kb.Tab)
	p.Holds("document.activeElement !== window.before && inView(document.activeElement)")
	p.Is("scrollY", top)
}

func TestPageKeepsThePlaceInALiveSession(t *testing.T) {
	w := emptyWorld(t)
	s := w.talk("live").chat(40).ask("Show the log")
	s.calls(bash("cat log", filler(2000)+"the middle\n"+filler(2000))).reply("There.").chat(40)
	p := w.open("#/session/" + s.path())
	p.Click(".tool summary")
	p.Click(".whole")
	p.Shows(".output", "the middle")
	p.Eval(`($(".tool summary").focus(), $(".output").scrollTop = 500)`)
	const place = `[Math.round($(".tool").getBoundingClientRect().top), $(".output").scrollTop, ` + focus +
		`, $(".tool").open, $(".output").textContent.includes("the middle")]`
	before := p.Eval(place)

	setHidden(p, true)
	s.chat(64)
	setHidden(p, false)
	p.Is(turnsShown, "t24,t147")
	p.Is(place, before)

	s.chat(600)
	p.Shows(".pager", "124 later turns")
	p.Is(turnsShown, "t24,t623")
	p.Is(place, before)
}

func TestPageShowsARewind(t *testing.T) {
	w := emptyWorld(t)
	s := w.talk("rewound").chat(100)
	p := w.open("#/session/" + s.path())
	p.Is(turnsShown, "t41,t100")
	rewound := w.talk("other").chat(10).ask("Try it another way").reply("Gladly.")
	text, err := os.ReadFile(rewound.file())
	w.check(err)
	w.check(os.WriteFile(s.file(), []byte(strings.ReplaceAll(string(text), `"other"`, `"rewound"`)), 0o600))
	p.Is(turnsShown, "t1,t12")
	p.Sees(".turn", "Gladly.")
}

func TestPageFollowsOnAPhoneWhileTheDigestGrows(t *testing.T) {
	w := emptyWorld(t)
	s := w.talk("live").ask("Paint the shed").chat(20)
	p := w.openOnPhone("#/session/" + s.path())
	p.Click("aside nav button")
	for round := range 3 {
		height := p.Eval(`$("aside").offsetHeight`)
		reason := strings.Repeat(fmt.Sprint("It is oak of batch ", round, ", "), 20)
		s.ask(fmt.Sprintf("Never paint door %d. %s", round, reason))
		s.edit(fmt.Sprint("wall", round), "red", "green").reply(fmt.Sprint("Wall ", round, " is green."))
		p.Sees(".turn:last-child", fmt.Sprint("Wall ", round))
		p.Holds(`$("aside").offsetHeight > ` + height)
	}
}
