package launch

import (
	"strings"

	"session-absorb/absorb/host"
)

func windowsTerminal() terminal {
	return terminal{
		name: "wt", place: "a new Windows Terminal tab", inside: hasAny("WT_SESSION"),
		standby: func(env host.Env, system string) bool {
			return (system == "windows" || env.Get("WSL_DISTRO_NAME") != "") && env.Get("SSH_CONNECTION") == ""
		},
		argv: func(w window) []string {
			argv := []string{"wt.exe", "--window", "0", "new-tab", "--title", w.title}
			if distribution := w.env.Get("WSL_DISTRO_NAME"); distribution != "" {
				argv = append(argv, "wsl.exe", "--distribution", distribution, "--exec")
			}
			argv = w.running(argv...)
			for i := range argv {
				argv[i] = strings.ReplaceAll(argv[i], ";", `\;`) // else it starts another tab
			}
			return argv
		},
	}
}
