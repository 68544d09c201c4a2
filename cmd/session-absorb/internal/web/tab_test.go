//go:build browser

package web

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
)

// oneBrowser keeps the browser tests from starving each other.
var oneBrowser sync.Mutex

// tab is the page in headless Chromium. A script error, or anything that the
// content security policy blocks, fails the test.
type tab struct {
	*world
	ctx context.Context
}

func (w *world) open(hash string) tab {
	w.Helper()
	program, err := exec.LookPath("chromium")
	w.check(err)
	oneBrowser.Lock()
	w.Cleanup(oneBrowser.Unlock)
	home, err := os.MkdirTemp("", "chromium")
	w.check(err)
	w.Cleanup(func() { _ = os.RemoveAll(home) }) // a child of the browser may still be writing
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WindowSize(1280, 800),
		chromedp.NoInheritEnv, chromedp.Env("HOME="+home, "PATH="+os.Getenv("PATH")), chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stopClock := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages := chromedp.Console(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range messages {
			// A refused request is logged too, and the tests check how the page shows it.
			if err == nil && message.Source != "network" {
				w.Errorf("the page logged: %s", message)
			}
		}
	})
	w.Cleanup(func() { closeTab(); stopBrowser(); stopClock(); listening.Wait() })
	w.watcher.expire()
	p := tab{w, ctx}
	p.run(chromedp.Navigate(w.URL() + hash))
	return p
}

func (p tab) run(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	p.check(chromedp.Do(p.ctx, steps...))
}

// eval runs a script, in which $ and $$ find elements.
func (p tab) eval(script string) string {
	p.Helper()
	const finders = "const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];"
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("{"+finders+"String("+script+")}"))
	p.check(err)
	return value
}

func (p tab) await(script string, fits func(string) bool, want string) {
	p.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(25 * time.Millisecond) {
		if got := p.eval(script); fits(got) {
			return
		} else if time.Now().After(deadline) {
			p.Fatalf("%s is %.2000q, want %q. The page says:\n%.2000s", script, got, want, p.eval("document.body.innerText"))
		}
	}
}

// is waits for a script to have a value.
func (p tab) is(script, want string) {
	p.Helper()
	p.await(script, func(got string) bool { return got == want }, want)
}

// shows waits for text to be visible in an element that fits a selector.
func (p tab) shows(selector, text string) {
	p.Helper()
	p.await("$$("+quote(selector)+").filter((e) => e.checkVisibility()).map((e) => e.innerText)", func(got string) bool { return strings.Contains(got, text) }, text)
}

func (p tab) press(keys string) {
	p.Helper()
	p.run(chromedp.KeyEvent(keys))
}

func (p tab) click(selector string) {
	p.Helper()
	p.run(chromedp.Click(chromedp.CSS(selector)))
}

func (p tab) visit(hash string) {
	p.Helper()
	p.eval("location.hash = " + quote(hash))
}
