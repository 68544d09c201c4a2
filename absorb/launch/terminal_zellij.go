package launch

func zellij() terminal {
	return terminal{
		name: "zellij", place: "a new Zellij pane", inside: hasAny("ZELLIJ"),
		argv: func(w window) []string {
			return w.running("zellij", "run", "--close-on-exit", "--name", w.title, "--")
		},
	}
}
