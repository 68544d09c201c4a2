package launch

import "session-absorb/absorb/host"

// spareKeys are typed before a command. A shell may start with a question, such as
// whether to update itself, and take one key for the answer. A space declines.
const spareKeys = "    "

// appleTerminal types the command into the user's login shell. It also serves
// those in an editor's terminal, but not someone logged in from elsewhere.
func appleTerminal() terminal {
	return terminal{
		name: "terminal.app", place: "a new Terminal window", inside: holds("TERM_PROGRAM", "Apple_Terminal"),
		asksConsent: true,
		standby: func(env host.Env, system string) bool {
			isInApp := hasAny("TERM_PROGRAM", "__CFBundleIdentifier")(env)
			return system == "darwin" && isInApp && env.Get("SSH_CONNECTION") == ""
		},
		argv: func(w window) []string {
			return tell("Terminal", "do script (item 1 of argv)", spareKeys+"exec "+quoteAll(w.starter))
		},
	}
}

// tell sends one AppleScript statement. The text is an argument to the script,
// never a part of it.
func tell(application, statement, text string) []string {
	return []string{
		"osascript",
		"-e", "on run argv",
		"-e", `tell application "` + application + `"`,
		"-e", statement,
		"-e", "activate",
		"-e", "end tell",
		"-e", "end run",
		text,
	}
}
