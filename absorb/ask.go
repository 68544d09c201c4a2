package absorb

import (
	"math/bits"
	"slices"
	"strings"

	"session-absorb/absorb/digest"
	"session-absorb/absorb/index"
	"session-absorb/absorb/session"
	"session-absorb/rank"
)

const (
	// askExcerpt is the most bytes of a tool call, or around a quoted phrase, that an answer quotes.
	askExcerpt = 800
	// stateAnswer is about how many characters an answer from the state takes.
	stateAnswer = 2000
)

// Hit is a turn that answers a query. Its text is masked and safe to print.
type Hit struct {
	index.Hit
	// Alias is empty only where none can be saved.
	Alias string `json:"alias_code"`
	Title string `json:"title"`
	Cwd   string `json:"cwd"`
	// Request is the start of the matching prompt that this is the final reply to.
	Request string `json:"request,omitempty"`
	// FromState marks an answer that is computed from the session as of its last turn.
	FromState bool `json:"from_state,omitempty"`
}

func hitIn(e Entry, hit index.Hit) Hit {
	hit.Key = e.Key
	return Hit{Hit: hit, Alias: e.Alias, Title: e.Title, Cwd: e.Cwd}
}

// Name is what to type for the hit's session.
func (h Hit) Name() string { return Entry{Header: session.Header{Key: h.Key}, Alias: h.Alias}.Name() }

// Ask returns up to limit answers to a question from s, the session of e: its state,
// what was said, and tool calls. There are none, and no error, if its subject never came up.
func (l *Library) Ask(e Entry, s *session.Session, question string, limit int) ([]Hit, error) {
	query, err := rank.Parse(question, l.Env.Now())
	if err != nil {
		return nil, err
	}
	// A quoted phrase is looked up, not asked.
	if strings.Count(question, `"`) >= 2 || strings.Contains(question, "“") || len(query.Terms()) == 0 {
		return l.lookUp(e, s, query, limit), nil
	}
	hits, mostTerms := l.askSaid(e, s, question, query, limit)
	if topic, found := digest.TopicOf(question); found && len(s.Turns) > 0 {
		hits = slices.Insert(hits, 0, l.stateHit(e, s, topic))
	} else if mostTerms < len(query.Terms()) || len(hits) < limit {
		hits = withToolCalls(hits, l.lookUp(e, s, query, limit), query, mostTerms)
	}
	hits = hits[:min(len(hits), limit)]
	for i := len(hits) - 2; i >= 0; i-- { // the sources score differently, and the order decides
		hits[i].Score = max(hits[i].Score, hits[i+1].Score)
	}
	return hits, nil
}

// AskSaid is Ask with only what people and agents said. Tool output may come from anywhere.
func (l *Library) AskSaid(e Entry, s *session.Session, question string, limit int) ([]Hit, error) {
	query, err := rank.Parse(question, l.Env.Now())
	if err != nil {
		return nil, err
	}
	hits, _ := l.askSaid(e, s, question, query, limit)
	return hits, nil
}

// askSaid also returns how many of the query's terms its fullest hit holds.
func (l *Library) askSaid(
	e Entry, s *session.Session, question string, query *rank.Query, limit int,
) (hits []Hit, mostTerms int) {
	hits = []Hit{}
	for _, answer := range digest.Answers(s, question, query, limit, digest.Options{Masker: l.Masker}) {
		text, highlights := query.Excerpt(answer.Text, len(answer.Text))
		hit := hitIn(e, index.Hit{
			Turn:       answer.Turn,
			Role:       answer.Role,
			Time:       s.Turns[answer.Turn-s.Turns[0].Number].Time.UTC(),
			Text:       text,
			Highlights: append([]rank.Span{}, highlights...),
			Subagent:   answer.Delegated,
			Score:      answer.Score,
		})
		hit.Request = answer.Request
		hits = append(hits, hit)
		mostTerms = max(mostTerms, bits.OnesCount64(uint64(answer.Terms)))
	}
	return hits, mostTerms
}

func (l *Library) lookUp(e Entry, s *session.Session, query *rank.Query, limit int) []Hit {
	hits := []Hit{}
	for _, hit := range index.InSession(s, index.Request{Query: query, Limit: limit, Excerpt: askExcerpt, Masker: l.Masker}) {
		hits = append(hits, hitIn(e, hit))
	}
	return hits
}

func (l *Library) stateHit(e Entry, s *session.Session, topic digest.Topic) Hit {
	last := &s.Turns[len(s.Turns)-1]
	hit := hitIn(e, index.Hit{
		Turn:       last.Number,
		Role:       session.Summary,
		Time:       last.Time.UTC(),
		Text:       digest.Build(s, l.digestOptions(e, digest.Options{})).Tell(topic, stateAnswer),
		Highlights: []rank.Span{},
		Score:      1,
	})
	hit.FromState = true
	return hit
}

// withToolCalls appends what a lookup found in other turns. The best call goes near
// the top if it holds more of the query than anything that was said.
func withToolCalls(said, found []Hit, query *rank.Query, mostTerms int) []Hit {
	const nearTop = 2
	promoted := false
	for _, hit := range found {
		isRepeat := hit.Tool == "" && slices.ContainsFunc(said, func(h Hit) bool { return h.Turn == hit.Turn })
		holdsMore := bits.OnesCount64(uint64(query.TermsIn(hit.Text))) > mostTerms
		switch {
		case isRepeat:
		case holdsMore && !promoted:
			said = slices.Insert(said, min(len(said), nearTop), hit)
			promoted = true
		default:
			said = append(said, hit)
		}
	}
	return said
}
