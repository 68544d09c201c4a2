package sqlite

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAWriteThatWasCutOffIsNeverRead(t *testing.T) {
	live, crashed := t.TempDir(), filepath.Join(t.TempDir(), "a ?#% b")
	db, err := Open(filepath.Join(live, "db"), 0, "cache_size(5)")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	// The small cache makes the open transaction spill into the file.
	_, err = db.Exec(`CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n LIMIT 2000)
		SELECT 0 AS changed, zeroblob(200) FROM n;
		BEGIN; UPDATE t SET changed = 1`)
	if err = cmp.Or(err, os.CopyFS(crashed, os.DirFS(live))); err != nil {
		t.Fatal(err)
	}
	if _, err := OpenReadOnly(filepath.Join(crashed, "db"), 0); err == nil ||
		!strings.Contains(err.Error(), "middle of a write") {
		t.Errorf("read-only: %v", err)
	}
	settled, err := Open(filepath.Join(crashed, "db"), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer settled.Close()
	var changed int
	if err := settled.QueryRow("SELECT sum(changed) FROM t").Scan(&changed); err != nil || changed != 0 {
		t.Errorf("%d rows changed: %v", changed, err)
	}
}
