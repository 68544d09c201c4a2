package session

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// RestoreCopy turns what a transfer wrote back into the session that it copied, by the
// marks in it. It does nothing to any other session, so no tool's output can pose as a mark.
func RestoreCopy(s *Session) {
	closing, mark := findClosing(s.Turns)
	if closing < 0 {
		return
	}
	r := restorer{ClosingMark: mark}
	// restoredBy[n] is how many turns the first n of the copy came to.
	restoredBy := make([]int, 1, len(s.Turns)+1)
	for i, turn := range s.Turns {
		if i < closing {
			r.restore(turn)
		} else if i > closing+1 {
			r.turns = append(r.turns, turn)
		}
		restoredBy = append(restoredBy, len(r.turns))
	}
	copied := restoredBy[closing]
	if copied == len(r.turns) {
		s.Stop = mark.Stop
		s.StopDetail = ""
		s.StopCopied = true
	}
	s.ForeignTurns = min(max(mark.ForeignTurns, 0), copied)
	s.Turns = r.turns
	r.renumber(copied)
	r.mergeBetweenTurns(s, restoredBy, copied)
}

// findClosing returns the index of the ClosingNote, or -1.
func findClosing(turns []Turn) (int, ClosingMark) {
	for i := len(turns) - 2; i >= 0; i-- {
		if turns[i+1].Text != ClosingAck || turns[i].Role != User || !strings.HasPrefix(turns[i].Text, ClosingNote) {
			continue
		}
		if _, mark, _ := cutMark[ClosingMark](turns[i].Text); len(mark.Origins) > 0 {
			return i, mark
		}
	}
	return -1, ClosingMark{}
}

type restorer struct {
	ClosingMark
	turns    []Turn
	shell    []ShellRun
	absorbed []Absorbed
	// imageShares says, for each call of the last reply, how many images an ImagesNote has for it.
	imageShares []int
}

func (r *restorer) restore(turn Turn) {
	if turn.Role == Assistant {
		r.restoreReply(turn)
		return
	}
	text, mark, _ := cutMark[TurnMark](turn.Text)
	if mark.Note != "" {
		text = noteBody(text)
	}
	turn.Text = unescapeMarks(text)
	turn.MidTurn = mark.MidTurn
	switch mark.Note {
	case "":
		r.turns = append(r.turns, turn)
	case PeerNote:
		turn.Role = Peer
		r.turns = append(r.turns, turn)
	case SummaryNote:
		turn.Role = Summary
		turn.Keeps = min(max(mark.Keeps, 0), len(r.turns))
		r.turns = append(r.turns, turn)
	case AbsorbedNote, DigestNote:
		r.absorbed = append(r.absorbed, Absorbed{
			After: len(r.turns), Text: turn.Text, Own: mark.Note == DigestNote, Foreign: mark.Foreign,
		})
	case ShellNote:
		r.restoreShellRun(turn.Text, mark.Shell)
	case ImagesNote:
		r.returnImages(turn.Images)
	}
}

func (r *restorer) restoreReply(turn Turn) {
	if r.Prose {
		turn.Text, turn.Calls = parseProse(turn.Text)
	}
	turn.Text = unescapeMarks(turn.Text)
	r.imageShares = make([]int, len(turn.Calls))
	for i := range turn.Calls {
		call := &turn.Calls[i]
		// Without a mark, as when the CLI has cleared an old output, the reader's guess stands.
		if output, mark, found := cutMark[CallMark](call.Output.Text()); found {
			call.Output = Inline(unescapeMarks(output))
			r.applyMark(call, mark)
			r.imageShares[i] = mark.Images
		}
	}
	r.turns = append(r.turns, turn)
}

func (r *restorer) applyMark(call *Call, mark CallMark) {
	call.ID = cmp.Or(mark.ID, call.ID)
	call.Kind = mark.Kind
	call.Status = mark.Status
	call.Exit = mark.Exit
	call.Subject = mark.Subject
	call.Changes = mark.Changes
	if mark.SubjectIn != "" {
		var fields map[string]json.RawMessage
		_ = json.Unmarshal([]byte(call.Input.Text()), &fields) // a damaged input leaves no subject
		_ = json.Unmarshal(fields[mark.SubjectIn], &call.Subject)
	}
	call.Detail = &Detail{
		Dir:       mark.Dir,
		Tasks:     mark.Tasks,
		Choices:   mark.Choices,
		Feedback:  mark.Feedback,
		Plan:      mark.Plan,
		Images:    call.Details().Images,
		Namespace: mark.Namespace,
		Origin:    r.Origins[min(max(mark.Origin, 0), len(r.Origins)-1)],
	}
	if len(mark.AlsoChanged) == 0 {
		return
	}
	edit := Call{
		ID:      call.ID + "-changes",
		Name:    call.Name,
		Kind:    EditTool,
		Status:  Succeeded,
		Subject: mark.AlsoChanged[0].Path,
		Changes: mark.AlsoChanged,
		Input:   Inline("{}"),
		Detail:  &Detail{Origin: call.Detail.Origin},
	}
	if call.Status == Unknown {
		edit.Status = Unknown
	}
	call.Detail.Subagent = []Turn{{Number: 1, ID: edit.ID, Role: Assistant, Calls: []Call{edit}}}
}

func (r *restorer) restoreShellRun(text string, mark *CallMark) {
	if mark == nil {
		return
	}
	input, _ := json.Marshal(map[string]string{"command": mark.Subject}) // strings always encode
	output := strings.TrimPrefix(strings.TrimPrefix(text, mark.Subject), "\n")
	run := ShellRun{
		After: len(r.turns), Call: Call{Name: "shell", Input: Inline(string(input)), Output: Inline(output)},
	}
	r.applyMark(&run.Call, *mark)
	r.shell = append(r.shell, run)
}

func (r *restorer) returnImages(images []Image) {
	if len(r.turns) == 0 || len(r.turns[len(r.turns)-1].Calls) != len(r.imageShares) {
		return
	}
	calls := r.turns[len(r.turns)-1].Calls
	for i, share := range r.imageShares {
		share = min(share, len(images))
		if share > 0 {
			calls[i].EditDetail().Images = images[:share:share]
			images = images[share:]
		}
	}
}

// renumber also gives the copied turns their branches.
func (r *restorer) renumber(copied int) {
	branch := ""
	changes := r.Branches
	for i := range r.turns {
		turn := &r.turns[i]
		turn.Number = i + 1
		turn.Keeps = min(turn.Keeps, i)
		for len(changes) > 0 && changes[0].After <= i {
			branch = changes[0].Name
			changes = changes[1:]
		}
		if i < copied {
			turn.Branch = branch
		}
	}
}

// mergeBetweenTurns puts what the copy holds between its turns before the session's own.
func (r *restorer) mergeBetweenTurns(s *Session, restoredBy []int, copied int) {
	moved := func(after int) int { return restoredBy[min(max(after, 0), len(restoredBy)-1)] }
	for _, run := range s.Shell {
		run.After = moved(run.After)
		r.shell = append(r.shell, run)
	}
	for _, absorbed := range s.Absorbed {
		absorbed.After = moved(absorbed.After)
		r.absorbed = append(r.absorbed, absorbed)
	}
	var rewound []Rewind
	for _, mark := range r.Rewound {
		rewound = append(rewound, Rewind{
			After: min(max(mark.After, 0), copied), Turns: mark.Turns, Changes: mark.Changes,
		})
	}
	for _, rewind := range s.Rewound {
		rewind.After = moved(rewind.After)
		rewound = append(rewound, rewind)
	}
	slices.SortStableFunc(r.absorbed, func(a, b Absorbed) int { return cmp.Compare(a.After, b.After) })
	s.Shell = r.shell
	s.Absorbed = r.absorbed
	s.Rewound = rewound
}
