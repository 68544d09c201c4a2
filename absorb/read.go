package absorb

import (
	"fmt"

	"session-absorb/absorb/session"
)

// Read returns a session's whole conversation, neither masked nor cleaned.
// Close it when done.
func (l *Library) Read(e Entry) (*session.Session, error) {
	p, err := l.providers.Named(e.Source)
	if err != nil {
		return nil, err
	}
	s, err := p.Read(e.Ref)
	if err != nil {
		return nil, err
	}
	for _, warning := range s.Warnings {
		l.Warnf("%s", warning)
	}
	s.Title = e.Title
	s.Named = e.Named
	s.State = e.State
	if s.Cwd != e.Cwd {
		relocate(s, l.Catalog.Locator())
	}
	return s, nil
}

// ReadTurns is Read for work that makes no sense without a conversation.
func (l *Library) ReadTurns(e Entry) (*session.Session, error) {
	s, err := l.Read(e)
	if err == nil && len(s.Turns) == 0 {
		_ = s.Close()
		return nil, fmt.Errorf(`%s has no messages that can be read in %s. If it is not simply empty, run "sa doctor"`,
			e.Name(), l.Env.Tilde(e.Path))
	}
	return s, err
}

// relocate points a session's paths at where its folder is now.
func relocate(s *session.Session, locate func(recorded string) string) {
	relocateChanges := func(changes []session.Change) {
		for i := range changes {
			changes[i].Path = locate(changes[i].Path)
			changes[i].From = locate(changes[i].From)
		}
	}
	s.Cwd = locate(s.Cwd)
	for call := range s.AllCalls() {
		relocateChanges(call.Changes)
		if call.Detail != nil {
			call.Detail.Dir = locate(call.Detail.Dir)
		}
	}
	for _, rewind := range s.Rewound {
		relocateChanges(rewind.Changes)
	}
}
