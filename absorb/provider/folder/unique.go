package folder

import (
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"session-absorb/absorb/provider"
)

// Unique keeps one Ref for each id, in place: the one that no other supersedes.
func Unique(all []provider.Ref, supersedes func(ref, other *provider.Ref) bool) []provider.Ref {
	// A map would take more memory, and fresh memory is what a scan pays for.
	places := make([]int32, 2<<bits.Len(uint(len(all)))) // each is an index into refs, plus one
	mask := uint64(len(places) - 1)
	refs := all[:0]
	for i := range all {
		ref, slot := &all[i], xxhash.Sum64String(all[i].ID)&mask
		for places[slot] != 0 && refs[places[slot]-1].ID != ref.ID {
			slot = (slot + 1) & mask
		}
		if places[slot] == 0 {
			refs = append(refs, *ref)
			places[slot] = int32(len(refs))
		} else if other := &refs[places[slot]-1]; supersedes(ref, other) {
			*other = *ref
		}
	}
	return refs
}
