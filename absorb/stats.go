package absorb

import (
	"session-absorb/absorb/catalog"
	"session-absorb/absorb/index"
)

// Stats counts the sessions on the machine, and says where the data is kept.
type Stats struct {
	catalog.Stats
	// Catalog is the search index's file.
	Catalog string `json:"catalog"`
}

// Stats lists up to limit sessions, and saves aliases for those.
func (l *Library) Stats(limit int) (Stats, error) {
	counts, err := l.Catalog.CountAndAssignAliases(limit)
	return Stats{counts, index.Path(l.Env.CacheDir())}, err
}
