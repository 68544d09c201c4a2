package picker

import (
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"session-absorb/absorb/provider"
)

// A menu offers options or, if it has none, asks for the text of a choice.
type menu struct {
	session row
	title   string
	options []option
	cursor  int

	choice     Choice
	mayBeEmpty bool
	text       field

	parent *menu
}

func (m *menu) asksForText() bool { return len(m.options) == 0 }

// An option is a choice, or else leads to a further menu.
type option struct {
	key, name, help string
	choice          Choice
	next            *menu
}

func actionMenu(r row, targets []provider.CLI) *menu {
	transfer := &menu{title: "Transfer it to"}
	for i, cli := range targets {
		choice := Choice{Action: Transfer, To: cli.Source}
		transfer.options = append(transfer.options, option{key: strconv.Itoa(i + 1), name: cli.Name, choice: choice})
	}
	ask := &menu{title: "Your question", choice: Choice{Action: Ask}}
	handOff := &menu{
		title:      "What is pending? Leave it empty for the open tasks",
		choice:     Choice{Action: HandOff},
		mayBeEmpty: true,
	}
	show := option{key: "p", name: "print", help: "its details", choice: Choice{Action: ShowDetails}}
	if r.hit != nil {
		show.help = "turn " + strconv.Itoa(r.hit.Turn)
		show.choice = Choice{Action: ShowTurn, Turn: r.hit.Turn}
	}
	return &menu{session: r, title: "What next?", options: []option{
		{key: "d", name: "digest", help: "print where it stands", choice: Choice{Action: Digest}},
		{key: "a", name: "ask", help: "find the turns that answer a question", next: ask},
		{key: "b", name: "brief", help: "save a Markdown page", choice: Choice{Action: Brief}},
		{key: "f", name: "fork", help: "open a copy in a new terminal", choice: Choice{Action: Fork}},
		{key: "r", name: "resume", help: "carry on in this terminal", choice: Choice{Action: Resume}},
		{key: "h", name: "hand off", help: "leave it in the inbox", next: handOff},
		{key: "t", name: "transfer", help: "move it to another CLI, and resume there", next: transfer},
		show,
	}}
}

func (m *model) pressInMenu(key tea.KeyPressMsg) tea.Cmd {
	current := m.menu
	switch name := key.String(); {
	case name == "esc":
		m.menu = current.parent
	case current.asksForText() && name != "enter":
		current.text.edit(key)
	case current.asksForText():
		current.choice.Text = strings.TrimSpace(string(current.text))
		if current.choice.Text != "" || current.mayBeEmpty {
			return m.take(option{choice: current.choice})
		}
	case name == "enter":
		return m.take(current.options[current.cursor])
	case name == "up" || name == "k" || name == "ctrl+p":
		current.cursor = (current.cursor + len(current.options) - 1) % len(current.options)
	case name == "down" || name == "j" || name == "ctrl+n":
		current.cursor = (current.cursor + 1) % len(current.options)
	default:
		if at := slices.IndexFunc(current.options, func(o option) bool { return o.key == name }); at >= 0 {
			return m.take(current.options[at])
		}
	}
	return nil
}

func (m *model) take(chosen option) tea.Cmd {
	if chosen.next != nil {
		chosen.next.session = m.menu.session
		chosen.next.parent = m.menu
		m.menu = chosen.next
		return nil
	}
	m.choice = &chosen.choice
	m.choice.Session = m.menu.session.Entry
	return tea.Quit
}
