package redact

import (
	"strings"
	"unicode/utf8"
)

// valueAt returns the value that starts at the position, if it is a secret.
func valueAt(s string, start int, meaning sense, how setting) span {
	if quote := quoteAt(s, start); quote != "" {
		start += len(quote)
		value := s[start:quotedEnd(s, start, quote, lookahead)]
		// Such a quote closes a string, as in print("Password: " + name).
		if value == "" || strings.IndexByte(" ,;:)]}", value[0]) >= 0 || !isSecretText(value, meaning, how) {
			return none
		}
		return span{start, quotedEnd(s, start, quote, len(s))}
	}
	head := bareValue(s, start, lookahead)
	value := s[start:head.end]
	if !isSecretText(value, meaning, how) || isCode(value, s[head.end:], meaning, how) {
		return none
	}
	return bareValue(s, start, len(s))
}

// quotedEnd finds the closing quote, or else the end of the line.
func quotedEnd(s string, i int, quote string, limit int) int {
	for end := min(len(s), i+limit); i < end; i++ {
		if s[i] == '\n' || s[i] == '\r' || strings.HasPrefix(s[i:], quote) {
			break
		}
		if s[i] == '\\' {
			i += max(len(quoteAt(s, i))-1, 1)
		}
	}
	return min(i, len(s))
}

// bareValue reads an unquoted value. Punctuation belongs to it unless it trails
// or starts the next field, because passwords hold punctuation too.
func bareValue(s string, start, limit int) span {
	i := start
	for end := min(len(s), start+limit); i < end && printable.at(s, i); i++ {
		if c := s[i]; c == '&' || c == ';' || c == ',' {
			next := urlSafe.skip(s, i+1, 32)
			if byteAt(s, next) == '=' || byteAt(s, next) == ':' || byteAt(s, i+1) == '&' {
				break
			}
		} else if c == '<' && byteAt(s, i+1) == '/' {
			break
		}
	}
	return span{start, start + len(strings.TrimRight(s[start:i], ".,;:)]}"))}
}

const shortestValue = 3

// isSecretText judges a value by how it looks, for a name of the given sense.
func isSecretText(value string, meaning sense, how setting) bool {
	if len(value) < shortestValue {
		return false
	}
	seen := classesOf(value)
	var likely bool
	switch {
	case meaning == password && how == loose:
		likely = len(value) >= 6 && seen&blank == 0 && seen&letter != 0 && seen&digit != 0 && !isPath(value) && !isPhrase(value+"00")
	case meaning == password:
		likely = len(value) > shortestValue && (seen&alnum != 0 || how == literal && value[0] >= utf8.RuneSelf) && (seen&blank == 0 || !isSentence(value))
	case seen&blank != 0:
	case meaning == doubtful || how == loose:
		likely = len(value) >= 20 && seen&alnum == alnum && (urlSafe | base64Mark | dot | symbol).covers(value) && isRandom(value) && !isPath(value) && !strings.ContainsAny(value, "([{:<")
	case how == literal:
		likely = len(value) >= 6 && seen&letter != 0 || len(value) >= 16
	default:
		likely = len(value) >= 8 && seen&letter != 0 && seen&digit != 0 || len(value) >= 16 && letter.covers(value)
	}
	return likely && !isPlaceholder(value) && !isLocation(value) && !isConstant(value)
}

// isConstant reports a number or a character as source code spells it.
func isConstant(s string) bool {
	s = strings.TrimPrefix(s, "-")
	return strings.HasPrefix(s, "0x") && len(s) <= 18 || strings.HasPrefix(s, `\u`) && len(s) <= 12
}

// isCode reports an unquoted value that is an expression, a type or a word of
// prose, given the text that follows it.
func isCode(value, after string, meaning sense, how setting) bool {
	expression := strings.TrimLeft(value, "*&!@:")
	end := (word | dot).skip(expression, 0, len(expression))
	name := expression[:end]
	if how == loose && expression != value && end == len(expression) && !isRandom(name) || value[0] == ':' && how != literal {
		return true // a pointer's type, or a symbol
	}
	if end < len(expression) {
		opens := strings.IndexByte("([<{", expression[end]) >= 0 || strings.HasPrefix(expression[end:], "?.") ||
			strings.HasPrefix(expression[end:], "::") || strings.HasPrefix(expression[end:], "->") || strings.HasPrefix(expression[end:], "!(")
		return opens && !isRandom(name) && (how != literal || strings.Contains(name, ".") || !printable.at(expression, end+1) || strings.HasPrefix(after, ")"))
	}
	isDotted := strings.Contains(name, ".")
	switch {
	case how == literal:
		return isDotted && containsAny(name, keywords[:]...)
	case isRandom(name):
		return false
	case isDotted:
		return meaning != password || classesOf(name)&digit == 0 || containsAny(name, keywords[:]...)
	case classesOf(name)&digit != 0:
		return meaning != password && classesOf(name)&underscore != 0 && containsAny(name, keywords[:]...)
	}
	// A lone plain word at the end of a line is how YAML and INI give a password.
	endsLine := after == "" || strings.IndexByte("\r\n\\\"'", after[0]) >= 0
	return meaning != password || !lower.covers(value) || !endsLine
}

// isRandom reports text that changes between letters, capitals and digits more
// often than names do.
func isRandom(s string) bool {
	changes := 0
	for i := 1; i < len(s); i++ {
		a, b := classes[s[i-1]], classes[s[i]]
		if a != b && a&alnum != 0 && b&alnum != 0 && (a != upper || b != lower) {
			changes++
		}
	}
	return changes >= 3 && changes*5 >= len(s)
}

func isSentence(s string) bool {
	return classesOf(s)&stop != 0 || containsAny(s, "pass", " the ", " is ", " must ", "enter ", " + ") || strings.HasSuffix(s, ".")
}

func isPath(s string) bool {
	return strings.ContainsAny(s, "/.") && !isRandom(s)
}

// isLocation reports where a secret is kept, as opposed to the secret.
func isLocation(s string) bool {
	return strings.Contains(s, "://") || strings.HasPrefix(s, "~/") || strings.HasPrefix(s, "./") || strings.HasPrefix(s, "../") ||
		s[0] == '/' && !isRandom(s) || endsWithAny(s, ".pem", ".json", ".key", ".txt")
}

// isReference reports a variable, a template field or a mask at the start of s.
func isReference(s string) bool {
	if s == "" {
		return true
	}
	switch s[0] {
	case '$':
		name := s[1:word.skip(s, 1, longestName)]
		return !digit.at(name, 0) && !isRandom(name) || len(s) == 2
	case '%':
		return !digit.at(s, 1) && (len(s) <= 3 || s[1] == '(' || s[1] == 's' && !alnum.at(s, 2) || strings.HasSuffix(s, "%"))
	case '#', '\\':
		return byteAt(s, 1) == '{' || byteAt(s, 1) == '$'
	case '<', '{', '[', '(':
		return true
	case '-':
		return byteAt(s, 1) == '-' || !isRandom(s)
	}
	return false
}

// isFiller reports what documentation puts in the place of a key.
func isFiller(s string) bool {
	return containsAny(s, "xxxxx", "your_", "your-", "yourapi", "yourpass", "placeholder", "redacted", "_here", "-here", "***", "...", "…")
}

func isPlaceholder(s string) bool {
	if isReference(s) || isFiller(s) || strings.Contains(s, "${") || strings.Contains(s, "{{") {
		return true
	}
	if (upper | underscore).covers(s) && (strings.Contains(s, "_") || containsAny(s, keywords[:]...)) {
		return true // the name of a variable
	}
	return equalsAny(s, "password", "passwd", "pass", "pwd", "secret", "token", "changeme", "example", "xxx", "xxxx", "todo", "value",
		"true", "false", "null", "none", "undefined", "empty", "required", "optional", "hidden", "prompt", "stdin", "text", "input",
		"string", "bytes", "bool", "boolean", "number", "varchar", "unknown", "include", "same-origin", "current-password", "new-password")
}
