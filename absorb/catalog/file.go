package catalog

import "session-absorb/absorb/packed"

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
