package index

import (
	"cmp"
	"reflect"
	"slices"
	"testing"

	"session-absorb/absorb/session"
	"session-absorb/rank"
)

// Whatever a damaged file holds is refused, or else packs and unpacks to itself.
func FuzzUnpack(f *testing.F) {
	seed := entry{outline: outline{parent: "p", first: 1, last: 2}, key: -7, source: "test", stamp: 9, resumable: true, runs: runs{{1, 2, false}, {3, 1, true}}}
	f.Add(string(seed.pack()))
	f.Add(string(content{rank.Passage{Kind: rank.ToolCall, Text: "walrus", Turn: 3, Time: start}, session.Assistant, "run"}.pack(nil, "place")))
	f.Fuzz(func(t *testing.T, data string) {
		if _, size := nextEntry(data); size > len(data) {
			t.Errorf("an entry of %d bytes lies in %d", size, len(data))
		}
		if members, _ := appendMembers(nil, []byte(data), 1); !slices.IsSortedFunc(members, func(a, b posting) int { return cmp.Compare(a.id, b.id) }) {
			t.Errorf("the members are out of order: %v", members)
		}
		var e, again entry
		if e.unpack(data) == nil && (again.unpack(string(e.pack())) != nil || !reflect.DeepEqual(e, again)) {
			t.Errorf("%+v comes back as %+v", e, again)
		}
		if c, place, err := unpackContent(data); err == nil {
			if same, samePlace, err := unpackContent(string(c.pack(nil, place))); err != nil || same != c || samePlace != place {
				t.Errorf("%+v comes back as %+v, %v", c, same, err)
			}
		}
	})
}
