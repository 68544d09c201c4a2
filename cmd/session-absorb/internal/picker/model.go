package picker

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/session"
	"session-absorb/cmd/session-absorb/internal/term"
)

// A row is a session or, in a search, one of its turns.
type row struct {
	absorb.Entry
	// here is set for a session of this project.
	here bool
	hit  *absorb.Hit
}

type model struct {
	ctx     context.Context
	lib     *absorb.Library
	options Options
	style   term.Style

	width, height int
	sessions      []row // this project's first
	complete      bool  // false while only the newest are known

	query     field
	searching bool
	// status says why a search shows no rows.
	status string
	rows   []row
	cursor int
	top    int

	previews previews
	scroll   int
	menu     *menu // nil while a session is being chosen
	choice   *Choice
}

func newModel(ctx context.Context, lib *absorb.Library, options Options, style term.Style) *model {
	m := &model{ctx: ctx, lib: lib, options: options, style: style, query: field(options.Filter.Query)}
	m.previews.pages = map[previewKey]string{}
	m.sessions = m.list(firstScreen)
	m.filter()
	return m
}

func (m *model) Init() tea.Cmd { return tea.Batch(m.loadPreview(), m.reload(firstReload)) }

func (m *model) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	var next tea.Cmd
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = message.Width, message.Height
	case tea.KeyPressMsg:
		next = m.press(message)
	case tea.PasteMsg:
		next = m.press(tea.KeyPressMsg{Code: tea.KeyExtended, Text: message.Content})
	case listed:
		m.relist(message)
		next = m.reload(reloadEvery)
	case searchDue:
		next = m.search(field(message))
	case found:
		m.showHits(message)
	case previewed:
		m.previews.keep(message)
	}
	return m, tea.Batch(next, m.loadPreview())
}

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	switch key.String() {
	case "ctrl+c":
		return tea.Quit
	case "ctrl+z":
		return tea.Suspend
	}
	if m.menu != nil {
		return m.pressInMenu(key)
	}
	switch key.String() {
	case "esc":
		return tea.Quit
	case "enter":
		return m.enter()
	case "up", "ctrl+p", "ctrl+k":
		m.moveTo(m.cursor - 1)
	case "down", "ctrl+n", "ctrl+j":
		m.moveTo(m.cursor + 1)
	case "home":
		m.moveTo(0)
	case "end":
		m.moveTo(len(m.rows))
	case "pgup":
		m.scroll = max(m.scroll-m.layout().preview.height/2, 0)
	case "pgdown":
		m.scroll += m.layout().preview.height / 2
	case "tab":
		m.searching = !m.searching
		m.rows = nil
		return m.requery()
	default:
		if m.query.edit(key) {
			return m.requery()
		}
	}
	return nil
}

func (m *model) enter() tea.Cmd {
	selected, ok := m.selected()
	switch {
	case !ok:
	case m.options.SelectOnly:
		m.choice = &Choice{Session: selected.Entry}
		return tea.Quit
	default:
		m.menu = actionMenu(selected, m.lib.TransferTargets())
	}
	return nil
}

func (m *model) selected() (row, bool) {
	if m.cursor >= len(m.rows) {
		return row{}, false
	}
	return m.rows[m.cursor], true
}

func (m *model) moveTo(position int) {
	m.cursor = max(min(position, len(m.rows)-1), 0)
	m.scroll = 0
}

func (m *model) requery() tea.Cmd {
	m.moveTo(0)
	if m.searching {
		return m.searchSoon()
	}
	m.filter()
	return nil
}

func (m *model) filter() {
	words := strings.Fields(strings.ToLower(string(m.query)))
	m.rows = m.rows[:0]
	for i := range m.sessions {
		if m.sessions[i].Matches(words) {
			m.rows = append(m.rows, m.sessions[i])
		}
	}
}

// relist keeps the cursor on its session, so that Enter never takes another.
func (m *model) relist(sessions []row) {
	m.sessions = sessions
	m.complete = true
	if m.searching {
		return
	}
	selected, _ := m.selected()
	m.filter()
	m.cursor = max(indexOf(m.rows, selected.Key), 0)
}

func indexOf(rows []row, key session.Key) int {
	return slices.IndexFunc(rows, func(r row) bool { return r.Key == key })
}
