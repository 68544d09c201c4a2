package digest

import (
	"fmt"
	"slices"
)

// seeRules stands in the story for a rule.
const seeRules = "quoted above"

// section is a part of the digest, as text for Markdown and as values for Outline. It may be empty.
type section struct {
	heading string
	text    []string
	lines   func() []Line
}

// sections returns all the parts, in their order.
func (d *Digest) sections(l lists, quotes [parts][]Quote) []section {
	h := d.headings(quotes)
	goal := quotes[goalPart]
	if d.selection.movedOn {
		goal = nil
	}
	lasting, inPassing := d.selection.splitRules(quotes[rulePart])
	story := section{
		heading: headingStory + ", oldest first (excerpts)",
		text:    storyLines(quotes[storyPart], quotes[rulePart]),
		lines:   func() []Line { return storyOutline(quotes[storyPart], quotes[rulePart]) },
	}
	return []section{
		quoteSection(h.goal, nil, goal),
		quoteSection(h.latest, quotes[proposalPart], quotes[latestPart]),
		quoteSection(h.lastWords, nil, quotes[lastWordsPart]),
		{headingRunning, l.running, d.runningOutline},
		{headingChecks, l.checks, d.checkOutline},
		{h.tasks, l.tasks, d.taskOutline},
		{headingInheritedOpen + " (it may have been done since)", l.inheritedOpen, d.inheritedOpenOutline},
		quoteSection(d.selection.planHeading(), nil, quotes[planPart]),
		quoteSection(h.rules, nil, lasting),
		quoteSection(headingInPassing+" (maybe only for that moment)", nil, inPassing),
		quoteSection(headingForeignRules, nil, quotes[foreignRulePart]),
		quoteSection(headingInherited, quotes[inheritedPart], nil),
		story,
		{headingDropped, l.dropped, d.droppedOutline},
		{headingChanges, l.changes, d.changeOutline},
	}
}

// quoteSection has the quotes whose speakers it names, and then those whose speaker its heading implies.
func quoteSection(heading string, named, implied []Quote) section {
	return section{
		heading: heading,
		text:    append(spoken(named), unattributed(implied)...),
		lines:   func() []Line { return append(quoteLines(named, true), quoteLines(implied, false)...) },
	}
}

// headings are those that depend on the session.
type headings struct {
	goal, latest, lastWords, tasks, rules string
}

func (d *Digest) headings(quotes [parts][]Quote) headings {
	s := d.selection
	h := headings{goal: headingGoal, latest: headingLatest, lastWords: headingLastWords, rules: headingRules}
	_, unfinished := d.Unfinished()
	switch {
	case unfinished && d.Latest != nil:
		h.latest += markUnfinished
	case unfinished && d.After < d.GoalTurn:
		h.goal += markUnfinished
	}
	if s.goal >= 0 && s.remarks[s.goal].RequestsSince > fewRequests {
		h.goal += fmt.Sprintf(" at the start (%d requests came after it)", s.remarks[s.goal].RequestsSince)
	}
	if d.Latest == nil {
		h.latest = "Added while it worked"
	}
	if len(quotes[lastWordsPart]) > 1 {
		h.lastWords += ", and the steps before them"
	}
	h.tasks = fmt.Sprintf("%s (%d of %d)", headingTasks, len(d.OpenTasks()), len(d.Tasks))
	if d.staleTasksAt > 0 {
		h.tasks += fmt.Sprintf(", not updated since t%d and maybe done", d.staleTasksAt)
	}
	if d.prompts > 2*fewRequests || slices.ContainsFunc(quotes[rulePart], func(q Quote) bool { return q.From != "" }) {
		h.rules += " (some may have been for one task; the later wins)"
	}
	return h
}

func (s *selection) planHeading() string {
	if s.plan < 0 || s.remarks[s.plan].RequestsSince <= fewRequests {
		return headingPlan
	}
	return fmt.Sprintf("%s, %d requests ago and maybe done", headingPlan, s.remarks[s.plan].RequestsSince)
}

// splitRules sets apart what is a rule only by when it was said.
func (s *selection) splitRules(rules []Quote) (lasting, inPassing []Quote) {
	for _, q := range rules {
		if s.remarks[q.remark].inPassing {
			inPassing = append(inPassing, q)
		} else {
			lasting = append(lasting, q)
		}
	}
	return lasting, inPassing
}

// ruleAfter returns the rule that came right after a line of the story.
func ruleAfter(story []Quote, i int, rules []Quote) (Quote, bool) {
	for _, rule := range rules {
		gap := rule.remark - story[i].remark
		isNext := i+1 == len(story) || story[i+1].remark > rule.remark
		if rule.From == "" && isNext && (gap == 1 || gap == 2) {
			return rule, true
		}
	}
	return Quote{}, false
}
