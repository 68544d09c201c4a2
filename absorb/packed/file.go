package packed

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// ReadFile returns what WriteFile saved, or nothing if the file is missing or not whole.
func ReadFile(path string) Reader {
	data, _ := os.ReadFile(path)
	end := len(data) - HashSize
	if end < 0 || xxhash.Sum64(data[:end]) != binary.LittleEndian.Uint64(data[end:]) {
		return Reader{}
	}
	return Reader{Rest: unsafe.String(&data[0], end)}
}

// WriteFile saves a cached value, private to the user, and appends to data. It does not
// wait for the disk or for other writers: a hash tells ReadFile of a write that went wrong.
func WriteFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	_ = os.Remove(path) // ext4 would flush a file that is cut short and written again
	return os.WriteFile(path, Hashes(data, int64(xxhash.Sum64(data))), 0o600)
}
