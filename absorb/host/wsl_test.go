package host

import (
	"runtime"
	"testing"
)

func TestLocalPath(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("WSL is Linux")
	}
	env := At("/home/dev", "WSL_DISTRO_NAME=Ubuntu")
	for recorded, want := range map[string]string{
		`\\wsl.localhost\Ubuntu\home\dev\p`:       "/home/dev/p",
		`\\WSL$\ubuntu\home\dev\p\`:               "/home/dev/p",
		`\\?\UNC\wsl.localhost\Ubuntu\home\dev\p`: "/home/dev/p",
		`//wsl.localhost/Ubuntu/home/dev/p`:       "/home/dev/p",
		`C:\Users\dev\p`:                          "/mnt/c/Users/dev/p",
		`\\wsl.localhost\Debian\home\dev\p`:       `\\wsl.localhost\Debian\home\dev\p`,
		`\\server\share\p`:                        `\\server\share\p`,
		`/home/dev/a\b`:                           `/home/dev/a\b`,
		"":                                        "",
	} {
		if got := env.LocalPath(recorded); got != want {
			t.Errorf("%s is %q, want %q", recorded, got, want)
		}
	}
	if got := At("/home/dev").LocalPath(`C:\p`); got != `C:\p` {
		t.Errorf("outside WSL, a drive is %q", got)
	}
}
