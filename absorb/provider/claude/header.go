package claude

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// headerFacts works out a header from records that it sees in file order.
type headerFacts struct {
	sessionID               string
	folders                 folders
	branch, model, parentID string
	created, updated        time.Time
	ending                  ending

	customTitle, generatedTitle string
	legacyTitles                []legacyTitle

	hasWords, hasReply bool // a prompt that can be a title; any record of the model
	bySDK, byPerson    bool
}

// ending is how the last request has ended so far.
type ending struct {
	stop     session.Stop
	detail   string
	resetsAt time.Time
}

// legacyTitle describes the conversation that ends in leaf, which is often in another file.
type legacyTitle struct{ text, leaf string }

func (f *headerFacts) observe(r *record, said userInput) {
	switch r.kind {
	case customTitleRecord:
		f.customTitle = r.title
	case generatedTitleRecord:
		f.generatedTitle = r.title
	case legacyTitleRecord:
		f.legacyTitles = append(f.legacyTitles, legacyTitle{r.title, string(r.leaf)})
	case relocatedRecord:
		f.folders.relocate(valid(r.cwd))
	case userRecord, assistantRecord, systemRecord, attachmentRecord:
		f.folders.visit(r.cwd)
		f.observeStart(r)
		f.observeDriver(r, said)
		f.observeProgress(r, said)
	}
}

func (f *headerFacts) observeStart(r *record) {
	f.created = cmp.Or(f.created, r.time)
	if f.hasReply {
		return
	}
	f.hasReply = r.kind == assistantRecord
	for _, id := range [][]byte{r.forkedFrom, r.requestSession} {
		if f.parentID == "" && string(id) != f.sessionID {
			f.parentID = valid(id)
		}
	}
}

// personsPause is the least time that a person takes to read a reply and write back.
const personsPause = 20 * time.Second

// observeDriver looks for a program that runs the session, and for signs of a person:
// desktop front ends use the SDK too. "sdk-cli" is `claude -p`, which people also type.
func (f *headerFacts) observeDriver(r *record, said userInput) {
	isSDK := provider.HasAnyPrefix(r.entrypoint, "sdk-") && string(r.entrypoint) != "sdk-cli"
	f.bySDK = f.bySDK || isSDK
	if said.kind != prompt {
		return
	}
	paused := f.ending.stop != "" && r.time.Sub(f.updated) >= personsPause
	if paused || r.isHuman() || r.isChannel() || !isSDK && len(r.entrypoint) > 0 {
		f.byPerson = true
	}
}

func (f *headerFacts) isAutomated() bool { return f.bySDK && !f.byPerson }

func (f *headerFacts) observeProgress(r *record, said userInput) {
	if r.kind != userRecord && r.kind != assistantRecord && !said.isMessage() {
		return
	}
	if said.kind == prompt && said.text != "" && !strings.HasPrefix(said.text, session.NotePrefix) {
		f.hasWords = true
	}
	f.updated = cmp.Or(r.time, f.updated)
	f.branch = latest(f.branch, r.branch)
	if !r.message.isSynthetic() {
		f.model = latest(f.model, r.message.model)
	}
	if r.isAPIError {
		f.ending = r.failure()
	} else if stop := r.stop(said); stop != "" {
		f.ending = ending{stop: stop}
	}
}

// latest returns a record's value if it has one. Most records repeat the last.
func latest(last string, value []byte) string {
	if len(value) == 0 || string(value) == last {
		return last
	}
	return valid(value)
}

func (f *headerFacts) currentBranch() string {
	if f.branch == "HEAD" { // detached, or outside git
		return ""
	}
	return f.branch
}

// stop says how the session stands if this is its last record, or is "" for a
// record that has no bearing on it.
func (r *record) stop(said userInput) session.Stop {
	m := &r.message
	switch {
	case said.kind == interruption:
		return session.Interrupted
	case said.isMessage(), m.has(resultBlock), m.has(callBlock):
		return session.Unfinished
	case r.kind != assistantRecord || m.isSynthetic():
		return ""
	case m.has(textBlock) && string(m.stopReason) != "tool_use":
		return session.Answered
	case string(m.stopReason) == "end_turn" && !m.has(thinkingBlock):
		return session.Answered
	}
	return session.Unfinished
}

func (r *record) failure() ending {
	const tooManyRequests = 429
	detail := r.text(r.message.blocks)
	isLimit := string(r.apiError) == "rate_limit" || r.apiStatus == tooManyRequests ||
		len(r.apiError) == 0 && namesLimit(detail)
	if !isLimit {
		return ending{stop: session.Errored, detail: detail}
	}
	limit := ending{stop: session.RateLimited, detail: detail, resetsAt: r.resetsAt}
	_, seconds, _ := strings.Cut(detail, "limit reached|") // version 1
	if _, err := strconv.Atoi(seconds); err == nil {
		limit.resetsAt = provider.ParseValue(seconds).Time()
	}
	return limit
}

// namesLimit reads the errors of versions that gave them no code.
func namesLimit(message string) bool {
	return provider.StopFor(message) == session.RateLimited ||
		strings.Contains(message, "limit reached") || strings.Contains(message, "hit your limit")
}

// fillHeader replaces what the Builder took from the turns, since records that are no
// turns bear on it too.
func (c *conversation) fillHeader(r *provider.Reader) {
	f := &c.header
	r.SetTitle(c.title())
	r.Branch = f.currentBranch()
	r.Model = f.model
	r.Automated = f.isAutomated()
	r.End(cmp.Or(f.updated, r.Ref.ModTime.UTC()), f.ending.stop, f.ending.detail)
	r.ResetsAt = f.ending.resetsAt
	r.CreatedAt = f.created
	if r.CreatedAt.After(r.UpdatedAt) {
		r.CreatedAt = r.UpdatedAt
	}
}

func (c *conversation) title() string {
	title := cmp.Or(strings.TrimSpace(c.header.customTitle), strings.TrimSpace(c.header.generatedTitle))
	for _, legacy := range slices.Backward(c.header.legacyTitles) {
		_, isOwn := c.tree.find([]byte(legacy.leaf))
		if title == "" && (legacy.leaf == "" || isOwn) {
			title = legacy.text
		}
	}
	return title
}
