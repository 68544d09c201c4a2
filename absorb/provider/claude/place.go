package claude

import (
	"path/filepath"

	"session-absorb/absorb/provider/jsonl"
)

// Store implements provider.Placer.
func (p *Provider) Store() string { return p.projects() }

// placeWindow is how far into a transcript its folder is sought.
const placeWindow = 256 << 10

// Place implements provider.Placer. A session belongs to its first record's folder. A
// transcript that is not filed under that folder may be on its way to another.
func (p *Provider) Place(path string) string {
	file, err := jsonl.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	var r record
	var facts headerFacts
	for line := range file.Lines(0, placeWindow) {
		if isDamaged := r.decode(line); isDamaged {
			return ""
		}
		if !r.isSidechain {
			facts.observe(&r, speech{})
		}
		if facts.cwd != "" {
			break
		}
	}
	if slug(facts.cwd) != filepath.Base(filepath.Dir(path)) {
		return ""
	}
	return facts.cwd
}
