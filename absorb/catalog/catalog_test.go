package catalog

import (
	"bytes"
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"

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

func TestAHeaderIsCachedUntilItsFileChangesOrGoes(t *testing.T) {
	dir := t.TempDir()
	ref, header := sample()
	c := OpenHeaders(dir)
	c.Close()
	if err := os.WriteFile(c.file.Path, bytes.Repeat([]byte("junk"), 2000), 0o600); err != nil {
		t.Fatal(err)
	}
	c = OpenHeaders(dir) // a damaged file is replaced
	defer c.Close()
	c.Save([]Read{{ref, &header}})
	c.Keep([]*provider.Ref{&ref})
	if got := recalled(c, ref)[0]; got != header {
		t.Errorf("got %+v", got)
	}
	grown, moved := ref, ref
	if grown.Size, moved.Path = 6, "/two"; len(recalled(c, grown))+len(recalled(c, moved)) != 0 {
		t.Error("a changed file's header is still cached")
	}
	if c.Keep(nil); len(recalled(c, ref)) != 0 {
		t.Error("a deleted file's header is still cached")
	}
}

func TestAHeaderComesBackWhateverItsTextsHold(t *testing.T) {
	c := OpenHeaders(t.TempDir())
	defer c.Close()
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

func TestAFileThatIsDamagedInsideIsReplaced(t *testing.T) {
	for _, damage := range []string{"UPDATE headers SET header = substr(header, 1, length(header) - 3)", "DROP TABLE headers"} {
		dir := t.TempDir()
		ref, header := sample()
		c := OpenHeaders(dir)
		c.Save([]Read{{ref, &header}})
		if _, err := c.file.DB.Exec(damage); err != nil {
			t.Fatal(err)
		}
		if len(recalled(c, ref)) != 0 {
			t.Errorf("after %q, a header was recalled", damage)
		}
		c.Close()
		c = OpenHeaders(dir)
		var rows int
		if err := c.file.DB.QueryRow("SELECT count(*) FROM headers").Scan(&rows); err != nil || rows != 0 {
			t.Errorf("after %q, %d rows are left: %v", damage, rows, err)
		}
		if _, err := c.file.DB.Exec(damage); err != nil || c.Empty(t.Context()) != nil {
			t.Errorf("after %q, the file cannot be emptied", damage)
		}
		c.Close()
	}
}

func TestEmptyingLeavesNoTraceOfAHeader(t *testing.T) {
	ref, header := sample()
	c := OpenHeaders(t.TempDir())
	defer c.Close()
	holdsTitle := func() bool {
		data, err := os.ReadFile(c.file.Path)
		return err != nil || bytes.Contains(data, []byte(header.Title))
	}
	if c.Save([]Read{{ref, &header}}); !holdsTitle() {
		t.Fatal("the header was not saved")
	}
	if err := c.Empty(t.Context()); err != nil || holdsTitle() {
		t.Errorf("the title is still in the file: %v", err)
	}
}
