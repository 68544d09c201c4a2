// Package term colours and lays out text for a terminal.
package term

import (
	"io"
	"os"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/muesli/termenv"

	"session-absorb/absorb"
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
)

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && (isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd()))
}

// Style adds colour, or nothing where colour is off.
type Style struct{ profile termenv.Profile }

// StyleFor returns the style of a stream. NO_COLOR wins over FORCE_COLOR.
func StyleFor(stream io.Writer, env host.Env) Style {
	coloured := IsTerminal(stream) && env.Get("TERM") != "dumb"
	if force := env.Get("FORCE_COLOR"); force != "" {
		coloured = force != "0" && force != "false"
	}
	if !coloured || env.Get("NO_COLOR") != "" {
		return Style{termenv.Ascii}
	}
	// An old Windows console shows escape sequences unless it is told otherwise.
	_, _ = termenv.EnableVirtualTerminalProcessing(termenv.NewOutput(stream, termenv.WithProfile(termenv.ANSI256)))
	return Style{termenv.ANSI256}
}

// Coloured reports whether the style adds anything.
func (s Style) Coloured() bool { return s.profile != termenv.Ascii }

// Cue shows text in a CLI's colour.
func (s Style) Cue(cli provider.CLI, text string) string {
	return s.profile.String(text).Foreground(termenv.ANSI256Color(cli.Color)).String()
}

// Bold stresses text.
func (s Style) Bold(text string) string { return s.profile.String(text).Bold().String() }

// Faint plays text down.
func (s Style) Faint(text string) string { return s.profile.String(text).Faint().String() }

// Diff colours the lines of a diff, each of which it ends with a line break.
func (s Style) Diff(diff string) string {
	var text strings.Builder
	for line := range strings.Lines(diff) {
		line = strings.TrimSuffix(line, "\n")
		switch {
		case strings.HasPrefix(line, "+"):
			line = s.profile.String(line).Foreground(termenv.ANSIGreen).String()
		case strings.HasPrefix(line, "-"):
			line = s.profile.String(line).Foreground(termenv.ANSIRed).String()
		case strings.HasPrefix(line, "@"):
			line = s.Faint("@" + line)
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

// Marked returns a hit's excerpt as one line, its matches in bold or else between stars.
func (s Style) Marked(hit absorb.Hit) string {
	var line strings.Builder
	done := 0
	for _, span := range hit.Highlights {
		match := "**" + hit.Text[span.Start:span.End] + "**"
		if s.Coloured() {
			match = s.Bold(hit.Text[span.Start:span.End])
		}
		line.WriteString(hit.Text[done:span.Start] + match)
		done = span.End
	}
	return strings.Join(strings.Fields(line.String()+hit.Text[done:]), " ")
}
