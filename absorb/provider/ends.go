package provider

import (
	"cmp"
	"iter"
	"slices"

	"github.com/tidwall/gjson"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/session"
)

// Window is one end of a session. The zero value is the whole session.
type Window struct {
	// Size counts steps of windowBytes in a file.
	Size int
	Last bool
	// Sparse is no end, but the CLI's HeaderRecords wherever they lie.
	Sparse bool
}

// Messages is the size in a store that counts messages. It is at least two, since the
// note that ends a transferred copy takes two.
func (w Window) Messages() int { return 2 * w.Size }

const (
	windowBytes  = 4 << 10
	windowGrowth = 8
	// A smallFile is read whole, which also finds a title that was set in its middle.
	smallFile = 32 << 10
	// modelWindow is as far back as a model's name is sought. A transferred copy has none.
	modelWindow = 512
)

// headerFromEnds widens each window until it holds what a header takes from that end.
func (b *Base) headerFromEnds(ref Ref) (session.Header, error) {
	first, partial, err := b.widen(ref, false, func(h session.Header, _ int) bool {
		return h.HasPrompt && h.Title != ""
	})
	if err != nil || !partial {
		return first, err
	}
	last, partial, err := b.widen(ref, true, func(h session.Header, size int) bool {
		return h.Stop != "" && (h.Model != "" || b.cli.ModelOnlyOnChange || size >= modelWindow)
	})
	if err != nil || !partial {
		return last, err
	}
	h := first
	h.Stop = last.Stop
	h.StopDetail = last.StopDetail
	h.StopCopied = last.StopCopied
	h.ResetsAt = last.ResetsAt
	h.Model = cmp.Or(last.Model, first.Model)
	h.Branch = cmp.Or(last.Branch, first.Branch)
	if last.UpdatedAt.After(h.CreatedAt) {
		h.UpdatedAt = last.UpdatedAt
	}
	if b.cli.HeaderRecords != nil {
		if last, _, err = b.headerIn(ref, Window{Sparse: true}); err != nil {
			return h, err
		}
		h.ParentID = cmp.Or(last.ParentID, h.ParentID)
		h.Branch = cmp.Or(last.Branch, h.Branch)
		h.Cwd = cmp.Or(last.Cwd, h.Cwd)
		h.EarlierCwds = last.EarlierCwds
	}
	if last.Named {
		h.Title = last.Title
		h.Named = true
	}
	return h, nil
}

func (b *Base) widen(ref Ref, last bool, enough func(session.Header, int) bool) (session.Header, bool, error) {
	for size := 1; ; size *= windowGrowth {
		h, partial, err := b.headerIn(ref, Window{Size: size, Last: last})
		if err != nil || !partial || enough(h, size) {
			return h, partial, err
		}
	}
}

// windowSize is how many bytes are wanted from one end of a file, or 0 for all of them.
func (r *Reader) windowSize(file *jsonl.File) int64 {
	size := int64(r.Window.Size) * windowBytes
	if file.Path() != r.Path || file.Size() <= max(2*size, smallFile) {
		return 0
	}
	return size
}

// linesInWindow yields whole lines, however long: those that reach into the Window.
func (r *Reader) linesInWindow(file *jsonl.File) iter.Seq[jsonl.Line] {
	if r.Window.Sparse && file.Path() == r.Path {
		return linesOfTypes(file, r.Base.cli.HeaderRecords)
	}
	size := r.windowSize(file)
	if size == 0 {
		return file.Lines(0, file.Size())
	}
	r.Partial = true
	if r.Window.Last {
		var from int64
		for line := range file.Backward() {
			from = line.Offset
			if file.Size()-from >= size {
				break
			}
		}
		return file.Lines(from, file.Size())
	}
	return func(yield func(jsonl.Line) bool) {
		for line := range file.Lines(0, file.Size()) {
			if !yield(line) || line.Offset+int64(len(line.Data)) >= size {
				return
			}
		}
	}
}

func linesOfTypes(file *jsonl.File, types []string) iter.Seq[jsonl.Line] {
	return func(yield func(jsonl.Line) bool) {
		for line := range file.Lines(0, file.Size()) {
			if slices.Contains(types, gjson.GetBytes(line.Data, "type").Str) && !yield(line) {
				return
			}
		}
	}
}
