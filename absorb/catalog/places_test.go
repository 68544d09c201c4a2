package catalog

import (
	"os"
	"path"
	"path/filepath"
	"strconv"
	"testing"

	"session-absorb/absorb/provider"
)

func refsIn(folder string, count int) (refs []provider.Ref) {
	for i := range count {
		refs = append(refs, provider.Ref{Path: folder + "/" + strconv.Itoa(i)})
	}
	return refs
}

// scanFor scans for one folder, and counts the transcripts that it checked and opened.
func scanFor(dir, folder string, all []provider.Ref) (checked, opened int) {
	places := ReadPlaces(dir, "claude", func(cwd string) bool { return cwd != folder })
	var refs []provider.Ref
	for _, ref := range all {
		if !places.IsElsewhere(ref.Path) {
			refs = append(refs, ref)
		}
	}
	places.Learn(refs, func(ref provider.Ref) string {
		if opened++; path.Dir(ref.Path) == "/unsure" {
			return ""
		}
		return path.Dir(ref.Path)
	})
	return len(refs), opened
}

func TestPlacesAreLearntOnceAndForgottenWithTheirTranscripts(t *testing.T) {
	patient(t)
	dir := t.TempDir()
	few := append(refsIn("/mine", 10), refsIn("/theirs", 50)...)
	many := append(refsIn("/unsure", worthLearning), few...)
	for _, step := range []struct {
		name, folder    string
		refs            []provider.Ref
		checked, opened int
	}{
		{"few transcripts", "/mine", few, 60, 0},
		{"many", "/mine", many, len(many), len(many)},
		{"the same again", "/mine", many, worthLearning + 10, 0},
		{"for another folder", "/theirs", many, worthLearning + 50, 0},
		{"many others in their place", "/mine", refsIn("/new", worthLearning), worthLearning, worthLearning},
		{"the first few, back again", "/mine", few, 60, 0},
	} {
		if checked, opened := scanFor(dir, step.folder, step.refs); checked != step.checked || opened != step.opened {
			t.Errorf("%s: checked %d and opened %d, want %d and %d", step.name, checked, opened, step.checked, step.opened)
		}
	}
}

func patient(t *testing.T) {
	usual := learningTime
	learningTime *= 1000
	t.Cleanup(func() { learningTime = usual })
}

func TestNothingIsLearntThatCannotBeSaved(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, opened := scanFor(file, "/mine", refsIn("/theirs", worthLearning)); opened != 0 {
		t.Errorf("opened %d transcripts", opened)
	}
}

func FuzzPlaces(f *testing.F) {
	f.Add([]byte("\x04/p\x1012345678"))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := writeCached(filepath.Join(placesIn(dir), "claude"), data); err != nil {
			t.Fatal(err)
		}
		if checked, _ := scanFor(dir, "/mine", refsIn("/mine", 5)); checked != 5 {
			t.Errorf("checked %d of 5 transcripts", checked)
		}
	})
}
