package launch

import "session-absorb/absorb/host"

// ghosttyApp returns the ways to open Ghostty on macOS, where its command line opens no window.
// AppleScript needs Ghostty 1.3 and can be turned off; a second instance of the app always works.
func ghosttyApp() []terminal {
	inside := func(env host.Env) bool {
		return env.Get("TERM_PROGRAM") == "ghostty" && env.Get("__CFBundleIdentifier") != ""
	}
	scripted := terminal{
		name: "ghostty.app", place: "a new Ghostty window", inside: inside, asksConsent: true,
		argv: func(w window) []string {
			return tell("Ghostty", "new window with configuration {command:(item 1 of argv)}", quoteAll(w.starter))
		},
	}
	secondInstance := terminal{
		name: "ghostty.app", place: "a new Ghostty window", inside: inside, asksConsent: true,
		argv: func(w window) []string { return w.running("open", "-na", "Ghostty.app", "--args", "-e") },
	}
	return []terminal{scripted, secondInstance}
}
