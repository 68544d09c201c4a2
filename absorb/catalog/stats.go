package catalog

import "session-absorb/absorb/session"

// Stats counts the sessions on the machine.
type Stats struct {
	Active int `json:"active"`
	Idle   int `json:"idle"`
	// Missing sessions have an alias, but no transcript.
	Missing  int    `json:"missing"`
	Aliases  int    `json:"aliases"`
	Handoffs int    `json:"handoffs"`
	Store    string `json:"store"`
	// Sessions are the last active, and then the missing.
	Sessions []Entry `json:"sessions"`
}

// CountAndAssignAliases counts every session, and lists up to limit of them. Those
// get their aliases first, so that the count includes them.
func (c *Catalog) CountAndAssignAliases(limit int) (Stats, error) {
	data, err := c.store()
	if err != nil {
		return Stats{}, err
	}
	s := c.load("")
	conversations := where(s.headers, isConversation)
	stats := Stats{Store: data.Path, Sessions: c.AssignAliases(s.entries(atMost(conversations, limit)))}
	stats.Active = len(s.whereEntry(conversations, func(e *Entry) bool { return e.State.Live() }))
	stats.Idle = len(conversations) - stats.Active

	records, err := data.All()
	if err != nil {
		return Stats{}, err
	}
	stats.Aliases = len(records)
	for _, r := range records {
		if s.byKey()[r.Key] != nil {
			continue
		}
		stats.Missing++
		if len(stats.Sessions) < limit {
			header := session.Header{Key: r.Key, Title: c.line(r.Title, MaxTitle), Cwd: r.Cwd, State: session.Missing}
			stats.Sessions = append(stats.Sessions, Entry{Header: header, Alias: r.Alias})
		}
	}
	handoffs, err := data.Handoffs()
	stats.Handoffs = len(handoffs)
	return stats, err
}
