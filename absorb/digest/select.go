package digest

import (
	"cmp"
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
	planPart
	rulePart
	foreignRulePart
	inheritedPart
	parts
)

const (
	// shortPrompt is the length, in bytes, up to which a prompt is not taken apart.
	shortPrompt = 500
	// leastNeed keeps the agent's running commentary out of a digest that has room for it.
	leastNeed = 0.004
	// pastedLines is how many lines of a log or of code a message may contribute.
	pastedLines = 3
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
	// parts and eligible are by sentence.
	parts    []part
	eligible []bool
	steps    [][]int
}

func newSelection(a *account) *selection {
	s := &selection{account: a}
	s.goal = slices.IndexFunc(a.remarks, func(r remark) bool { return r.isGoal })
	s.latest = a.last(func(r *remark) bool { return r.kind == prompt && !r.Steering && !r.isInherited() })
	s.lastWords = a.last(func(r *remark) bool { return r.kind == reply && !r.isInherited() })
	s.plan = a.last(func(r *remark) bool { return r.kind == plan && !r.isInherited() })
	s.movedOn = s.goal >= 0 && s.isPastChore(s.goal)
	s.assignParts()
	s.markEligible()
	return s
}

// isPastChore is true of a short request such as "pull main" or "review the PR", which
// opens many a session and says nothing of the work that followed.
func (s *selection) isPastChore(m int) bool {
	const longest = 100
	start, end := s.Range(m)
	r := &s.remarks[m]
	isChore := r.Worked && !r.Edited && len(r.Text) <= longest && end-start == 1 && s.Sentences[start].IsAboutGit()
	return isChore && r.RequestsSince >= manyRequests
}

func (s *selection) assignParts() {
	s.parts = make([]part, len(s.Sentences))
	s.markImplied()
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

// markImplied finds rules by their place, in any language: a prompt that was typed
// mid-turn, or got only "Understood". In a session where that is usual, it means nothing.
func (s *selection) markImplied() {
	const few = 4
	var steering, acknowledged []*remark
	prompts := 0
	for m := range s.remarks {
		r := &s.remarks[m]
		if r.kind != prompt || r.isInherited() {
			continue
		}
		prompts++
		if r.Steering && m < s.latest {
			steering = append(steering, r)
		} else if r.acknowledged && r.answers == "" {
			acknowledged = append(acknowledged, r)
		}
	}
	for _, r := range steering {
		r.impliesRule = len(steering) <= max(few, prompts/8)
	}
	for _, r := range acknowledged {
		r.impliesRule = len(acknowledged) <= prompts/3
	}
}

// markRules moves what the user ruled or chose in a remark to the rules.
func (s *selection) markRules(m int) {
	r := &s.remarks[m]
	start, end := s.Range(m)
	rules := rulePart
	if r.Foreign {
		rules = foreignRulePart
	}
	own := s.Sentences[start:end]
	tells := !slices.ContainsFunc(own, func(s sentence.Sentence) bool { return s.IsQuestion() || s.IsPasted() })
	worded := slices.ContainsFunc(own, func(s sentence.Sentence) bool { return s.IsRule() })
	whole := r.kind == decision || r.wasRule || len(r.Text) <= shortPrompt && (worded || tells && r.impliesRule)
	for i := start; i < end; i++ {
		lead := s.Sentences[i].Lead
		if whole || s.Sentences[i].IsRule() || lead >= 0 && s.Sentences[lead].IsRule() {
			s.parts[i] = rules
			if lead >= 0 {
				s.parts[lead] = rules
			}
		}
	}
}

// markEligible rules out repeats, commentary, bare headings and the bulk of logs.
// Of two equal sentences the session's own stays, and then the later.
func (s *selection) markEligible() {
	s.eligible = make([]bool, len(s.Sentences))
	type words struct {
		text, note string
		speaker    sentence.Speaker
	}
	seen := make(map[words]bool, len(s.Sentences))
	for _, inherited := range []bool{false, true} {
		for m := range slices.Backward(s.remarks) {
			r := &s.remarks[m]
			if r.isInherited() != inherited {
				continue
			}
			says := replySays
			if r.Speaker == sentence.User {
				says = promptSays
			}
			start, end := s.Range(m)
			for i := start; i < end; i++ {
				key := words{text: strings.Trim(s.Sentences[i].Text, "… "), speaker: r.Speaker}
				if strings.HasPrefix(r.Note, noteAnswering) {
					key.note = r.Note
				}
				isListed := r.isOpen && s.parts[i] == inheritedPart
				s.eligible[i] = !seen[key] && !isListed && says(r, &s.Sentences[i])
				seen[key] = true
			}
			s.limitPasted(start, end)
		}
	}
}

// promptSays is false of old logs, and of an old "remove it", which means nothing by now.
func promptSays(r *remark, said *sentence.Sentence) bool {
	const fewWords = 16 // bytes
	switch {
	case r.kind == decision || r.wasRule || r.impliesRule || r.isGoal && len(r.Text) <= shortPrompt:
		return true
	case said.IsPasted():
		return r.RequestsSince < recentRequests
	}
	return len(r.Text) >= fewWords || r.RequestsSince < manyRequests || said.IsRule()
}

// replySays is false of small talk, running commentary and offers that have lapsed.
func replySays(r *remark, said *sentence.Sentence) bool {
	const smallTalk = 25 // bytes
	switch {
	case said.IsHeading(), r.kind == reply && len(r.Text) < smallTalk:
		return false
	case r.RequestsSince >= recentRequests && said.IsPassing() && r.kind != plan:
		return false
	case r.kind == summary && r.Turn > 1:
		return !said.IsCommentary()
	case r.kind == reply && !r.Closing:
		return !said.IsCommentary() && (said.Need >= leastNeed && !r.refused || said.IsFinding())
	}
	return true
}

func (s *selection) limitPasted(start, end int) {
	var pasted []int
	for i := start; i < end; i++ {
		if s.eligible[i] && s.Sentences[i].IsPasted() {
			pasted = append(pasted, i)
		}
	}
	slices.SortStableFunc(pasted, func(a, b int) int { return cmp.Compare(s.Sentences[b].Need, s.Sentences[a].Need) })
	for _, i := range pasted[min(len(pasted), pastedLines):] {
		s.eligible[i] = false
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
	rules := s.candidates(rulePart, foreignRulePart)
	s.open(p, s.latest)
	s.open(p, s.goal)
	s.fillRules(p, rules, room/5)
	s.open(p, s.lastWords)
	s.fillRemark(p, s.latest, room/8)
	if s.goal >= 0 {
		// The more requests came after the first, the further the work has moved from it.
		s.fillRemark(p, s.goal, max(room/(4+2*s.remarks[s.goal].RequestsSince), shortQuote))
	}
	s.fillRemark(p, s.lastWords, room/8)
	p.Fill(s.candidates(lastWordsPart), room/20)
	s.fillRemark(p, s.plan, room/10)
	p.Fill(s.candidates(inheritedPart), room/8)
	if len(s.remarks) > 0 && s.remarks[0].kind == summary {
		s.fillRemark(p, 0, room/5) // it stands in for turns that are gone
	}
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
	if last := len(own) - 1; last >= 0 && s.remarks[remark].RequestsSince == 0 && !s.Sentences[own[last]].IsPasted() {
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
