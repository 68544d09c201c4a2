package catalog

import (
	"bytes"
	"os"
	"testing"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

func TestAHeaderIsCachedUntilItsFileChangesOrGoes(t *testing.T) {
	dir := t.TempDir()
	at := time.UnixMilli(1e12).UTC()
	ref := provider.Ref{Key: session.Key{Source: "claude", ID: "one"}, Path: "/one", Size: 5, ModTime: at}
	header := session.Header{Key: ref.Key, Title: "T", Named: true, Cwd: "/p", CreatedAt: at, UpdatedAt: at, Stop: session.RateLimited, HasPrompt: true, Path: ref.Path}
	refs := []provider.Ref{ref}

	c := Open(dir)
	c.Close()
	if err := os.WriteFile(c.Path, bytes.Repeat([]byte("junk"), 2000), 0o600); err != nil {
		t.Fatal(err)
	}
	c = Open(dir) // a damaged file is replaced
	defer c.Close()
	c.SaveHeaders(refs, map[session.Key]session.Header{ref.Key: header})
	c.KeepHeaders([]*provider.Ref{&ref})
	if got := c.Headers(refs)[ref.Key]; got != header {
		t.Errorf("got %+v", got)
	}
	if ref.Size++; len(c.Headers([]provider.Ref{ref})) != 0 {
		t.Error("a grown file's header is still cached")
	}
	if c.KeepHeaders(nil); len(c.Headers(refs)) != 0 {
		t.Error("a deleted file's header is still cached")
	}
}
