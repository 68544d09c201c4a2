package launch

// tmux finds the session by TMUX_PANE, or takes the latest if that pane is gone.
// Either may be out of the user's sight, so it is asked which it took.
func tmux() terminal {
	return terminal{
		name: "tmux", place: "a new tmux window", inside: hasAny("TMUX"), printsPlace: true,
		argv: func(w window) []string {
			return w.running("tmux", "new-window", "-P", "-F", "(#{session_name}:#{window_index})", "-n", w.title, "--")
		},
	}
}
