package provider

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

const patchStart = "*** Begin Patch"

// Diff returns the diff that an edit tool's JSON input asks for, or "" if it holds none.
// Each line starts with "+", "-" or " ", or with "@" if it heads a part. There are no line
// numbers, which few inputs give. It tries every CLI's tool of that name, since a
// transferred session holds the calls of another.
func (r Registry) Diff(tool, input string) string {
	value := ParseValue(input)
	tables := make([]Tools, len(r))
	for i, p := range r {
		tables[i] = p.CLI().Tools
	}
	var out strings.Builder
	for _, t := range toolsNamed(tables, tool) {
		for edit := range value.First(t.Edits).Items() {
			writeReplacement(&out, edit.First(t.Old).Text(), edit.First(t.New).Text())
		}
		writeReplacement(&out, value.First(t.Old).Text(), value.First(t.New).Text())
		if out.Len() > 0 {
			return strings.TrimPrefix(out.String(), "@\n")
		}
	}
	writePatch(&out, patchIn(value))
	return out.String()
}

// patchIn finds a patch in any field, since one may also be handed to a shell or a script.
func patchIn(input Value) string {
	for _, field := range input.Fields() {
		for item := range field.Items() {
			if text := item.Text(); strings.Contains(text, patchStart) {
				return text
			}
		}
	}
	return ""
}

func writeReplacement(out *strings.Builder, before, after string) {
	inHunk := false
	for line := range strings.Lines(string(diff.Diff("", wholeLines(before), "", wholeLines(after)))) {
		if strings.HasPrefix(line, "@@") {
			inHunk = true
			out.WriteString("@\n")
		} else if inHunk {
			out.WriteString(line)
		}
	}
}

func wholeLines(text string) []byte {
	if text == "" {
		return nil
	}
	return []byte(strings.TrimSuffix(text, "\n") + "\n")
}

// writePatch reads the "*** Begin Patch" format of Codex and OpenCode.
func writePatch(out *strings.Builder, text string) {
	_, body, _ := strings.Cut(text, patchStart)
	headed := false
	for line := range strings.Lines(strings.TrimLeft(body, "\r\n")) {
		line = strings.TrimRight(line, "\r\n")
		heading, isHeading := strings.CutPrefix(line, "*** ")
		switch {
		case heading == "End Patch" && isHeading:
			return
		case heading == "End of File" && isHeading, strings.HasPrefix(line, `\`), line == "@@" && headed:
		case isHeading:
			out.WriteString("@" + heading + "\n")
		case strings.HasPrefix(line, "@@"):
			out.WriteString("@" + strings.Trim(line, "@ ") + "\n")
		case line != "" && strings.IndexByte("+- ", line[0]) >= 0:
			out.WriteString(line + "\n")
		default:
			out.WriteString(" " + line + "\n")
		}
		headed = isHeading
	}
}
