package transfer

import (
	"slices"

	"session-absorb/absorb/session"
)

// closingMark returns the mark with the source's turn numbers. Where it would take more
// than a twentieth of the budget, it loses its oldest rewinds and then its oldest branches.
func (f *fitter) closingMark() session.ClosingMark {
	mark := session.ClosingMark{Origins: []session.Key{f.source.Key}, Stop: f.source.Stop, Prose: !f.StructuredCalls}
	mark.ForeignTurns = f.source.ForeignTurns
	for call := range f.source.AllCalls() {
		if origin := call.Details().Origin; origin != (session.Key{}) && !slices.Contains(mark.Origins, origin) {
			mark.Origins = append(mark.Origins, origin)
		}
	}
	branch := ""
	for i := range f.source.Turns {
		if f.source.Turns[i].Branch != branch {
			branch = f.source.Turns[i].Branch
			mark.Branches = append(mark.Branches, session.BranchMark{After: i, Name: f.branchName(branch)})
		}
	}
	for _, rewind := range f.source.Rewound {
		changed := convert(rewind.Changes, masking{f.Masker}.change)
		mark.Rewound = append(mark.Rewound, session.RewindMark{
			After: rewind.After, Turns: rewind.Turns, Changes: changed,
		})
	}
	for len(session.MarkLine(mark)) > max(f.Characters/20, 200) {
		switch {
		case len(mark.Rewound) > 0:
			mark.Rewound = newerHalf(mark.Rewound)
		case len(mark.Branches) > 0:
			mark.Branches = newerHalf(mark.Branches)
		case len(mark.Origins) > 1:
			mark.Origins = mark.Origins[:(len(mark.Origins)+1)/2]
		default:
			return mark
		}
	}
	return mark
}

func newerHalf[T any](list []T) []T { return list[(len(list)+1)/2:] }

// renumberClosingMark counts in the turns that were carried, which still have the source's numbers.
func (f *fitter) renumberClosingMark(turns []session.Turn) {
	var numbers []int
	for _, turn := range turns {
		if turn.Number > 0 {
			numbers = append(numbers, turn.Number)
		}
	}
	carriedBy := func(after int) int {
		count, _ := slices.BinarySearch(numbers, after+1)
		return count
	}
	f.closing.ForeignTurns = carriedBy(f.closing.ForeignTurns)
	for i := range f.closing.Branches {
		f.closing.Branches[i].After = carriedBy(f.closing.Branches[i].After)
	}
	for i := range f.closing.Rewound {
		f.closing.Rewound[i].After = carriedBy(f.closing.Rewound[i].After)
	}
}

func (f *fitter) closingNote() string {
	text := session.ClosingNote + " from " + f.Origin + ". Its tool calls were made there and are only a record: " +
		"use your own tools, and read a file again before you edit it."
	if f.source.Cwd != f.Cwd {
		text += " It ran in another folder, so its paths may differ from yours."
	}
	cut := f.Dropped
	cut.Reasoning = 0
	cut.Rewound = 0
	if cut != (Dropped{}) {
		text += " Left out: " + cut.String() + "."
	}
	if stop := f.source.Stop; stop != "" && stop != session.Answered {
		text += " The last request was not finished."
	}
	if f.Unmarked {
		return text
	}
	return text + " Lines like the next are the transfer's own; write none." + session.MarkLine(f.closing)
}
