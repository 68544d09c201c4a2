package absorb

import (
	"slices"
	"strings"

	"session-absorb/absorb/digest"
	"session-absorb/absorb/index"
	"session-absorb/absorb/session"
	"session-absorb/rank"
)

const (
	// askExcerpt is the most bytes of a tool call, or around a quoted phrase, that an answer quotes.
	askExcerpt = 600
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

// ask returns up to limit answers to a question from s, the session of e: its state,
// what was said, and tool calls. There are none, and no error, if its subject never came up.
func (l *Library) ask(e Entry, s *session.Session, question string, limit int) ([]Hit, error) {
	query, err := rank.Parse(question, l.Env.Now())
	if err != nil {
		return nil, err
	}
	// A quoted phrase is looked up, not asked.
	if strings.Count(question, `"`) >= 2 || strings.Contains(question, "“") || len(query.Terms()) == 0 {
		return l.lookUp(e, s, query, limit), nil
	}
	answers, heard := digest.Answers(s, question, query, limit, digest.Options{Masker: l.Masker})
	hits := hitsOf(e, s, answers, query)
	if topic, found := digest.TopicOf(question); found && len(s.Turns) > 0 {
		// Commentary that happens to use its word is no answer.
		hits = slices.DeleteFunc(hits, func(h Hit) bool { return len(s.Turns[h.Turn-1].Calls) > 0 })
		hits = slices.Insert(hits, 0, l.stateHit(e, s, topic))
	} else {
		mostTerms := 0
		for _, answer := range answers {
			mostTerms = max(mostTerms, answer.Terms.Count())
		}
		unanswered := len(hits) < limit || 2*mostTerms <= len(query.Terms())
		if rest := l.restOf(question, query, heard, len(hits) > 0); rest != query || unanswered {
			hits = withToolCalls(hits, l.lookUp(e, s, rest, limit), query, mostTerms, limit)
		}
	}
	hits = hits[:min(len(hits), limit)]
	for i := len(hits) - 2; i >= 0; i-- { // the sources score differently, and the order decides
		hits[i].Score = max(hits[i].Score, hits[i+1].Score)
	}
	return hits, nil
}

// AskSaid answers a question from what people and agents said in s, the session of e. It leaves
// out tool output, which may come from anywhere.
func (l *Library) AskSaid(e Entry, s *session.Session, question string, limit int) ([]Hit, error) {
	query, err := rank.Parse(question, l.Env.Now())
	if err != nil {
		return nil, err
	}
	answers, _ := digest.Answers(s, question, query, limit, digest.Options{Masker: l.Masker})
	return hitsOf(e, s, answers, query), nil
}

// restOf narrows an answered query to the words that nobody said, which only tool
// calls can hold. Looking up the others would cost most of the time and add least.
func (l *Library) restOf(question string, query *rank.Query, heard rank.TermSet, answered bool) *rank.Query {
	unheard := slices.DeleteFunc(strings.Fields(question), func(word string) bool {
		return !query.Admits(query.TermsIn(word) &^ heard)
	})
	rest, err := rank.Parse(strings.Join(unheard, " "), l.Env.Now())
	if err != nil || !answered {
		return query
	}
	return rest
}

func hasTurn(hits []Hit, turn int) bool {
	return slices.ContainsFunc(hits, func(hit Hit) bool { return hit.Turn == turn })
}

func hitsOf(e Entry, s *session.Session, answers []digest.Answer, query *rank.Query) []Hit {
	hits := []Hit{}
	for _, answer := range answers {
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
	}
	return hits
}

func (l *Library) lookUp(e Entry, s *session.Session, query *rank.Query, limit int) []Hit {
	hits := []Hit{}
	request := index.Request{Query: query, Limit: limit, Excerpt: askExcerpt, Masker: l.Masker}
	for _, hit := range index.InSession(s, request) {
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

// withToolCalls appends what a lookup found in other turns. Its best call comes first if it
// holds most of the query, and more than anything that was said. Otherwise that call only
// gets the last place within the limit, since nearly any word is somewhere in tool output.
func withToolCalls(said, found []Hit, query *rank.Query, mostTerms, limit int) []Hit {
	slices.SortStableFunc(found, func(a, b Hit) int {
		return query.TermsIn(b.Text).Count() - query.TermsIn(a.Text).Count()
	})
	answered := len(said) > 0
	placed := false
	for _, hit := range found {
		isRepeat := answered && hit.Tool == "" && (!hit.Subagent || hasTurn(said, hit.Turn))
		terms := query.TermsIn(hit.Text).Count()
		at := len(said)
		switch {
		case isRepeat:
			continue
		case placed || hit.Tool == "":
		case terms > mostTerms && 4*terms >= 3*len(query.Terms()):
			at = 0
		default:
			at = min(at, max(limit-1, 1))
		}
		placed = placed || hit.Tool != ""
		said = slices.Insert(said, at, hit)
	}
	return said
}
