package redact

import "strings"

// A syntax is how firmly a value is tied to its name.
type syntax int

const (
	mentioned syntax = iota // in a sentence or among arguments: it must look like a secret
	assigned                // by = or :, where it may be code
	literal                 // by a flag or NAME=, where it is the value itself
)

// valueOf finds the secret that a name labels, by the syntax that follows the name.
func valueOf(s string, n name) span {
	if isNameField(s, n) {
		if value := valueField(s, n, n.end); value != none {
			return value
		}
		if value := valueBeforeName(s, n); value != none {
			return value
		}
	}
	end := afterName(s, n.end)
	mark := blank.skip(s, end, 32)
	rest := s[mark:]
	switch {
	case hasAnyPrefix(rest, "==", "!="):
		return quotedValue(s, blank.skip(s, base64Mark.skip(s, mark+1, 2), 1), n, mentioned)
	case hasAnyPrefix(rest, "||", "??", "or "): // a default
		return quotedValue(s, blank.skip(s, mark+2, 1), n, n.argumentSyntax())
	case hasAnyPrefix(rest, "::"):
		return none
	case hasAnyPrefix(rest, ":=", "=>", "?=", ":", "=", "："):
		return assignedValue(s, n, mark)
	case hasAnyPrefix(rest, ">") && mark == n.end:
		return elementText(s, n, mark+1)
	case hasAnyPrefix(rest, ",") && end > n.end:
		how := mentioned
		switch {
		case n.isFlag():
			how = literal
		case byteAt(s, n.start-2) == '(':
			how = n.argumentSyntax()
		}
		return quotedValue(s, blank.skip(s, mark+1, 2), n, how)
	case hasAnyPrefix(rest, "(") && mark == n.end:
		if hasAnyPrefix(n.text[strings.LastIndexByte(n.text, '.')+1:], "set", "Set", "with", "With") {
			return quotedValue(s, mark+1, n, assigned)
		}
		return quotedValue(s, mark+1, n, mentioned)
	case hasAnyPrefix(rest, "| ", "│ "): // a table
		return valueAt(s, blank.skip(s, mark+strings.IndexByte(rest, ' '), 32), n, mentioned)
	case hasAnyPrefix(rest, "<<< "), hasAnyPrefix(rest, "-b ") && endsWithAny(s[:n.start], "secret set "):
		return valueAt(s, mark+strings.IndexByte(rest, ' ')+1, n, literal)
	case n.isFlag() && mark > n.end:
		return flagValue(s, n, mark)
	case mark > n.end && isSetCommand(s, n):
		return valueAt(s, mark, n, literal)
	}
	if start, ok := afterType(s, mark); ok {
		return quotedValue(s, start, n, assigned)
	}
	if strings.HasPrefix(s[n.end:], "'s ") {
		return valueAt(s, n.end+len("'s "), n, mentioned)
	}
	return valueInSentence(s, n, end)
}

// isSetCommand reports a variable that is set with no equals sign, as in Docker, csh and fish.
func isSetCommand(s string, n name) bool {
	return n.isCapitals() && endsWithAny(s[:n.start], "ENV ", "setx ", "set -x ", "set -gx ", "set -Ux ")
}

// argumentSyntax tells getenv("DB_PASSWORD", "x") from fields("password", "email").
func (n name) argumentSyntax() syntax {
	if classesOf(n.text[strings.LastIndexByte(n.text, '.')+1:])&letter == upper {
		return assigned
	}
	return mentioned
}

// afterName passes what closes a name: a quote, a bracket, Markdown's stars.
func afterName(s string, i int) int {
	quote := quoteAt(s, i)
	i += len(quote)
	switch {
	case quote != "" && isOneOf(s, i, "])"):
		return i + 1
	case hasAnyPrefix(s[i:], "**", "[]"):
		return i + 2
	}
	return i
}

// afterType passes the type in `name string = value` and `name: &str = value`.
func afterType(s string, i int) (start int, ok bool) {
	end := printable.skip(s, i, longestWord)
	return end + len(" = "), end > i && strings.HasPrefix(s[end:], " = ")
}

// assignedValue finds the value after the = or : at mark.
func assignedValue(s string, n name, mark int) span {
	after := mark + 1
	switch {
	case hasAnyPrefix(s[mark:], ":**", "："):
		after = mark + 3
	case hasAnyPrefix(s[mark:], ":=", "=>", "?="):
		after = mark + 2
	}
	start := blank.skip(s, after, 32)
	isColon := s[mark] == ':'
	isTight := s[mark] == '=' && mark == n.end && after == mark+1
	before := byteAt(s, n.start-1)
	if isColon && before == '/' && byteAt(s, n.start-2) != '/' { // a file in a message
		return none
	}
	if value, ok := valueBelow(s, n, start); ok {
		return value
	}
	if typed, ok := afterType(s, start); ok && isColon {
		return quotedValue(s, typed, n, assigned)
	}
	if endsWithAny(n.text, "authorization") {
		if credentials := afterScheme(s, start); credentials > start {
			return valueAt(s, credentials, n, literal)
		}
	}
	switch {
	case isColon && byteAt(s, start) == '{' && byteAt(s, start+1) != '{':
		return valueField(s, n, start+1)
	case byteAt(s, start) == '[' && quoteAt(s, start+1) != "": // a list
		return quotedValue(s, start+1, n, mentioned)
	case isColon && byteAt(s, start) == '&' && byteAt(s, urlSafe.skip(s, start+1, longestName)) == ' ': // a YAML anchor
		return valueAt(s, urlSafe.skip(s, start+1, longestName)+1, n, assigned)
	case isColon && before == '{' && byteAt(s, n.start-2) == '$': // ${NAME:-default}
		if isOneOf(s, start, "?+") {
			return none
		}
		return valueAt(s, dash.skip(s, start, 1), n, literal)
	case isColon && start == mark+1 && quoteAt(s, start) == "": // a row of fields, or a scoped name
		return valueAt(s, start, n, mentioned)
	case isTight && start > after: // NAME= command
		return valueAt(s, start, n, mentioned)
	case isTight && (n.isFlag() || n.isCapitals() || isOneOf(s, n.start-1, "?&;#=")):
		return valueAt(s, start, n, literal)
	}
	return valueAt(s, start, n, assigned)
}

// valueBelow reports whether the line ends at i, and finds the value on the next.
func valueBelow(s string, n name, i int) (value span, ok bool) {
	how := mentioned
	switch {
	case isOneOf(s, i, "|>"): // a YAML block
		how = literal
		i = dash.skip(s, i+1, 1)
	case isOneOf(s, i, `\(`):
		i++
	}
	start, ok := nextLine(s, i)
	if !ok {
		return none, false
	}
	if strings.HasPrefix(s[start:], "```") {
		start, _ = nextLine(s, letter.skip(s, start+len("```"), longestWord))
	}
	if strings.HasPrefix(s[start:], "value:") {
		return valueField(s, n, start), true
	}
	if strings.HasPrefix(s[start:], "- ") && !strings.ContainsAny(lineAfter(s, start), ":=") { // a list
		return valueAt(s, start+len("- "), n, mentioned), true
	}
	if quote := quoteAt(s, start); quote != "" {
		value = quotedValue(s, start, n, max(how, assigned))
		if value == none || isOneOf(s, value.end+len(quote), ":=") { // the next key
			return none, true
		}
		return value, true
	}
	line := lineAfter(s, start)
	key, _, hasEquals := strings.Cut(strings.TrimRight(line, "="), "=")
	if hasEquals && (urlSafe|dot).covers(key) || strings.ContainsAny(line, " \t") || endsWithAny(line, ":", ",", ";") {
		return none, true
	}
	if how == mentioned && isIndented(s, start) && startsLine(s, n.start) {
		how = assigned
	}
	value = valueAt(s, start, n, how)
	if value != none && how == literal {
		value.end = wrappedEnd(s, value.end)
	}
	return value, true
}

// wrappedEnd follows a long value over the further lines of its block.
func wrappedEnd(s string, end int) int {
	for {
		start, ok := nextLine(s, end)
		next := (base64 | urlSafe).skip(s, start, lookahead)
		if !ok || !isIndented(s, start) || !endsLine(s, next) || !isRandom(s[start:next]) {
			return end
		}
		end = next
	}
}

// elementText finds the text of an XML element.
func elementText(s string, n name, i int) span {
	if !isOneOf(s, n.start-1, "<:") {
		return none
	}
	start, _ := nextLine(s, i)
	end := bareEnd(s, start, lookahead)
	closing, _ := nextLine(s, end)
	if !strings.HasPrefix(s[closing:], "</") {
		return none
	}
	return valueAt(s, start, n, literal)
}

// flagValue finds the argument after a long flag, unless the line is help text.
func flagValue(s string, n name, start int) span {
	if byteAt(s, start) == '\\' {
		if below, ok := nextLine(s, start+1); ok {
			return valueAt(s, below, n, literal)
		}
	}
	end := printable.skip(s, start, longestWord)
	next := s[start:end]
	isHelp := blank.at(s, start-2) || next != "" && upper.covers(next) || sentenceWord.has(next) ||
		equalsAny(next, "option", "options", "flag", "flags", "argument", "parameter", "instead")
	if isHelp || byteAt(s, lower.skip(s, start, 8)) == '=' {
		return valueAt(s, start, name{span: n.span, text: n.text, sense: doubtful}, mentioned)
	}
	return valueAt(s, start, n, literal)
}

// afterScheme passes the first word of an Authorization header.
func afterScheme(s string, i int) int {
	start := i + len(quoteAt(s, i))
	end := letter.skip(s, start, 10)
	isScheme := equalsAny(s[start:end], "bearer", "basic", "token", "bot", "apikey", "key", "ssws", "negotiate")
	if isScheme && byteAt(s, end) == ' ' {
		return end + 1
	}
	return i
}

// isNameField reports a name that is itself the value of a field, as in
// {"name": "DB_PASSWORD", "value": …}.
func isNameField(s string, n name) bool {
	start := n.start
	if byteAt(s, start-1) == '/' {
		start = (urlSafe | base64Mark).skipBack(s, start, longestName)
	}
	field := wordBefore(s, start, ` :=>"'\`)
	return endsWithAny(field, "name", "key") || equalsAny(field, "variable", "output", "set", "id")
}

// valueField finds the field that holds the value in the record that goes on at i.
func valueField(s string, n name, i int) span {
	for limit := min(len(s), i+lookahead); i < limit && s[i] != '}'; i++ {
		if !letter.at(s, i) {
			continue
		}
		field := span{dash.skipBack(s, i, 2), urlSafe.skip(s, i, longestWord)}
		text := s[i:field.end]
		isClosing := byteAt(s, i-1) == '/'
		switch {
		case isClosing:
		case equalsAny(text, "name", "key", "valueFrom", "ParameterKey", "variable"):
			return none
		case equalsAny(text, "value", "ParameterValue", "default", "secret-string"),
			text == "body" && field.start < i, text == "string" && byteAt(s, i-1) == '<':
			n.span = field
			return fieldValue(s, n)
		}
		i = field.end - 1
	}
	return none
}

// fieldValue reads the value of the field at n's span, in the sense of n's text.
func fieldValue(s string, n name) span {
	mark := blank.skip(s, afterName(s, n.end), 32)
	switch {
	case isOneOf(s, mark, ":="):
		start := blank.skip(s, mark+1, 32)
		if byteAt(s, start) == '{' || strings.Contains(lineAfter(s, start), "value") || isOneOf(s, start, "\r\n") {
			return valueAt(s, start, n, assigned)
		}
		return assignedValue(s, n, mark)
	case byteAt(s, mark) == '>':
		return elementText(s, n, mark+1)
	case s[n.start] == '-':
		return valueAt(s, mark, n, literal)
	}
	return none
}
