package picker

import (
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// The widths of a row's columns.
const (
	nameWidth   = 8
	folderWidth = 14
	ageWidth    = 11
	// withFolder is the narrowest list that shows folders.
	withFolder = 64
)

func (m *model) listLines(room size) []string {
	switch {
	case len(m.rows) > 0:
	case m.searching:
		return []string{"  " + m.status}
	case len(m.sessions) == 0:
		return []string{`  No session yet. "sa doctor" says where they are looked for.`}
	default:
		return []string{"  No alias, title or folder fits. Press tab to search the text."}
	}
	m.top = max(min(m.top, m.cursor, len(m.rows)-room.height), m.cursor-room.height+1, 0)
	var lines []string
	for i := m.top; i < min(m.top+room.height, len(m.rows)); i++ {
		lines = append(lines, m.rowLine(m.rows[i], i == m.cursor, room.width))
	}
	return lines
}

func (m *model) rowLine(r row, selected bool, width int) string {
	cli := m.lib.CLI(r.Source)
	title := r.Title
	when := strings.TrimSuffix(termtext.Age(r.UpdatedAt, m.lib.Env.Now()), " ago")
	if r.hit != nil {
		title = m.style.Marked(*r.hit)
	}
	if r.ContinuedAs != nil {
		title = "(continued as " + r.ContinuedAs.Name() + ") " + title
	}
	if r.IsCurrent {
		title = "*self* " + title
	}
	name := pad(r.Name(), nameWidth)
	if selected && r.hit == nil {
		name = m.style.Bold(name)
		title = m.style.Bold(title)
	}
	// What calls for attention takes the place of the age.
	right := m.style.Faint(when)
	if state := r.Condition(); state != string(session.Idle) && state != "" {
		right = m.style.Bold(state)
	}
	right = strings.Repeat(" ", max(ageWidth-ansi.StringWidth(right), 0)) + right
	if width >= withFolder {
		folder := pad(strings.TrimPrefix(filepath.Base(m.lib.Folder(r.Cwd)), "."), folderWidth)
		if !r.here {
			folder = m.style.Faint(folder)
		}
		right = folder + " " + right
	}
	left := m.pointer(selected) + m.style.Cue(cli, cli.Glyph) + " " + name + " "
	return left + pad(title, width-ansi.StringWidth(left+right)-1) + " " + right
}
