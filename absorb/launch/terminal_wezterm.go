package launch

func wezTerm() terminal {
	return terminal{
		name: "wezterm", place: "a new WezTerm tab", inside: hasAny("WEZTERM_PANE"),
		argv: func(w window) []string { return w.running("wezterm", "cli", "spawn", "--") },
	}
}
