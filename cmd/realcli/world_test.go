//go:build realcli

package realcli

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"session-absorb/cmd/realcli/mock"
)

// patience bounds every wait. It only matters when a test fails or the machine is very busy.
var patience = flag.Duration("patience", 3*time.Minute, "how long to wait for one thing to happen")

// world is one user's machine: a HOME with a git project, all four CLIs set up
// to talk to one mock model, and a tmux server.
type world struct {
	t       *testing.T
	root    string
	home    string
	project string
	product string // the built binary, which install copies into home
	env     []string
	model   *mock.Model
	url     string // of the model
}

// newWorld also marks the test as parallel.
func newWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	scratch := os.Getenv(scratchVariable)
	w := &world{t: t, product: filepath.Join(scratch, "session-absorb"), model: &mock.Model{}}
	w.must(dependOnProduct())
	root, err := os.MkdirTemp(scratch, "")
	w.must(err)
	w.root, w.home, w.project = root, filepath.Join(root, "home"), filepath.Join(root, "home", "shop")
	server := httptest.NewServer(w.model)
	w.url = server.URL
	t.Cleanup(func() {
		w.report()
		w.endProcesses()
		server.CloseClientConnections()
		server.Close()
		if keepScratch() {
			t.Log("kept", root)
		} else if err := os.RemoveAll(root); err != nil {
			t.Log(err)
		}
	})
	w.furnish()
	for _, c := range clis {
		c.configure(w)
	}
	return w
}

// furnish makes the environment and the project. Tools are linked one by one,
// so that nothing else of the user's is on PATH.
func (w *world) furnish() {
	bin, tmp := filepath.Join(w.root, "bin"), filepath.Join(w.root, "tmp")
	w.must(os.Mkdir(bin, 0o755))
	w.must(os.Mkdir(tmp, 0o755))
	for _, tool := range tools {
		w.link(tool)
	}
	prefix, err := npmPrefix()
	w.must(err)
	path := strings.Join([]string{w.inHome(".local/bin"), filepath.Join(prefix, "node_modules/.bin"), bin, "/usr/bin", "/bin"}, ":")
	w.env = []string{"HOME=" + w.home, "PATH=" + path, "TMPDIR=" + tmp, "SHELL=" + filepath.Join(bin, "bash"), "LANG=C.UTF-8", "TERM=xterm-256color"}
	// A login shell takes its PATH from /etc/profile.
	w.write(w.inHome(".profile"), "export PATH='"+path+"'\n")
	w.write(w.inHome(".gitconfig"), "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n")
	w.write(w.inHome(".tmux.conf"), "set -g remain-on-exit on\nset -g default-size 120x100\nset -g history-limit 10000\nset -gq scroll-on-clear off\n")
	w.write(w.inProject("cart.js"), "exports.total = (price, count) => price + count\n")
	w.write(w.inProject("cart.test.js"), "require('assert').equal(require('./cart').total(2, 3), 6, 'total is wrong')\n")
	w.run("git", "init", "-q")
	w.run("git", "add", ".")
	w.run("git", "commit", "-qm", "Add the cart")
}

// link puts one of the machine's programs on the world's PATH.
func (w *world) link(tool string) {
	w.t.Helper()
	path, err := exec.LookPath(tool)
	w.must(err)
	w.must(os.Symlink(path, filepath.Join(w.root, "bin", tool)))
}

// freePort is for a CLI's background service, so that it meets no other's.
func (w *world) freePort() string {
	w.t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	w.must(err)
	w.must(listener.Close())
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func (w *world) inHome(path string) string    { return filepath.Join(w.home, path) }
func (w *world) inProject(path string) string { return filepath.Join(w.project, path) }

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) write(path, text string) {
	w.t.Helper()
	w.must(os.MkdirAll(filepath.Dir(path), 0o755))
	w.must(os.WriteFile(path, []byte(text), 0o644))
}

func (w *world) read(path string) string {
	w.t.Helper()
	data, err := os.ReadFile(path)
	w.must(err)
	return string(data)
}

// outcome is how a program ended.
type outcome struct {
	stdout, stderr string
	exit           int
}

// try runs a program in the project, with the world's environment and PATH.
func (w *world) try(stdin string, argv ...string) outcome {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), *patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "env", argv...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = w.project, w.env, &stdout, &stderr
	cmd.WaitDelay = 10 * time.Second
	if stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	if err := cmd.Run(); cmd.ProcessState == nil || ctx.Err() != nil {
		w.t.Fatalf("%q did not finish: %v\n%s%s", argv, err, &stdout, &stderr)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// run returns the output of a program that must succeed.
func (w *world) run(argv ...string) string {
	w.t.Helper()
	return w.feed("", argv...)
}

// feed is run with text on standard input.
func (w *world) feed(stdin string, argv ...string) string {
	w.t.Helper()
	o := w.try(stdin, argv...)
	if o.exit != 0 {
		w.t.Fatalf("%q exited %d\n%s%s", argv, o.exit, o.stdout, o.stderr)
	}
	return o.stdout
}

// waitUntil polls for a condition, and gives up as soon as the model refuses a request.
func (w *world) waitUntil(what string, done func() bool) {
	w.t.Helper()
	deadline := time.Now().Add(*patience)
	for tick := time.Tick(150 * time.Millisecond); !done(); <-tick {
		if time.Now().After(deadline) || len(w.model.Rejections()) > 0 {
			w.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// waitRequest returns the first request of a conversation that is wanted.
func (w *world) waitRequest(what string, wanted func(mock.Request) bool) mock.Request {
	w.t.Helper()
	w.waitUntil(what, func() bool { return slices.ContainsFunc(w.model.Turns(), wanted) })
	turns := w.model.Turns()
	return turns[slices.IndexFunc(turns, wanted)]
}

// waitTurn returns the first request in which the user's side says every one of texts.
func (w *world) waitTurn(texts ...string) mock.Request {
	w.t.Helper()
	return w.waitRequest(fmt.Sprintf("a request with %q", texts), func(r mock.Request) bool { return len(missing(r.Text(mock.User), texts)) == 0 })
}

// step runs a subtest in this same world, after the steps before it.
func (w *world) step(name string, test func(*world)) {
	w.t.Run(name, func(t *testing.T) {
		step := *w
		step.t = t
		test(&step)
	})
}

// report fails the test for each refused request and each fault that a hook
// swallowed, and shows a failed test's last requests.
func (w *world) report() {
	if faults, _ := os.ReadFile(w.inHome(".cache/session-absorb/hooks.log")); len(faults) > 0 {
		w.t.Errorf("the hooks logged:\n%s", faults)
	}
	for _, rejection := range w.model.Rejections() {
		w.t.Errorf("a hosted API would refuse this request: %s", rejection)
	}
	if w.t.Failed() {
		turns := w.model.Turns()
		for i := max(0, len(turns)-2); i < len(turns); i++ {
			w.t.Logf("request %d of %d: %s", i+1, len(turns), turns[i])
		}
	}
}

// processes lists what runs in or from the scratch folder, which includes
// daemons that have left our process tree.
func (w *world) processes() []int {
	links, _ := filepath.Glob("/proc/[0-9]*")
	var ids []int
	for _, dir := range links {
		cwd, _ := os.Readlink(dir + "/cwd")
		exe, _ := os.Readlink(dir + "/exe")
		if strings.HasPrefix(cwd, w.root+"/") || strings.HasPrefix(exe, w.root+"/") {
			id, _ := strconv.Atoi(filepath.Base(dir))
			ids = append(ids, id)
		}
	}
	return ids
}

func (w *world) endProcesses() {
	deadline := time.Now().Add(*patience)
	for tick := time.Tick(50 * time.Millisecond); time.Now().Before(deadline); <-tick {
		ids := w.processes()
		if len(ids) == 0 {
			return
		}
		for _, id := range ids {
			if p, err := os.FindProcess(id); err == nil {
				_ = p.Kill() // it may have just ended
			}
		}
	}
	w.t.Errorf("processes %v did not end", w.processes())
}
