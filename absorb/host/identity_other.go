//go:build !linux && !darwin && !windows

package host

func fileIdentity(string) (string, bool) { return "", false }
