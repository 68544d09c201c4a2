package provider

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"

	"session-absorb/absorb/atomicfile"

	"github.com/cespare/xxhash/v2"
)

// A Memo is a file in the cache that saves a scan from working out its stamps again. It
// holds ids and hashes, and no text of any session.
type Memo string

// Memo returns the CLI's memo for a key, which says what it is of.
func (b *Base) Memo(key string) Memo {
	name := fmt.Sprintf("%s-%016x", b.cli.Source, xxhash.Sum64String(key))
	return Memo(filepath.Join(b.Env.CacheDir(), "stamps", name))
}

// Load reports whether there was a whole memo to read.
func (m Memo) Load(value any) bool {
	data, err := os.ReadFile(string(m))
	return err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(value) == nil
}

// Save may fail: the next scan then does the work again.
func (m Memo) Save(value any) {
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(value) == nil {
		_ = atomicfile.Write(string(m), data.Bytes(), 0o600)
	}
}
