package catalog

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"

	"session-absorb/absorb/packed"
)

// Places remembers which folder each transcript in a CLI's store belongs to, so that
// a scan for one project need not check those of the others. It serves a single scan.
type Places struct {
	file    string
	folders []place
	known   map[pathHash]int32 // indexes into folders
	// The scan sorts its transcripts into these. Any other that is known has been deleted.
	present []pathHash
	unknown []string
}

type place struct {
	cwd string
	// witness is one of its transcripts. Whoever edits them all, as people do after
	// moving a project, changes this one too.
	witness     fileState
	isElsewhere bool
}

type pathHash int64

func hashOf(path string) pathHash { return pathHash(xxhash.Sum64String(path)) }

// Learning a place costs as much as checking a dozen transcripts, and judging a folder
// as much as checking a few. So neither is done for a handful.
const worthLearning, worthJudging = 200, 4

// learningTime is the most that one scan spends on it, however slow the disk.
var learningTime = 25 * time.Millisecond

func placesIn(dir string) string { return filepath.Join(dir, "places") }

func placesFile(dir, store string) string {
	return filepath.Join(placesIn(dir), strconv.FormatUint(uint64(hashOf(store)), 16))
}

// ReadPlaces reads what dir remembers of a store. wanted says which folders are of interest.
func ReadPlaces(dir, store string, wanted func(cwd string) bool) *Places {
	p := &Places{file: placesFile(dir, store)}
	r := readCached(p.file)
	most := len(r.Rest) / packed.HashSize
	p.known, p.present = make(map[pathHash]int32, most), make([]pathHash, 0, most)
	for r.Rest != "" && r.Err == nil {
		folder := place{cwd: r.Text(), witness: fileState{r.Text(), r.Number(), r.Number()}}
		hashes := packed.Reader{Rest: r.Text()}
		folder.isElsewhere = folder.cwd != "" && len(hashes.Rest) >= worthJudging*packed.HashSize && !wanted(folder.cwd)
		if folder.isElsewhere && stateOf(folder.witness.path) != folder.witness {
			continue
		}
		for len(hashes.Rest) >= packed.HashSize {
			p.known[pathHash(hashes.Hash())] = int32(len(p.folders))
		}
		p.folders = append(p.folders, folder)
	}
	return p
}

// IsElsewhere reports a transcript that is known to be of no interest. Ask it of every one.
func (p *Places) IsElsewhere(path string) bool {
	hash := hashOf(path)
	index, known := p.known[hash]
	if !known {
		p.unknown = append(p.unknown, path)
		return false
	}
	p.present = append(p.present, hash)
	return p.folders[index].isElsewhere
}

// members are the transcripts of a folder.
type members struct {
	witness fileState
	hashes  []int64
}

// Learn remembers the places of more transcripts, if many are not known. placeOf gives ""
// for one that must always be checked.
func (p *Places) Learn(placeOf func(path string) string) {
	if len(p.unknown) < worthLearning {
		return
	}
	folders := map[string]members{}
	for _, hash := range p.present {
		folder := p.folders[p.known[hash]]
		folders[folder.cwd] = members{folder.witness, append(folders[folder.cwd].hashes, int64(hash))}
	}
	if p.save(folders) != nil {
		return // in a sandbox, every scan would learn the same again
	}
	learnt := map[string][]fileState{}
	for i, start := 0, time.Now(); i < len(p.unknown) && time.Since(start) < learningTime; i++ {
		file := stateOf(p.unknown[i])
		cwd := placeOf(file.path)
		learnt[cwd] = append(learnt[cwd], file)
	}
	for cwd, files := range learnt {
		folder, isKnown := folders[cwd]
		if !isKnown {
			// The newest may yet be resumed, and the oldest is the next to be cleaned up.
			slices.SortFunc(files, func(a, b fileState) int { return cmp.Compare(a.modified, b.modified) })
			folder.witness = files[len(files)/2]
		}
		for _, file := range files {
			folder.hashes = append(folder.hashes, int64(hashOf(file.path)))
		}
		folders[cwd] = folder
	}
	_ = p.save(folders)
}

func (p *Places) save(folders map[string]members) error {
	var data []byte
	for cwd, folder := range folders {
		data = packed.Numbers(packed.Texts(data, cwd, folder.witness.path), folder.witness.size, folder.witness.modified)
		data = packed.Texts(data, string(packed.Hashes(nil, folder.hashes...)))
	}
	return writeCached(p.file, data)
}

// ForgetPlaces forgets all that is remembered in dir.
func ForgetPlaces(dir string) error { return os.RemoveAll(placesIn(dir)) }
