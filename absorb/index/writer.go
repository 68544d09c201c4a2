package index

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"strings"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/changes"
	"session-absorb/absorb/packed"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/absorb/sqlite"
)

// writer works off a backlog. Its caller holds the index's lock.
type writer struct {
	db *sql.DB
	// budget is how many bytes of transcript it may still read.
	budget int64
	// patient writers wait for other commands' writes, and others give up.
	patient bool
	// done is told of each session, and of why it could not be read. It may be nil.
	done func(staleTranscript, error) error
	// deferred is set once a session was left for lack of budget.
	deferred bool

	tx              *sql.Tx
	addPassage      *sql.Stmt
	terms           termWriter
	lastID, unsaved int64
	payloads        session.Reader
	numbers         []uint32
	data            []byte
}

// batchBytes is the most transcript that one transaction covers, short of one long session.
const batchBytes = 128 << 20

func (w *writer) run(ctx context.Context, work backlog) error {
	defer w.rollBack()
	for _, key := range work.gone {
		if err := w.step(ctx, func() error { return w.remove(key) }); err != nil {
			return err
		}
	}
	for _, t := range work.stale {
		if t.cost > w.budget {
			w.deferred = true
			continue
		}
		// Stopping within a session loses its whole batch, so only a long one
		// may be stopped, and it gets a batch of its own.
		within := context.WithoutCancel(ctx)
		if t.cost > batchBytes/4 {
			if err := w.commit(); err != nil {
				return err
			}
			within = ctx
		}
		if err := w.step(ctx, func() error { return w.update(within, t) }); err != nil {
			return err
		}
	}
	return w.commit()
}

// settle merges what a build has written. Otherwise each search would look into every
// segment, and one would have to merge them all once its own writes had filled their level.
func (w *writer) settle(ctx context.Context) (err error) {
	defer w.rollBack()
	for merged := true; merged && err == nil; {
		err = w.step(ctx, func() (err error) {
			merged, err = w.terms.merge()
			return err
		})
		if err == nil {
			err = w.commit()
		}
	}
	return err
}

func (w *writer) rollBack() {
	if w.tx != nil {
		_ = w.tx.Rollback()
	}
}

// step makes a change within a batch. An interruption keeps the steps before it.
func (w *writer) step(ctx context.Context, change func() error) error {
	if ctx.Err() != nil {
		return errors.Join(ctx.Err(), w.commit())
	}
	for w.tx == nil {
		if err := w.begin(); err != nil && (!w.patient || !sqlite.IsBusy(err) || ctx.Err() != nil) {
			return err
		}
	}
	if err := change(); err != nil || w.unsaved < batchBytes && !w.terms.isNearlyFull() {
		return err
	}
	return w.commit()
}

func (w *writer) begin() (err error) {
	if w.tx, err = catalog.Begin(w.db); err != nil {
		return err
	}
	found, err := hasSchema(w.tx)
	if err == nil && !found {
		_, err = w.tx.Exec(schema)
	}
	if err == nil {
		w.lastID, err = lastUsed(w.tx)
	}
	if err == nil {
		w.addPassage, err = w.tx.Prepare("INSERT INTO passages VALUES (?,?)")
	}
	if err == nil {
		err = w.terms.prepare(w.tx)
	}
	return err
}

func (w *writer) commit() error {
	if w.tx == nil {
		return nil
	}
	if err := w.terms.flush(); err != nil {
		return err
	}
	tx := w.tx
	w.tx, w.unsaved = nil, 0
	return tx.Commit()
}

// resumePoint is where reading a grown session carries on.
type resumePoint struct {
	session.Checkpoint
	at   mark
	path string
}

// stored reads a session's entry afresh: another process may have written since the backlog was made.
func (w *writer) stored(key sessionKey) (e entry, point resumePoint, err error) {
	data, _, err := takeEntry(w.tx, key)
	if data == "" {
		return e, point, err
	}
	err = w.tx.QueryRow("SELECT path, turn, cursor, said, tools FROM checkpoints WHERE key = ?",
		key).Scan(&point.path, &point.Turn, &point.Cursor, &point.at.said, &point.at.tools)
	if errors.Is(err, sql.ErrNoRows) {
		err = packed.ErrDamaged
	}
	err = cmp.Or(err, e.unpack(data))
	return e, point, err
}

func (w *writer) remove(key sessionKey) error {
	e, _, err := w.stored(key)
	if err != nil {
		return err
	}
	w.unsaved += e.bytes / 10
	_, err = w.tx.Exec("DELETE FROM checkpoints WHERE key = ?", key)
	return errors.Join(err, putEntry(w.tx, key, nil), w.drop(e.runs))
}

func (w *writer) drop(stale []run) error {
	for _, r := range stale {
		_, err := w.tx.Exec("DELETE FROM passages WHERE id BETWEEN ? AND ?", r.id, r.id+int64(r.count)-1)
		if err = errors.Join(err, w.terms.drop(r)); err != nil {
			return err
		}
	}
	return nil
}

var errTooLarge = errors.New("the session is beyond the budget")

// read returns the turns from point on, or all of them and a zero point.
func (w *writer) read(t staleTranscript, point resumePoint) (*session.Session, resumePoint, error) {
	if tailer, ok := t.Provider.(provider.Tailer); ok && point.Turn > 0 && point.path == t.Path {
		if tail, err := tailer.ReadTail(*t.Ref, point.Checkpoint); err == nil {
			w.budget, w.unsaved = w.budget-t.cost, w.unsaved+t.cost
			return tail, point, nil
		}
	}
	if t.Size > w.budget {
		w.deferred = true
		return nil, point, errTooLarge
	}
	w.budget, w.unsaved = w.budget-t.Size, w.unsaved+t.Size
	whole, err := t.Provider.Read(*t.Ref)
	return whole, resumePoint{}, err
}

func (w *writer) update(ctx context.Context, t staleTranscript) error {
	e, point, err := w.stored(t.key)
	if err != nil {
		return err
	}
	var failure error
	if e.stamp != t.stamp {
		var s *session.Session
		if s, point, failure = w.read(t, point); failure == nil {
			err = w.replace(ctx, t.Transcript, &e, point, s)
		}
	}
	if err != nil || w.done == nil {
		return err
	}
	return w.done(t, failure)
}

// replace puts the passages of s in the place of those from point on, and closes s.
func (w *writer) replace(ctx context.Context, t Transcript, e *entry, point resumePoint, s *session.Session) error {
	if point.Turn == 0 {
		e.outline = outline{parent: s.ParentID}
	}
	e.key, e.source = t.key, t.Source
	w.payloads.Reset()
	all := passagesOf(s)
	err := w.drop(e.cut(point.at))
	for sort, list := range [][]passage{all.said, all.tools} {
		if len(list) > 0 {
			e.runs = append(e.runs, run{w.lastID + 1, int32(len(list)), sort == 1})
		}
		for i := 0; i < len(list) && err == nil; i++ {
			if err = ctx.Err(); err == nil {
				err = w.add(list[i], t.Path)
			}
		}
	}
	e.outline, e.stamp, e.bytes = e.extended(point.at, s, all), t.stamp, t.Size
	if s.Checkpoint.Turn != point.Turn {
		point.at = point.at.plus(all.settled)
	}
	point.Checkpoint = s.Checkpoint
	if s.Close() != nil { // it changed underfoot, so read it all again next time
		e.stamp, point = 0, resumePoint{}
	}
	if e.resumable = point.Turn > 0; err != nil {
		return err
	}
	_, err = w.tx.Exec("REPLACE INTO checkpoints VALUES (?,?,?,?,?,?)", e.key, t.Path, point.Turn, point.Cursor, point.at.said, point.at.tools)
	return errors.Join(err, putEntry(w.tx, e.key, e.pack()))
}

// add writes a passage. Secrets are masked whatever the caller shows.
func (w *writer) add(p passage, transcript string) error {
	masker := redact.New()
	c := p.describe()
	c.Text, c.tool = masker.Text(uncoloured(p.head(masker, w.payloads.Text(p.input())))), masker.Text(c.tool)
	output, place := locate(p.output(), transcript, &w.payloads)
	output = masker.Text(uncoloured(output))
	w.numbers = w.terms.AppendTerms(w.numbers[:0], c.Text, output)
	if p.call != nil {
		w.addChanges(p.call)
	}
	if place == "" {
		c.Text += output
	}
	w.data = c.pack(w.data[:0], place)
	w.lastID++
	if _, err := w.addPassage.Exec(w.lastID, w.data); err != nil {
		return err
	}
	return w.terms.add(w.lastID, w.numbers)
}

func (w *writer) addChanges(call *session.Call) {
	// Taking the root as the project keeps every path; only the names matter here.
	for _, change := range changes.Of(call, string(filepath.Separator)) {
		w.numbers = append(w.numbers, w.terms.Number(changeTerm(filepath.Base(change.Path))))
		if change.From != "" {
			w.numbers = append(w.numbers, w.terms.Number(changeTerm(filepath.Base(change.From))))
		}
	}
}

// changeTerm marks a call that changed a file of this name. No word has such a term.
func changeTerm(name string) string { return "§" + strings.ToLower(name) }
