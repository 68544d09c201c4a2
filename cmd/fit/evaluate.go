package main

import (
	"fmt"
	"strings"

	"session-absorb/absorb/digest"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/termtext"
	"session-absorb/rank"
	"session-absorb/rank/sentence"
)

// The first answerBudget characters of an answer count, less what its headings take.
const (
	answerBudget = 4000 - 300
	answerCount  = 10
)

type share struct{ found, of int }

func (s *share) note(found bool) {
	s.of++
	if found {
		s.found++
	}
}

func (s share) String() string {
	return fmt.Sprintf("%5.1f%% of %3d", 100*float64(s.found)/float64(max(s.of, 1)), s.of)
}

type tally struct{ facts, stale, ask share }

func (t tally) String() string {
	return fmt.Sprintf("facts %s   stale %s   ask %s", t.facts, t.stale, t.ask)
}

// evaluate looks for the labels in digests and answers, and adds the outcomes to total too.
func evaluate(sessions []*labelled, weights sentence.Weights, total *tally) tally {
	var own tally
	options := digest.Options{Weights: weights, Masker: redact.New()}
	for _, s := range sessions {
		label := digest.Label{Title: s.Title, Glyph: "◆C", Name: "NAME01", Folder: s.Cwd, Now: s.UpdatedAt}
		text := plain(digest.Build(s.Session, options).Markdown(label))
		for _, t := range []*tally{&own, total} {
			for _, fact := range s.Facts {
				t.facts.note(fact.isIn(text))
			}
			for _, item := range s.Stale {
				t.stale.note(item.isIn(text))
			}
		}
		for _, asked := range s.Questions {
			found := asked.isIn(plain(answer(s, asked.Question, options)))
			own.ask.note(found)
			total.ask.note(found)
		}
	}
	return own
}

func answer(s *labelled, question string, options digest.Options) string {
	query, err := rank.Parse(question, s.UpdatedAt)
	if err != nil {
		return ""
	}
	var text strings.Builder
	answers, _ := digest.Answers(s.Session, question, query, answerCount, options)
	for _, a := range answers {
		fmt.Fprintf(&text, "%s\n%s\n", a.Request, a.Text)
	}
	return termtext.Clip(text.String(), answerBudget)
}
