package provider

import (
	"strings"

	"session-absorb/absorb/session"
)

// PatchStart opens a patch in the format of Codex and OpenCode.
const PatchStart = "*** Begin Patch"

// PatchChanges lists the files that a patch sets out to change, by the paths that it gives.
func PatchChanges(patch string) (changes []session.Change) {
	for line := range strings.Lines(patch) {
		if !strings.HasPrefix(line, "*** ") {
			continue
		}
		verb, path, _ := strings.Cut(line, ": ")
		path = strings.Clone(strings.TrimSpace(path)) // lets the patch be freed
		switch last := len(changes) - 1; {
		case verb == "*** Add File":
			changes = append(changes, session.Change{Path: path, Operation: session.Added})
		case verb == "*** Update File":
			changes = append(changes, session.Change{Path: path, Operation: session.Modified})
		case verb == "*** Delete File":
			changes = append(changes, session.Change{Path: path, Operation: session.Deleted})
		case verb == "*** Move to" && last >= 0:
			changes[last] = session.Change{Path: path, Operation: session.Renamed, From: changes[last].Path}
		}
	}
	return changes
}

// patchIn finds a patch in any field, since one may also be handed to a shell or a script.
func patchIn(input Value) string {
	for _, field := range input.Fields() {
		for item := range field.Items() {
			if text := item.Text(); strings.Contains(text, PatchStart) {
				return text
			}
		}
	}
	return ""
}

// writePatch writes a patch as the lines that Registry.Diff returns.
func writePatch(out *strings.Builder, text string) {
	_, body, _ := strings.Cut(text, PatchStart)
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
