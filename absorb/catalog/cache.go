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
	"session-absorb/absorb/session"
)

// cacheFormat is raised when cacheRow changes, or what is done to a header before it is cached.
const cacheFormat = 5

const checksumSize = 8

// cacheVersion is everything besides its Ref that a cached header depends on.
type cacheVersion struct {
	Format, Reader, Masking int
}

// cacheRow is a header without what its Ref has too, which makes the file faster to read.
type cacheRow struct {
	Ref    uint64 // see fingerprint
	Header session.Header
}

// fingerprint differs whenever any field of a Ref does.
func fingerprint(ref *provider.Ref) uint64 {
	superseded := uint64(0)
	if ref.Superseded {
		superseded = 1
	}
	return provider.MixStamps(
		xxhash.Sum64String(string(ref.Source)), xxhash.Sum64String(ref.ID), xxhash.Sum64String(ref.Path),
		uint64(ref.Size), uint64(ref.ModTime.UnixNano()), ref.Stamp, uint64(ref.Store), superseded,
	)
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

// load returns the cached rows. A file that is damaged or of another version has
// none, and is not current. A missing file has none either, and is.
func (f cacheFile) load() (rows []cacheRow, isCurrent bool) {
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
	if decoder.Decode(&version) != nil || version != f.version || decoder.Decode(&rows) != nil {
		return nil, false
	}
	return rows, true
}

func (f cacheFile) save(headers []*Cached) error {
	rows := make([]cacheRow, len(headers))
	for i, h := range headers {
		rows[i] = cacheRow{Ref: fingerprint(h.Ref), Header: *h.Header}
		rows[i].Header.Key = session.Key{}
		if h.Header.Path == h.Ref.Path {
			rows[i].Header.Path = ""
		}
	}
	var data bytes.Buffer
	encoder := gob.NewEncoder(&data)
	if err := encoder.Encode(f.version); err != nil {
		return err
	}
	if err := encoder.Encode(rows); err != nil {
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
	var stray []string
	for _, name := range []string{"places", "titles", "headers.db"} {
		stray = append(stray, filepath.Join(c.env.CacheDir(), name))
	}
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
