package folder

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func must(t interface{ Fatal(...any) }, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

// crowded returns a folder that is worth remembering and has settled, and a memo's name.
func crowded(t *testing.T) (dir, memoFile string) {
	dir, memoFile = t.TempDir(), filepath.Join(t.TempDir(), "cache", "memo")
	if !keepsVersions(dir) {
		t.Skip("listings of this file system are not remembered")
	}
	usual := settling
	settling = 30 * time.Millisecond
	t.Cleanup(func() { settling = usual })
	for i := range savingCost {
		must(t, os.WriteFile(filepath.Join(dir, fmt.Sprint("file ", i)), nil, 0o600))
	}
	time.Sleep(2 * settling)
	return dir, memoFile
}

// scan checks a listing against package os, and reports whether it came from the memo.
func scan(t interface{ Fatal(...any) }, dir, memoFile string) (recalled bool) {
	return scanWith(t, dir, &Memo{file: memoFile})
}

func scanWith(t interface{ Fatal(...any) }, dir string, memo *Memo) (recalled bool) {
	tree, err := Open(dir, memo)
	must(t, err)
	defer tree.Close()
	listing, err := tree.List(dir)
	must(t, err)
	tree.Remember()
	entries, err := os.ReadDir(dir)
	must(t, err)
	found := maps.Collect(listing.All())
	if listing.Len() != len(entries) || slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return found[entry.Name()] != filepath.Join(dir, entry.Name()) }) {
		t.Fatal("the listing is not what the folder holds:", found)
	}
	return len(tree.seen) == 1 && tree.learnt == 0
}

func TestEveryChangeToARememberedFolderShows(t *testing.T) {
	dir, memoFile := crowded(t)
	in := func(name string) string { return filepath.Join(dir, name) }
	for name, change := range map[string]func() error{
		"a new file": func() error { return os.WriteFile(in("new\n"), nil, 0o600) },
		"a deletion": func() error { return os.Remove(in("file 1")) },
		"a rename":   func() error { return os.Rename(in("file 2"), in("file x")) },
		"a restore that keeps the folder's time": func() error {
			info, err := os.Stat(dir)
			must(t, err)
			return errors.Join(os.Mkdir(in("restored"), 0o700), os.Chtimes(dir, info.ModTime(), info.ModTime()))
		},
	} {
		time.Sleep(2 * settling)
		if scan(t, dir, memoFile); !scan(t, dir, memoFile) {
			t.Fatalf("before %s, the folder was listed again", name)
		}
		if must(t, change()); scan(t, dir, memoFile) {
			t.Errorf("after %s, the listing was recalled", name)
		}
	}
}

func TestAProcessThatGoesOnKeepsItsListingsFresh(t *testing.T) {
	dir, memoFile := crowded(t)
	memo := &Memo{file: memoFile}
	for _, name := range []string{"one", "two"} {
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
		time.Sleep(2 * settling)
		if scanWith(t, dir, memo) || os.Remove(memoFile) != nil || !scanWith(t, dir, memo) {
			t.Errorf("after %q, the listing was stale, not saved or not kept", name)
		}
	}
}

func TestADerivedValueLastsWhileItsFilesAndRecipeDo(t *testing.T) {
	dir, memoFile := crowded(t)
	data, log := filepath.Join(dir, "file 1"), filepath.Join(dir, "log")
	recipe, computed, failure := "count", 0, error(nil)
	derive := func() string {
		tree, err := Open(dir, &Memo{file: memoFile})
		must(t, err)
		defer tree.Close()
		defer tree.Remember()
		value, _ := tree.Derive(recipe, []string{data, log}, func() (string, error) { computed++; return fmt.Sprint(computed), failure })
		return value
	}
	for _, step := range []struct {
		name   string
		change func() error
	}{
		{"a write", func() error { return os.WriteFile(data, []byte("a"), 0o600) }},
		{"a write of the same size", func() error { return os.WriteFile(data, []byte("b"), 0o600) }},
		{"a new log", func() error { return os.WriteFile(log, nil, 0o600) }},
		{"a deleted log", func() error { return os.Remove(log) }},
		{"another recipe", func() error { recipe = "sum"; return nil }},
	} {
		before := derive()
		must(t, step.change())
		time.Sleep(2 * settling)
		if after := derive(); after == before || derive() != after {
			t.Errorf("after %s, the value was stale or not kept", step.name)
		}
	}
	if recipe, failure = "fail", errors.New("locked"); derive() == derive() { //nolint:staticcheck // each call counts
		t.Error("a failure was remembered")
	}
	if recipe, failure, settling = "early", nil, time.Hour; derive() == derive() { //nolint:staticcheck // each call counts
		t.Error("the value of a file that just changed was remembered")
	}
}

func TestAFolderUnderAnotherNameHasItsOwnPaths(t *testing.T) {
	dir, memoFile := crowded(t)
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(dir, link))
	if scan(t, dir, memoFile); scan(t, link, memoFile) || !scan(t, link, memoFile) {
		t.Error("the other name's listing was recalled, or its own was not")
	}
}

func TestAFolderThatJustChangedIsNotRemembered(t *testing.T) {
	dir, memoFile := crowded(t)
	settling = time.Hour
	scan(t, dir, memoFile)
	if _, err := os.Stat(memoFile); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the memo was saved: %v", err)
	}
}

func TestADamagedMemoIsReplaced(t *testing.T) {
	dir, memoFile := crowded(t)
	scan(t, dir, memoFile)
	if info, err := os.Stat(memoFile); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("the memo is missing or not private: %v", err)
	}
	rapid.Check(t, func(t *rapid.T) {
		data, err := os.ReadFile(memoFile)
		must(t, err)
		if at := rapid.IntRange(0, len(data)-1).Draw(t, "place"); rapid.Bool().Draw(t, "cut") {
			data = data[:at]
		} else {
			data[at]++
		}
		must(t, os.WriteFile(memoFile, data, 0o600))
		if scan(t, dir, memoFile) || !scan(t, dir, memoFile) {
			t.Fatal("the memo was trusted, or not written again")
		}
	})
}

func TestAMemoThatCannotBeWrittenIsDoneWithout(t *testing.T) {
	dir, _ := crowded(t)
	for range 2 {
		if scan(t, dir, filepath.Join(dir, "file 1", "memo")) {
			t.Error("a listing was recalled")
		}
	}
}
