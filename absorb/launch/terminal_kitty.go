package launch

// kittyTab needs remote control on a socket: an agent's commands have no
// terminal device to send it through.
func kittyTab() terminal {
	return terminal{
		name: "kitty", place: "a new kitty tab", inside: hasAny("KITTY_LISTEN_ON"),
		argv: func(w window) []string {
			return w.running("kitty", "@", "launch", "--type=tab", "--tab-title", w.title)
		},
	}
}

func kitty() terminal {
	return terminal{
		name: "kitty", place: "a new kitty window", inside: hasAny("KITTY_WINDOW_ID"),
		argv: func(w window) []string { return w.running("kitty", "--title", w.title) },
	}
}
