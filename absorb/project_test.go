package absorb

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"testing"
	"time"

	"session-absorb/absorb/host"
)

// history is a home with enough sessions of Claude Code's for their places to be learnt.
type history struct {
	t        *testing.T
	home     string
	projects []string
	files    []string
	clock    time.Time
}

func newHistory(t *testing.T) *history {
	h := &history{t: t, home: host.Real(t.TempDir()), clock: time.Now().AddDate(0, 0, -3)}
	for _, name := range []string{"a_b", "a-b", "a-b/sub", "c", "d"} {
		h.projects = append(h.projects, filepath.Join(h.home, name))
		h.must(os.MkdirAll(filepath.Join(h.home, name, "inner"), 0o700))
	}
	for i := range 210 {
		h.start(h.projects[i%len(h.projects)])
	}
	return h
}

func (h *history) must(err error) {
	if err != nil {
		h.t.Fatal(err)
	}
}

var notInSlug = regexp.MustCompile(`[^A-Za-z0-9]`)

func (h *history) folderOf(cwd string) string {
	return filepath.Join(h.home, ".claude", "projects", notInSlug.ReplaceAllString(cwd, "-"))
}

func (h *history) start(cwd string) { h.startIn(h.folderOf(cwd), cwd) }

func (h *history) startIn(folder, cwd string) {
	h.files = append(h.files, filepath.Join(folder, fmt.Sprintf("s%d.jsonl", len(h.files))))
	h.say(h.files[len(h.files)-1], cwd)
}

func (h *history) say(file, cwd string) {
	h.clock = h.clock.Add(time.Minute)
	h.write(file, fmt.Appendf(h.read(file), `{"type":"user","uuid":"%d","cwd":%q,"timestamp":%q,"message":{"content":"Feed the walrus."}}`+"\n",
		h.clock.Unix(), cwd, h.clock.UTC().Format(time.RFC3339)))
}

func (h *history) read(file string) []byte {
	content, _ := os.ReadFile(file)
	return content
}

func (h *history) write(file string, content []byte) {
	h.must(os.MkdirAll(filepath.Dir(file), 0o700))
	h.must(os.WriteFile(file, content, 0o600))
	h.must(os.Chtimes(file, h.clock, h.clock))
}

// answers says which transcripts "here" and "list --cwd" choose, and what they warn of.
func (h *history) answers(dir string, vars ...string) (answers []string) {
	l := Open(host.At(h.home, vars...), Options{DryRun: true, Warn: func(message string) { answers = append(answers, message) }})
	defer l.Close()
	siblings, _ := l.Siblings(dir, "", 3)
	for _, e := range append(siblings, l.List(Filter{Cwd: dir, Limit: 3})...) {
		answers = append(answers, e.Path)
	}
	return answers
}

// learn scans until a broken transcript of another project goes unnoticed.
func (h *history) learn() {
	here, other := h.projects[3], h.files[0]
	for range 100 {
		want := h.answers(here)
		h.must(os.Rename(other, other+".away"))
		h.must(os.Mkdir(other, 0o700))
		got := h.answers(here)
		h.must(os.Remove(other))
		h.must(os.Rename(other+".away", other))
		if slices.Equal(got, want) {
			return
		}
	}
	h.t.Fatal("the transcripts of other projects are still checked")
}

func TestRememberedPlacesNeverChangeAnAnswer(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 0))
		h := newHistory(t)
		h.learn()
		noCache := "XDG_CACHE_HOME=" + filepath.Join(h.home, "file")
		h.write(filepath.Join(h.home, "file"), nil)
		for step, change := range append(random.Perm(7), random.Perm(7)...) {
			file, order := h.files[random.IntN(len(h.files))], random.Perm(len(h.projects))
			project, other := h.projects[order[0]], h.projects[order[1]]
			moved := func(content []byte) []byte {
				return bytes.ReplaceAll(content, fmt.Appendf(nil, "%q", other), fmt.Appendf(nil, "%q", project))
			}
			switch change {
			case 0:
				h.start(project)
			case 1: // resumed from another folder
				h.say(file, project)
			case 2: // forked from another folder
				h.startIn(h.folderOf(other), project)
			case 3: // copied to another project, while the original goes on
				twin := filepath.Join(h.folderOf(project), filepath.Base(file))
				if _, err := os.Stat(twin); err != nil {
					h.say(twin, project)
					h.say(file, other)
				}
			case 4:
				_ = os.Remove(file)
			case 5: // the project is moved, and a link left behind
				if !host.Within(project, other) && os.RemoveAll(other) == nil {
					_ = os.Symlink(project, other)
				}
			case 6: // the project is copied or moved, and its transcripts are edited where they lie
				h.clock = h.clock.Add(time.Minute)
				for _, file := range h.files {
					if content := h.read(file); !bytes.Equal(moved(content), content) {
						h.write(file, moved(content))
					}
				}
			}
			for _, dir := range []string{project, other, filepath.Join(project, "inner")} {
				if got, want := h.answers(dir), h.answers(dir, noCache); !slices.Equal(got, want) {
					t.Fatalf("seed %d, step %d, change %d: in %s\ngot  %q\nwant %q", seed, step, change, dir, got, want)
				}
			}
		}
	}
}

func TestOneEditedTranscriptIsFoundOnceTheCatalogIsUpdated(t *testing.T) {
	for name, update := range map[string]func(*Library) error{
		"a census":  func(l *Library) error { _, err := l.Census(1); return err },
		"a rebuild": func(l *Library) error { _, err := l.RebuildIndex(t.Context(), nil); return err },
	} {
		h := newHistory(t)
		h.learn()
		h.must(os.Remove(h.files[0]))
		h.say(h.files[0], h.projects[3])
		l := Open(host.At(h.home), Options{})
		h.must(update(l))
		l.Close()
		if got := h.answers(h.projects[3]); got[0] != h.files[0] {
			t.Errorf("after %s, got %q, want %s first", name, got, h.files[0])
		}
	}
}
