package claude

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// headerFacts works out a header from records that it sees in file order.
type headerFacts struct {
	ref                          provider.Ref
	cwd, branch, model, parentID string
	created, updated             time.Time
	stop                         session.Stop
	stopDetail                   string

	customTitle, generatedTitle string
	legacyTitles                []legacyTitle
	firstPrompt                 string
	hasPrompt, hasReply         bool
}

// legacyTitle describes the conversation that ends in leaf, which is as often
// as not in another file.
type legacyTitle struct{ text, leaf string }

func (f *headerFacts) observe(r *record, said speech) {
	switch r.kind {
	case customTitleRecord:
		f.customTitle = r.title
	case generatedTitleRecord:
		f.generatedTitle = r.title
	case legacyTitleRecord:
		f.legacyTitles = append(f.legacyTitles, legacyTitle{r.title, string(r.leaf)})
	case userRecord, assistantRecord, systemRecord, attachmentRecord:
		f.observeOrigin(r)
		f.observeProgress(r, said)
	}
	if said.kind == prompt {
		f.observePrompt(said.text)
	}
}

func (f *headerFacts) observeOrigin(r *record) {
	if f.cwd == "" {
		f.cwd = valid(r.cwd)
	}
	if f.created.IsZero() {
		f.created = r.time
	}
	if f.hasReply {
		return
	}
	f.hasReply = r.kind == assistantRecord
	for _, id := range [][]byte{r.forkedFrom, r.requestSession} {
		if f.parentID == "" && string(id) != f.ref.ID {
			f.parentID = valid(id)
		}
	}
}

func (f *headerFacts) observeProgress(r *record, said speech) {
	if r.kind != userRecord && r.kind != assistantRecord && said.kind != prompt {
		return
	}
	if !r.time.IsZero() {
		f.updated = r.time
	}
	if len(r.branch) > 0 && string(r.branch) != f.branch && !r.message.has(resultBlock) {
		f.branch = valid(r.branch)
	}
	if model := r.message.model; len(model) > 0 && string(model) != f.model && !r.message.isSynthetic() {
		f.model = valid(model)
	}
	if stop, detail := r.stop(said); stop != "" {
		f.stop, f.stopDetail = stop, detail
	}
}

func (f *headerFacts) observePrompt(text string) {
	f.hasPrompt = true
	if f.firstPrompt == "" && !strings.HasPrefix(text, session.NotePrefix) {
		f.firstPrompt = text
	}
}

// stop says how the session stands if this is its last record, or is "" for a
// record that has no bearing on it.
func (r *record) stop(said speech) (_ session.Stop, detail string) {
	m := &r.message
	switch {
	case r.isAPIError:
		detail = r.text(m.blocks)
		if string(r.apiError) == "rate_limit" || r.apiStatus == tooManyRequests || len(r.apiError) == 0 && namesLimit(detail) {
			return session.RateLimited, detail
		}
		return session.Errored, detail
	case said.kind == interruption:
		return session.Interrupted, ""
	case said.kind == prompt, m.has(resultBlock), m.has(callBlock):
		return session.Unfinished, ""
	case r.kind != assistantRecord || m.isSynthetic():
		return "", ""
	case m.has(textBlock) && string(m.stopReason) != "tool_use":
		return session.Answered, ""
	case string(m.stopReason) == "end_turn" && !m.has(thinkingBlock):
		return session.Answered, ""
	}
	return session.Unfinished, ""
}

const tooManyRequests = 429

// namesLimit reads the errors of versions that gave them no code.
func namesLimit(message string) bool {
	return provider.StopFor(message) == session.RateLimited || strings.Contains(message, "limit reached") || strings.Contains(message, "hit your limit")
}

// header concludes. holds reports whether the session has a record.
func (f *headerFacts) header(holds func(uuid string) bool) session.Header {
	title := cmp.Or(strings.TrimSpace(f.customTitle), strings.TrimSpace(f.generatedTitle))
	for _, legacy := range slices.Backward(f.legacyTitles) {
		if title == "" && (legacy.leaf == "" || holds(legacy.leaf)) {
			title = legacy.text
		}
	}
	h := session.Header{
		Key: f.ref.Key, Path: f.ref.Path, Title: session.TitleFrom(cmp.Or(title, f.firstPrompt)), Named: title != "",
		Cwd: f.cwd, Branch: f.branch, Model: f.model, CreatedAt: f.created, UpdatedAt: f.updated,
		State: session.Idle, Stop: f.stop, StopDetail: f.stopDetail, ParentID: f.parentID, HasPrompt: f.hasPrompt,
	}
	if h.Branch == "HEAD" { // detached, or outside git
		h.Branch = ""
	}
	if h.UpdatedAt.IsZero() {
		h.UpdatedAt = f.ref.ModTime.UTC()
	}
	if h.CreatedAt.IsZero() || h.CreatedAt.After(h.UpdatedAt) {
		h.CreatedAt = h.UpdatedAt
	}
	return h
}
