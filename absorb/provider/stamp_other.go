//go:build !linux && !darwin

package provider

import "io/fs"

// Windows gives neither without opening the file.
func fileIdentity(fs.FileInfo) (inode uint64, changed int64) { return 0, 0 }
