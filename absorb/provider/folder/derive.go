package folder

import (
	"errors"
	"io/fs"
	"strconv"

	"github.com/cespare/xxhash/v2"
)

// Derive returns what compute makes of some files, which need not exist. It remembers
// that with the listings, for as long as the files and the recipe stay the same.
func (t *Tree) Derive(recipe string, paths []string, compute func() (string, error)) (string, error) {
	all, canLearn := state(xxhash.Sum64String(recipe)), t.memo != nil
	for _, path := range paths {
		found, err := t.stat(path, true)
		// Not the change time: SQLite moves that when it only reads, if it runs as root.
		found.version.changed = found.modified.UnixNano()
		all ^= found.version.at(path + strconv.FormatInt(found.size, 10))
		canLearn = canLearn && (errors.Is(err, fs.ErrNotExist) || err == nil && found.version.isSettled() && keepsVersions(path))
	}
	value, known := t.known[all]
	if !known {
		var err error
		if value, err = compute(); err != nil || !canLearn {
			return value, err
		}
		t.learnt += savingCost
	}
	t.seen = append(t.seen, seen{all, value})
	return value, nil
}
