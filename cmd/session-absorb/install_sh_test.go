package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const installScript = "../../install.sh"

func TestInstallScriptIsCleanUnderShellcheck(t *testing.T) {
	if out, err := exec.Command(need(t, "shellcheck"), "--shell=sh", installScript).CombinedOutput(); err != nil {
		t.Errorf("%s", out)
	}
}

func output(t *testing.T, dir string, argv ...string) string {
	t.Helper()
	command := exec.Command(need(t, argv[0]), argv[1:]...)
	command.Dir = dir
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", argv, err, out)
	}
	return strings.TrimSpace(string(out))
}

// pipeInstall pipes install.sh into sh in a new home folder, and returns that
// folder if the script succeeded. If not, it must have left nothing behind.
func pipeInstall(t *testing.T, dir string, vars ...string) (home, said string) {
	t.Helper()
	script, err := os.ReadFile(installScript)
	if err != nil {
		t.Fatal(err)
	}
	home, tmp := t.TempDir(), t.TempDir()
	// As a killed run leaves it. No process has this id.
	output(t, tmp, "mkdir", fmt.Sprintf("session-absorb-install-%d.99999999.abcdef", os.Getuid()))
	sh := exec.Command(need(t, "sh"), "-s", "--", "claude")
	sh.Dir, sh.Stdin = dir, strings.NewReader(string(script))
	sh.Env = append([]string{"HOME=" + home, "TMPDIR=" + tmp, "PATH=/usr/bin:/bin"}, vars...)
	out, err := sh.CombinedOutput()
	if left, _ := os.ReadDir(tmp); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}
	if err == nil {
		return home, string(out)
	}
	if made, _ := os.ReadDir(home); len(made) > 0 {
		t.Errorf("failed, but made %v: %s", made, out)
	}
	return "", string(out)
}

// installs returns the version that the script installed.
func installs(t *testing.T, dir string, vars ...string) string {
	t.Helper()
	home, said := pipeInstall(t, dir, vars...)
	_, err := os.Stat(filepath.Join(home, ".claude", "skills", "absorb", "SKILL.md"))
	if home == "" || err != nil || strings.Contains(said, "Codex\n") || !strings.Contains(said, "is not on PATH") ||
		!strings.Contains(said, "/absorb here") {
		t.Fatalf("%v: %s", err, said)
	}
	return output(t, home, "env", "HOME="+home, filepath.Join(home, ".local", "bin", "sa"), "--version")
}

func TestInstallScriptFromAnArchive(t *testing.T) {
	const name = "session-absorb_1.0.0_any.tar.gz"
	release := filepath.Join(t.TempDir(), "a release")
	output(t, "", "mkdir", release)
	output(t, filepath.Dir(need(t, "session-absorb")), "tar", "-czhf", filepath.Join(release, name), "session-absorb")
	archive, _ := os.ReadFile(filepath.Join(release, name))
	lists := func(text string) {
		if err := os.WriteFile(filepath.Join(release, "checksums.txt"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	refuses := func(source, why string) {
		t.Helper()
		home, said := pipeInstall(t, release, "SESSION_ABSORB_ARCHIVE="+source)
		if home != "" || !strings.Contains(said, why) {
			t.Errorf("want %q: %s", why, said)
		}
	}
	server := httptest.NewServer(http.FileServer(http.Dir(release)))
	defer server.Close()

	refuses("", "nothing to install from")
	refuses(name, "cannot get checksums.txt")
	lists(fmt.Sprintf("%x  %s.sbom\n", sha256.Sum256(archive), name))
	refuses(name, "does not list")
	lists(fmt.Sprintf("%x  %s\n", sha256.Sum256(archive[1:]), name))
	refuses(name, "the checksum of")

	lists(fmt.Sprintf("%x  other.zip\r\n%X *%s\r\n", sha256.Sum256(nil), sha256.Sum256(archive), name))
	installs(t, t.TempDir(), "SESSION_ABSORB_ARCHIVE="+filepath.Join(release, name))
	curl := filepath.Dir(need(t, "curl"))
	installs(t, t.TempDir(), "SESSION_ABSORB_ARCHIVE="+server.URL+"/"+name, "PATH=/usr/bin:/bin:"+curl)
}

func TestInstallScriptFromSource(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the program")
	}
	// The scratch home shares the modules and build cache, and fetches nothing.
	vars := []string{"PATH=" + filepath.Join(output(t, "", "go", "env", "GOROOT"), "bin") + ":/usr/bin:/bin",
		"GOPROXY=off", "GOTOOLCHAIN=local", "XDG_CONFIG_HOME=" + t.TempDir()}
	for _, name := range []string{"GOMODCACHE", "GOCACHE"} {
		vars = append(vars, name+"="+output(t, "", "go", "env", name))
	}
	checkout := t.TempDir()
	output(t, "../..", "cp", "-R", "go.mod", "go.sum", "cmd", "skills", "hooks", "handoff", "absorb", "rank", checkout)
	for _, step := range []string{"init -q", "add .", "commit -qm Release", "tag v9.8.7"} {
		output(t, checkout, append(strings.Fields("env GIT_CONFIG_GLOBAL=/dev/null git -c user.name=Dev -c "+
			"user.email=dev@example.com"), strings.Fields(step)...)...)
	}
	for way, version := range map[string]string{
		"checkout": installs(t, checkout, vars...),
		"git URL": installs(t, t.TempDir(),
			append(vars, "SESSION_ABSORB_REPO=file://"+checkout, "SESSION_ABSORB_REF=v9.8.7")...),
	} {
		if !strings.HasSuffix(version, " v9.8.7") {
			t.Errorf("from a %s: %s", way, version)
		}
	}
}
