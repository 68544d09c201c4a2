package provider

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// MaxDocument bounds a transcript that is one JSON value, and so is read in one piece.
const MaxDocument = 512 << 20

// A Reader is what a CLI's read function works with: a Builder to fill, and the means to
// read records. Files that it opens stay open until the session is closed.
type Reader struct {
	*session.Builder
	Base *Base
	Ref  Ref
	// HeaderOnly is set when nothing but the header will be used.
	HeaderOnly bool
	// Window is the part of the session that is wanted. Records keeps to it by itself.
	Window Window
	// Partial is set by whoever leaves out a part of the session because of the Window.
	Partial bool
	// Database holds the session, in a SQLite store.
	Database *Database

	root  *Reader         // the session's own Reader, if this one is a Child
	taken map[string]bool // the subagents that were read
	torn  bool            // a Document was damaged, so its values may not be JSON
	err   error
}

// NewReader returns a Reader for a session that is still empty.
func (b *Base) NewReader(ref Ref) *Reader {
	r := &Reader{Builder: new(session.Builder), Base: b, Ref: ref, taken: map[string]bool{}}
	r.root = r
	r.Key = ref.Key
	r.Path = ref.Path
	return r
}

func (r *Reader) finish() (*session.Session, error) {
	if r.err != nil {
		_ = r.Close()
		return nil, r.err
	}
	if len(r.Turns)+len(r.Shell)+len(r.Rewound)+len(r.Warnings) == 0 {
		r.Warnf("%s holds no messages that could be read", r.Path)
	}
	if r.UpdatedAt.IsZero() && r.CreatedAt.IsZero() {
		r.UpdatedAt = r.Ref.ModTime.UTC()
	}
	s := r.Finish()
	if !r.HeaderOnly {
		r.Base.describeForeignCalls(s)
	}
	return s, nil
}

// Open opens a transcript. It returns nil if it cannot: for the session's own file that
// fails the read, for a missing sidecar it means nothing, and else it is a warning.
func (r *Reader) Open(path string) *jsonl.File {
	file, err := jsonl.Open(path)
	switch {
	case err == nil:
		r.root.Closers = append(r.root.Closers, file)
		return file
	case path == r.root.Path:
		r.root.err = err
	case !isAbsent(err):
		r.root.Warnf("%v", err)
	}
	return nil
}

// Records yields the records of a JSON Lines file. It warns of damaged lines, and passes
// in silence over a last line that the CLI is still writing.
func (r *Reader) Records(path string) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if file := r.Open(path); file != nil {
			r.yieldRecords(file, yield)
		}
	}
}

func (r *Reader) yieldRecords(file *jsonl.File, yield func(Value) bool) {
	damaged := 0
	for line := range r.linesInWindow(file) {
		record, whole := parseLine(file, line)
		if !whole && !file.MayBeUnfinished(line) {
			damaged++
		}
		if record.Exists() && !yield(record) {
			break
		}
	}
	r.root.Warnings = append(r.root.Warnings, file.Warnings...)
	r.WarnDamaged(file.Path(), damaged)
}

// parseLine returns a line's record. If the line is not whole, that is the record which
// was appended to a torn one, if any.
func parseLine(file *jsonl.File, line jsonl.Line) (record Value, whole bool) {
	whole = line.Data[0] == '{' && gjson.ValidBytes(line.Data)
	if !whole {
		line = line.AfterTear()
	}
	return Value{string(line.Data), file, line.Offset}, whole
}

// WarnDamaged warns of records that were skipped, if there were any.
func (r *Reader) WarnDamaged(where string, count int) {
	if count > 0 {
		r.root.Warnf("%s: skipped %s", where, termtext.Count(count, "damaged record"))
	}
}

// Document returns the one JSON value that a file holds, or as much of it as is whole.
func (r *Reader) Document(path string) Value {
	file := r.Open(path)
	if file == nil {
		return Value{}
	}
	if file.Size() > MaxDocument {
		r.root.err = fmt.Errorf("%s is larger than %d MiB, the limit for a JSON file", path, MaxDocument>>20)
		return Value{}
	}
	document := file.Document(MaxDocument)
	if !gjson.ValidBytes(document.Data) {
		r.root.torn = true
		r.warnTorn(path)
	}
	text := strings.TrimLeft(string(document.Data), " \t\r\n")
	return Value{text, file, document.Offset + int64(len(document.Data)-len(text))}
}

func (r *Reader) warnTorn(path string) {
	r.root.Warnf("%s is damaged, or is being written: some of it may be missing", path)
}

// Rows yields the rows of a query on the session's database. It selects two columns: a
// key, and a JSON value. A null is passed over, and a failure fails the read.
func (r *Reader) Rows(query string, args ...any) iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		var key, data sql.NullString
		damaged := 0
		wanted := true
		err := r.Database.Each(query, args, []any{&key, &data}, func() {
			switch {
			case !wanted || !data.Valid:
			case len(data.String) >= jsonl.MaxRecord:
				r.root.Warnf("%s: skipped a record over the limit of %d MiB", r.Path, jsonl.MaxRecord>>20)
			case !gjson.Valid(data.String):
				damaged++
			default:
				wanted = yield(jsonl.Valid(key.String), ParseValue(data.String))
			}
		})
		r.root.err = errors.Join(r.root.err, err)
		r.WarnDamaged("session "+r.ID+" in "+r.Path, damaged)
	}
}

// NewCall describes a call by the CLI's table of tools. It has no result yet.
func (r *Reader) NewCall(id, name string, input Value) session.Call {
	call := session.Call{ID: id, Name: name, Kind: session.OtherTool, Status: session.Unanswered}
	if quoted := input.Unquoted(); quoted.IsObject() {
		input = quoted
	}
	switch {
	case input.IsObject() && (!r.root.torn || gjson.Valid(input.JSON())):
		call.Input = input.PayloadOf(jsonl.Verbatim)
	case input.Exists():
		text := jsonl.ObjectOf("input", cmp.Or(input.Text(), input.JSON()))
		call.Input = session.Inline(text)
		input = ParseValue(text)
	}
	r.Base.cli.Tools.Describe(&call, input)
	return call
}

// Child returns a Reader for turns that are not the session's own: a subagent's, or those
// that were rewound. Its files and warnings go to the session.
func (r *Reader) Child() *Reader {
	child := *r
	child.Builder = new(session.Builder)
	child.Key = r.Key
	child.Path = r.Path
	child.Cwd = r.Cwd
	return &child
}

// ReadSubagent gives a call the turns that read puts in a Child. It does nothing for a header,
// or for an id that was read before: a resumed subagent belongs to its first call.
func (r *Reader) ReadSubagent(call *session.Call, id string, read func(child *Reader)) {
	if call == nil || r.HeaderOnly || !IsName(id) || r.taken[id] || id == r.root.ID {
		return
	}
	r.taken[id] = true
	child := r.Child()
	child.ID = id
	read(child)
	if turns := child.Finish().Turns; len(turns) > 0 {
		call.EditDetail().Subagent = turns
	}
}

// Rewind records the turns of a Child as abandoned here, with the changes that they left on disk.
func (r *Reader) Rewind(child *Reader) {
	abandoned := child.Finish()
	if len(abandoned.Turns) == 0 {
		return
	}
	rewind := session.Rewind{After: len(r.Turns), Turns: len(abandoned.Turns)}
	for _, turn := range abandoned.Turns {
		for i := range turn.Calls {
			rewind.Changes = append(rewind.Changes, changes.Of(&turn.Calls[i], abandoned.Cwd)...)
		}
	}
	r.Rewound = append(r.Rewound, rewind)
}

// Between returns what two tags enclose, or all of text if it lacks the first.
func Between(text, start, end string) string {
	if _, rest, ok := strings.Cut(text, start); ok {
		text, _, _ = strings.Cut(rest, end)
	}
	return strings.TrimSpace(text)
}
