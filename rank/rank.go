package rank

import (
	"cmp"
	"container/heap"
	"slices"
	"time"
)

// Session is a conversation that is being searched.
type Session struct {
	// Passages counts all of its passages, whether or not they match.
	Passages    int
	First, Last time.Time
	// Family is shared by a session and its forks, and is otherwise unique or empty.
	Family string
	// Fork is set if the session began as a copy of another.
	Fork    bool
	Matches []Match
}

// Match is a passage that holds terms of the query. A session lists what was
// said first, then its tool calls, each by rising Position.
type Match struct {
	Terms TermSet
	// Position counts from 0, separately for what was said and for tool calls.
	Position int32
	Tool     bool
}

// Kind is what a passage is, which decides how much its words weigh.
type Kind uint8

// The kinds of passage.
const (
	Statement Kind = iota // a prompt, or the reply that ends a request
	Narration             // what an agent says on its way to a tool call
	Recap                 // a compaction summary
	Delegated             // what a subagent said
	ToolCall              // a call's input and output
)

// Passage is the content of a match.
type Passage struct {
	Kind Kind
	Text string
	Turn int
	// TurnID, a hash of the CLI's own id, and Time are the same in a copy of the turn.
	TurnID uint64
	Time   time.Time
}

// Result is the best passage of a turn.
type Result struct {
	Session int // an index into what was ranked
	Match
	Passage
	Score float64
}

// Loader fetches a match's passage. It returns false to leave the match out.
type Loader func(session int, match Match) (Passage, bool)

// shortlist is how many passages of either sort are read closely, beyond twice the limit.
const shortlist = 50

// Rank returns up to limit turns, best first, or none if the subject was never
// discussed. others counts the passages of sessions that were left out for
// having no match.
//
// Matches are first ordered by the terms that they, their neighbours and their
// session hold. The best are then loaded and scored on their text.
func (q *Query) Rank(sessions []Session, others int, load Loader, limit int) []Result {
	s := newScorer(q, sessions, others)
	said, tools := s.candidates()
	results := s.read(said, load, shortlist+2*min(limit, len(said)))
	// Tool output is long to read and weighs little, so the more was said, the less is read.
	enoughTools := max(shortlist-len(results), shortlist/5) + 2*min(limit, len(tools))
	results = append(results, s.read(tools, load, enoughTools)...)
	slices.SortStableFunc(results, func(a, b Result) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), b.Time.Compare(a.Time), cmp.Compare(b.Turn, a.Turn))
	})
	return distinct(results, sessions, limit)
}

// queue is a heap of candidates. Common words give a great many, of which few are read.
type queue struct {
	list    []candidate
	recency []int64
}

func (q *queue) Len() int      { return len(q.list) }
func (q *queue) Swap(i, j int) { q.list[i], q.list[j] = q.list[j], q.list[i] }
func (q *queue) Push(c any)    { q.list = append(q.list, c.(candidate)) }

func (q *queue) Pop() any {
	last := q.list[len(q.list)-1]
	q.list = q.list[:len(q.list)-1]
	return last
}

func (q *queue) Less(i, j int) bool {
	a := &q.list[i]
	b := &q.list[j]
	if a.estimate != b.estimate {
		return a.estimate > b.estimate
	}
	return cmp.Or(
		cmp.Compare(q.recency[b.session], q.recency[a.session]),
		cmp.Compare(b.match, a.match),
		cmp.Compare(a.session, b.session)) < 0
}

// read scores candidates, the most promising first, until it has enough turns.
func (s *scorer) read(candidates []candidate, load Loader, enough int) []Result {
	waiting := &queue{candidates, s.recency}
	heap.Init(waiting)
	var results []Result
	turns := map[[2]int]bool{}
	for waiting.Len() > 0 && len(turns) < enough {
		c := heap.Pop(waiting).(candidate)
		match := s.sessions[c.session].Matches[c.match]
		passage, ok := load(int(c.session), match)
		if !ok || !s.HasPhrases(passage.Text) {
			continue
		}
		if score := s.score(c, passage); score > 0 {
			results = append(results, Result{int(c.session), match, passage, score})
			turns[[2]int{int(c.session), passage.Turn}] = true
		}
	}
	return results
}

// distinct keeps one passage of each turn, and the original of a turn that was copied.
func distinct(results []Result, sessions []Session, limit int) []Result {
	var kept []Result
	turns := map[[2]int]bool{}
	byText := map[string][]int{}
	for _, r := range results {
		turn := [2]int{r.Session, r.Turn}
		if turns[turn] {
			continue
		}
		turns[turn] = true
		same := byText[r.Text]
		i := slices.IndexFunc(same, func(i int) bool { return isCopy(kept[i], r, sessions) })
		if i < 0 {
			byText[r.Text] = append(same, len(kept))
			kept = append(kept, r)
		} else if other := &kept[same[i]]; precedes(sessions[r.Session], sessions[other.Session]) {
			r.Score = other.Score
			*other = r
		}
	}
	return kept[:max(0, min(limit, len(kept)))]
}

// isCopy is asked of passages with the same text.
func isCopy(a, b Result, sessions []Session) bool {
	if a.Session == b.Session {
		return false
	}
	family := sessions[a.Session].Family
	sameFamily := family != "" && family == sessions[b.Session].Family
	sameTurn := a.TurnID != 0 && a.TurnID == b.TurnID && a.Time.Equal(b.Time)
	return sameFamily || sameTurn
}

// precedes guesses which session is the original. A fork usually outlives it.
func precedes(a, b Session) bool {
	if a.Fork != b.Fork {
		return b.Fork
	}
	return a.Last.Before(b.Last)
}

// Scored is a text's index and its score.
type Scored struct {
	Index int
	Score float64
}

// Strings ranks short texts, such as titles, best first. Those that do not
// answer the query are left out, and equals keep their order.
func (q *Query) Strings(texts []string) []Scored {
	sessions := make([]Session, len(texts))
	for i, text := range texts {
		sessions[i].Passages = 1
		if terms := q.TermsIn(text); terms != 0 {
			sessions[i].Matches = []Match{{Terms: terms}}
		}
	}
	var scored []Scored
	load := func(i int, _ Match) (Passage, bool) { return Passage{Text: texts[i]}, true }
	for _, r := range q.Rank(sessions, 0, load, len(texts)) {
		scored = append(scored, Scored{r.Session, r.Score})
	}
	slices.SortFunc(scored, func(a, b Scored) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Index, b.Index))
	})
	return scored
}
