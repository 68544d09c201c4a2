package host

import (
	"path"
	"runtime"
	"strings"
)

// LocalPath returns a path that a Windows program recorded as WSL spells it. It
// returns any other path as it is.
func (e Env) LocalPath(recorded string) string {
	if runtime.GOOS != "linux" || strings.HasPrefix(recorded, "/") && !strings.HasPrefix(recorded, "//") {
		return recorded
	}
	slashed := strings.ReplaceAll(recorded, `\`, "/")
	slashed = strings.Replace(slashed, "//?/UNC/", "//", 1)
	slashed = strings.TrimPrefix(slashed, "//?/")
	ownDistro := e.Get("WSL_DISTRO_NAME")
	if share, isShare := strings.CutPrefix(slashed, "//"); isShare {
		server, rest, _ := strings.Cut(share, "/")
		distro, inside, _ := strings.Cut(rest, "/")
		isWSL := strings.EqualFold(server, "wsl.localhost") || strings.EqualFold(server, "wsl$")
		if isWSL && (ownDistro == "" || strings.EqualFold(distro, ownDistro)) {
			return path.Join("/", inside)
		}
	}
	if drive, inside, found := strings.Cut(slashed, ":/"); found && len(drive) == 1 && ownDistro != "" {
		return path.Join("/mnt", strings.ToLower(drive), inside)
	}
	return recorded
}
