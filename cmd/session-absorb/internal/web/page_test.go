//go:build browser

package web

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"session-absorb/handoff"
)

func TestPageListsFiltersAndCopies(t *testing.T) {
	p := sampleWorld(t).open("")
	p.Is(aliasesList, "TALL02,TALL01,FN01,TMS02,TMS01")
	p.Shows(".row.limit", "Hit a limit")
	for _, status := range []string{"Also cover the retry path", "go test ./worker", "2 open tasks", "1 also by TALL01"} {
		p.Shows(".row.limit .progress", status)
	}
	p.Shows(".overlaps", "worker/send.go")
	p.Click(`[data-id="show/shared"]`)
	p.Is(aliasesList, "TALL02,TALL01")
	p.Click(`[data-id="cli/codex"]`)
	p.Is(aliasesList, "TALL01")
	p.Click(`[data-id="show/working"]`)
	p.Shows(".empty", "No session fits")

	p.Press("1")
	p.Is(`$$(".row").length`, "5")
	p.Eval(`navigator.clipboard.writeText = async (text) => { window.copied = text }`)
	p.Press("jjjk")
	p.Is(focus, timing)
	p.Press("r")
	p.Is("window.copied", "sa resume TALL01")
	p.Press(kb.Enter)
	p.Shows("aside h1", "Time each invoice send")
	p.Press("c")
	p.Is("window.copied", "sa digest TALL01")
	p.Press(kb.Escape)
	p.Is(focus, timing)
}

func TestPageSearches(t *testing.T) {
	p := sampleWorld(t).open("")
	p.Shows(".row", "TALL02")
	search := func(words string) {
		p.Press(kb.Escape + "/")
		p.Is("document.activeElement.id", "query")
		p.Eval("document.activeElement.select()") // unlike a keyboard, chromedp types the slash too
		p.Press(words)
	}
	search("nightly")
	p.Is(aliasesList, "TMS01")
	search("submarine")
	p.Shows(".empty", "No transcript mentions that")
	search("redis lock")
	p.Shows(".hit mark", "Redis")
	p.Press(kb.ArrowDown + kb.Enter)
	p.Shows(".turn.linked", "A Redis lock would prevent that")
	p.Press(kb.Escape)
	p.Is(`$("#query").value`, "redis lock")
}

func TestPageShowsASession(t *testing.T) {
	p := sampleWorld(t).open("#/session/" + invoices)
	p.Shows("aside .status", "usage limit")
	p.Shows("aside li", "Customers get the invoice email twice")
	p.Shows("aside .also", "TALL01")
	p.Shows(".tool summary", "go test ./worker")
	p.Is(`$$(".tool pre").length`, "0")
	p.Click(`aside li:has(.mark.added) .number`)
	p.Shows(".turn.linked .diff ins", "func TestRetrySendsOnce")
	p.Is(`getComputedStyle($(".diff ins")).color === getComputedStyle($(".diff")).color`, "false")
	p.Press("jo")
	p.Shows(".tool .output", "FAIL")

	p.Visit("#/session/" + timing)
	p.Shows("aside h1", "Time each invoice send")
	p.Click(".tool:has(.added) summary")
	p.Shows(".diff .part", "worker/")
}

func TestPageTurnsPages(t *testing.T) {
	w := emptyWorld(t)
	filler := strings.Repeat("filler ", 3000)
	w.talk("long").chat(200).ask("Last").reply(filler + "the middle " + filler)
	p := w.open("#/session/claude/long?turn=100")
	p.Is(turnsShown, "t80,t139")
	p.Shows(".turn.linked", "Answer 100")
	p.Press("[")
	p.Is(turnsShown, "t20,t139")
	p.Press("]")
	p.Is(turnsShown, "t20,t199")
	p.Press("g")
	p.Is(turnsShown, "t1,t60")
	p.Press("G")
	p.Is(turnsShown, "t143,t202")
	p.Is(`$("main").innerText.includes("the middle")`, "false")
	p.Click(".whole")
	p.Shows(".turn", "the middle")
	p.Visit("#/session/claude/long?turn=999")
	p.Shows("#toast", "There is no turn 999")
}

func TestPageFollowsChanges(t *testing.T) {
	w := emptyWorld(t)
	p := w.open("")
	p.Shows(".empty", "No sessions yet")
	live := w.talk("live").ask("Paint the shed").call("Bash", map[string]string{"command": "ls"}, "brushes")
	p.Shows(".row.idle", "Paint the shed")
	p.Press("j")
	live.setStatus("busy")
	p.Shows(".row.working", "Working")
	p.Is(focus, live.path())

	p.Press(kb.Enter)
	p.Click(".tool summary")
	p.Shows(".output", "brushes")
	live.chat(40).reply("The shed is green.")
	p.Shows(".turn", "The shed is green.")
	p.Shows(".output", "brushes")
	p.Is(`$(".turn:last-child").getBoundingClientRect().bottom < innerHeight && scrollY > 0`, "true")

	w.check(os.Remove(live.file()))
	p.Shows(".empty", "it was deleted")
	w.stop()
	p.Shows("#trouble", "The server does not answer")
}

func TestPageAcknowledges(t *testing.T) {
	w := sampleWorld(t)
	p := w.open("#/inbox")
	p.Shows(".empty", "Nothing is waiting")
	w.handOff(invoices, "the retry test")
	p.Shows(".handoff.pending", "the retry test")
	p.Press("jo")
	p.Shows(".brief", "Customers get the invoice email twice")
	p.Click(".handoff input")
	p.Press("on ")
	w.handOff(timing, "the graphs")
	p.Shows("#waiting", "2")
	p.Press("it" + kb.Enter)
	p.Shows(".handoff.acknowledged", "on it")
	if item, _, err := handoff.Read(w.other, 1); err != nil || item.Ack == nil || item.Ack.Note != "on it" {
		t.Errorf("%+v, %v", item, err)
	}
	p.Press("ja")
	p.Is(`$$(".handoff.acknowledged").length`, "2")
	p.Is(`$("#waiting").hidden`, "true")
}

func TestPageDrawsTheTimeline(t *testing.T) {
	w := emptyWorld(t)
	parent := w.talk("parent").chat(10)
	fork := w.talk("fork")
	fork.parent = parent.id
	fork.at = parent.at.Add(20*time.Minute - 10*time.Second)
	fork.chat(2)
	w.transfer(parent.path(), "codex")
	w.handOff(fork.path(), "the rest")
	p := w.open("#/timeline?span=6+hours")
	p.Is(`$$("g.link").map((g) => g.classList[1]).sort()`, "fork,handoff,transfer")
	const left = `$('[data-id="claude/%s"] .run').getBoundingClientRect().left`
	const minutes = "Math.round(6 * 60 * 1.025 * (" + left + " - " + left + `) / $(".track").clientWidth)`
	p.Is(fmt.Sprintf(minutes, "fork", "parent"), "20")
	p.Press("[")
	p.Shows(".empty", "No session ran in this time")
}

func TestPageFitsAPhoneInBothThemes(t *testing.T) {
	w := sampleWorld(t)
	planted := w.everywhere(strings.Repeat("unbroken", 40), strings.Repeat("name", 40))
	p := w.openOnPhone("")
	for hash, ready := range map[string]string{
		"#/": ".progress", "#/timeline": ".run", "#/inbox": ".handoff", "#/search?q=zeppelin": ".hit",
		"#/session/" + planted.path() + "?turn=5": ".diff",
	} {
		p.Visit(hash)
		p.Is("$("+quote(ready)+") && document.documentElement.scrollWidth <= innerWidth", "true")
	}
	const background = "getComputedStyle(document.documentElement).backgroundColor"
	p.Is(background, "rgb(246, 246, 244)")
	p.Press("t")
	p.Is(background, "rgb(19, 20, 23)")
}

func TestPageShowsHostileTextAsText(t *testing.T) {
	const tag = `<img src=x onerror=window.ran=1>`
	const hostile = tag + "<script>window.ran=1</script>\n\n" +
		"[link](javascript:window.ran=1) ![image](http://image.invalid/a.png) " +
		"<a href=\"javascript:window.ran=1\">a</a>\n\n" +
		"# " + tag + "\n- **" + tag + "**\n> `" + tag + "`\n\n" +
		"| " + tag + " |\n|---|\n| <svg onload=window.ran=1> |\n\n```diff\n+" + tag + "\n```\n" +
		`"><iframe srcdoc="<script>top.ran=1</script>"></iframe><style>*{display:none}</style>`
	w := emptyWorld(t)
	planted := w.everywhere(hostile, tag)
	p := w.open("")
	for _, view := range [][2]string{
		{"#/", ".row"}, {"#/timeline", ".lane"}, {"#/inbox", ".brief .prose"}, {"#/search?q=zeppelin", ".hit"},
		{"#/session/" + planted.path(), ".tool .diff"}, {"#/session/claude/" + tag, ".empty"},
	} {
		p.Visit(view[0])
		p.Is(`($$("details").forEach((d) => d.open = true), !!$(`+quote(view[1])+`))`, "true")
		p.Shows(view[1], tag)
		const active = "main :is(img, script, iframe, style, [onerror], [onload], [src], a:not([href^='#/']))"
		p.Is("$$("+quote(active)+").length", "0")
		p.Is("window.ran", "undefined")
	}
	p.Is(`performance.getEntriesByType("resource").every((r) => r.name.startsWith(`+quote(w.URL())+`))`, "true")
}
