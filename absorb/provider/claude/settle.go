package claude

import (
	"slices"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// settle puts the live conversation in s, numbered from first, and returns the
// last place from which reading could resume. It uses up the conversation.
func (c *conversation) settle(s *session.Session, first int) (resume cursor, resumeTurn int) {
	c.finishReply()
	fates := c.tree.fates()
	resumeAt := len(c.places) - 1
	for resumeAt >= 0 && (!c.places[resumeAt].resumable || !fates[c.places[resumeAt].node].onChain) {
		resumeAt--
	}
	live, nodes := c.turns[:0], make([]int32, 0, len(c.turns))
	before := make([]int, len(c.turns)+1) // how many live turns precede each turn
	rewinds := map[int32]int{}
	for i, turn := range c.turns {
		at := c.places[i]
		c.attachSubagents(&turn)
		switch cut := fates[at.node].cut; {
		case at.superseded:
		case cut != root:
			if _, known := rewinds[cut]; !known {
				rewinds[cut] = len(s.Rewound)
				s.Rewound = append(s.Rewound, session.Rewind{After: first - 1 + len(live)})
			}
			provider.AddRewound(&s.Rewound[rewinds[cut]], c.side.cwd, turn)
		default:
			turn.Number = first + len(live)
			if i == resumeAt {
				resume, resumeTurn = cursor{Offset: at.offset, UUID: turn.ID, Cwd: c.side.cwd, Tasks: slices.Clone(c.tasks)}, turn.Number
			}
			if at.keepsFrom != root {
				kept, _ := slices.BinarySearch(nodes, at.keepsFrom)
				turn.Keeps = len(nodes) - kept
			}
			c.applyTasks(&turn)
			live, nodes = append(live, turn), append(nodes, at.node)
		}
		before[i+1] = len(live)
	}
	s.Turns = live
	for _, aside := range c.asides {
		switch after := first - 1 + before[aside.after]; {
		case fates[aside.node].cut != root:
		case aside.shell != nil:
			s.Shell = append(s.Shell, session.ShellRun{After: after, Call: *aside.shell})
		default:
			s.Absorbed = append(s.Absorbed, session.Absorbed{After: after, Text: aside.absorbed})
		}
	}
	return resume, resumeTurn
}

func (c *conversation) applyTasks(turn *session.Turn) {
	for i := range turn.Calls {
		if call := &turn.Calls[i]; call.Kind == session.TasksTool && call.Status == session.Succeeded {
			call.EditDetail().Tasks = c.tasks.apply(call.Name, c.note(call.ID).task)
		}
	}
}
