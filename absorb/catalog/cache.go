package catalog

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"os"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"

	"session-absorb/absorb/atomicfile"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/redact"
)

// cacheFormat is raised when Cached changes, or what is done to a header before it is cached.
const cacheFormat = 4

const checksumSize = 8

// cacheVersion is everything besides its Ref that a cached header depends on.
type cacheVersion struct {
	Format, Reader, Masking int
}

// cacheFile holds the headers of one CLI, as gob with a checksum after it.
type cacheFile struct {
	path    string
	version cacheVersion
}

func (c *Catalog) headersDir() string { return filepath.Join(c.env.CacheDir(), "headers") }

func (c *Catalog) cacheOf(cli provider.CLI) cacheFile {
	return cacheFile{
		path:    filepath.Join(c.headersDir(), string(cli.Source)+".gob"),
		version: cacheVersion{Format: cacheFormat, Reader: cli.Revision, Masking: redact.Revision},
	}
}

// load returns the cached headers. A file that is damaged or of another version has
// none, and is not current. A missing file has none either, and is.
func (f cacheFile) load() (headers []Cached, isCurrent bool) {
	data, err := os.ReadFile(f.path)
	if err != nil {
		return nil, true
	}
	end := len(data) - checksumSize
	if end < 0 || xxhash.Sum64(data[:end]) != binary.LittleEndian.Uint64(data[end:]) {
		return nil, false
	}
	decoder := gob.NewDecoder(bytes.NewReader(data[:end]))
	var version cacheVersion
	if decoder.Decode(&version) != nil || version != f.version || decoder.Decode(&headers) != nil {
		return nil, false
	}
	return headers, true
}

func (f cacheFile) save(headers []Cached) error {
	var data bytes.Buffer
	encoder := gob.NewEncoder(&data)
	if err := encoder.Encode(f.version); err != nil {
		return err
	}
	if err := encoder.Encode(headers); err != nil {
		return err
	}
	data.Write(binary.LittleEndian.AppendUint64(nil, xxhash.Sum64(data.Bytes())))
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(f.path, data.Bytes(), 0o600)
}

// removeStrayFiles deletes what earlier formats and killed writers left, since that
// may hold text which the user has deleted. It can cost a running writer its save.
func (c *Catalog) removeStrayFiles() {
	stray := []string{filepath.Join(c.env.CacheDir(), "places")}
	files, _ := os.ReadDir(c.headersDir())
	for _, file := range files {
		stray = append(stray, filepath.Join(c.headersDir(), file.Name()))
	}
	for _, cli := range c.providers.CLIs() {
		stray = append(stray, filepath.Join(c.env.CacheDir(), string(cli.Source)+".paths"))
		inUse := c.cacheOf(cli).path
		stray = slices.DeleteFunc(stray, func(path string) bool { return path == inUse })
	}
	for _, path := range stray {
		_ = os.RemoveAll(path) // a read-only cache stays as it is
	}
}

// EmptyCache deletes every cached header.
func (c *Catalog) EmptyCache() error { return os.RemoveAll(c.headersDir()) }
