package providertest

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"session-absorb/absorb/sqlite"
)

// Home copies sample homes into one temporary folder, and returns it.
func Home(t testing.TB, samples ...string) string {
	t.Helper()
	home := t.TempDir()
	for _, sample := range samples {
		if err := CopyHome(home, sample); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

// CopyHome copies a sample home into home, and turns SQL dumps into databases:
// state_5.sql becomes state_5.sqlite, NAME.EXT.sql becomes NAME.EXT, and any other NAME.sql becomes NAME.db.
func CopyHome(home, sample string) error {
	return eachFile(sample, func(name string, data []byte) error {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		base, isDump := strings.CutSuffix(path, ".sql")
		switch {
		case !isDump:
			return os.WriteFile(path, data, 0o600)
		case filepath.Ext(base) != "":
			return restore(base, string(data))
		case strings.HasPrefix(filepath.Base(base), "state_"):
			return restore(base+".sqlite", string(data))
		default:
			return restore(base+".db", string(data))
		}
	})
}

// Write makes a file of lines, and its folder.
func Write(t testing.TB, path string, lines ...string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
}

func restore(path, dump string) error {
	db, err := sqlite.Open(path, time.Second, "synchronous(off)")
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.Exec(dump); err != nil {
		return fmt.Errorf("cannot restore %s: %w", path, err)
	}
	return nil
}

func eachFile(folder string, visit func(name string, data []byte) error) error {
	files := os.DirFS(folder)
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		return visit(filepath.FromSlash(name), data)
	})
}

func fingerprints(t testing.TB, home string) map[string]string {
	t.Helper()
	sums := map[string]string{}
	err := eachFile(home, func(name string, data []byte) error {
		if strings.HasPrefix(name, ".cache/session-absorb/") {
			return nil // ours, not the agent's
		}
		// Even a reader of a WAL database makes these two.
		if !strings.HasSuffix(name, "-shm") && (!strings.HasSuffix(name, "-wal") || len(data) > 0) {
			sums[name] = fmt.Sprintf("%x", sha256.Sum256(data))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return sums
}
