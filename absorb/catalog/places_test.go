package catalog

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
)

func pathsIn(folder string, count int) (paths []string) {
	for i := range count {
		paths = append(paths, folder+"/"+strconv.Itoa(i))
	}
	return paths
}

// scanFor scans a store for one folder, and counts the transcripts that it checked and opened.
func scanFor(dir, store, folder string, paths []string) (checked, opened int) {
	places := ReadPlaces(dir, store, func(cwd string) bool { return cwd == folder })
	checked = len(slices.DeleteFunc(slices.Clone(paths), places.IsElsewhere))
	places.Learn(func(transcript string) string {
		if opened++; path.Dir(transcript) == "/unsure" {
			return ""
		}
		return path.Dir(transcript)
	})
	return checked, opened
}

func TestPlacesAreLearntOnceAndForgottenWithTheirTranscripts(t *testing.T) {
	patient(t)
	dir := t.TempDir()
	few := append(pathsIn("/mine", 10), pathsIn("/theirs", 50)...)
	many, others := append(pathsIn("/unsure", worthLearning), few...), pathsIn("/new", worthLearning)
	for _, step := range []struct {
		name, store, folder string
		paths               []string
		checked, opened     int
	}{
		{"few transcripts", "home", "/mine", few, 60, 0},
		{"many", "home", "/mine", many, len(many), len(many)},
		{"another store", "work", "/mine", others, worthLearning, worthLearning},
		{"the first store again", "home", "/mine", many, worthLearning + 10, 0},
		{"for another folder", "home", "/theirs", many, worthLearning + 50, 0},
		{"others in their place", "home", "/mine", others, worthLearning, worthLearning},
		{"the first few, back again", "home", "/mine", few, 60, 0},
	} {
		if checked, opened := scanFor(dir, step.store, step.folder, step.paths); checked != step.checked || opened != step.opened {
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
	if _, opened := scanFor(file, "home", "/mine", pathsIn("/theirs", worthLearning)); opened != 0 {
		t.Errorf("opened %d transcripts", opened)
	}
}

func FuzzPlaces(f *testing.F) {
	f.Add([]byte("\x04/p\x08/p/1\x00\x00\x1012345678"))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := writeCached(placesFile(dir, "home"), data); err != nil {
			t.Fatal(err)
		}
		if checked, _ := scanFor(dir, "home", "/mine", pathsIn("/mine", 5)); checked != 5 {
			t.Errorf("checked %d of 5 transcripts", checked)
		}
	})
}
