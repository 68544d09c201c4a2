package codex

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// intent is what a script's literals say that it does. Nothing is evaluated, so
// a command that is pieced together at run time is known only from its event.
type intent struct {
	tools          []string // in the order in which they are named
	onlyKnownTools bool
	steps          []step
	tasks          []session.Task // the last plan
}

// step is a command or a patch.
type step struct {
	text, dir string
	isPatch   bool
}

// token is a name, a string literal or one other character.
type token struct {
	text     string
	isString bool
}

func (t token) is(text string) bool { return !t.isString && t.text == text }

// objectFields are those that matter of the innermost object.
type objectFields struct{ cmd, dir, step, status string }

func readScript(source string) intent {
	in := intent{onlyKnownTools: true}
	var key, separator token
	var field objectFields
	var inPlan bool
	for t := range tokens(source) {
		switch {
		case key.is("tools") && separator.is("."):
			in.tools = append(in.tools, t.text)
			in.onlyKnownTools = in.onlyKnownTools && (t.is(commandTool) || t.is(patchTool) || t.is(planTool))
		case t.is("]"):
			inPlan = false
		case t.isString && strings.HasPrefix(strings.TrimSpace(t.text), provider.PatchStart):
			in.steps = append(in.steps, step{text: t.text, isPatch: true})
		case t.isString && separator.is(":"):
			switch key.text {
			case "cmd":
				field.cmd = t.text
			case "workdir":
				field.dir = t.text
			case "step":
				field.step = t.text
			case "status":
				field.status = t.text
			}
		case t.is("}"):
			if field.cmd != "" {
				in.steps = append(in.steps, step{text: field.cmd, dir: field.dir})
			} else if field.step != "" {
				if !inPlan {
					in.tasks = nil
					inPlan = true
				}
				in.tasks = provider.AppendTask(in.tasks, field.step, field.status)
			}
			field = objectFields{}
		}
		key = separator
		separator = t
	}
	if !slices.Contains(in.tools, planTool) {
		in.tasks = nil
	}
	patches := slices.Contains(in.tools, patchTool)
	commands := slices.Contains(in.tools, commandTool)
	isNeverRun := func(s step) bool { return s.isPatch && !patches || !s.isPatch && !commands }
	in.steps = slices.DeleteFunc(in.steps, isNeverRun)
	return in
}

// tokens skips space and comments. A quote that is not closed, as in a regular
// expression, costs the rest of its line.
func tokens(source string) func(yield func(token) bool) {
	return func(yield func(token) bool) {
		for rest := source; rest != ""; {
			length := 1
			var t token
			switch first := rest[0]; {
			case first <= ' ':
				rest = rest[1:]
				continue
			case strings.HasPrefix(rest, "//"):
				_, rest, _ = strings.Cut(rest, "\n")
				continue
			case strings.HasPrefix(rest, "/*"):
				_, rest, _ = strings.Cut(rest[2:], "*/")
				continue
			case first == '"' || first == '\'' || first == '`':
				length = literalLength(rest)
				t = token{text: rest[:1]}
				if length > 1 && rest[length-1] == first {
					t = token{unescape(rest[1 : length-1]), true}
				}
			default:
				for isNamePart(first) && length < len(rest) && isNamePart(rest[length]) {
					length++
				}
				t.text = rest[:length]
			}
			rest = rest[length:]
			if !yield(t) {
				return
			}
		}
	}
}

func isNamePart(b byte) bool {
	return b == '_' || b == '$' || b >= utf8.RuneSelf || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

// literalLength measures up to the closing quote, or as far as there is none.
func literalLength(source string) int {
	quote := source[0]
	for i := 1; i < len(source); i++ {
		switch source[i] {
		case '\\':
			i++
		case quote:
			return i + 1
		case '\n':
			if quote != '`' {
				return i
			}
		}
	}
	return len(source)
}

func unescape(literal string) string {
	if !strings.Contains(literal, `\`) {
		return strings.Clone(literal)
	}
	var text strings.Builder
	text.Grow(len(literal))
	for {
		plain, escape, found := strings.Cut(literal, `\`)
		text.WriteString(plain)
		if !found || escape == "" {
			return jsonl.Valid(text.String())
		}
		if char, _, rest, err := strconv.UnquoteChar(literal[len(plain):], '"'); err == nil {
			text.WriteRune(char)
			literal = rest
		} else if char, ok := surrogatePair(escape); ok {
			text.WriteRune(char)
			literal = escape[len(`ud83d\ude42`):]
		} else {
			text.WriteByte(escape[0]) // \' and \` stand for themselves
			literal = escape[1:]
		}
	}
}

func surrogatePair(escape string) (rune, bool) {
	if len(escape) < len(`ud83d\ude42`) || escape[0] != 'u' || escape[5:7] != `\u` {
		return 0, false
	}
	pair, err := strconv.ParseUint(escape[1:5]+escape[7:11], 16, 32)
	return utf16.DecodeRune(rune(pair>>16), rune(pair&0xffff)), err == nil
}
