package digest

import (
	"slices"
	"strings"

	"session-absorb/absorb/session"
	"session-absorb/rank/sentence"
)

// part is the section of a digest that a sentence belongs in.
type part uint8

const (
	storyPart part = iota
	goalPart
	latestPart    // the request in hand, and what the user added to it
	lastWordsPart // what the agent said since
	proposalPart  // the reply that the request in hand agrees to
	planPart
	rulePart
	foreignRulePart
	inheritedPart
	parts
)

const (
	// shortPrompt is the length, in bytes, up to which a prompt is not taken apart.
	shortPrompt = 500
	// smallTalk is the length, in bytes, below which a reply reports nothing.
	smallTalk = 25
	// leastNeed keeps the agent's running commentary out of a digest that has room for it.
	leastNeed = 0.004
	// pastedLines is how many lines of a log or of code a message may contribute.
	pastedLines = 3
	// oldListItems is how many items of its lists an earlier reply may contribute.
	oldListItems = 8
	// inheritedPrompts is how many sentences of other sessions' ordinary requests are kept.
	inheritedPrompts = 8
	// After recentRequests a log or an offer is out of date, and after manyRequests a chore.
	recentRequests, manyRequests = 2, 6
)

// A selection is the sentences of an account in the order in which they deserve room.
type selection struct {
	*account
	// goal, latest, lastWords and plan are indexes of remarks, or -1.
	goal, latest, lastWords, plan int
	// movedOn is set if the goal is not worth showing.
	movedOn bool
	// parts, eligible and instructs are by sentence. An instruction gets room first, in whatever part.
	parts               []part
	eligible, instructs []bool
	// steps are sentences that stand or fall together. The first essential ones come before any list.
	steps     [][]int
	essential int
}

func newSelection(a *account) *selection {
	s := &selection{account: a}
	s.goal = slices.IndexFunc(a.remarks, func(r remark) bool { return r.isGoal })
	s.latest = a.last((*remark).isRequest)
	s.lastWords = a.last(func(r *remark) bool { return r.kind == reply && !r.isInherited() })
	if last := s.lastWords; last > 0 && len(a.remarks[last].Text) < smallTalk && a.remarks[last-1].sinceRequest > 0 {
		s.lastWords-- // "You're welcome!" follows the real ones
	}
	s.plan = a.last(func(r *remark) bool { return r.kind == plan && !r.isInherited() })
	s.movedOn = s.goal >= 0 && s.isPastChore(s.goal)
	s.assignParts()
	s.markEligible()
	return s
}

// isPastChore is true of a short request such as "pull main" or a bare "/status",
// which opens many a session and says nothing of the work that followed.
func (s *selection) isPastChore(m int) bool {
	const longest = 100
	start, end := s.Range(m)
	r := &s.remarks[m]
	if r.RequestsSince < manyRequests || !r.Worked || r.Edited || len(r.Text) > longest || end-start != 1 {
		return false
	}
	return s.Sentences[start].IsAboutGit() || session.SkillOf(r.Text) != "" && !strings.Contains(r.Text, " ")
}

func (s *selection) assignParts() {
	s.parts = make([]part, len(s.Sentences))
	s.instructs = make([]bool, len(s.Sentences))
	s.markImplied()
	s.markQuoting()
	proposal := s.proposal()
	for m := range s.remarks {
		r := &s.remarks[m]
		home := storyPart
		switch {
		case m == s.goal:
			home = goalPart
		case m == s.plan:
			home = planPart
		case r.isInherited():
			home = inheritedPart
		case m == proposal:
			home = proposalPart
		case s.latest < 0 && m != s.lastWords || m < s.latest || r.kind == summary:
		case r.Speaker == sentence.User:
			home = latestPart
		default:
			home = lastWordsPart
		}
		start, end := s.Range(m)
		for i := start; i < end; i++ {
			s.parts[i] = home
		}
		if r.Speaker == sentence.User && m != s.goal && m != s.latest {
			s.markRules(m)
		}
	}
}

// candidates lists the eligible sentences of some parts.
func (s *selection) candidates(of ...part) []int {
	var indexes []int
	for i, part := range s.parts {
		if s.eligible[i] && (len(of) == 0 || slices.Contains(of, part)) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// proposal returns the reply that a latest request such as "do it" leans on, or -1.
func (s *selection) proposal() int {
	if s.latest < 1 || !s.remarks[s.latest-1].Closing {
		return -1
	}
	start, end := s.Range(s.latest)
	if end-start != 1 || !s.Sentences[start].Agrees() || s.remarks[s.latest].Note != "" {
		return -1
	}
	return s.latest - 1
}

// endsInQuestion reports whether the last thing said is a question of the agent's.
func (s *selection) endsInQuestion() bool {
	if s.lastWords < 0 || s.lastWords < s.latest {
		return false
	}
	start, end := s.Range(s.lastWords)
	return end > start && s.Sentences[end-1].IsQuestion()
}

// findings lists the eligible sentences of the agent, which the user's must not crowd out.
func (s *selection) findings() []int {
	return slices.DeleteFunc(s.candidates(storyPart, lastWordsPart), func(i int) bool {
		return s.Messages[s.Sentences[i].Message].Speaker != sentence.Agent
	})
}

// pick orders the sentences for a digest of room bytes. What every digest must
// have gets a share first, and the rest compete for what is left.
func (s *selection) pick(room int) {
	p := sentence.NewPicker(s.Conversation)
	rules := slices.DeleteFunc(s.candidates(), func(i int) bool { return !s.instructs[i] })
	s.open(p, s.latest)
	s.open(p, s.goal)
	s.essential = len(p.Steps)
	s.fillRules(p, rules, room/5)
	s.open(p, s.lastWords)
	s.fillRemark(p, s.latest, room/8)
	if s.goal >= 0 {
		s.addError(p, s.goal)
		// The more requests came after the first, the further the work has moved from it.
		s.fillRemark(p, s.goal, max(room/(3+2*s.remarks[s.goal].RequestsSince), shortQuote))
	}
	s.fillRemark(p, s.lastWords, room/8)
	p.Fill(s.candidates(lastWordsPart), room/20)
	s.fillRemark(p, s.proposal(), room/14)
	s.fillRemark(p, s.plan, room/10)
	p.Fill(s.candidates(inheritedPart), room/8)
	s.fillRemark(p, s.last(func(r *remark) bool { return r.standsIn }), room/8)
	p.Fill(s.findings(), room/8)
	p.Fill(s.candidates(), room-p.Size)
	s.steps = p.Steps
}

// fillRules takes first what is a rule for certain, and then those that are one by their wording.
func (s *selection) fillRules(p *sentence.Picker, rules []int, room int) {
	limit := p.Size + room
	certain := slices.DeleteFunc(slices.Clone(rules), func(i int) bool {
		r := &s.remarks[s.Sentences[i].Message]
		return r.kind != decision && !r.wasRule && !r.impliesRule
	})
	p.Fill(certain, room*2/3)
	p.Fill(rules, limit-p.Size)
}

// open picks the first sentence of a remark, if there is one.
func (s *selection) open(p *sentence.Picker, remark int) {
	if remark < 0 {
		return
	}
	if start, end := s.Range(remark); start < end {
		p.Add(start)
	}
}

// addError picks the last line of a prompt's log that speaks of an error.
func (s *selection) addError(p *sentence.Picker, remark int) {
	for _, i := range slices.Backward(s.sentencesOf(remark)) {
		if s.Sentences[i].IsPasted() && s.Sentences[i].TellsOfFailure() {
			p.Add(i)
			return
		}
	}
}

// fillRemark picks the best of a remark, or all of it if that fits in room bytes.
func (s *selection) fillRemark(p *sentence.Picker, remark, room int) {
	if remark < 0 {
		return
	}
	own := s.sentencesOf(remark)
	if len(s.remarks[remark].Text) <= room {
		for _, i := range own {
			p.Add(i)
		}
		return
	}
	isPresent := s.remarks[remark].RequestsSince == 0 || remark == s.latest-1 && remark != s.goal
	if last := len(own) - 1; last >= 0 && isPresent && !s.Sentences[own[last]].IsPasted() {
		p.Add(own[last]) // people ask at the end, and agents offer the next step there
	}
	p.Fill(slices.DeleteFunc(own, func(i int) bool { return !s.eligible[i] }), room)
}

// quotes returns what the first steps select, by part and in time order.
func (s *selection) quotes(steps, limit int) [parts][]Quote {
	var picked []int
	for _, step := range s.steps[:steps] {
		picked = append(picked, step...)
	}
	slices.Sort(picked)
	var quotes [parts][]Quote
	var previous Quote
	for rest := picked; len(rest) > 0; {
		m := s.Sentences[rest[0]].Message
		_, end := s.Range(m)
		count, _ := slices.BinarySearch(rest, end)
		own := rest[:count]
		rest = rest[count:]
		for part := range parts {
			if !slices.ContainsFunc(own, func(i int) bool { return s.parts[i] == part }) {
				continue
			}
			q := s.quote(m, limit, func(i int) bool {
				_, found := slices.BinarySearch(own, i)
				return found && s.parts[i] == part
			})
			if q.Role != session.User { // the reader knows that these are excerpts
				q.Text = strings.TrimSuffix(strings.TrimPrefix(q.Text, "… "), " …")
			}
			question, answers := strings.CutPrefix(q.Note, noteAnswering)
			if answers && part == storyPart && strings.HasSuffix(previous.Text, question) {
				q.Note = ""
			}
			quotes[part] = append(quotes[part], q)
			previous = q
		}
	}
	return quotes
}
