package provider

import (
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"
)

// FileStamp changes when a file does. Where the system keeps a change time, that holds
// also for an edit that keeps the size and restores the modification time.
func FileStamp(info fs.FileInfo) uint64 {
	inode, changed := fileIdentity(info)
	return MixStamps(uint64(info.Size()), uint64(info.ModTime().UnixNano()), inode, uint64(changed))
}

// Cover makes a Ref's size, time and stamp cover one more file that its session is read from.
func (r *Ref) Cover(info fs.FileInfo) {
	r.Size += info.Size()
	r.Stamp = MixStamps(r.Stamp, FileStamp(info))
	if info.ModTime().After(r.ModTime) {
		r.ModTime = info.ModTime()
	}
}

// CoverPath is Cover for the file at path, or for all those below it. There need be none.
func (r *Ref) CoverPath(path string) {
	for _, file := range filesAt(path, maxDepth) {
		r.Cover(file.info)
	}
}

// foundFile is a regular file as it was when it was looked at.
type foundFile struct {
	path string
	info fs.FileInfo
}

// filesAt returns the file at path, or all those below it if it is a folder.
func filesAt(path string, depth int) []foundFile {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil
	case info.Mode().IsRegular():
		return []foundFile{{path, info}}
	case info.IsDir():
		return filesIn(path, depth)
	}
	return nil
}

func filesIn(dir string, depth int) []foundFile {
	if depth == 0 {
		return nil
	}
	var files []foundFile
	entries, _ := os.ReadDir(dir) // whoever reads the folder reports this
	for _, entry := range entries {
		path := dir + string(filepath.Separator) + entry.Name()
		if entry.IsDir() {
			files = append(files, filesIn(path, depth-1)...)
		} else {
			files = append(files, filesAt(path, depth-1)...)
		}
	}
	return files
}

// MixStamps makes one stamp of several.
func MixStamps(stamps ...uint64) uint64 {
	data := make([]byte, 0, 64)
	for _, stamp := range stamps {
		data = binary.LittleEndian.AppendUint64(data, stamp)
	}
	return xxhash.Sum64(data)
}
