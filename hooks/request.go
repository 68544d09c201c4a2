package hooks

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
	"session-absorb/hooks/activity"
)

const (
	maxRequest = 140 // characters
	// maskedPrompt is far more than that, so that no secret is cut before it is masked.
	maskedPrompt = 4000
	// A prompt shorter than this many bytes, such as "go on", carries on the request before it.
	briefPrompt = 16
	// promptReach is how far a prompt's record may lie from where the transcript ended as it was typed.
	promptReach = 128 << 10
)

// request says where this prompt will be found, or the one that it carries on.
func (h *hook) request() activity.Request {
	carriesOn := len(h.Prompt) < briefPrompt && h.state.Request.Hash != 0
	if carriesOn || strings.HasPrefix(h.Prompt, session.NotePrefix) {
		return h.state.Request
	}
	return activity.Request{Hash: activity.Hash(h.Prompt), Offset: sizeOf(h.Transcript)}
}

// purposeOf ends a sentence on an edit with its request, or else with its session's title.
// Both come from the transcript, so what the user has deleted there is not quoted.
func (h *hook) purposeOf(edit activity.Edit) string {
	other := h.log.Session(edit.By)
	for _, text := range h.textsNear(other, edit.Request.Offset) {
		if edit.Request.Hash != 0 && activity.Hash(text) == edit.Request.Hash {
			return `, for "` + h.lib.Line(termtext.Clip(text, maskedPrompt), maxRequest) + `"`
		}
	}
	if header, _ := h.headerOf(other); header.Title != "" {
		return `, in "` + h.lib.Line(header.Title, maxRequest) + `"`
	}
	return ""
}

// textsNear returns the strings of the records around an offset of a transcript, at the same
// cost for any size. A session with no file of its own gives the texts of its turns.
func (h *hook) textsNear(other activity.Session, offset int64) (texts []string) {
	if other.Transcript == "" {
		return h.turnTexts(other.Key)
	}
	for line := range bytes.Lines(readRange(other.Transcript, offset-promptReach, offset+promptReach)) {
		if json.Valid(line) { // it refuses the cut lines at either end, and deep nesting
			texts = appendStrings(texts, gjson.ParseBytes(line))
		}
	}
	return texts
}

func (h *hook) turnTexts(key session.Key) (texts []string) {
	e, err := h.lib.Catalog.Entry(key)
	if err != nil {
		return nil
	}
	s, err := h.lib.Read(e)
	if err != nil {
		return nil
	}
	defer s.Close()
	for _, turn := range s.Turns {
		texts = append(texts, turn.Text)
	}
	return texts
}

func appendStrings(texts []string, value gjson.Result) []string {
	if value.Type != gjson.JSON {
		return append(texts, value.Str)
	}
	for _, member := range value.ForEach {
		texts = appendStrings(texts, member)
	}
	return texts
}
