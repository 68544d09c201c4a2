package hooks

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
	"session-absorb/hooks/activity"
	"session-absorb/hooks/chat"
)

// Another session's edit counts if it is no older than recentEdit, and that session had a
// prompt or made an edit within recentlyActive.
const (
	recentEdit     = 24 * time.Hour
	recentlyActive = 2 * time.Hour
)

// edit notes the files that a tool changed, and says who else has changed them. A file is
// known by its real path, so those of other work trees are other files.
func (h *hook) edit() (provider.HookReply, error) {
	if len(h.Edited) == 0 {
		return provider.HookReply{}, nil
	}
	own := h.log.EditsOf(h.key)
	var others []activity.Edits
	if !h.isQuiet(edits) {
		others = h.log.EditsOfOthers(h.key, recentlyActive)
	}
	var lines []string
	for _, file := range h.editedFiles() {
		previous, _ := own.Last(file)
		theirs, collides := h.lastForeignEdit(others, file, previous)
		edit := activity.Edit{
			By: h.key, Tab: h.Tab, Time: h.lib.Env.Now(), Request: h.state.Request, Told: previous.Told || collides,
		}
		if err := h.log.AddEdit(file, edit); err != nil { // it would be told again with each edit
			return collisionReply(lines), err
		}
		if collides {
			lines = append(lines, h.describeEdit(file, theirs))
		}
	}
	return collisionReply(lines), h.endSwitch()
}

func (h *hook) editedFiles() []string {
	var files []string
	for _, path := range h.Edited {
		files = append(files, host.Real(h.lib.Env.Abs(path)))
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// lastForeignEdit returns the newest uncommitted edit of a file that is news to this session.
// Those before its own previous edit were judged then.
func (h *hook) lastForeignEdit(
	others []activity.Edits, file string, previous activity.Edit,
) (last activity.Edit, found bool) {
	if previous.Told {
		return last, false
	}
	for _, other := range others {
		edit, hasEdited := other.Last(file)
		isRecent := h.lib.Env.Now().Sub(edit.Time) < recentEdit && edit.Time.After(previous.Time)
		if hasEdited && isRecent && edit.Time.After(last.Time) && !h.knowsOf(edit) {
			last = edit
			found = true
		}
	}
	return last, found && !h.lib.Catalog.IsCommittedSince(file, last.Time)
}

// knowsOf reports an edit that was made in this tab, or whose work has come to this session.
// A session that edits after its work has left it is a thread of its own.
func (h *hook) knowsOf(edit activity.Edit) bool {
	if h.Tab != "" && edit.Tab == h.Tab && edit.By.Source == h.key.Source {
		return true
	}
	isEarlier := h.state.StartedAt.IsZero() || edit.Time.Before(h.state.StartedAt)
	if isEarlier && (slices.Contains(h.lib.Catalog.Thread(h.key), edit.By) || h.isForkOf(edit.By)) {
		return true
	}
	data, err := h.lib.Catalog.Store()
	if err != nil {
		return false
	}
	viewer := h.lib.Catalog.Viewer()
	mark, hasAbsorbed, _ := data.Mark(viewer, edit.By)
	if hasAbsorbed && (isEarlier || edit.Time.UnixMilli() <= mark.Time) {
		return true
	}
	hasReadHandoff, _ := data.HasReadHandoff(viewer, edit.By, edit.Time)
	return hasReadHandoff
}

func (h *hook) isForkOf(parent session.Key) bool {
	own, found := h.headerOf(h.state)
	return found && own.ParentID == parent.ID
}

func (h *hook) describeEdit(file string, edit activity.Edit) string {
	_, description := h.nameOf(edit.By)
	shown := h.lib.Line(h.lib.Catalog.Project(h.lib.Env.Dir).Relative(file), 200)
	age := termtext.Age(edit.Time, h.lib.Env.Now())
	return fmt.Sprintf("%s was also changed by %s, %s%s", shown, description, age, h.purposeOf(edit))
}

func collisionReply(lines []string) provider.HookReply {
	if len(lines) == 0 {
		return provider.HookReply{}
	}
	if extra := len(lines) - maxNamed; extra > 0 {
		lines = append(lines[:maxNamed], "and "+termtext.Count(extra, "more file"))
	}
	list := strings.Join(lines, "\n")
	return provider.HookReply{
		Notice: list,
		Context: "Your edit was made, and another session has been working on the same file. Check that you kept its " +
			"changes, and read the file again before you edit it more. `sa diff SESSION FILE` prints them.\n" +
			chat.Enclose(list),
	}
}
