package catalog

import (
	"iter"

	"session-absorb/absorb/packed"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// row is a cached header. Most are only passed over, so its facts stay packed.
type row struct {
	key session.Key
	fileState
	facts string
}

func newRow(ref *provider.Ref, h *session.Header) row {
	facts := packed.Numbers(nil, packed.Millis(h.CreatedAt), packed.Millis(h.UpdatedAt),
		packed.Bit(h.Named), packed.Bit(h.Subagent), packed.Bit(h.Archived), packed.Bit(h.HasPrompt))
	facts = packed.Texts(facts, h.Title, h.Cwd, h.Branch, h.Model, string(h.Stop), h.ParentID)
	return row{ref.Key, stateIn(ref), string(facts)}
}

func (r row) unpack(h *session.Header) error {
	facts := packed.Reader{Rest: r.facts}
	h.Key, h.Path, h.CreatedAt, h.UpdatedAt = r.key, r.path, packed.Time(facts.Number()), packed.Time(facts.Number())
	h.Named, h.Subagent, h.Archived, h.HasPrompt = facts.Number() == 1, facts.Number() == 1, facts.Number() == 1, facts.Number() == 1
	h.Title, h.Cwd, h.Branch, h.Model = facts.Text(), facts.Text(), facts.Text(), facts.Text()
	h.Stop, h.ParentID = session.Stop(facts.Text()), facts.Text()
	return facts.Err
}

// isOf reports whether the row was read from a session's transcript as it is now.
func (r row) isOf(ref *provider.Ref) bool { return r.fileState == stateIn(ref) }

func (r row) pack(to []byte) []byte {
	return packed.Texts(packed.Numbers(to, r.size, r.modified), string(r.key.Source), r.key.ID, r.path, r.facts)
}

func rowsIn(file string) iter.Seq[row] {
	return func(yield func(row) bool) {
		for rows := readCached(file); rows.Rest != ""; {
			var r row
			r.size, r.modified = rows.Number(), rows.Number()
			r.key.Source, r.key.ID, r.path, r.facts = session.Source(rows.Text()), rows.Text(), rows.Text(), rows.Text()
			if rows.Err != nil || !yield(r) {
				return
			}
		}
	}
}
