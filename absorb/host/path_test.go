package host

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAResolverAgreesWithReal(t *testing.T) {
	dir := t.TempDir()
	if err := os.MkdirAll(filepath.Join(dir, "a", "b"), 0o700); err != nil {
		t.Fatal(err)
	}
	links := map[string]string{"down": "a/b", "a/up": "..", "a/b/down": dir, "loop": "loop", "a/dangling": "gone"}
	for link, target := range links {
		if err := os.Symlink(filepath.FromSlash(target), filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	parts := []string{"a", "b", "down", "up", "loop", "dangling", "gone", "..", ".", ""}
	names := rapid.SliceOfN(rapid.SampledFrom(parts), 0, 6)
	resolver := Resolver{}
	rapid.Check(t, func(t *rapid.T) {
		path := strings.Join(append([]string{dir}, names.Draw(t, "names")...), string(filepath.Separator))
		if got, want := resolver.Real(path), Real(path); got != want {
			t.Fatalf("%s resolves to %s, want %s", path, got, want)
		}
	})
}
