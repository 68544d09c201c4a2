//go:build realcli && browser

package realcli

import (
	"bufio"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"session-absorb/cmd/internal/chromium"
	"session-absorb/cmd/realcli/mock"
)

// dashboard runs "sa web" and opens its page.
func (w *world) dashboard() (chromium.Tab, *exec.Cmd) {
	w.t.Helper()
	server := exec.Command(w.product, "web", "--no-open")
	server.Dir = w.project
	server.Env = w.env
	out, err := server.StdoutPipe()
	w.must(err)
	w.must(server.Start())
	w.t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait() // it reports the kill
	})
	address, err := bufio.NewReader(out).ReadString('\n')
	w.must(err)
	browser, err := chromium.Start()
	w.must(err)
	w.t.Cleanup(browser.Close)
	return browser.Open(w.t, strings.TrimSpace(address)), server
}

func TestDashboardFollowsARealSessionToItsEnd(t *testing.T) {
	w := newWorld(t)
	page, server := w.dashboard()
	page.Shows(".empty", "No sessions yet")

	const verdict = "The total now multiplies."
	const waitForGo = "until test -e go-on; do sleep 0.2; done"
	w.model.On("Fix the total",
		mock.Do(claude.read(w.inProject("cart.js"))),
		mock.Do(claude.edit(w.inProject("cart.js"), cartLine, cartEdit)),
		mock.Do(claude.shell(waitForGo)),
		mock.Step{Text: verdict})
	term := w.start(claude, claude.unattended...)
	term.submit("Fix the total of the cart")
	page.Shows(".row.working", "Working")
	page.Shows(".progress", "1 file changed")

	page.Click(".row")
	page.Shows("aside .status", "STILL WORKING")
	page.Shows("aside li", waitForGo)
	page.Shows("aside li", "uncommitted")

	w.must(server.Process.Signal(syscall.SIGSTOP))
	page.Sees("#trouble", "The server does not answer")
	page.Shows("aside .name", "Was working")
	w.must(server.Process.Signal(syscall.SIGCONT))
	page.Holds(`$("#trouble").hidden`)

	w.write(w.inProject("go-on"), "")
	page.Sees(".turn", verdict)
	page.Shows("aside .name", "Waiting for you")

	term.quit()
	page.Is(`$$("aside .name .tag").length`, "0")
	page.Shows("aside .status", "Its last request was answered")

	copied := saJSON[listed](w, "transfer", w.sessions(claude)[0].Alias, "--to", opencode.name)
	page.Shows("aside .continued", copied.Alias)
	page.Visit("#/timeline?span=1+hour")
	page.Is(`$$("g.transfer").length`, "1")
	page.Visit("#/")
	page.Is(`$$(".row").map((row) => row.dataset.id)`, "opencode/"+copied.ID)
}
