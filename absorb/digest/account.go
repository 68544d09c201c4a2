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
	recentAgentBytes = 80 << 10
	recentUserBytes  = 320 << 10
	longestReply     = 16 << 10
	oldPromptBytes   = 600
)

// An account is remarks with their sentences scored. Message i is remark i.
type account struct {
	*sentence.Conversation
	remarks []remark
}

// numberRemarks notes where each remark stands, before any is dropped.
func numberRemarks(remarks []remark) {
	request := -1
	replied := false
	for i := range remarks {
		r := &remarks[i]
		switch {
		case r.isRequest():
			request = i
		case r.kind == summary:
			r.standsIn = !replied
		case r.kind == reply && !r.isInherited():
			replied = true
			if r.Closing && request >= 0 {
				r.sinceRequest = i - request
			}
		}
	}
	requests := 0
	for i := range slices.Backward(remarks) {
		r := &remarks[i]
		r.RequestsSince = requests
		r.MessagesSince = len(remarks) - 1 - i
		if r.isRequest() {
			requests++
		}
	}
}

// worthScoring drops all but the newest summary and plan, and keeps room bytes of the agent's newest words.
func worthScoring(remarks []remark, room int) []remark {
	kept := make([]remark, 0, min(len(remarks), 1000))
	finalRoom := room / 4 // the oldest part goes to replies that ended a request
	isCut := false
	seen := map[kind]bool{}
	for i := range slices.Backward(remarks) {
		r := &remarks[i]
		switch {
		case r.Speaker == sentence.User || r.isInherited():
		case r.kind == summary || r.kind == plan:
			if seen[r.kind] {
				continue
			}
		case room < 0 || room < finalRoom && !r.Closing:
			isCut = true
			continue
		default:
			room -= min(len(r.Text), longestReply)
		}
		seen[r.kind] = true
		kept = append(kept, *r)
	}
	slices.Reverse(kept)
	if at := slices.IndexFunc(kept, func(r remark) bool { return r.kind == summary }); at >= 0 {
		kept[at].standsIn = kept[at].standsIn || isCut
	}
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
		if r.isGoal || r.terms != 0 {
			limit = max(limit, longestReply)
		}
		r.Text = endsOf(q.clean(r.Text), limit)
		if r.answers != "" {
			if answered := sentence.Answered(r.Text, q.clean(r.answers)); answered != "" {
				r.Note = noteAnswering + answered
			}
		}
		r.Note = q.line(r.Note, shortQuote)
		if strings.HasPrefix(r.Note, noteRejecting) {
			r.Note = termtext.Clip(r.Note, shortQuote/2)
		}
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

// requestOf returns the index of the prompt that a remark is the final reply to, or -1.
func requestOf(remarks []remark, m int) int {
	if remarks[m].sinceRequest == 0 {
		return -1
	}
	wanted := remarks[m].MessagesSince + remarks[m].sinceRequest
	at, found := slices.BinarySearchFunc(remarks, wanted, func(r remark, wanted int) int {
		return wanted - r.MessagesSince
	})
	if !found {
		return -1
	}
	return at
}
