package web

import (
	"hash/maphash"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
)

// storeDepth is how far above a transcript its CLI's own folder may lie.
const storeDepth = 5

// lookout tells that nothing has happened, at less cost than a scan. It
// looks at the times of the transcripts and of what lies around them, which is
// where a new one, a rename or the mark of a running CLI appears.
type lookout struct {
	paths []string
	// unused are the CLIs with no session, and so no folder to look at.
	unused []provider.Provider
}

// stamp changes whenever one of the paths does. newest is their latest time.
func (l lookout) stamp(seed maphash.Seed) (sum uint64, newest time.Time) {
	for i, path := range l.paths {
		if info, err := os.Stat(path); err == nil {
			sum += maphash.Comparable(seed, [3]int64{int64(i), info.Size(), info.ModTime().UnixNano()})
			if info.ModTime().After(newest) {
				newest = info.ModTime()
			}
		}
	}
	for _, p := range l.unused {
		refs, _ := p.Scan()
		sum += uint64(len(refs))
	}
	return sum, newest
}

// surroundings returns, in order, the folders above the transcripts with all
// that is in them, but for the sessions' own side folders.
func surroundings(refs []provider.Ref, home string) []string {
	holdsTranscripts := map[string]bool{}
	for _, ref := range refs {
		holdsTranscripts[filepath.Dir(ref.Path)] = true
	}
	folders := map[string]bool{}
	for dir := range holdsTranscripts {
		for depth := 0; depth == 0 || depth < storeDepth && !host.Within(home, dir); depth, dir = depth+1, filepath.Dir(dir) {
			folders[dir] = true
		}
	}
	paths := slices.Collect(maps.Keys(folders))
	for dir := range folders {
		entries, _ := os.ReadDir(dir) // the list warns of what cannot be read
		for _, entry := range entries {
			// Merely reading a database touches its shared memory.
			if (!entry.IsDir() || !holdsTranscripts[dir]) && !strings.HasSuffix(entry.Name(), "-shm") {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
