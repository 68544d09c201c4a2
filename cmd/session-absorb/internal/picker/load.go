package picker

import (
	"cmp"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const (
	// firstScreen is how many sessions are listed before the first frame.
	firstScreen = 50
	// firstReload lets that frame be drawn before the rest are.
	firstReload = 60 * time.Millisecond
	reloadEvery = 3 * time.Second
	// typingPause is how long after a key a search starts.
	typingPause = 120 * time.Millisecond
	maxHits     = 50
	maxPreviews = 200
)

// Messages from work that runs beside the keyboard.
type (
	listed    []row
	searchDue field
	found     struct {
		query field
		hits  []absorb.Hit
		err   error
	}
	previewed struct {
		key  previewKey
		page string
	}
)

// list returns up to limit sessions, or all for 0: this work tree's, this project's and then the rest.
func (m *model) list(limit int) []row {
	filter := m.options.Filter
	filter.Query = ""
	filter.Limit = cmp.Or(filter.Limit, limit)
	project := m.lib.Catalog.Project(m.lib.Env.Dir)
	var inTree, inProject, elsewhere []row
	filter.Watched = true // previews are kept by Ref
	for _, e := range m.lib.Catalog.AssignAliases(m.lib.Catalog.List(filter)) {
		switch {
		case project.InOwnTree(e.Cwd):
			inTree = append(inTree, row{Entry: e, here: true})
		case project.Holds(e.Cwd):
			inProject = append(inProject, row{Entry: e, here: true})
		default:
			elsewhere = append(elsewhere, row{Entry: e})
		}
	}
	return slices.Concat(inTree, inProject, elsewhere)
}

func (m *model) reload(after time.Duration) tea.Cmd {
	return tea.Tick(after, func(time.Time) tea.Msg { return listed(m.list(0)) })
}

func (m *model) searchSoon() tea.Cmd {
	query := m.query
	if strings.TrimSpace(string(query)) == "" {
		m.rows = nil
		m.status = "Type to search everything that was said and done."
		return nil
	}
	m.status = "Searching…"
	return tea.Tick(typingPause, func(time.Time) tea.Msg { return searchDue(query) })
}

func (m *model) search(query field) tea.Cmd {
	if !m.searching || query != m.query {
		return nil
	}
	return func() tea.Msg {
		options := absorb.SearchOptions{Source: m.options.Filter.Source, Cwd: m.options.Filter.Cwd, Limit: maxHits}
		hits, err := m.lib.Search(m.ctx, string(query), options)
		return found{query, hits, err}
	}
}

func (m *model) showHits(result found) {
	if !m.searching || result.query != m.query {
		return
	}
	m.rows = nil
	m.status = "Nothing found. Try other words, or fewer."
	if result.err != nil {
		m.status = m.lib.Line(result.err.Error(), 200)
	}
	for _, hit := range result.hits {
		// A subagent's session is searched but not listed.
		header := session.Header{Key: hit.Key, Title: hit.Title, Cwd: hit.Cwd, UpdatedAt: hit.Time}
		r := row{Entry: absorb.Entry{Header: header, Alias: hit.Alias, Ref: provider.Ref{Key: hit.Key}}}
		if at := indexOf(m.sessions, hit.Key); at >= 0 {
			r = m.sessions[at]
		}
		r.hit = &hit
		m.rows = append(m.rows, r)
	}
	m.moveTo(0)
}

// previewKey changes when a session does.
type previewKey struct {
	ref   provider.Ref
	state session.State
}

func (r row) previewKey() previewKey { return previewKey{r.Ref, r.State} }

// previews reads one digest at a time, so holding a key down queues no work.
type previews struct {
	pages   map[previewKey]string
	loading bool
	// last stays on screen while its session's digest is read again.
	last previewed
}

func (p *previews) keep(loaded previewed) {
	if len(p.pages) == maxPreviews {
		clear(p.pages)
	}
	p.pages[loaded.key] = loaded.page
	p.loading = false
	p.last = loaded
}

func (p *previews) of(r row) string {
	if page, loaded := p.pages[r.previewKey()]; loaded {
		return page
	}
	if p.last.key.ref.Key == r.Key {
		return p.last.page
	}
	return "Reading…"
}

func (m *model) loadPreview() tea.Cmd {
	selected, ok := m.selected()
	_, loaded := m.previews.pages[selected.previewKey()]
	if !ok || loaded || m.previews.loading {
		return nil
	}
	m.previews.loading = true
	return func() tea.Msg {
		page, err := m.digest(selected.Key)
		if err != nil {
			page = m.lib.Clean(err.Error())
		}
		// The warning is for a model.
		return previewed{selected.previewKey(), strings.Replace(page, session.QuoteNotice+"\n", "", 1)}
	}
}

func (m *model) digest(key session.Key) (string, error) {
	e, err := m.lib.Catalog.Entry(key)
	if err != nil {
		return "", err
	}
	s, err := m.lib.ReadTurns(e)
	if err != nil {
		return "", err
	}
	defer s.Close()
	return m.lib.DigestOf(m.ctx, e, s, 0).Markdown(), nil
}
