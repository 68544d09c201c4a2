//go:build browser

package chromium

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// patience bounds every wait. It only matters when a test fails or the machine is very busy.
const patience = 90 * time.Second

// prelude is what a script may use. inView is true of an element that nothing covers or clips.
const prelude = `
const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const inView = (node) => {
  const box = node?.getClientRects()[0];
  const x = box?.left + Math.min(box?.width / 2, 20);
  const y = box?.top + Math.min(box?.height / 2, 8);
  return Boolean(box) && node.contains(document.elementFromPoint(x, y));
};`

// Tab is a page in a window of its own. A script error, or anything that the
// content security policy blocks, fails the test.
type Tab struct {
	t   *testing.T
	ctx context.Context
}

// Open shows an address at a desktop's size until the test ends.
func (b *Browser) Open(t *testing.T, address string) Tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx)
	ctx, stopClock := context.WithTimeout(ctx, 10*patience)
	messages := chromedp.Console(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range messages {
			// A refused request is logged too, and the tests check how the page shows it.
			if err == nil && message.Source != "network" {
				t.Errorf("the page logged: %s", message)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		stopClock()
		listening.Wait()
	})
	tab := Tab{t, ctx}
	// Other tests' windows must not take the focus away.
	focused := emulation.SetFocusEmulationEnabledParams{Enabled: true}
	if _, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, focused); err != nil {
		t.Fatal(err)
	}
	tab.Do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate(address))
	return tab
}

// Do runs some of chromedp's own actions.
func (tab Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	if err := chromedp.Do(tab.ctx, steps...); err != nil {
		tab.t.Fatal(err)
	}
}

// Eval returns a JavaScript expression's value as a string.
func (tab Tab) Eval(script string) string {
	tab.t.Helper()
	value, err := chromedp.Run(tab.ctx, chromedp.Evaluate[string]("{"+prelude+"String("+script+")}"))
	if err != nil {
		tab.t.Fatalf("%s: %v", script, err)
	}
	return value
}

func (tab Tab) await(script string, fits func(string) bool, want string) {
	tab.t.Helper()
	deadline := time.Now().Add(patience)
	for got := tab.Eval(script); !fits(got); got = tab.Eval(script) {
		if time.Now().After(deadline) {
			page := tab.Eval("document.body.innerText")
			tab.t.Fatalf("%s is %.2000q, want %q. The page says:\n%.2000s", script, got, want, page)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// Is waits for a script to have a value.
func (tab Tab) Is(script, want string) {
	tab.t.Helper()
	tab.await(script, func(got string) bool { return got == want }, want)
}

// Holds waits for a script to be true.
func (tab Tab) Holds(script string) {
	tab.t.Helper()
	tab.Is("Boolean("+script+")", "true")
}

// Shows waits for text to be drawn in an element that fits a selector.
func (tab Tab) Shows(selector, text string) {
	tab.t.Helper()
	script := fmt.Sprintf("$$(%q).filter((e) => e.checkVisibility()).map((e) => e.innerText)", selector)
	tab.await(script, func(got string) bool { return strings.Contains(got, text) }, text)
}

// Sees waits until an element that fits a selector, and has some text, is on the screen.
func (tab Tab) Sees(selector, text string) {
	tab.t.Helper()
	tab.Holds(fmt.Sprintf("$$(%q).some((e) => e.textContent.includes(%q) && inView(e))", selector, text))
}

// Press types keys.
func (tab Tab) Press(keys string) {
	tab.t.Helper()
	tab.Do(chromedp.KeyEvent(keys))
}

// Point scrolls an element onto the screen if need be, and returns a point in it.
func (tab Tab) Point(selector string) (x, y float64) {
	tab.t.Helper()
	node := fmt.Sprintf("$(%q)", selector)
	tab.Holds(fmt.Sprintf(`inView(%[1]s) || %[1]s?.scrollIntoView({block: "center"})`, node))
	point := tab.Eval(node + ".getClientRects().item(0).x + 5 + ' ' + (" + node + ".getClientRects().item(0).y + 5)")
	if _, err := fmt.Sscan(point, &x, &y); err != nil {
		tab.t.Fatal(err)
	}
	return x, y
}

// Click clicks an element. It is found in the same moment, since a live page may move it.
func (tab Tab) Click(selector string) {
	tab.t.Helper()
	tab.Point(selector)
	tab.Eval(fmt.Sprintf("[$(%q)].map((e) => (e.focus({preventScroll: true}), e.click()))", selector))
}

// Visit goes to another address of the page.
func (tab Tab) Visit(hash string) {
	tab.t.Helper()
	tab.Eval("location.hash = " + strconv.Quote(hash))
}
