package skills

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"session-absorb/absorb"
	"session-absorb/absorb/host"
)

// home is a scratch home folder, with ~/.local/bin first on its PATH.
type home struct {
	*testing.T
	env    host.Env
	dryRun bool
}

// newHome takes pairs of a path and its text. A path that ends in "/" is a folder.
func newHome(t *testing.T, files ...string) *home {
	dir := filepath.Join(host.Real(t.TempDir()), "a user's home")
	h := &home{T: t, env: host.At(dir, "PATH="+filepath.Join(dir, ".local", "bin"))}
	h.write("/", "")
	h.release("one")
	for pair := range slices.Chunk(files, 2) {
		h.write(pair[0], pair[1])
	}
	return h
}

// release makes the running program another build.
func (h *home) release(name string) {
	h.env.Executable = filepath.Join(h.TempDir(), "download")
	h.must(os.WriteFile(h.env.Executable, []byte(name+"\nmod\tsession-absorb\t(devel)\n"), 0o755))
}

func (h *home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *home) path(name string) string { return filepath.Join(h.env.Home, name) }

func (h *home) write(name, text string) {
	h.Helper()
	if strings.HasSuffix(name, "/") {
		h.must(os.MkdirAll(h.path(name), 0o755))
		return
	}
	h.must(os.MkdirAll(filepath.Dir(h.path(name)), 0o755))
	h.must(os.WriteFile(h.path(name), []byte(text), 0o644))
}

func (h *home) read(name string) string {
	h.Helper()
	data, err := os.ReadFile(h.path(name))
	h.must(err)
	return string(data)
}

func (h *home) replace(name, old, text string) {
	h.Helper()
	h.holds(name, old)
	h.write(name, strings.Replace(h.read(name), old, text, 1))
}

func (h *home) holds(name string, parts ...string) {
	h.Helper()
	for _, part := range parts {
		if text := h.read(name); !strings.Contains(text, part) {
			h.Errorf("%s lacks %q:\n%s", name, part, text)
		}
	}
}

func (h *home) open() *absorb.Library {
	lib := absorb.Open(h.env, absorb.Options{DryRun: h.dryRun})
	h.Cleanup(lib.Close)
	return lib
}

func (h *home) run(step func(*absorb.Library, Options) (Report, error), options Options, failures int) Report {
	h.Helper()
	report, err := step(h.open(), options)
	h.must(err)
	if report.Count(Failed) != failures {
		h.Fatalf("want %d failures: %+v", failures, report.Changes)
	}
	return report
}

func (h *home) install(options Options) Report   { h.Helper(); return h.run(Install, options, 0) }
func (h *home) uninstall(options Options) Report { h.Helper(); return h.run(Uninstall, options, 0) }

// reports fails unless a change has the action, path and part of a note.
func (h *home) reports(report Report, action Action, name, note string) Change {
	h.Helper()
	for _, change := range report.Changes {
		if change.Action == action && change.Path == h.path(name) && strings.Contains(change.Note, note) {
			return change
		}
	}
	h.Fatalf("%s is not %s with a note of %q: %+v", name, action, note, report.Changes)
	return Change{}
}

// backup returns the name of the copy that a change says it made.
func (h *home) backup(change Change) string {
	_, name, _ := strings.Cut(change.Note, "saved as ~")
	return name
}

// tree describes everything below the home folder, with times if they matter.
func (h *home) tree(withTimes bool) map[string]string {
	h.Helper()
	tree := map[string]string{}
	h.must(filepath.WalkDir(h.env.Home, func(path string, _ fs.DirEntry, _ error) error {
		info, err := os.Lstat(path)
		if err != nil {
			return err
		}
		target, _ := os.Readlink(path)
		text, _ := os.ReadFile(path)
		tree[h.env.Tilde(path)] = fmt.Sprintf("%v %s %q", info.Mode(), target, text)
		if withTimes && !info.IsDir() {
			tree[h.env.Tilde(path)] += info.ModTime().String()
		}
		return nil
	}))
	return tree
}

// unchangedBy fails if work leaves the home folder different.
func (h *home) unchangedBy(withTimes bool, work func()) {
	h.Helper()
	before := h.tree(withTimes)
	work()
	after := h.tree(withTimes)
	both := maps.Clone(before)
	maps.Copy(both, after)
	for name := range both {
		if before[name] != after[name] {
			h.Errorf("%s\n was %s\n now %s", name, before[name], after[name])
		}
	}
}
