package picker

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"session-absorb/cmd/session-absorb/internal/term"
)

// sideBySide is the narrowest terminal that has the preview beside the list.
const sideBySide = 130

type size struct{ width, height int }

type layout struct {
	list, preview size
	stacked       bool
}

// layout divides what is left by the prompt, a rule and the line of keys.
func (m *model) layout() layout {
	body := max(m.height-3, 0)
	if m.width >= sideBySide {
		left := m.width / 2
		return layout{list: size{left, body}, preview: size{m.width - left - len(" | "), body}}
	}
	list := min(max(body*2/5, 3), body)
	return layout{list: size{m.width, list}, preview: size{m.width, max(body-list-1, 0)}, stacked: true}
}

// View sets no colour but the CLIs' cues, so it suits light and dark terminals alike.
func (m *model) View() tea.View {
	view := tea.View{AltScreen: true}
	if m.width == 0 {
		return view
	}
	l := m.layout()
	rule := m.style.Faint(strings.Repeat("─", m.width))
	prompt, cursorX := m.promptLine()
	lines := []string{prompt, rule}
	list := fill(m.listLines(l.list), l.list)
	pane := fill(m.paneLines(l.preview), l.preview)
	if l.stacked {
		lines = slices.Concat(lines, list, []string{rule}, pane)
	} else {
		for i := range list {
			lines = append(lines, list[i]+m.style.Faint(" │ ")+pane[i])
		}
	}
	lines = append(lines[:min(len(lines), max(m.height-1, 1))], m.keysLine())
	view.SetContent(strings.Join(lines, "\n"))
	if m.menu == nil || m.menu.asksForText() {
		view.Cursor = tea.NewCursor(cursorX, 0)
	}
	return view
}

func (m *model) promptLine() (line string, cursorX int) {
	label := "Filter"
	text := m.query
	count := fmt.Sprintf("%d/%d", len(m.rows), len(m.sessions))
	switch {
	case m.menu != nil && m.menu.asksForText():
		label = "Type"
		text = m.menu.text
	case m.searching:
		label = "Search"
		count = fmt.Sprint(len(m.rows))
	case !m.complete:
		count += "…"
	}
	room := m.width - ansi.StringWidth(count) - 1
	line = m.style.Bold(label+" › ") + term.TruncateLeft(string(text), room-len(label)-4)
	return pad(line, room) + " " + m.style.Faint(count), min(ansi.StringWidth(line), m.width-1)
}

func (m *model) keysLine() string {
	enter := "actions"
	tab := "search text"
	if m.options.SelectOnly {
		enter = "choose"
	}
	if m.searching {
		tab = "filter"
	}
	keys := [][2]string{{"↑↓", "move"}, {"enter", enter}, {"tab", tab}, {"pgup/pgdn", "scroll"}, {"esc", "quit"}}
	if m.menu != nil {
		keys = [][2]string{{"↑↓", "move"}, {"enter", "or its key: do it"}, {"esc", "back"}}
		if m.menu.asksForText() {
			keys = [][2]string{{"enter", "do it"}, {"esc", "back"}}
		}
	}
	var line strings.Builder
	for _, key := range keys {
		line.WriteString(m.style.Bold(key[0]) + " " + m.style.Faint(key[1]) + "  ")
	}
	return pad(line.String(), m.width)
}

// paneLines shows the menu if one is open, and otherwise the digest.
func (m *model) paneLines(room size) []string {
	if m.menu != nil {
		return m.menuLines(room)
	}
	selected, ok := m.selected()
	if !ok || room.width < 1 {
		return nil
	}
	var lines []string
	if hit := selected.hit; hit != nil {
		excerpt := m.style.Faint(fmt.Sprintf("turn %d  ", hit.Turn)) + m.style.Marked(*hit)
		lines = strings.Split(ansi.Wrap(excerpt, room.width, "")+"\n", "\n")
	}
	for line := range strings.SplitSeq(strings.TrimSpace(m.previews.of(selected)), "\n") {
		heading := strings.HasPrefix(line, "#")
		if heading {
			line = strings.TrimLeft(line, "# ")
		}
		for part := range strings.SplitSeq(ansi.Wrap(line, room.width, ""), "\n") {
			if heading {
				part = m.style.Bold(part)
			}
			lines = append(lines, part)
		}
		if len(lines) >= m.scroll+room.height {
			break
		}
	}
	m.scroll = max(min(m.scroll, len(lines)-room.height), 0)
	return lines[m.scroll:]
}

func (m *model) menuLines(room size) []string {
	lines := []string{m.style.Bold(m.menu.session.Name()) + "  " + m.menu.session.Title, m.menu.title}
	for i, o := range m.menu.options {
		line := m.style.Bold(o.key) + "  " + pad(o.name, 12) + m.style.Faint(o.help)
		lines = append(lines, m.pointer(i == m.menu.cursor)+line)
	}
	return lines[min(max(m.menu.cursor+3-room.height, 0), len(lines)):]
}

func (m *model) pointer(selected bool) string {
	if selected {
		return m.style.Bold("▌ ")
	}
	return "  "
}

// fill makes lines exactly as large as room.
func fill(lines []string, room size) []string {
	filled := make([]string, room.height)
	copy(filled, lines)
	for i := range filled {
		filled[i] = pad(filled[i], room.width)
	}
	return filled
}

func pad(text string, width int) string {
	text = ansi.Truncate(text, max(width, 0), "…")
	return text + strings.Repeat(" ", max(width-ansi.StringWidth(text), 0))
}
