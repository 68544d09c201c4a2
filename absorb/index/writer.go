package index

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/rank"
)

// batchBytes is how much transcript is indexed before the work is saved.
const batchBytes = 64 << 20

// writer changes the index. Its caller holds the index's lock.
type writer struct {
	dir      string
	db       *sql.DB
	tx       *sql.Tx
	unsaved  int64
	analyzer rank.Analyzer
}

// openWriter replaces a database that is damaged or of another version, or that the caller found to be.
func openWriter(dir string, damaged bool) (*writer, error) {
	if err := os.MkdirAll(passagesDir(dir), 0o700); err != nil {
		return nil, err
	}
	if damaged {
		if err := removeDatabase(dir); err != nil {
			return nil, err
		}
	}
	db, err := openForWriting(dir)
	if isDamage(err) && !damaged {
		return openWriter(dir, true)
	}
	if err != nil {
		return nil, err
	}
	tx, err := db.Begin()
	if err != nil {
		_ = db.Close()
		return nil, err
	}
	return &writer{dir: dir, db: db, tx: tx}, nil
}

// close loses what was not saved.
func (w *writer) close() {
	_ = w.tx.Rollback()
	_ = w.db.Close()
}

func (w *writer) save() error {
	if err := w.tx.Commit(); err != nil {
		return err
	}
	tx, err := w.db.Begin()
	if err != nil {
		return err
	}
	w.tx = tx
	w.unsaved = 0
	return nil
}

// drop removes the entries that a test picks, and every passage file that has no entry,
// such as one that a killed build left. It returns the other entries.
func (w *writer) drop(unwanted entryTest) (map[fingerprint]entry, error) {
	entries, err := readEntries(w.tx)
	if err != nil {
		return nil, err
	}
	var dropped []int64
	for f, e := range entries {
		if unwanted(f, e) {
			dropped = append(dropped, e.id)
			delete(entries, f)
		}
	}
	// The text goes first, since that also works on a full disk.
	if err := removeFilesExcept(passagesDir(w.dir), entries); err != nil || len(dropped) == 0 {
		return entries, err
	}
	for _, id := range dropped {
		_, err := w.tx.Exec(`DELETE FROM sessions WHERE id = ?1;
			WITH RECURSIVE buckets(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM buckets LIMIT ?2)
			DELETE FROM postings WHERE id IN (SELECT n << 32 | ?1 FROM buckets)`, id, buckets)
		if err != nil {
			return nil, err
		}
	}
	return entries, w.save()
}

func removeFilesExcept(dir string, entries map[fingerprint]entry) error {
	kept := make(map[string]bool, len(entries))
	for f := range entries {
		kept[passageFileName(f)] = true
	}
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if !kept[file.Name()] {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, file.Name())))
		}
	}
	return err
}

// add indexes a session. If it cannot be read, that is noted in its entry and returned as unreadable.
func (w *writer) add(ctx context.Context, t Transcript) (unreadable, err error) {
	s, unreadable := t.Provider.Read(*t.Ref)
	if unreadable != nil {
		return unreadable, w.insert(t, entry{unreadable: true}, nil)
	}
	all := passagesOf(s)
	lists, err := w.writePassages(ctx, t, all)
	unreadable = s.Close()
	if err != nil {
		return nil, err
	}
	err = w.insert(t, entry{outline: all.outline, unreadable: unreadable != nil}, lists)
	w.unsaved += t.Size
	if err == nil && w.unsaved >= batchBytes {
		err = w.save()
	}
	return unreadable, err
}

// writePassages writes a session's passage file, and returns its terms.
func (w *writer) writePassages(ctx context.Context, t Transcript, all *passages) (postingLists, error) {
	file, err := newPassageFileWriter(w.dir)
	if err != nil {
		return nil, err
	}
	defer file.discard()
	lists := postingLists{}
	pairs := newPairFilter(all.textBytes())
	var payloads session.Reader
	var analysis rank.Analysis
	for number, p := range all.list {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		masker := redact.New()
		stored := storedPassage{content: p.head(masker, &payloads)}
		output, location := locateOutput(p.output(), t.Path, &payloads)
		output = clean(output, masker)
		w.analyzer.Analyze(searchable(stored.Text+output, masker), &analysis)
		for _, key := range append(analysis.Keys, changeKeys(p.call)...) {
			lists.add(key, number)
		}
		pairs.add(analysis.Pairs, number)
		stored.Output = location
		if location == nil {
			stored.Text += output
		}
		if err := file.addPassage(stored); err != nil {
			return nil, err
		}
	}
	return lists, file.finish(pairs, t.fingerprint)
}

func (w *writer) insert(t Transcript, e entry, lists postingLists) error {
	result, err := w.tx.Exec("INSERT INTO sessions VALUES (NULL,?,?,?,?,?,?,?,?,?)",
		t.fingerprint, t.Source, e.unreadable, e.parent, e.first, e.last, e.said, e.tools, e.answered)
	if err != nil {
		return err
	}
	id, err := result.LastInsertId()
	if err != nil {
		return err
	}
	insert, err := w.tx.Prepare("INSERT INTO postings VALUES (?,?)")
	if err != nil {
		return err
	}
	defer insert.Close()
	for bucket, row := range lists.rows() {
		if row == nil {
			continue
		}
		if _, err := insert.Exec(postingsRow(bucket, id), row); err != nil {
			return err
		}
	}
	return nil
}

// changeKeys returns the keys of the files that a call changed. The call may be nil.
func changeKeys(call *session.Call) []rank.Key {
	if call == nil {
		return nil
	}
	var keys []rank.Key
	// Taking the root as the project keeps every path; only the names matter here.
	for _, change := range changes.Of(call, string(filepath.Separator)) {
		keys = append(keys, changeKey(filepath.Base(change.Path)))
		if change.From != "" {
			keys = append(keys, changeKey(filepath.Base(change.From)))
		}
	}
	return keys
}

// changeKey marks a call that changed a file of this name. No word has a slash.
func changeKey(name string) rank.Key { return rank.KeyOf(strings.ToLower(name) + "/") }
