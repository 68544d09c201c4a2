package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// Weights of quotes.
const (
	ordinary = iota
	cued
	explicit // a refusal, an answer or an interruption
)

// roomyPrompts is how many of the newest prompts may be quoted at length.
const roomyPrompts = 10

// addRequests quotes the goal, the latest request and the prompts between them.
func (b *builder) addRequests() {
	var prompts []*session.Turn
	for i := range b.session.Turns {
		if turn := &b.session.Turns[i]; turn.IsPrompt() && !isOwnCommand(turn.Text) {
			prompts = append(prompts, turn)
		}
	}
	if meaningful := slices.DeleteFunc(slices.Clone(prompts), func(t *session.Turn) bool { return isFiller(t.Text) }); len(meaningful) > 0 {
		prompts = meaningful
	}
	if len(prompts) == 0 {
		return
	}
	b.goal = b.said(prompts[0].Number, prompts[0].Text, b.budget/6, true)
	b.GoalTurn, b.Goal = b.goal.Turn, b.goal.Text
	seen := map[string]bool{prompts[0].Text: true}
	enoughRules, enoughRequests := false, false
	for _, turn := range slices.Backward(prompts[1:]) {
		if turn.Number <= b.After {
			break
		}
		b.prompts++
		switch {
		case b.Latest == nil && !turn.MidTurn:
			b.Latest = new(b.prompt(turn, b.budget/8, ordinary))
		case seen[turn.Text]:
			b.prompts--
		case turn.MidTurn:
			b.Rules = append(b.Rules, b.prompt(turn, b.ruleSize(), explicit))
		case !enoughRules && isRule(turn.Text):
			b.Rules = append(b.Rules, b.prompt(turn, b.ruleSize(), cued))
			enoughRules = fills(b.Rules, b.budget)
		case !enoughRequests:
			b.Requests = append(b.Requests, b.prompt(turn, max(b.budget/32, shortQuote), ordinary))
			enoughRequests = fills(b.Requests, b.budget/2)
		}
		seen[turn.Text] = true
	}
	slices.Reverse(b.Rules)
	slices.Reverse(b.Requests)
}

func (b *builder) prompt(turn *session.Turn, limit, weight int) Quote {
	quote := b.said(turn.Number, turn.Text, limit, b.prompts <= roomyPrompts)
	if quote.weight, quote.prompt = weight, true; turn.MidTurn {
		quote.Note = "typed mid-turn"
	}
	return quote
}

func (b *builder) ruleSize() int { return max(b.budget/20, shortQuote) }

// addDecisions adds what the user said through tool calls, and what was abandoned.
func (b *builder) addDecisions() {
	for _, c := range b.calls {
		for _, choice := range c.Details().Choices {
			b.Rules = append(b.Rules, Quote{Turn: c.turn, weight: explicit, Text: b.line(choice.Answer, b.ruleSize()),
				Note: "answering: " + b.line(choice.Question, shortQuote)})
		}
		if c.Status != session.Refused {
			continue
		}
		what, outcome := b.describe(c.Call)
		if c.Kind != session.QuestionTool {
			b.Dropped = append(b.Dropped, Quote{Turn: c.turn, Text: fmt.Sprintf("Rejected %s%s.", what, outcome)})
		}
		if feedback := c.Details().Feedback; feedback != "" {
			quote := b.said(c.turn, feedback, b.ruleSize(), true)
			quote.weight, quote.Note = explicit, "rejecting "+what
			b.Rules = append(b.Rules, quote)
		}
	}
	for _, rewind := range b.session.Rewound {
		if rewind.After >= b.After {
			b.Dropped = append(b.Dropped, Quote{Turn: rewind.After, Text: fmt.Sprintf("One branch rewound (%s, not shown).", termtext.Count(rewind.Turns, "turn"))})
		}
	}
	slices.SortStableFunc(b.Rules, byTurn)
	b.Rules = slices.Compact(b.Rules) // parallel calls are refused with one message
	slices.SortStableFunc(b.Dropped, byTurn)
}

func byTurn(a, b Quote) int { return cmp.Compare(a.Turn, b.Turn) }

// describe names a call, and what follows from its not having run.
func (b *builder) describe(c *session.Call) (what, outcome string) {
	switch {
	case len(c.Changes) > 0:
		var paths []string
		for _, change := range c.Changes {
			paths = append(paths, b.Relative(change.Path))
		}
		return "an edit to " + b.line(strings.Join(paths, ", "), shortQuote), "; it was not applied"
	case c.Kind == session.CommandTool:
		return "the command " + b.line(c.Subject, shortQuote/2), "; it did not run"
	}
	return b.line("a call to "+c.Name+" "+c.Subject, shortQuote/2), ""
}

// addFindings quotes the agent: its last words, the replies that ended a request,
// its subagents' reports, and conclusions that it stated on the way.
func (b *builder) addFindings() {
	turns := b.session.Turns
	size := max(b.budget/16, shortQuote)
	seen := map[string]bool{}
	enough := false
	add := func(turn int, text, note string, weight int) {
		if text != "" && !seen[text] && !enough {
			seen[text] = true
			b.Findings = append(b.Findings, Quote{Turn: turn, Text: b.gist(text, size, isFinding), Note: note, weight: weight})
			enough = fills(b.Findings, b.budget/2)
		}
	}
	aside := b.asides()
	for i := len(turns) - 1; i >= b.After && !enough; i-- {
		turn := &turns[i]
		if turn.Role != session.Assistant || turn.IsNote() || aside[i] {
			continue
		}
		for j := range slices.Backward(turn.Calls) {
			if c := &turn.Calls[j]; c.Kind == session.SubagentTool && c.Status == session.Succeeded {
				add(turn.Number, report(c), "from a subagent", cued)
			}
		}
		final := len(turn.Calls) == 0 && (i+1 == len(turns) || turns[i+1].Role != session.Assistant)
		switch {
		case strings.TrimSpace(turn.Text) == "":
		case b.LastWords == nil:
			b.LastWords, seen[turn.Text] = &Quote{Turn: turn.Number, Text: b.gist(turn.Text, b.budget/6, isFinding)}, true
		case isFinding(turn.Text):
			add(turn.Number, turn.Text, "", cued)
		case final && !isSmallTalk(turn.Text):
			add(turn.Number, turn.Text, "", ordinary)
		}
	}
	b.addBackground()
}

// asides marks the turns that only relay the result of one of our own commands.
func (b *builder) asides() []bool {
	aside := make([]bool, len(b.session.Turns))
	inAside := false
	for i := range b.session.Turns {
		turn := &b.session.Turns[i]
		if turn.Role == session.User {
			inAside = isOwnCommand(turn.Text)
		}
		if slices.ContainsFunc(turn.Calls, func(c session.Call) bool { return c.Kind == session.EditTool }) {
			inAside = false // it went on to do the work
		}
		aside[i] = inAside
	}
	return aside
}

// report returns what a subagent said last. The call's output may hold instructions too.
func report(c *session.Call) string {
	for _, turn := range slices.Backward(c.Details().Subagent) {
		if turn.Role == session.Assistant && turn.Text != "" {
			return turn.Text
		}
	}
	return ""
}

// addBackground quotes history that the turns do not hold themselves.
func (b *builder) addBackground() {
	if turns := b.session.Turns; b.After == 0 && len(turns) > 0 && (turns[0].Role == session.Summary || turns[0].IsNote()) && turns[0].Text != "" {
		text := strings.TrimPrefix(turns[0].Text, session.NotePrefix)
		b.Background = append(b.Background, Quote{Turn: 1, Text: b.gist(text, b.budget/5, isRule), Note: "a summary"})
	}
	for _, absorbed := range b.session.Absorbed {
		_, heading, found := strings.Cut("\n"+absorbed.Text, "\n# ")
		if heading, _, _ = strings.Cut(heading, "\n"); found && absorbed.After >= b.After {
			b.Background = append(b.Background, Quote{Turn: absorbed.After, Text: b.line(heading, shortQuote), Note: "absorbed from another session"})
		}
	}
}
