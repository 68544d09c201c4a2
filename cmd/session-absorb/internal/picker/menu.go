package picker

import (
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"session-absorb/absorb/provider"
)

// A menu offers options or, if it has a flag, asks for that flag's text.
type menu struct {
	session row
	title   string
	options []option
	cursor  int

	args     []string
	flag     string
	optional bool
	text     field

	parent *menu
}

// An option leads to a command line, or else to a further menu.
type option struct {
	key, name, help string
	args            []string
	next            *menu
}

func actionMenu(r row, providers []provider.Provider) *menu {
	command := func(name string, flags ...string) []string {
		return append([]string{name, "--source=" + string(r.Source), "--session=" + r.ID}, flags...)
	}
	targets := &menu{title: "Transfer it to"}
	for i, p := range providers {
		cli := p.CLI()
		targets.options = append(targets.options, option{key: strconv.Itoa(i + 1), name: cli.Name, args: command("transfer", "--to="+string(cli.Source), "--resume")})
	}
	show := option{key: "p", name: "print", help: "its details", args: command("show")}
	if r.hit != nil {
		turn := strconv.Itoa(r.hit.Turn)
		show.help, show.args = "turn "+turn, command("show", "--turn="+turn)
	}
	return &menu{session: r, title: "What next?", options: []option{
		{key: "d", name: "digest", help: "print where it stands", args: command("digest")},
		{key: "a", name: "ask", help: "find the turns that answer a question", next: &menu{title: "Your question", args: command("ask"), flag: "--question="}},
		{key: "b", name: "brief", help: "save a Markdown page", args: command("brief")},
		{key: "f", name: "fork", help: "open a copy in a new terminal", args: command("launch")},
		{key: "r", name: "resume", help: "carry on in this terminal", args: command("resume")},
		{key: "h", name: "hand off", help: "leave it in the inbox", next: &menu{title: "What is pending? Leave it empty for the open tasks", args: command("handoff"), flag: "--pending=", optional: true}},
		{key: "t", name: "transfer", help: "move it to another CLI, and resume there", next: targets},
		show,
	}}
}

func (m *model) pressInMenu(key tea.KeyPressMsg) tea.Cmd {
	current, name := m.menu, key.String()
	switch {
	case name == "esc":
		m.menu = current.parent
	case current.flag != "" && name != "enter":
		current.text.edit(key)
	case current.flag != "" && strings.TrimSpace(string(current.text)) != "":
		return m.take(option{args: append(current.args, current.flag+string(current.text))})
	case current.flag != "":
		if current.optional {
			return m.take(option{args: current.args})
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
		chosen.next.session, chosen.next.parent = m.menu.session, m.menu
		m.menu = chosen.next
		return nil
	}
	m.choice = &Choice{Session: m.menu.session.Entry, Args: chosen.args}
	return tea.Quit
}
