package provider

import (
	"errors"
	"iter"
	"slices"
)

// A Store finds and opens a CLI's sessions. Files and SQLite are the usual ones.
type Store interface {
	// Find lists the transcripts of the session with an id, or with "" those of all
	// sessions. Of those that share an id, all but one are Superseded. A store that does
	// not exist is empty. With an error, what was found still counts.
	Find(b *Base, id string) ([]Ref, error)
	// Fill reads the session that r.Ref names into r.
	Fill(r *Reader) error
}

// Stores is a CLI's several stores. A session that two of them hold is taken from the first.
type Stores []Store

// Find implements Store.
func (stores Stores) Find(b *Base, id string) ([]Ref, error) {
	var refs []Ref
	var errs []error
	owners := map[string]int{}
	for i, store := range stores {
		found, err := store.Find(b, id)
		// Stores that share a database fail alike.
		if err != nil && !slices.ContainsFunc(errs, func(seen error) bool { return seen.Error() == err.Error() }) {
			errs = append(errs, err)
		}
		for _, ref := range found {
			if owner, taken := owners[ref.ID]; taken && owner != i {
				continue
			}
			owners[ref.ID] = i
			ref.Store = i
			refs = append(refs, ref)
		}
	}
	return refs, errors.Join(errs...)
}

// Fill implements Store.
func (stores Stores) Fill(r *Reader) error { return stores[r.Ref.Store].Fill(r) }

// A RowStore is a Store whose stamps from Find cover only what a header is made from.
type RowStore interface {
	// StampContent extends the stamps of the store's own refs to all that Read looks at.
	StampContent(b *Base, refs []Ref) error
}

// StampContent implements RowStore. It relies on Find, which lists each
// store's sessions together.
func (stores Stores) StampContent(b *Base, refs []Ref) error {
	var errs []error
	for run := range runsOf(refs, func(ref Ref) int { return ref.Store }) {
		if store, ok := stores[run[0].Store].(RowStore); ok {
			errs = append(errs, store.StampContent(b, run))
		}
	}
	return errors.Join(errs...)
}

// runsOf yields each stretch of refs that have the same key.
func runsOf[K comparable](refs []Ref, key func(Ref) K) iter.Seq[[]Ref] {
	return func(yield func([]Ref) bool) {
		for start := 0; start < len(refs); {
			end := start + 1
			for end < len(refs) && key(refs[end]) == key(refs[start]) {
				end++
			}
			if !yield(refs[start:end]) {
				return
			}
			start = end
		}
	}
}
