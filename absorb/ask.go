package absorb

import (
	"session-absorb/absorb/index"
	"session-absorb/absorb/session"
	"session-absorb/rank"
)

// askExcerpt is the most bytes of a turn that an answer quotes.
const askExcerpt = 1200

// Hit is a turn that answers a query. Its text is masked and safe to print.
type Hit struct {
	index.Hit
	// Alias is empty only where none can be saved.
	Alias string `json:"alias_code"`
	Title string `json:"title"`
	Cwd   string `json:"cwd"`
}

func hitIn(e Entry, hit index.Hit) Hit {
	hit.Key = e.Key
	return Hit{hit, e.Alias, e.Title, e.Cwd}
}

// Name is what to type for the hit's session.
func (h Hit) Name() string { return Entry{Header: session.Header{Key: h.Key}, Alias: h.Alias}.Name() }

// Ask returns up to limit turns of s, the session of e, that best answer a
// question. There are none, and no error, if its subject was never discussed.
func (l *Library) Ask(e Entry, s *session.Session, question string, limit int) ([]Hit, error) {
	query, err := rank.Parse(question, l.Env.Now())
	if err != nil {
		return nil, err
	}
	hits := []Hit{}
	for _, hit := range index.InSession(s, index.Request{Query: query, Limit: limit, Excerpt: askExcerpt, Masker: l.Masker}) {
		hits = append(hits, hitIn(e, hit))
	}
	return hits, nil
}
