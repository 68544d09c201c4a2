package digest

import (
	"slices"
	"strings"
	"unicode/utf8"

	"session-absorb/absorb/termtext"
	"session-absorb/rank/sentence"
)

// Scoring takes time for each byte, so of a very long session it reads the newest
// words in full, and of the rest only the ends of the user's.
const (
	recentAgentBytes = 160 << 10
	recentUserBytes  = 320 << 10
	longestReply     = 16 << 10
	oldPromptBytes   = 600
)

// An account is remarks with their sentences scored. Message i is remark i.
type account struct {
	*sentence.Conversation
	remarks []remark
}

// numberRemarks counts, for each remark, the requests and messages that came after it.
func numberRemarks(remarks []remark) {
	requests := 0
	for i := range slices.Backward(remarks) {
		r := &remarks[i]
		r.RequestsSince = requests
		r.MessagesSince = len(remarks) - 1 - i
		if r.kind == prompt && !r.Steering {
			requests++
		}
	}
}

// worthScoring drops all but the newest summary and plan, and the agent's words from long ago.
func worthScoring(remarks []remark, budget int) []remark {
	kept := make([]remark, 0, min(len(remarks), 1000))
	room := max(recentAgentBytes, 4*budget)
	seen := map[kind]bool{}
	for i := range slices.Backward(remarks) {
		r := &remarks[i]
		switch {
		case r.Speaker == sentence.User || r.isInherited() || r.promising:
		case r.kind == summary || r.kind == plan:
			if seen[r.kind] {
				continue
			}
		case room < 0:
			continue
		default:
			room -= min(len(r.Text), longestReply)
		}
		seen[r.kind] = true
		kept = append(kept, *r)
	}
	slices.Reverse(kept)
	return kept
}

// newAccount masks and splits remarks, which it takes over.
func newAccount(remarks []remark, q quoter) *account {
	messages := make([]sentence.Message, len(remarks))
	userRoom := recentUserBytes
	for i := range slices.Backward(remarks) {
		r := &remarks[i]
		limit := longestReply
		if r.Speaker == sentence.User {
			limit = max(userRoom/2, oldPromptBytes)
			userRoom -= min(len(r.Text), limit)
		}
		if r.isGoal {
			limit = max(limit, longestReply)
		}
		r.Text = endsOf(q.clean(r.Text), limit)
		if r.answers != "" {
			r.Note = noteAnswering + sentence.ClosingQuestion(q.clean(r.answers))
		}
		r.Note = q.line(r.Note, shortQuote)
		messages[i] = r.Message
		if request := requestOf(remarks, i); request >= 0 {
			messages[i].Request = i - request
		}
	}
	return &account{sentence.Analyze(messages), remarks}
}

// endsOf keeps about limit bytes from the two ends of text, in whole lines if it has lines.
func endsOf(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head := strings.ToValidUTF8(text[:limit/2], "")
	tail := strings.ToValidUTF8(text[len(text)-limit/2:], "")
	if end := strings.LastIndexByte(head, '\n'); end > len(head)/2 {
		head = head[:end]
	}
	if start := strings.IndexByte(tail, '\n'); start >= 0 && start < len(tail)/2 {
		tail = tail[start+1:]
	}
	return head + " …\n" + tail
}

// bytesPerCharacter is 1 for English, about 2 for Russian and 3 for Chinese.
func (a *account) bytesPerCharacter() float64 {
	bytes, characters := 1, 1
	for i := range a.remarks {
		bytes += len(a.remarks[i].Text)
		characters += utf8.RuneCountInString(a.remarks[i].Text)
	}
	return float64(bytes) / float64(characters)
}

// sentencesOf lists the indexes of a remark's sentences.
func (a *account) sentencesOf(remark int) []int {
	start, end := a.Range(remark)
	indexes := make([]int, 0, end-start)
	for i := start; i < end; i++ {
		indexes = append(indexes, i)
	}
	return indexes
}

// quote joins the sentences of a remark for which keep is true, in at most limit characters.
func (a *account) quote(remark, limit int, keep func(sentence int) bool) Quote {
	return Quote{a.remarks[remark].Source, termtext.Clip(a.Join(remark, keep), limit), remark}
}

// last returns the index of the last remark that matches, or -1.
func (a *account) last(matches func(*remark) bool) int {
	for i := range slices.Backward(a.remarks) {
		if matches(&a.remarks[i]) {
			return i
		}
	}
	return -1
}
