//go:build realcli

package realcli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/gofrs/flock"
	"github.com/tidwall/gjson"
)

// scratchVariable tells the isolated run the folder that holds the built binary and every world.
const scratchVariable = "SESSION_ABSORB_REALCLI_SCRATCH"

// checkout is the module's root, seen from this package.
const checkout = "../.."

func TestMain(m *testing.M) {
	if os.Getenv(scratchVariable) != "" {
		os.Exit(m.Run())
	}
	if err := prepareAndRun(); err != nil {
		fmt.Fprintln(os.Stderr, "realcli:", err)
		os.Exit(1)
	}
}

// prepareAndRun does what needs the network, then runs the tests without it.
func prepareAndRun() error {
	if err := checkMachine(); err != nil {
		return err
	}
	if err := installCLIs(); err != nil {
		return err
	}
	// Not under /tmp, where Codex's sandbox allows writes.
	dir, err := os.MkdirTemp("/var/tmp", "realcli")
	if err != nil {
		return err
	}
	if !keepScratch() {
		defer os.RemoveAll(dir)
	}
	product := filepath.Join(dir, "session-absorb")
	// The flags of install.sh, whose builds then find everything compiled.
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-tags", "urfave_cli_no_docs", "-o", product, checkout+"/cmd/session-absorb")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building the product: %w\n%s", err, out)
	}
	// The tests mostly wait, so two fit on a core. A -parallel that follows wins.
	parallel := fmt.Sprintf("-test.parallel=%d", min(2*runtime.NumCPU(), 8))
	argv := slices.Concat(isolation(), []string{os.Args[0], parallel}, os.Args[1:])
	tests := exec.Command(argv[0], argv[1:]...)
	tests.Env = append(os.Environ(), scratchVariable+"="+dir)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	return tests.Run()
}

func keepScratch() bool { return os.Getenv("SESSION_ABSORB_KEEP") != "" }

// isolation is a command prefix that leaves only loopback, and whose process
// namespace takes every child with it even when the tests time out.
func isolation() []string {
	prefix := []string{"unshare", "--net", "--pid", "--mount-proc", "--kill-child"}
	if os.Geteuid() != 0 {
		prefix = append(prefix, "--map-root-user")
	}
	// The shell stays as process 1 to reap orphans.
	prefix = append(prefix, "sh", "-c", `PATH=$PATH:/usr/sbin:/sbin ip link set lo up && "$@"; exit $?`, "sh")
	if out, err := exec.Command(prefix[0], append(prefix[1:], "true")...).CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "realcli: running without a network namespace: %v %s\n", err, out)
		return nil
	}
	return prefix
}

// tools are the programs that the suite and the CLIs need from the machine.
var tools = []string{"bash", "git", "node", "npm", "tmux"}

func checkMachine() error {
	if runtime.GOOS != "linux" {
		return errors.New("the real-CLI suite runs on Linux only")
	}
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf("the real-CLI suite needs %s: %w", tool, err)
		}
	}
	return nil
}

var npmPrefix = sync.OnceValues(func() (string, error) {
	if dir := os.Getenv("SESSION_ABSORB_CLIS"); dir != "" {
		return filepath.Abs(dir)
	}
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "session-absorb-realcli"), err
})

func installCLIs() error {
	prefix, err := npmPrefix()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(prefix, 0o755); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(prefix, "install.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	errs := []error{installInto(prefix, clis...)}
	for _, c := range apart {
		errs = append(errs, installInto(filepath.Join(prefix, c.folder), c))
	}
	return errors.Join(errs...)
}

func installInto(prefix string, clis ...*cli) error {
	outdated := func(c *cli) bool {
		manifest, _ := os.ReadFile(filepath.Join(prefix, "node_modules", c.npmPackage, "package.json"))
		return gjson.GetBytes(manifest, "version").Str != c.version
	}
	if !slices.ContainsFunc(clis, outdated) {
		return nil
	}
	args := []string{"install", "--prefix", prefix, "--save-exact", "--no-audit", "--no-fund"}
	for _, c := range clis {
		args = append(args, c.npmPackage+"@"+c.version)
	}
	if out, err := exec.Command("npm", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("installing the CLIs into %s: %w\n%s", prefix, err, out)
	}
	return nil
}

// dependOnProduct makes go test's result cache see the product's sources, which
// this package builds but does not import.
var dependOnProduct = sync.OnceValue(func() error {
	return filepath.WalkDir(checkout, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
})
