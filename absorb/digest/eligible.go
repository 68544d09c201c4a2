package digest

import (
	"cmp"
	"slices"
	"strings"

	"session-absorb/rank/sentence"
)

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
				s.eligible[i] = !seen[key] && !isListed && says(r, &s.Sentences[i]) && !s.isOvertaken(i)
				seen[key] = true
			}
			s.limit(start, end, pastedLines, (*sentence.Sentence).IsPasted)
			if r.kind == reply && r.RequestsSince >= recentRequests {
				s.limit(start, end, oldListItems, (*sentence.Sentence).OpensItem)
			}
		}
	}
	s.limit(0, len(s.Sentences), inheritedPrompts, func(said *sentence.Sentence) bool {
		r := &s.remarks[said.Message]
		return r.isInherited() && r.kind == prompt && !r.wasRule && !r.wasGoal && !said.IsRule()
	})
}

// isOvertaken is true of "the build is still running" and "not merged yet" once the work has gone on,
// of the options of an old offer, and of a guess on the way to a final reply.
func (s *selection) isOvertaken(i int) bool {
	said := &s.Sentences[i]
	r := &s.remarks[said.Message]
	if r.kind != reply || r.isInherited() || said.Message >= s.lastWords {
		return false
	}
	const manySteps = 10
	isConcluded := r.RequestsSince > 0 || s.remarks[s.lastWords].Closing || r.MessagesSince > manySteps
	if !r.Closing && isConcluded && (said.IsProvisional() || said.IsInterim()) {
		return true
	}
	isOffered := said.OpensItem() && said.Lead >= 0 && s.Sentences[said.Lead].IsOffer()
	return r.RequestsSince >= recentRequests && (said.IsInterim() || isOffered)
}

// promptSays is false of old logs, and of an old "remove it", which means nothing by now.
func promptSays(r *remark, said *sentence.Sentence) bool {
	switch {
	case r.kind == decision || r.wasRule || r.isGoal && len(r.Text) <= shortPrompt:
		return true
	case said.IsPasted():
		return r.RequestsSince < recentRequests || r.isGoal && said.TellsOfFailure()
	case r.impliesRule:
		return true
	}
	return r.RequestsSince < recentRequests || r.Note != "" || len(r.Text) > len(said.Text)+1 || !said.IsVague()
}

// replySays is false of small talk, running commentary and offers that have lapsed.
func replySays(r *remark, said *sentence.Sentence) bool {
	switch {
	case said.IsHeading(), r.kind == reply && len(r.Text) < smallTalk:
		return false
	case r.RequestsSince >= recentRequests && said.IsPassing() && r.kind != plan:
		return false
	case r.kind == summary:
		return r.standsIn
	case r.kind == reply && !r.Closing && r.RequestsSince > 0 && !said.IsNotable():
		return false
	case r.kind == reply && !r.Closing:
		return !said.IsCommentary() && (said.Need >= leastNeed && !r.refused || said.IsFinding())
	}
	return true
}

// limit leaves eligible only the most needed sentences of a sort, among those from start up to end.
func (s *selection) limit(start, end, most int, isOfSort func(*sentence.Sentence) bool) {
	var found []int
	for i := start; i < end; i++ {
		if s.eligible[i] && isOfSort(&s.Sentences[i]) {
			found = append(found, i)
		}
	}
	slices.SortStableFunc(found, func(a, b int) int { return cmp.Compare(s.Sentences[b].Need, s.Sentences[a].Need) })
	for _, i := range found[min(len(found), most):] {
		s.eligible[i] = false
	}
}
