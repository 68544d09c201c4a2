package launch

// iTerm splits the command into words itself, by the shell's rules.
func iTerm() terminal {
	return terminal{
		name: "iterm2", place: "a new iTerm2 window", inside: holds("TERM_PROGRAM", "iTerm.app"), asksConsent: true,
		argv: func(w window) []string {
			return tell("iTerm", "create window with default profile command (item 1 of argv)", quoteAll(w.starter))
		},
	}
}
