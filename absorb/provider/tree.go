package provider

import (
	"iter"
	"slices"
)

// AddTree reads records that form a tree, each with its own id and its parent's at the given
// paths. The branch that ends in the last record is added to r, and each abandoned one becomes
// a rewind. A record that lacks either field always counts. One whose parent is null starts
// over, and one whose parent is lost follows the record before it.
func (r *Reader) AddTree(records iter.Seq[Value], idPath, parentPath string, add func(*Reader, Value)) {
	all := slices.Collect(records)
	abandoned := r.Child()
	for i, isLive := range liveRecords(all, idPath, parentPath) {
		if !isLive {
			add(abandoned, all[i])
			continue
		}
		if len(abandoned.Turns) > 0 {
			abandoned.Cwd = r.Cwd
			r.Rewind(abandoned)
			abandoned = r.Child()
		}
		add(r, all[i])
	}
}

func liveRecords(records []Value, idPath, parentPath string) []bool {
	const none = -1
	live := make([]bool, len(records))
	parents := make([]int, len(records))
	places := map[string]int{}
	last := none
	for i, record := range records {
		id := record.Get(idPath).Text()
		parent := record.Get(parentPath)
		if id == "" || parent.JSON() == "" { // it is no part of the tree
			live[i] = true
			continue
		}
		if place, known := places[parent.Text()]; known {
			parents[i] = place
		} else if parent.IsNull() {
			parents[i] = none
		} else {
			parents[i] = last
		}
		places[id] = i
		last = i
	}
	for i := last; i != none; i = parents[i] {
		live[i] = true
	}
	return live
}
