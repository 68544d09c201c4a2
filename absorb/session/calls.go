package session

import "iter"

// AllCalls yields every call of the session: the model's, those of its subagents,
// and the commands that the user ran.
func (s *Session) AllCalls() iter.Seq[*Call] {
	return func(yield func(*Call) bool) {
		if !yieldCalls(s.Turns, yield) {
			return
		}
		for i := range s.Shell {
			if !yield(&s.Shell[i].Call) {
				return
			}
		}
	}
}

func yieldCalls(turns []Turn, yield func(*Call) bool) bool {
	for i := range turns {
		for j := range turns[i].Calls {
			call := &turns[i].Calls[j]
			if !yield(call) || call.Detail != nil && !yieldCalls(call.Detail.Subagent, yield) {
				return false
			}
		}
	}
	return true
}
