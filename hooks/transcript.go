package hooks

import (
	"os"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/hooks/activity"
)

// sizeOf is 0 for a file that is not there.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// readRange returns what a file has between two offsets, which may lie outside it.
func readRange(path string, from, to int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	from = max(0, from)
	data := make([]byte, max(0, to-from))
	read, _ := file.ReadAt(data, from)
	return data[:read]
}

// headerOf goes by the path that a hook was told, since locating a file lists folders.
func (h *hook) headerOf(other activity.Session) (session.Header, bool) {
	cli, err := h.providers.Named(other.Key.Source)
	if err != nil {
		return session.Header{}, false
	}
	ref := provider.Ref{Key: other.Key, Path: other.Transcript}
	if ref.Path == "" {
		var found bool
		if ref, found = cli.Locate(other.Key.ID); !found {
			return session.Header{}, false
		}
	}
	header, err := cli.Header(ref)
	return header, err == nil // it may have been deleted or archived
}
