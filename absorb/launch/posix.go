package launch

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"session-absorb/absorb/host"
)

func posixLine(p Plan) string {
	if p.Dir == "" {
		return quoteAll(p.Argv)
	}
	return "cd " + quote(p.Dir) + " && " + quoteAll(p.Argv)
}

// posixScript runs the plan with the caller's variables, which a terminal's
// server may lack: PATH, a CLI's own folder, its key. It is one block, so a part
// of it runs nothing. After a failure it waits, or the window would close on the
// message.
func posixScript(env host.Env, p Plan) string {
	var script strings.Builder
	script.WriteString("{\n")
	for _, pair := range env.Vars {
		if name, value, _ := strings.Cut(pair, "="); syntax.ValidName(name) && isInheritable(name) {
			// Under "command", a name that this shell keeps read-only is not fatal.
			fmt.Fprintf(&script, "command export %s=%s 2>/dev/null\n", name, quote(value))
		}
	}
	for _, name := range p.Unset {
		if syntax.ValidName(name) {
			fmt.Fprintf(&script, "unset %s\n", name)
		}
	}
	fmt.Fprintf(&script, `trap : INT QUIT
[ -t 1 ] && printf '\033]2;%%s\007' %s
%s && exit
printf '\nExit status %%s. Press Enter to close.' "$?"
read -r _
exit 1
}
`, quote(p.Title), posixLine(p))
	return script.String()
}

// isInheritable reports whether a variable means the same in another terminal. Agents
// also set some to keep a command's output plain, which no person wants.
func isInheritable(name string) bool {
	const ownPrefixes = "TERM TMUX ZELLIJ WEZTERM_ KITTY_ ITERM_ LC_TERMINAL WT_ " +
		"GNOME_TERMINAL_ KONSOLE_ ALACRITTY_ GHOSTTY_ XTERM_ TILIX_ PTYXIS_ VTE_ VSCODE_"
	const ownNames = "_ PWD OLDPWD SHLVL IFS OPTIND LINES COLUMNS COLORTERM COLORFGBG WINDOWID STY " +
		"WINDOW GPG_TTY SSH_TTY NO_COLOR PAGER GIT_PAGER GH_PAGER GIT_EDITOR"
	for prefix := range strings.FieldsSeq(ownPrefixes) {
		if strings.HasPrefix(name, prefix) {
			return false
		}
	}
	return !slices.Contains(strings.Fields(ownNames), name)
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

// quote returns a word that sh, bash, zsh and fish all read back as s, and that is
// safe to print. syntax.Quote will not do: an interactive shell expands ! in its
// double quotes, and fish reads backslashes in its single ones.
func quote(s string) string {
	if isBare(s, "-_./:,+@") {
		return s
	}
	var word strings.Builder
	word.WriteByte('\'')
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '\'' || r == '\\':
			word.WriteString(`'\` + s[:1] + `'`)
		case r != '\n' && r != '\t' && unicode.IsControl(r):
			word.WriteString(`'$(printf '`) // fish misreads what follows a quoted substitution
			for _, b := range []byte(s[:size]) {
				fmt.Fprintf(&word, `\%03o`, b)
			}
			word.WriteString(`')'`)
		default:
			word.WriteString(s[:size])
		}
		s = s[size:]
	}
	return word.String() + "'"
}

// isBare reports a word of ASCII letters, digits and the given marks.
func isBare(s, marks string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(marks, r)
	})
}
