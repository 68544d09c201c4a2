//go:build browser

package web

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/chromedp"

	"session-absorb/cmd/internal/chromium"
)

// Scripts that many tests use.
const (
	focus       = `document.activeElement.dataset.id`
	turnsShown  = `[$(".turn")?.dataset.id, $$(".turn").at(-1)?.dataset.id]`
	aliasesList = `$$(".row .alias").map((e) => e.lastChild.data)`
)

var browser *chromium.Browser

func TestMain(m *testing.M) {
	// The tests mostly wait for the page's next request. A -parallel on the command line wins.
	_ = flag.Set("test.parallel", "4")
	var err error
	if browser, err = chromium.Start(); err != nil {
		fmt.Fprintln(os.Stderr, "cannot start Chromium:", err)
		os.Exit(1)
	}
	defer browser.Close()
	m.Run()
}

func (w *world) open(hash string) chromium.Tab {
	w.Helper()
	w.watcher.expire()
	return browser.Open(w.T, w.URL()+hash)
}

func (w *world) openOnPhone(hash string) chromium.Tab {
	w.Helper()
	w.watcher.expire()
	p := browser.Open(w.T, "about:blank")
	p.Do(chromedp.EmulateViewport(390, 740), chromedp.Navigate(w.URL()+hash))
	return p
}

// setHidden tells the page what the browser does when its tab is left or chosen.
func setHidden(p chromium.Tab, isHidden bool) {
	p.Eval(fmt.Sprintf(`Object.defineProperty(document, "hidden", {value: %v, configurable: true})`, isHidden))
	p.Eval(`document.dispatchEvent(new Event("visibilitychange"))`)
}
