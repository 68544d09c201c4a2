package launch

import (
	"cmp"

	"session-absorb/absorb/host"
)

// desktopTerminals are those of Linux and the BSDs, which differ only in the flag
// that comes before the command. The first two stand for the user's default.
func desktopTerminals() []terminal {
	return []terminal{
		desktop("", nil, "xdg-terminal-exec"),
		desktop("", nil, "x-terminal-emulator", "-e"),
		desktop("GNOME Terminal", hasAny("GNOME_TERMINAL_SCREEN"), "gnome-terminal", "--"),
		desktop("Ptyxis", hasAny("PTYXIS_VERSION"), "ptyxis", "--new-window", "--"),
		desktop("Konsole", hasAny("KONSOLE_VERSION"), "konsole", "-e"),
		desktop("Xfce Terminal", nil, "xfce4-terminal", "-x"),
		desktop("Ghostty", holds("TERM_PROGRAM", "ghostty"), "ghostty", "-e"),
		desktop("Alacritty", hasAny("ALACRITTY_WINDOW_ID"), "alacritty", "-e"),
		desktop("Terminator", hasAny("TERMINATOR_UUID"), "terminator", "-x"),
		desktop("foot", holds("TERM", "foot"), "foot"),
		desktop("xterm", hasAny("XTERM_VERSION"), "xterm", "-e"),
	}
}

func desktop(label string, marked func(host.Env) bool, argv ...string) terminal {
	hasDisplay := hasAny("DISPLAY", "WAYLAND_DISPLAY")
	return terminal{
		name:    argv[0],
		place:   "a new " + cmp.Or(label, "terminal") + " window",
		inside:  func(env host.Env) bool { return marked != nil && marked(env) && hasDisplay(env) },
		standby: func(env host.Env, _ string) bool { return hasDisplay(env) },
		argv:    func(w window) []string { return w.running(argv...) },
	}
}
