package catalog

import (
	"os"

	"session-absorb/absorb/packed"
	"session-absorb/absorb/provider"
)

// fileState tells whether a transcript has changed since something was cached of it.
type fileState struct {
	path           string
	size, modified int64
}

func stateOf(path string) fileState {
	info, err := os.Stat(path)
	if err != nil {
		return fileState{path: path}
	}
	return fileState{path, info.Size(), info.ModTime().UnixNano()}
}

func stateIn(ref *provider.Ref) fileState {
	return fileState{ref.Path, ref.Size, ref.ModTime.UnixNano()}
}

// readCached returns nothing for a file that is missing, damaged or of another version.
func readCached(file string) packed.Reader {
	if r := packed.ReadFile(file); r.Number() == version {
		return r
	}
	return packed.Reader{}
}

func writeCached(file string, data []byte) error {
	return packed.WriteFile(file, append(packed.Numbers(nil, version), data...))
}
