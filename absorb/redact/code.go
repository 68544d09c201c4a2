package redact

import "strings"

// isCode reports an unquoted value that is an expression, a variable, a type or the
// first word of a sentence.
func isCode(s string, n name, value span, how syntax) bool {
	text := value.in(s)
	if isExpression(s, value, how) {
		return true
	}
	identifier := strings.TrimLeft(text, "*&!@:")
	isArgument := isOneOf(s, value.end, ",)}]") || byteAt(s, value.end) == ';' && endsLine(s, value.end+1)
	switch {
	case how == literal:
		return isArgument && word.covers(text) && isVariable(text)
	case classesOf(text)&nonASCII != 0 && !strings.ContainsAny(text, "0123456789"):
		return how == assigned && !endsLine(s, value.end)
	case digit.covers(text):
		return how == assigned && (isArgument || n.sense != password)
	case !word.covers(identifier) || digit.at(identifier, 0):
		return how == assigned && !isPasswordLike(text) && !endsLine(s, value.end) && byteAt(s, value.start-1) != '='
	case isGenerated(identifier):
		return false
	case how == mentioned:
		return identifier != text && classesOf(identifier)&digit == 0
	case isStatement(s, n, value), isVariable(identifier):
		return true
	}
	digits := countOf(identifier, digit)
	switch {
	case isArgument, isOperator(s, value.end):
		return digits < 2 && byteAt(s, n.start-1) != ';'
	case digits > 0:
		return false
	case identifier != text, n.sense != password && len(text) < 12 && !n.isCapitals():
		return true
	case byteAt(s, n.end) == '=' && value.start == n.end+1:
		return isIndented(s, n.start) && !lower.covers(text)
	case strings.Contains(s[n.end:value.start], "="):
		isSetting := n.isCapitals() || strings.Contains(n.text, ".") || isInSection(s, n.start)
		return !isSetting || !startsLine(s, n.start) || !endsLine(s, value.end) || !isOneWord(text)
	}
	// A lone word at the end of a line is how YAML gives a password.
	return !endsLine(s, value.end) || !startsLine(s, n.start) && isAdjective(text)
}

// isInSection reports whether the [section] line of an INI file comes shortly before i.
func isInSection(s string, i int) bool {
	start := max(0, i-2*lookahead)
	for line := range strings.Lines(s[start:i]) {
		line = strings.TrimSpace(line)
		bracket := strings.IndexByte(line, '[')
		if bracket >= 0 && strings.HasSuffix(line, "]") && letter.at(line, bracket+1) && startsLine(line, bracket) {
			return true
		}
	}
	return false
}

func isOneWord(s string) bool { return letter.at(s, 0) && lower.covers(s[1:]) }

// isStatement reports an assignment that only a programming language has.
func isStatement(s string, n name, value span) bool {
	operator := strings.TrimSpace(s[n.end:value.start])
	isSpaced := operator == "=" && blank.at(s, n.end)
	isField := strings.Contains(n.text, ".") && isIndented(s, n.start)
	keyword := wordBefore(s, n.start, " ")
	return operator == ":=" || operator == "=>" || isOneOf(s, n.start-1, "$@>") ||
		hasAnyPrefix(n.text, "self.", "this.", ".") ||
		isSpaced && (byteAt(s, value.end) == ';' || isField) ||
		equalsAny(keyword, "const", "let", "var", "val", "mut", "final", "local", "string", "if")
}

func isOperator(s string, i int) bool {
	return hasAnyPrefix(s[i:], " || ", " ?? ", " + ", " ? ", " && ", " if ", " or ", " as ", " | ", " {", " }", " = ")
}

// isExpression reports a call, an index, a generic type or a path of fields.
func isExpression(s string, value span, how syntax) bool {
	start := value.end - len(strings.TrimLeft(value.in(s), "*&!@$([]"))
	end := (word | dot).skip(s[:value.end], start, lookahead)
	head := s[start:end]
	if !(letter|underscore).at(head, 0) || isGenerated(head) {
		return false
	}
	if end == value.end {
		lastDot := strings.LastIndexByte(head, '.')
		if lastDot < 0 || digit.at(head, lastDot+1) {
			return false
		}
		return hasKeyword(head) || how != literal && countOf(head[lastDot:], digit) < 2
	}
	if hasAnyPrefix(s[end:], "?.", "!.", "::", "->", "!(") || s[end] == '=' && strings.Contains(head, ".") {
		return true
	}
	bracket := strings.IndexByte("([<{", s[end])
	if bracket < 0 {
		isUnwrapped := end+1 == value.end && isOneOf(s, end, "?!")
		return isUnwrapped && how != literal && (isVariable(head) || strings.Contains(head, "."))
	}
	rest := lineAfter(s, end)
	closing := strings.LastIndexByte(rest, ")]>}"[bracket])
	if closing < 0 {
		goesOn := isOneOf(rest, len(rest)-1, "([{,") || len(rest) > lookahead/2
		return goesOn || how != literal && strings.ContainsAny(rest[1:], `"' ,`)
	}
	return closing == len(rest)-1 || isOneOf(rest, closing+1, " \t,.;:)]}[(?!\"'`\\")
}

// isVariable reports an identifier that a programmer would choose and a user would
// not: newPassword, password2 or input1, but not Password1, passw0rd or hunter2.
func isVariable(s string) bool {
	stem := strings.TrimRight(s, "0123456789")
	numbered := len(s) - len(stem)
	if numbered > 0 && equalsAny(stem, "bytes", "uint", "int", "u", "base", "sha") {
		return true
	}
	isUsualStem := len(stem) <= 2 || (commonWord | variant).has(stem) || strings.HasSuffix(stem, "ed")
	if numbered == 1 && lower.at(s, 0) && isUsualStem {
		return true
	}
	if isTerm(s) || endsWithAny(s, "Str", "String", "Type", "Field", "Input", "Array", "Buffer") && letter.covers(s) {
		return true
	}
	if !hasKeyword(s) || upper.at(s, 0) && numbered > 0 || hasPrefixFold(s, "my") || hasPrefixFold(s, "super") {
		return false
	}
	if upper.at(s, 0) && letter.covers(s) && !endsWithAny(s, "password", "secret", "token", "key", "hash") {
		return false // no type is called TopSecretValue
	}
	digits := countOf(s, digit)
	for word, end := range wordsOf(s) {
		end = underscore.skip(s, end, 1)
		number := digit.skip(s, end, len(s))
		isSize := equalsAny(s[end:number], "16", "32", "64", "256", "512")
		if algorithm.has(word) || isSize || number == end+1 && !lower.at(s, number) {
			digits -= number - end
		}
	}
	isJoined := numbered > 0 || !lower.covers(s) || hasAnyPrefix(s, "new", "old", "user", "hashed", "raw", "plain")
	return digits == 0 && isJoined
}
