//go:build browser

package web

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"session-absorb/handoff"
)

const (
	focus       = `document.activeElement.dataset.id`
	turnsShown  = `[$(".turn")?.dataset.id, $$(".turn").at(-1)?.dataset.id]`
	aliasesList = `$$(".row .alias").map((e) => e.lastChild.data)`
)

func TestPageListsFiltersAndCopies(t *testing.T) {
	p := sampleWorld(t).open("")
	p.is(aliasesList, "TALL02,TALL01,FN01,TMS02,TMS01")
	p.shows(".row.limit", "Hit a limit")
	p.shows(".overlaps", "worker/send.go")
	p.click(`[data-id="show/shared"]`)
	p.is(aliasesList, "TALL02,TALL01")
	p.click(`[data-id="cli/codex"]`)
	p.is(aliasesList, "TALL01")
	p.click(`[data-id="show/working"]`)
	p.shows(".empty", "No session fits")

	p.press("1")
	p.is(`$$(".row").length`, "5")
	p.eval(`navigator.clipboard.writeText = async (text) => { window.copied = text }`)
	p.press("jjjk")
	p.is(focus, timing)
	p.press("r")
	p.is("window.copied", "sa resume TALL01")
	p.press(kb.Enter)
	p.shows("aside h1", "Time each invoice send")
	p.press("c")
	p.is("window.copied", "sa digest TALL01")
	p.press(kb.Escape)
	p.is(focus, timing)
}

func TestPageSearches(t *testing.T) {
	p := sampleWorld(t).open("")
	p.shows(".row", "TALL02")
	search := func(words string) {
		p.press(kb.Escape + "/")
		p.is("document.activeElement.id", "query")
		p.eval("document.activeElement.select()") // unlike a keyboard, chromedp types the slash too
		p.press(words)
	}
	search("nightly")
	p.is(aliasesList, "TMS01")
	search("submarine")
	p.shows(".empty", "No transcript mentions that")
	search("redis lock")
	p.shows(".hit mark", "Redis")
	p.press(kb.ArrowDown + kb.Enter)
	p.shows(".turn.linked", "A Redis lock would prevent that")
	p.press(kb.Escape)
	p.is(`$("#query").value`, "redis lock")
}

func TestPageShowsASession(t *testing.T) {
	p := sampleWorld(t).open("#/session/" + invoices)
	p.shows("aside .status", "usage limit")
	p.shows("aside li", "Customers get the invoice email twice")
	p.shows("aside .also", "TALL01")
	p.shows(".tool summary", "go test ./worker")
	p.is(`$$(".tool pre").length`, "0")
	p.click(`aside li:has(.mark.added) .number`)
	p.shows(".turn.linked .diff ins", "func TestRetrySendsOnce")
	p.is(`getComputedStyle($(".diff ins")).color === getComputedStyle($(".diff")).color`, "false")
	p.press("jo")
	p.shows(".tool .output", "FAIL")

	p.visit("#/session/" + timing)
	p.shows("aside h1", "Time each invoice send")
	p.click(".tool:has(.added) summary")
	p.shows(".diff .part", "worker/")
}

func TestPageTurnsPages(t *testing.T) {
	w := emptyWorld(t)
	filler := strings.Repeat("filler ", 3000)
	w.talk("long").chat(200).ask("Last").reply(filler + "the middle " + filler)
	p := w.open("#/session/claude/long?turn=100")
	p.is(turnsShown, "t95,t154")
	p.shows(".turn.linked", "Answer 100")
	p.press("[")
	p.is(turnsShown, "t35,t154")
	p.press("]")
	p.is(turnsShown, "t35,t202")
	p.press("g")
	p.is(turnsShown, "t1,t60")
	p.press("G")
	p.is(turnsShown, "t143,t202")
	p.is(`$("main").innerText.includes("the middle")`, "false")
	p.click(".whole")
	p.shows(".turn", "the middle")
	p.visit("#/session/claude/long?turn=999")
	p.shows("#toast", "There is no turn 999")
}

func TestPageFollowsChanges(t *testing.T) {
	w := emptyWorld(t)
	p := w.open("")
	p.shows(".empty", "No sessions yet")
	live := w.talk("live").ask("Paint the shed").call("Bash", map[string]string{"command": "ls"}, "brushes")
	p.shows(".row.idle", "Paint the shed")
	p.press("j")
	live.setStatus("busy")
	p.shows(".row.working", "Working")
	p.is(focus, live.path())

	p.press(kb.Enter)
	p.click(".tool summary")
	p.shows(".output", "brushes")
	live.chat(40).reply("The shed is green.")
	p.shows(".turn", "The shed is green.")
	p.shows(".output", "brushes")
	p.is(`$(".turn:last-child").getBoundingClientRect().bottom < innerHeight && scrollY > 0`, "true")

	w.check(os.Remove(live.file()))
	p.shows(".empty", "it was deleted")
	w.stop()
	p.shows("#trouble", "The server does not answer")
}

func TestPageAcknowledges(t *testing.T) {
	w := sampleWorld(t)
	p := w.open("#/inbox")
	p.shows(".empty", "Nothing is waiting")
	w.handOff(invoices, "the retry test")
	p.shows(".handoff.pending", "the retry test")
	p.press("jo")
	p.shows(".brief", "Customers get the invoice email twice")
	p.click(".handoff input")
	p.press("on ")
	w.handOff(timing, "the graphs")
	p.shows("#waiting", "2")
	p.press("it" + kb.Enter)
	p.shows(".handoff.acknowledged", "on it")
	if item, _, err := handoff.Read(w.other, 1); err != nil || item.Ack == nil || item.Ack.Note != "on it" {
		t.Errorf("%+v, %v", item, err)
	}
	p.press("ka")
	p.shows(".empty", "Nothing is waiting")
	p.is(`$("#waiting").hidden`, "true")
}

func TestPageDrawsTheTimeline(t *testing.T) {
	w := emptyWorld(t)
	parent, fork := w.talk("parent").chat(10), w.talk("fork")
	fork.at = fork.at.Add(20 * time.Minute)
	fork.chat(2)
	text, err := os.ReadFile(fork.file())
	w.check(err)
	w.check(os.WriteFile(fork.file(), []byte(strings.ReplaceAll(string(text), `"cwd"`, `"forkedFrom":{"sessionId":"parent"},"cwd"`)), 0o600))
	w.transfer(parent.path(), "codex")
	w.handOff(fork.path(), "the rest")
	p := w.open("#/timeline?span=6+hours")
	p.is(`$$("g.link").map((g) => g.classList[1]).sort()`, "fork,handoff,transfer")
	const left = `$('[data-id="claude/%s"] .run').getBoundingClientRect().left`
	p.is(fmt.Sprintf("Math.round(6 * 60 * 1.025 * ("+left+" - "+left+`) / $(".track").clientWidth)`, "fork", "parent"), "20")
	p.press("[")
	p.shows(".empty", "No session ran in this time")
}

func TestPageFitsAPhoneInBothThemes(t *testing.T) {
	w := sampleWorld(t)
	planted := w.everywhere(strings.Repeat("unbroken", 40), strings.Repeat("name", 40))
	p := w.open("")
	p.run(chromedp.EmulateViewport(360, 740))
	for hash, ready := range map[string]string{"#/": ".row", "#/timeline": ".run", "#/inbox": ".handoff", "#/search?q=zeppelin": ".hit", "#/session/" + planted.path() + "?turn=5": ".diff"} {
		p.visit(hash)
		p.is("$("+quote(ready)+") && document.documentElement.scrollWidth <= innerWidth", "true")
	}
	const background = "getComputedStyle(document.documentElement).backgroundColor"
	p.is(background, "rgb(246, 246, 244)")
	p.press("t")
	p.is(background, "rgb(19, 20, 23)")
}

func TestPageShowsHostileTextAsText(t *testing.T) {
	const tag = `<img src=x onerror=window.ran=1>`
	const hostile = tag + "<script>window.ran=1</script>\n\n" +
		"[link](javascript:window.ran=1) ![image](http://image.invalid/a.png) <a href=\"javascript:window.ran=1\">a</a>\n\n" +
		"# " + tag + "\n- **" + tag + "**\n> `" + tag + "`\n\n| " + tag + " |\n|---|\n| <svg onload=window.ran=1> |\n\n```diff\n+" + tag + "\n```\n" +
		`"><iframe srcdoc="<script>top.ran=1</script>"></iframe><style>*{display:none}</style>`
	w := emptyWorld(t)
	planted := w.everywhere(hostile, tag)
	p := w.open("")
	for _, view := range [][2]string{
		{"#/", ".row"}, {"#/timeline", ".lane"}, {"#/inbox", ".brief .prose"}, {"#/search?q=zeppelin", ".hit"},
		{"#/session/" + planted.path(), ".tool .diff"}, {"#/session/claude/" + tag, ".empty"},
	} {
		p.visit(view[0])
		p.is(`($$("details").forEach((d) => d.open = true), !!$(`+quote(view[1])+`))`, "true")
		p.shows(view[1], tag)
		p.is(`$$("main :is(img, script, iframe, style, [onerror], [onload], [src], a:not([href^='#/']))").length`, "0")
		p.is("window.ran", "undefined")
	}
	p.is(`performance.getEntriesByType("resource").every((r) => r.name.startsWith(`+quote(w.URL())+`))`, "true")
}
