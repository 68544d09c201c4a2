package provider

import (
	"iter"

	"github.com/tidwall/gjson"

	"session-absorb/absorb/internal/jsonl"
)

// AddTree reads a JSON Lines file whose records form a tree, each with its own id and its parent's
// under the given keys. The branch that ends in the last record is added to r, and each abandoned one
// becomes a rewind. A record that lacks either field always counts. One whose parent is null starts
// over, and one whose parent is lost follows the record before it.
func (r *Reader) AddTree(path, idKey, parentKey string, add func(*Reader, Value)) {
	file := r.Open(path)
	if file == nil {
		return
	}
	// The links are read in a pass of their own, so that no record is kept in memory.
	isAbandoned := abandonedLines(r.linesInWindow(file), idKey, parentKey)
	file.Warnings = nil // the second pass gives them again
	abandoned := r.Child()
	r.yieldRecords(file, func(record Value) bool {
		if isAbandoned[record.offset] {
			add(abandoned, record)
			return true
		}
		if len(abandoned.Turns) > 0 {
			abandoned.Cwd = r.Cwd
			r.Rewind(abandoned)
			abandoned = r.Child()
		}
		add(r, record)
		return true
	})
}

// abandonedLines returns the offsets of the lines that are off the last one's branch.
func abandonedLines(lines iter.Seq[jsonl.Line], idKey, parentKey string) map[int64]bool {
	const none = -1
	var offsets []int64
	var parents []int
	places := map[string]int{}
	for line := range lines {
		id := gjson.GetBytes(line.Data, idKey).Str
		link := gjson.GetBytes(line.Data, parentKey)
		if id == "" || !link.Exists() {
			continue
		}
		parent, known := places[link.Str]
		if link.Type == gjson.Null {
			parent = none
		} else if !known {
			parent = len(offsets) - 1
		}
		places[id] = len(offsets)
		offsets = append(offsets, line.Offset)
		parents = append(parents, parent)
	}
	abandoned := map[int64]bool{}
	live := len(offsets) - 1
	for i := live; i >= 0; i-- {
		if i == live {
			live = parents[i]
		} else {
			abandoned[offsets[i]] = true
		}
	}
	return abandoned
}
