package codex

import (
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const (
	addFile    = "*** Add File: "
	updateFile = "*** Update File: "
	deleteFile = "*** Delete File: "
	moveTo     = "*** Move to: "
)

// describePatch lists the files that a patch sets out to change.
func describePatch(call *session.Call, patch, dir string) {
	call.Changes = provider.PatchChanges(patch)
	describeChanges(call, dir)
}

// describeChanges resolves paths in the request's folder, which need not be the session's.
func describeChanges(call *session.Call, dir string) {
	call.Kind = session.EditTool
	call.Subject = ""
	for i := range call.Changes {
		change := &call.Changes[i]
		change.Path = resolve(dir, change.Path)
		change.From = session.Resolve(dir, change.From)
	}
	if len(call.Changes) > 0 {
		call.Subject = call.Changes[0].Path
	}
}

// fileChange is one file's entry in the event that ends a patch.
type fileChange struct{ kind, body, movedTo value }

func readFileChange(entry value) (change fileChange) {
	for key, field := range entry.fields {
		switch string(key) {
		case "type":
			change.kind = field
		case "content", "unified_diff":
			change.body = field
		case "move_path":
			change.movedTo = field
		}
	}
	return change
}

func (c *conversation) takeFileChange(r *record) {
	ran := session.Call{
		ID: r.eventID(), Name: patchTool, Status: statusOf(r),
		Input: c.part.patches.Payload(r.line, r.changes),
	}
	if len(r.stderr.word()) > 0 {
		ran.Output = c.part.texts.Payload(r.line, r.stderr)
	} else {
		ran.Output = c.part.texts.Payload(r.line, r.stdout)
	}
	for name, entry := range r.changes.fields {
		change := session.Change{Path: localPath(jsonl.Valid(string(name))), Operation: session.Modified}
		switch file := readFileChange(entry); {
		case file.kind.is("add"):
			change.Operation = session.Added
		case file.kind.is("delete"):
			change.Operation = session.Deleted
		case file.movedTo != nil:
			change = session.Change{Path: localPath(file.movedTo.text()), Operation: session.Renamed, From: change.Path}
		}
		ran.Changes = append(ran.Changes, change)
	}
	describeChanges(&ran, c.dir)
	c.takeOutcome(r, ran)
}

// decodeChanges writes an event's changes as the patch that would make them.
func decodeChanges(raw []byte) string {
	var patch strings.Builder
	patch.WriteString(provider.PatchStart + "\n")
	for name, entry := range value(raw).fields {
		file := readFileChange(entry)
		prefix := ""
		switch {
		case file.kind.is("add"):
			patch.WriteString(addFile + string(name) + "\n")
			prefix = "+"
		case file.kind.is("delete"):
			patch.WriteString(deleteFile + string(name) + "\n")
			continue
		case file.movedTo != nil:
			patch.WriteString(updateFile + string(name) + "\n" + moveTo + file.movedTo.text() + "\n")
		default:
			patch.WriteString(updateFile + string(name) + "\n")
		}
		for line := range strings.Lines(file.body.text()) {
			patch.WriteString(prefix + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return jsonl.ObjectOf("input", patch.String()+"*** End Patch")
}
