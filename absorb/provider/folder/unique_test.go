package folder_test

import (
	"maps"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/folder"
	"session-absorb/absorb/session"
)

func TestUniqueKeepsTheBestOfEachID(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var all []provider.Ref
		want, got := map[string]int64{}, map[string]int64{}
		for _, number := range rapid.SliceOf(rapid.IntRange(0, 40)).Draw(t, "ids") {
			ref := provider.Ref{Key: session.Key{ID: strconv.Itoa(number)}, Size: rapid.Int64Range(0, 99).Draw(t, "size")}
			all, want[ref.ID] = append(all, ref), max(want[ref.ID], ref.Size)
		}
		kept := folder.Unique(all, func(ref, other *provider.Ref) bool { return ref.Size > other.Size })
		for _, ref := range kept {
			got[ref.ID] = ref.Size
		}
		if len(kept) != len(want) || !maps.Equal(got, want) {
			t.Fatalf("kept %v, want %v", kept, want)
		}
	})
}
