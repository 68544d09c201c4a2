//go:build browser

package web

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/handoff"
)

// listed returns the aliases of "sa list", as aliasesList has them.
func (w *world) listed(filter catalog.Filter) string {
	var names []string
	for _, e := range w.other.Catalog.AssignAliases(w.other.Catalog.List(filter)) {
		names = append(names, e.Name())
	}
	return strings.Join(names, ",")
}

func TestPageShowsAThreadOnceByItsLiveSession(t *testing.T) {
	w := emptyWorld(t)
	old := w.talk("old").ask("Paint the shed, and never use red.").edit("shed.txt", "white", "green").reply("Done.")
	oldName := w.entry(old.path()).Name()
	copyName := w.entry(w.transfer(old.path(), "codex")).Name()
	p := w.open("")
	p.Is(aliasesList, copyName)
	p.Shows(".row", "from "+oldName)
	p.Shows(".progress", "1 file changed")
	p.Is(`$(".projects .number").textContent`, "1")

	p.Click(`[data-id="cli/claude"]`)
	p.Is(aliasesList, w.listed(catalog.Filter{Source: "claude"}))
	p.Shows(".row", "continued as "+copyName)
	p.Click(".row")
	p.Click(".status.continued a")
	p.Shows("aside .name", copyName)
	p.Shows("aside .facts", "Carries on")
}

func TestPageListsAsTheCommandDoesAfterEachChange(t *testing.T) {
	w := emptyWorld(t)
	first := w.talk("first").chat(2)
	second := w.talk("second").chat(4)
	p := w.open("")
	for _, change := range []func(){
		func() {},
		func() { first.chat(10) },
		func() { w.talk("third").chat(6) },
		func() { w.check(os.Remove(second.file())) },
	} {
		change()
		p.Is(aliasesList, w.listed(catalog.Filter{}))
	}
}

func TestPageShowsEveryAgent(t *testing.T) {
	w := emptyWorld(t)
	for _, cli := range w.lib.CLIs() {
		sample := filepath.Join("../../../../absorb/provider", string(cli.Source), "testdata/home")
		w.check(providertest.CopyHome(w.env.Home, sample))
	}
	p := w.open("")
	for _, cli := range w.lib.CLIs() {
		p.Visit("#/")
		p.Click(`[data-id="cli/` + string(cli.Source) + `"]`)
		p.Shows(".chip[aria-current]", cli.Name)
		p.Click(".row")
		p.Shows("aside .name", cli.Name)
		p.Holds(`$(".turn") && $("aside li")`)
	}
}

func TestPageFiltersByAFolderWithItsSubfolders(t *testing.T) {
	w := emptyWorld(t)
	for _, folder := range []string{"notes", "notes/2026", "notes-old"} {
		s := w.talk(filepath.Base(folder))
		s.cwd = filepath.Join(w.env.Home, folder)
		w.check(os.MkdirAll(s.cwd, 0o700))
		s.chat(2)
	}
	notes := filepath.Join(w.env.Home, "notes")
	want := w.listed(catalog.Filter{Cwd: notes})
	p := w.open("#/?" + url.Values{"project": {w.lib.Folder(notes)}}.Encode())
	p.Is(`$$(".row").length`, "2")
	p.Is(aliasesList, want)
	p.Is(`$(".projects [aria-current] .number").textContent`, "2")
}

func TestPageNamesTheSessionsThatBlameNames(t *testing.T) {
	w := emptyWorld(t)
	first := w.talk("first")
	second := w.talk("second")
	// Their calls have the same short id, and their edits fall in one second.
	first.at = first.at.Truncate(time.Second)
	second.at = first.at.Add(300 * time.Millisecond)
	first.ask("Fix the total").edit("cart.go", "a", "b").fork("talker").chat(2)
	second.ask("Round the total").edit("cart.go", "a", "c")

	blamed, err := w.other.Blame(t.Context(), filepath.Join(first.cwd, "cart.go"))
	w.check(err)
	var names []string
	for _, b := range blamed {
		names = append(names, b.Name())
	}
	slices.Sort(names)
	p := w.open("")
	p.Is(`$$(".row").length`, "3")
	p.Is(`$$(".overlaps .alias").length`, "2")
	p.Is(`$$(".overlaps .alias").map((e) => e.lastChild.data).sort()`, strings.Join(names, ","))
	p.Is(`$$(".rivals").map((e) => e.closest(".row").dataset.id).sort()`, "claude/first,claude/second")
}

func TestPageDrawsATransferOnItsDay(t *testing.T) {
	for _, to := range []string{"gemini", "codex"} {
		t.Run(to, func(t *testing.T) {
			w := emptyWorld(t)
			old := w.talk("old")
			old.at = old.at.AddDate(0, 0, -5)
			copied := w.transfer(old.chat(4).path(), to)
			p := w.open("#/timeline?span=Day")
			p.Is(`$$("a.lane").map((e) => e.dataset.id)`, old.path()+","+copied)
			p.Is(`$$(".run").map((e) => e.offsetWidth < 10)`, "true")
			const line = `$$("g.transfer line")[1]`
			p.Holds(line + `.y2.baseVal.value > ` + line + `.y1.baseVal.value`)
			p.Holds(`Math.abs(` + line + `.getBoundingClientRect().x - $(".now").getBoundingClientRect().x) < 10`)

			p.Visit(fmt.Sprint("#/timeline?span=Day&end=", old.at.Add(time.Hour).UnixMilli()))
			p.Is(`$$("a.lane").map((e) => e.dataset.id)`, old.path())
			p.Is(`$$("g.link").length`, "0")
		})
	}
}

func TestPageMarksStatesAsOldWhileTheServerIsSilent(t *testing.T) {
	w := emptyWorld(t)
	w.talk("live").ask("Paint the shed").setStatus("busy")
	p := w.open("")
	p.Is(`$(".row .tag")?.textContent`, "Working")

	// Requests now hang, as they do when the process is suspended.
	w.watcher.mu.Lock()
	resume := sync.OnceFunc(w.watcher.mu.Unlock)
	defer resume()
	p.Sees("#trouble", "The server does not answer")
	p.Is(`$(".row .tag").textContent`, "Was working")
	resume()
	p.Is(`[$("#trouble").hidden, $(".row .tag").textContent]`, "true,Working")

	w.stop()
	p.Holds(`performance.clearResourceTimings() ?? true`)
	p.Holds(`performance.getEntriesByType("resource").some((r) => r.responseStatus === 0)`)
	p.Is(`$(".row .tag").textContent`, "Was working")
	p.Visit("#/timeline?span=Day")
	const bar = `$(".run")?.getAttribute("style")`
	p.Holds(bar)
	before := p.Eval(bar)
	p.Eval(`Date.now = ((now) => () => now + 3600e3)(Date.now())`)
	p.Visit("#/timeline?span=Day&drawn=again")
	p.Holds(`$(".chip").href.includes("again")`)
	p.Is(bar, before)
}

func TestPageAcknowledgesOneHandoffOnADoubleClick(t *testing.T) {
	w := emptyWorld(t)
	// The cards are alike, so that one's button would take the other's place.
	w.handOff(w.talk("first").chat(2).path(), "the rest")
	w.handOff(w.talk("second").chat(2).path(), "the rest")
	p := w.open("#/inbox")
	p.Is(`$$(".handoff").map((e) => e.dataset.id)`, "handoff/2,handoff/1")
	x, y := p.Point(".handoff .primary")
	p.Do(chromedp.MouseClickXY(x, y))
	p.Shows(".handoff.acknowledged", "#2")
	p.Is(fmt.Sprintf(`document.elementFromPoint(%v, %v).closest(".handoff").dataset.id`, x, y), "handoff/2")
	p.Do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))

	w.handOff(w.talk("third").chat(2).path(), "the rest")
	p.Is(`$$(".handoff").map((e) => e.classList[2])`, "acknowledged,pending,pending")
	if item, _, err := handoff.Read(w.other, 1); err != nil || item.Ack != nil {
		t.Errorf("%+v, %v", item, err)
	}
}

func TestPageKeepsHalfANote(t *testing.T) {
	w := sampleWorld(t)
	w.handOff(invoices, "the retry test")
	p := w.open("#/inbox")
	p.Click(".handoff input")
	p.Press("half a no")
	p.Click(".handoff .mention")
	p.Shows("aside h1", "invoice")
	p.Click(`[data-view="inbox"]`)
	p.Is(`$(".handoff input")?.value`, "half a no")
	p.Do(chromedp.Reload())
	p.Is(`$(".handoff input")?.value`, "half a no")
}

func TestPageRepeatsASearchAfterNewTurns(t *testing.T) {
	w := emptyWorld(t)
	live := w.talk("live").ask("Where is the zeppelin?").reply("In the hangar.")
	p := w.open("#/search?q=zeppelin")
	p.Is(`$$(".hit").length`, "1")
	p.Click(".hit")
	p.Sees("mark", "zeppelin")
	live.ask("And now?").reply("The zeppelin has landed.")
	p.Eval("history.back()")
	p.Shows(".hit", "has landed")
	live.ask("And then?").reply("The zeppelin took off.")
	p.Shows(".hit", "took off")
}
