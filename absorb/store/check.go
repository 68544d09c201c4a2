package store

import (
	"errors"
	"fmt"
	"os"
)

// SQLite notices damage only in the pages that a statement reads, and would go on
// writing to a damaged file. Checking every page is too slow for each run, so the
// stamp file holds the size and time that our last write left. Any other change
// to store.db leads to a full check. An empty stamp means that it is being created.

var errDamaged = errors.New("is damaged")

func (s *Store) stampPath() string { return s.Path + ".checked" }

// currentStamp is "" if there is no store.
func (s *Store) currentStamp() string {
	info, err := os.Stat(s.Path)
	if err != nil {
		return ""
	}
	return fmt.Sprintln(info.Size(), info.ModTime().UnixNano())
}

// saveStamp may fail, which costs the next run a check.
func (s *Store) saveStamp() {
	if s.readOnly == nil {
		_ = os.WriteFile(s.stampPath(), []byte(s.currentStamp()), 0o600)
	}
}

// wasEmptied tells a store that was cut to nothing from one that is being created.
func (s *Store) wasEmptied() bool {
	info, err := os.Stat(s.Path)
	if err != nil || info.Size() > 0 {
		return false
	}
	stamp, err := os.ReadFile(s.stampPath())
	return err != nil || len(stamp) > 0
}

// checkIfChanged runs Check unless the last write was ours.
func (s *Store) checkIfChanged() error {
	saved, _ := os.ReadFile(s.stampPath())
	if string(saved) == s.currentStamp() {
		return nil
	}
	if err := s.Check(); err != nil {
		return err
	}
	s.saveStamp()
	return nil
}

// Check reads the whole store, and fails if any of it is damaged.
func (s *Store) Check() error {
	var verdict string
	if err := s.db.QueryRow("PRAGMA integrity_check(1)").Scan(&verdict); err != nil {
		return s.explain(err)
	}
	if verdict != "ok" {
		return s.damaged(errors.New("database disk image is malformed"))
	}
	// The last page of a long value has no structure that SQLite could check.
	zeroed, err := query(s, scanValue[int64], "SELECT id FROM handoffs WHERE instr(CAST(brief AS BLOB), zeroblob(8))")
	if err == nil && len(zeroed) > 0 {
		return s.damaged(fmt.Errorf("part of the brief of handoff %d is overwritten", zeroed[0]))
	}
	return err
}

func (s *Store) damaged(cause error) error {
	return fmt.Errorf("%s %w (%w) and was left as it is. "+
		"Restore it from a backup, or move it away to start with no aliases and handoffs", s.Path, errDamaged, cause)
}
