package picker

import (
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"session-absorb/absorb/termtext"
)

// field is a line of text that is edited at its end. The usual text input widget
// would slow the start of every command, by looking for clipboard programs.
type field string

// edit applies a key, and reports whether it changed the text.
func (f *field) edit(key tea.KeyPressMsg) bool {
	text := string(*f)
	switch key.Keystroke() {
	case "backspace", "ctrl+h":
		_, size := utf8.DecodeLastRuneInString(text)
		text = text[:len(text)-size]
	case "ctrl+w", "alt+backspace":
		text = text[:strings.LastIndexByte(strings.TrimRight(text, " "), ' ')+1]
	case "ctrl+u":
		text = ""
	default:
		text += strings.NewReplacer("\n", " ", "\t", " ").Replace(termtext.Clean(key.Text))
	}
	changed := text != string(*f)
	*f = field(text)
	return changed
}
