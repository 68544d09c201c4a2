package copilot

import (
	"slices"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// readName takes the title from workspace.yaml. Until a session is named, that holds the start of
// its first prompt. Only such a name is written over several lines, so those are passed over.
func readName(r *provider.Reader, path string) {
	const largest = 64 << 10
	data, _ := provider.ReadStart(path, largest) // without it, the first prompt is the title
	var name string
	var isChosen bool
	for line := range strings.Lines(strings.ToValidUTF8(string(data), "")) {
		switch key, value, _ := strings.Cut(strings.TrimRight(line, " \r\n"), ": "); key {
		case "name", "summary":
			name = unquote(value)
		case "user_named":
			isChosen = value == "true"
		}
	}
	first := slices.IndexFunc(r.Turns, func(turn session.Turn) bool { return turn.IsPrompt() })
	start := session.TitleFrom(strings.TrimRight(name, ".…"))
	if isChosen || first >= 0 && !strings.HasPrefix(session.TitleFrom(r.Turns[first].Text), start) {
		r.SetTitle(name)
	}
}

// unquote reads a YAML scalar of one line.
func unquote(scalar string) string {
	switch {
	case provider.HasAnyPrefix(scalar, "|", ">"):
		return ""
	case strings.HasPrefix(scalar, `"`):
		return provider.ParseValue(scalar).Text()
	case strings.HasPrefix(scalar, "'"):
		return strings.ReplaceAll(strings.TrimSuffix(scalar[1:], "'"), "''", "'")
	}
	return scalar
}
