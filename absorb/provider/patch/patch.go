// Package patch shows what an edit call did as a diff. It goes by the fields of
// the input and not by the CLI, since a transferred session holds the calls of
// another.
package patch

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// edit has the fields of every CLI's edit tools.
type edit struct {
	Old      string `json:"old_string"`
	New      string `json:"new_string"`
	OldCamel string `json:"oldString"`
	NewCamel string `json:"newString"`
	Content  string `json:"content"`
	Cell     string `json:"new_source"`
	Edits    []edit `json:"edits"`

	FreeText  string `json:"input"`
	Patch     string `json:"patch"`
	PatchText string `json:"patchText"`
	// Codex may hand a patch to the shell, in a script or as the last of its words.
	Script  string          `json:"cmd"`
	Command json.RawMessage `json:"command"`
}

// Of returns the diff that the JSON input of an edit call asks for, or "" if it
// holds none. Each line starts with "+", "-" or " ", or with "@" if it heads a
// part. There are no line numbers, which few inputs give.
func Of(input string) string {
	var e edit
	if json.Unmarshal([]byte(input), &e) != nil {
		return ""
	}
	var out strings.Builder
	for _, part := range append(e.Edits, e) {
		writeReplacement(&out, cmp.Or(part.Old, part.OldCamel), cmp.Or(part.New, part.NewCamel, part.Content, part.Cell))
	}
	writeEnvelope(&out, cmp.Or(e.PatchText, e.Patch, e.FreeText, e.Script, lastWord(e.Command)))
	return strings.TrimPrefix(out.String(), "@\n")
}

func lastWord(command json.RawMessage) (word string) {
	var words []string
	if json.Unmarshal(command, &word) != nil && json.Unmarshal(command, &words) == nil && len(words) > 0 {
		return words[len(words)-1]
	}
	return word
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

// writeEnvelope reads the "*** Begin Patch" format of Codex and OpenCode.
func writeEnvelope(out *strings.Builder, text string) {
	_, body, _ := strings.Cut(text, "*** Begin Patch")
	headed := false
	for line := range strings.Lines(strings.TrimLeft(body, "\r\n")) {
		line = strings.TrimRight(line, "\r\n")
		switch heading, isHeading := strings.CutPrefix(line, "*** "); {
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
		headed = strings.HasPrefix(line, "*** ")
	}
}
