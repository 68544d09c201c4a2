//go:build !linux

package running

// processes would have to start a program here, which a list cannot wait for.
func processes(string, func(dir string) bool) (found []process, known bool) { return nil, false }
