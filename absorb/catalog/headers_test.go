package catalog

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"session-absorb/absorb/packed"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

var at = time.UnixMilli(1e12).UTC()

func sample() (provider.Ref, session.Header) {
	ref := provider.Ref{Key: session.Key{Source: "claude", ID: "one"}, Path: "/one", Size: 5, ModTime: at}
	return ref, session.Header{Key: ref.Key, Title: "a walrus", Named: true, Cwd: "/p", CreatedAt: at, UpdatedAt: at, Stop: session.RateLimited, HasPrompt: true, Path: ref.Path}
}

func recalled(c Headers, refs ...provider.Ref) map[int]session.Header {
	headers := map[int]session.Header{}
	c.Recall(refs, func(i int, h *session.Header) { headers[i] = *h })
	return headers
}

func holds(c Headers, text string) bool {
	files, _ := filepath.Glob(filepath.Join(c.dir, "*"))
	return slices.ContainsFunc(files, func(file string) bool {
		data, _ := os.ReadFile(file)
		return bytes.Contains(data, []byte(text))
	})
}

// Sessions grow, move and go at random, over a few weeks.
func TestAHeaderIsCachedUntilItsFileChangesOrGoes(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		c := HeadersIn(t.TempDir())
		refs, saved := make([]provider.Ref, 4), map[int]session.Header{}
		for i := range refs {
			refs[i], _ = sample()
			refs[i].ID = strconv.Itoa(i)
		}
		some := rapid.IntRange(0, len(refs)-1)
		change := func(alter func(*provider.Ref)) func(*rapid.T) {
			return func(r *rapid.T) {
				i := some.Draw(r, "session")
				alter(&refs[i])
				delete(saved, i)
			}
		}
		r.Repeat(map[string]func(*rapid.T){
			"grow":   change(func(ref *provider.Ref) { ref.Size++ }),
			"move":   change(func(ref *provider.Ref) { ref.Path += "x" }),
			"touch":  change(func(ref *provider.Ref) { ref.ModTime = ref.ModTime.Add(1) }),
			"resume": change(func(ref *provider.Ref) { ref.ModTime = ref.ModTime.AddDate(0, 0, 5) }),
			"save": func(r *rapid.T) {
				var reads []Read
				for _, i := range rapid.SliceOfDistinct(some, rapid.ID).Draw(r, "sessions") {
					h := session.Header{Key: refs[i].Key, Path: refs[i].Path, Title: rapid.String().Draw(r, "title")}
					saved[i], reads = h, append(reads, Read{refs[i], &h})
				}
				c.Save(reads)
			},
			"keep": func(*rapid.T) {
				c.Keep([]*provider.Ref{&refs[1], &refs[2], &refs[3]})
				delete(saved, 0)
			},
			"": func(r *rapid.T) {
				if got := recalled(c, refs...); !maps.Equal(got, saved) {
					r.Fatalf("recalled %+v, want %+v", got, saved)
				}
			},
		})
	})
}

func TestAHeaderComesBackWhateverItsTextsHold(t *testing.T) {
	c := HeadersIn(t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		text := func() string { return string(rapid.SliceOf(rapid.Byte()).Draw(t, "text")) }
		flag := func() bool { return rapid.Bool().Draw(t, "flag") }
		ref, h := sample()
		h.Title, h.Cwd, h.Branch, h.Model, h.ParentID = text(), text(), text(), text(), text()
		h.Named, h.Subagent, h.Archived, h.HasPrompt = flag(), flag(), flag(), flag()
		older, other := sample()
		older.ID, other.ID, older.ModTime = "two", "two", at.Add(-time.Hour)
		c.Save([]Read{{ref, &h}, {older, &other}})
		if got := recalled(c, ref, older); got[0] != h || got[1] != other {
			t.Fatalf("%+v comes back as %+v", h, got)
		}
	})
}

func TestAFileThatIsDamagedOrOfAnotherVersionIsReplaced(t *testing.T) {
	ref, header := sample()
	c := HeadersIn(t.TempDir())
	file, rows := c.file(weekOf(ref.ModTime)), newRow(&ref, &header).pack(nil)
	for name, write := range map[string]func() error{
		"junk":       func() error { return os.WriteFile(file, bytes.Repeat([]byte("junk"), 2000), 0o600) },
		"a cut file": func() error { return os.Truncate(file, int64(len(rows))) },
		"a cut row": func() error {
			return writeCached(file, rows[:len(rows)-3])
		},
		"a later one": func() error { return packed.WriteFile(file, append(packed.Numbers(nil, version+1), rows...)) },
	} {
		if c.Save([]Read{{ref, &header}}); recalled(c, ref)[0] != header {
			t.Errorf("before %s, the header was not saved", name)
		}
		if err := write(); err != nil || len(recalled(c, ref)) != 0 {
			t.Errorf("a header was recalled from %s: %v", name, err)
		}
	}
}

func TestWritersAtOnceNeverCauseAWrongHeader(t *testing.T) {
	c := HeadersIn(t.TempDir())
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			ref, h := sample()
			ref.ID, h.ID = strconv.Itoa(i), strconv.Itoa(i)
			for ref.Size = range 200 {
				h.Title = string(bytes.Repeat([]byte("x"), int(ref.Size)*i*20))
				c.Save([]Read{{ref, &h}})
				if got, found := recalled(c, ref)[0]; found && got != h {
					t.Errorf("recalled %.80v", got)
				}
			}
		})
	}
	writers.Wait()
}

func TestAForgottenHeaderLeavesNoTrace(t *testing.T) {
	ref, header := sample()
	resumed := ref
	resumed.ModTime = at.AddDate(0, 1, 0)
	c := HeadersIn(t.TempDir())
	for name, forget := range map[string]func(){
		"emptying":              func() { _ = c.Empty() },
		"a later title":         func() { c.Save([]Read{{resumed, &session.Header{CreatedAt: at}}}) },
		"its session's end":     func() { c.Keep(nil) },
		"its session's changes": func() { c.Keep([]*provider.Ref{&resumed}) },
	} {
		if c.Save([]Read{{ref, &header}}); !holds(c, header.Title) {
			t.Fatal("the header was not saved")
		}
		if forget(); holds(c, header.Title) {
			t.Errorf("the title outlived %s", name)
		}
	}
}

func FuzzRows(f *testing.F) {
	ref, header := sample()
	f.Add(newRow(&ref, &header).pack(nil))
	c := HeadersIn(f.TempDir())
	f.Fuzz(func(t *testing.T, rows []byte) {
		if err := writeCached(c.file(weekOf(ref.ModTime)), rows); err != nil {
			t.Fatal(err)
		}
		if got, found := recalled(c, ref)[0]; found && (got.Key != ref.Key || got.Path != ref.Path) {
			t.Errorf("recalled another session's header: %+v", got)
		}
		if c.Save([]Read{{ref, &header}}); recalled(c, ref)[0] != header {
			t.Error("the file was not mended")
		}
	})
}
