package provider

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Diff returns the diff that an edit tool's JSON input asks for, or "" if it holds none.
// Each line starts with "+", "-" or " ", or with "@" if it heads a part. There are no line
// numbers, which few inputs give. It tries every CLI's tool of that name, since a
// transferred session holds the calls of another.
func (r Registry) Diff(tool, input string) string {
	value := ParseValue(input)
	var out strings.Builder
	for _, t := range toolsNamed(r.toolTables(), tool) {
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
