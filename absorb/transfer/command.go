package transfer

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxCommand is what a mark keeps of a shell script.
	maxCommand = 1500
	// maxLiteral is what it keeps of each string and here-document in a long one.
	maxLiteral = 120
)

// shortenCommand cuts the long strings of a script, and keeps its commands. If its middle
// were cut instead, the rest of a here-document would read as commands that never ran.
func shortenCommand(script string) string {
	if len(script) <= shortText {
		return script
	}
	if file, err := syntax.NewParser().Parse(strings.NewReader(script), ""); err == nil {
		syntax.Walk(file, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.Lit:
				node.Value = shortenLiteral(node.Value)
			case *syntax.SglQuoted:
				node.Value = shortenLiteral(node.Value)
			}
			return true
		})
		var printed strings.Builder
		_ = syntax.NewPrinter().Print(&printed, file) // a Builder takes any write
		script = strings.TrimSpace(printed.String())
	}
	return keepStart(script, maxCommand)
}

// shortenLiteral keeps the line break that a here-document needs before its end.
func shortenLiteral(text string) string {
	if body, endsLine := strings.CutSuffix(text, "\n"); endsLine {
		return keepStart(body, maxLiteral) + "\n"
	}
	return keepStart(text, maxLiteral)
}

func keepStart(text string, limit int) string {
	const ellipsis = "…"
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}
