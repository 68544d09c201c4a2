package digest

import (
	"slices"
	"strings"

	"session-absorb/absorb/termtext"
	"session-absorb/rank/sentence"
)

// markImplied finds rules by their place, in any language: a prompt that was typed mid-turn,
// gave the reason for a refusal, or got only "Understood". In a session where that is usual, it means nothing.
func (s *selection) markImplied() {
	const few = 4
	var steering, refusals, acknowledged []*remark
	prompts := 0
	for m := range s.remarks {
		r := &s.remarks[m]
		if strings.HasPrefix(r.Note, noteRejecting) && !r.isInherited() {
			refusals = append(refusals, r)
		}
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
	for _, r := range refusals {
		r.impliesRule = len(refusals) <= max(few, prompts/8) || r.RequestsSince < recentRequests
	}
	for _, r := range acknowledged {
		r.impliesRule = len(acknowledged) <= prompts/3
	}
}

// markRules moves what the user ruled or chose in a remark to the rules.
func (s *selection) markRules(m int) {
	r := &s.remarks[m]
	if r.Note == noteQuoting {
		return
	}
	start, end := s.Range(m)
	rules := rulePart
	if r.Foreign {
		rules = foreignRulePart
	}
	own := s.Sentences[start:end]
	tells := !slices.ContainsFunc(own, func(s sentence.Sentence) bool { return !s.MayInstruct() })
	isRule := (*sentence.Sentence).IsRule
	if len(r.Text) > 3*shortPrompt || end > start && s.Sentences[end-1].IsQuestion() && len(r.Text) > shortPrompt/2 {
		isRule = (*sentence.Sentence).IsOrder // people paste and quote what others wrote
	}
	worded := slices.ContainsFunc(own, func(s sentence.Sentence) bool { return isRule(&s) })
	isChoice := r.kind == decision && strings.HasPrefix(r.Note, noteAnswering) && !strings.HasSuffix(r.Text, "?")
	isShort := len(r.Text) <= shortPrompt || r.kind == decision
	whole := isChoice || r.wasRule || isShort && (worded || tells && r.impliesRule)
	var marked []int
	for i := start; i < end; i++ {
		if !whole && s.isInsideLog(i, start, end) {
			continue
		}
		lead := s.Sentences[i].Lead
		if whole || isRule(&s.Sentences[i]) || lead >= 0 && isRule(&s.Sentences[lead]) {
			marked = append(marked, i)
			if lead >= 0 {
				marked = append(marked, lead)
			}
		}
	}
	if len(marked) == 0 {
		return
	}
	isWish := slices.ContainsFunc(own, func(s sentence.Sentence) bool { return s.IsWish() })
	r.inPassing = !worded && !isWish && (r.Note == noteMidTurn || strings.HasPrefix(r.Note, noteRejecting))
	lasts := !s.wasForOneTask(m)
	for _, i := range marked {
		s.instructs[i] = true
		if lasts {
			s.parts[i] = rules
		}
	}
	if lasts && whole {
		s.noteReferent(m)
	}
}

// wasForOneTask is true of the reason for a refusal that was then put right, and of a longer
// request that was carried out, whose only rule is how to do it: "... Use a heap for that."
func (s *selection) wasForOneTask(m int) bool {
	const shortRule = 120 // bytes
	r := &s.remarks[m]
	start, end := s.Range(m)
	own := s.Sentences[start:end]
	if r.redone {
		return r.inPassing
	}
	isFirm := slices.ContainsFunc(own, func(s sentence.Sentence) bool { return s.IsFirmRule() })
	return r.isRequest() && r.Worked && len(r.Text) > shortRule && !isFirm
}

// noteReferent gives a rule such as "keep it private" the option of the reply that says what "it" is.
func (s *selection) noteReferent(m int) {
	r := &s.remarks[m]
	start, _ := s.Range(m)
	if m == 0 || r.Note != "" || !r.isRequest() || !s.remarks[m-1].Closing {
		return
	}
	if first := &s.Sentences[start]; !first.IsRule() || !first.LeansOnContext() {
		return
	}
	if closest := s.ClosestOption(start, m-1); closest >= 0 {
		r.Note = noteAnswering + termtext.Clip(s.Sentences[closest].Text, shortQuote/2)
	}
}

// markQuoting notes the prompts that open with the agent's own words and then ask about them.
func (s *selection) markQuoting() {
	for m := 1; m < len(s.remarks); m++ {
		r := &s.remarks[m]
		start, end := s.Range(m)
		if !r.isRequest() || end-start < 2 || s.remarks[m-1].kind != reply || !s.Sentences[end-1].IsQuestion() {
			continue
		}
		if s.Repeats(start, m-1) {
			r.Note = noteQuoting
		}
	}
}

// isInsideLog is true of a program's hint, as in "Use --force, like this:", after a line of its output.
func (s *selection) isInsideLog(i, start, end int) bool {
	if !strings.HasSuffix(s.Sentences[i].Text, ":") || i+1 == end || s.Sentences[i+1].OpensItem() {
		return false
	}
	return slices.ContainsFunc(s.Sentences[max(start, i-5):i], func(s sentence.Sentence) bool { return s.IsPasted() })
}
