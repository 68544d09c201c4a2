package hooks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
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
	var failure error
	for _, file := range h.editedFiles() {
		previous, _ := own.Last(file)
		edit := activity.Edit{By: h.key, Tab: h.Tab, Time: h.lib.Env.Now(), Request: h.state.Request, Told: previous.Told}
		if !edit.Told {
			if theirs, found := h.lastForeignEdit(others, file); found {
				lines = append(lines, h.describeEdit(file, theirs))
				edit.Told = true
			}
		}
		failure = cmp.Or(failure, h.log.AddEdit(file, edit))
	}
	return collisionReply(lines), failure
}

func (h *hook) editedFiles() []string {
	var files []string
	for _, path := range h.Edited {
		files = append(files, host.Real(h.lib.Env.Abs(path)))
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// lastForeignEdit returns the newest edit of a file by another thread.
func (h *hook) lastForeignEdit(others []activity.Edits, file string) (last activity.Edit, found bool) {
	for _, other := range others {
		edit, hasEdited := other.Last(file)
		isRecent := h.lib.Env.Now().Sub(edit.Time) < recentEdit
		if hasEdited && isRecent && edit.Time.After(last.Time) && !h.carriesOn(edit) {
			last = edit
			found = true
		}
	}
	return last, found
}

// carriesOn reports an edit that was made in this tab, or in this thread before the work
// came here. A session that edits after its work has left it is a thread of its own.
func (h *hook) carriesOn(edit activity.Edit) bool {
	if h.Tab != "" && edit.Tab == h.Tab && edit.By.Source == h.key.Source {
		return true
	}
	isEarlier := h.state.StartedAt.IsZero() || edit.Time.Before(h.state.StartedAt)
	return isEarlier && slices.Contains(h.lib.Catalog.Thread(h.key), edit.By)
}

func (h *hook) describeEdit(file string, edit activity.Edit) string {
	_, description := h.nameOf(edit.By)
	shown := h.lib.Line(h.lib.Catalog.Project(h.lib.Env.Dir).Relative(file), 200)
	line := fmt.Sprintf("%s was also changed by %s, %s", shown, description, termtext.Age(edit.Time, h.lib.Env.Now()))
	if edit.Request != "" {
		line += `, for "` + edit.Request + `"`
	}
	return line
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
