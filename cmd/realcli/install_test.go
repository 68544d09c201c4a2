//go:build realcli

package realcli

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func (w *world) checkout() string {
	w.t.Helper()
	dir, err := filepath.Abs(checkout)
	w.must(err)
	return dir
}

// goEnv lends the machine's Go and its caches to one command, since there is no network.
func (w *world) goEnv() []string {
	w.t.Helper()
	out, err := exec.Command("go", "env", "GOROOT", "GOCACHE", "GOMODCACHE").Output()
	w.must(err)
	folders := strings.Split(string(out), "\n")
	w.run("ln", "-s", filepath.Join(folders[0], "bin/go"), filepath.Join(w.root, "bin"))
	return []string{"GOCACHE=" + folders[1], "GOMODCACHE=" + folders[2], "GOPROXY=off"}
}

// pipeInstaller runs install.sh as "curl | sh" would, with variables.
func (w *world) pipeInstaller(variables ...string) outcome {
	w.t.Helper()
	return w.try(w.read(filepath.Join(w.checkout(), "install.sh")), append(variables, "sh")...)
}

// release packs the built product as a release does, and returns the archive's path.
func (w *world) release() string {
	w.t.Helper()
	const name = "session-absorb_linux.tar.gz"
	archive := filepath.Join(w.root, name)
	w.run("tar", "-czf", archive, "-C", filepath.Dir(w.product), filepath.Base(w.product))
	w.write(filepath.Join(w.root, "checksums.txt"), w.run("-C", w.root, "sha256sum", name))
	return archive
}

func TestEachWayToInstall(t *testing.T) {
	for name, install := range map[string]func(*world) outcome{
		"checkout": func(w *world) outcome {
			return w.try("", append(w.goEnv(), "sh", filepath.Join(w.checkout(), "install.sh"))...)
		},
		"git URL": func(w *world) outcome {
			// A repository of the files as they are now, committed or not.
			repo := filepath.Join(w.root, "origin.git")
			w.run("git", "init", "-q", "--bare", repo)
			git := []string{"git", "-C", w.checkout(), "--git-dir", repo, "--work-tree", w.checkout()}
			w.run(append(git, "add", "-A")...)
			w.run(append(git, "commit", "-qm", "Snapshot")...)
			return w.pipeInstaller(append(w.goEnv(), "SESSION_ABSORB_REPO=file://"+repo)...)
		},
		"archive": func(w *world) outcome { return w.pipeInstaller("SESSION_ABSORB_ARCHIVE=" + w.release()) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.ended(install(w), 0, "/absorb here", "")
			w.failingSession(claude)
			w.holdsDigest("the request", w.start(claude).command("absorb here"))
		})
	}
}

func TestWrongChecksumInstallsNothing(t *testing.T) {
	w := newWorld(t)
	archive := w.release()
	w.write(archive, w.read(archive)+"\x00")
	before := w.run("find", w.home)
	w.ended(w.pipeInstaller("SESSION_ABSORB_ARCHIVE="+archive), 2, "", "checksum")
	w.equal("the files in HOME", strings.Fields(w.run("find", w.home)), strings.Fields(before)...)
}
