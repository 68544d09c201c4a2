package catalog

import (
	"os"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"

	"session-absorb/absorb/packed"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Places remembers which folder each of a CLI's transcripts belongs to, so that a
// scan for one project need not check those of the others. It serves a single scan.
type Places struct {
	file    string
	folders []place
	known   map[pathHash]int32 // indexes into folders
	// present are the transcripts that the scan has met. The rest have been deleted.
	present []pathHash
	unknown int
}

type place struct {
	cwd         string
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

// ReadPlaces reads what is remembered in dir. isElsewhere says of a folder that its
// sessions are of no interest.
func ReadPlaces(dir string, source session.Source, isElsewhere func(cwd string) bool) *Places {
	p := &Places{file: filepath.Join(placesIn(dir), string(source))}
	r := readCached(p.file)
	most := len(r.Rest) / packed.HashSize
	p.known, p.present = make(map[pathHash]int32, most), make([]pathHash, 0, most)
	for r.Rest != "" && r.Err == nil {
		cwd, hashes := r.Text(), packed.Reader{Rest: r.Text()}
		isMany := len(hashes.Rest) >= worthJudging*packed.HashSize
		for len(hashes.Rest) >= packed.HashSize {
			p.known[pathHash(hashes.Hash())] = int32(len(p.folders))
		}
		p.folders = append(p.folders, place{cwd, isMany && cwd != "" && isElsewhere(cwd)})
	}
	return p
}

// IsElsewhere reports a transcript that is known to be of no interest. Ask it of every one.
func (p *Places) IsElsewhere(path string) bool {
	hash := hashOf(path)
	index, known := p.known[hash]
	if !known {
		p.unknown++
		return false
	}
	p.present = append(p.present, hash)
	return p.folders[index].isElsewhere
}

// Learn remembers the places of more of refs, if many are not known. placeOf gives ""
// for a transcript that must always be checked.
func (p *Places) Learn(refs []provider.Ref, placeOf func(provider.Ref) string) {
	if p.unknown < worthLearning {
		return
	}
	byFolder := map[string][]int64{}
	for _, hash := range p.present {
		cwd := p.folders[p.known[hash]].cwd
		byFolder[cwd] = append(byFolder[cwd], int64(hash))
	}
	if p.save(byFolder) != nil {
		return // in a sandbox, every scan would learn the same again
	}
	start := time.Now()
	for _, ref := range refs {
		hash := hashOf(ref.Path)
		if _, known := p.known[hash]; !known && time.Since(start) < learningTime {
			cwd := placeOf(ref)
			byFolder[cwd] = append(byFolder[cwd], int64(hash))
		}
	}
	_ = p.save(byFolder)
}

func (p *Places) save(byFolder map[string][]int64) error {
	var data []byte
	for cwd, hashes := range byFolder {
		data = packed.Texts(data, cwd, string(packed.Hashes(nil, hashes...)))
	}
	return writeCached(p.file, data)
}

// ForgetPlaces forgets all that is remembered in dir.
func ForgetPlaces(dir string) error { return os.RemoveAll(placesIn(dir)) }
