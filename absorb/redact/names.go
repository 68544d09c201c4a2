package redact

import "strings"

// A sense is what a name says about its value. The weaker it is, the more the
// value itself must look like a secret.
type sense int

const (
	ordinary   sense = iota
	doubtful         // key, token_2: often no secret at all
	credential       // token, secret, api_key
	password
)

// A setting is how a value is tied to its name.
type setting int

const (
	loose    setting = iota // by a space or a comma, as in prose
	assigned                // by = or :, where it may be code
	literal                 // by a flag or NAME=, where it is the value itself
)

var keywords = [...]string{"pass", "pwd", "secret", "token", "key", "auth", "credential", "sig"}

func nameRules() (rules []rule) {
	for _, keyword := range keywords {
		rules = append(rules, rule{anchor: keyword, anyCase: true, find: namedValue})
	}
	return rules
}

const longestName = 64

// namedValue finds the value of the name that has a keyword at the position.
func namedValue(s string, at int) span {
	nameEnd := urlSafe.skip(s, at, longestName)
	start, how, found := afterName(s, nameEnd)
	if !found {
		return none
	}
	nameStart := urlSafe.skipBack(s, at, longestName)
	if byteAt(s, nameStart-1) == '\\' && nameStart < at {
		nameStart++
	}
	name := s[nameStart:nameEnd]
	isFlag := name[0] == '-'
	if how == loose && !isFlag && quoteAt(s, start) == "" && alnum.skip(s, start, 20) == lower.skip(s, start, 20) && !(symbol|dash).at(s, lower.skip(s, start, 20)) {
		return none // most prose ends here
	}
	meaning := senseOf(name)
	if meaning == ordinary {
		return none
	}
	isCapitals := classesOf(name)&lower == 0
	isTight := s[nameEnd] == '=' && start == nameEnd+1
	switch before := byteAt(s, nameStart-1); {
	case name == "PASS" && s[nameEnd] == ':', // a test's result
		before == '/' && s[nameEnd] == ':', // a file in a message
		restates(s, start, name):
		return none
	case before == '$' || before == '/' && !isTight:
		how = min(how, assigned)
		if before == '/' || s[nameEnd] == ':' {
			how = loose // a path, or the default in ${NAME:-value}
		}
	case s[nameEnd] == ':' && start == nameEnd+1 && letter.at(s, start), // a row of fields, or a scoped name
		s[nameEnd] == ' ' && quoteAt(s, start) == "" && isStatement(s, nameStart, start):
		how = loose
	case isFlag && (isTight || how == loose && !isWordInSentence(s, start)),
		isTight && (isCapitals || before == '?' || before == '&' || before == ';'),
		isCapitals && meaning == password && quoteAt(s, start) == "'":
		how = literal
	}
	if endsWithAny(name, "authorization") {
		start = afterScheme(s, start)
		if s[start-1] == ' ' && letter.at(s, start-2) && how != loose {
			return valueAt(s, start, credential, literal)
		}
	}
	return valueAt(s, start, meaning, how)
}

// restates spots a value that only spells its name again, as an enumeration does.
func restates(s string, start int, name string) bool {
	start += len(quoteAt(s, start))
	end := urlSafe.skip(s, start, longestName)
	if (symbol|base64Mark).at(s, end) && strings.IndexByte(",;)", s[end]) < 0 {
		return false
	}
	i, j := start, 0
	for ; ; i, j = i+1, j+1 {
		i, j = (underscore|dash).skip(s[:end], i, longestName), (underscore|dash).skip(name, j, longestName)
		if i == end || j == len(name) {
			return i == end && j == len(name)
		}
		if s[i]|0x20 != name[j]|0x20 {
			return false
		}
	}
}

// isStatement tells `self.password = word` from a line of an INI file.
func isStatement(s string, nameStart, start int) bool {
	line := lineBefore(s, nameStart)
	return strings.HasSuffix(s[:start], " = ") && !printable.at(s, lower.skip(s, start, longestName)) &&
		endsWithAny(line, "self.", "this.", ", ", "    ", "\t")
}

// isWordInSentence spots help text: "--password  Password for the user".
func isWordInSentence(s string, start int) bool {
	end := letter.skip(s, start, 20)
	if classesOf(s[start:end]) == upper && !printable.at(s, end) {
		return true
	}
	return blank.at(s, start-2) || byteAt(s, end) == ' ' && letter.at(s, end+1) && end-start <= 6 ||
		equalsAny(s[start:end], "option", "options", "flag", "flags", "argument", "parameter", "instead")
}

func senseOf(name string) sense {
	name = strings.TrimRight(name, "0123456789_")
	switch {
	case endsWithAny(name, "password", "passwd", "passphrase", "_pass", "-pass", "_pwd", "dbpass", "sshpass", "requirepass"):
		if containsAny(name, "first", "second", "-no-") {
			return doubtful
		}
		return password
	case containsAny(name, "public", "pubkey", "publishable", "page", "cache", "idempot", "author_", "design", "assign"):
		return ordinary
	case endsWithAny(name, "secret", "token", "authorization", "_auth", "credential", "credentials", "secret_key_base"),
		endsWithAny(name, "key") && endsWithAny(strings.TrimRight(name[:len(name)-3], "_-"),
			"api", "secret", "access", "private", "account", "signing", "encryption", "master", "auth", "license", "subscription", "app", "client", "role", "admin"),
		strings.HasSuffix(name, "_KEY"), equalsAny(name, "pwd", "pass"):
		return credential
	case endsWithAny(name, "key", "auth", "key-data"), equalsAny(name, "sig", "x-amz-signature"):
		return doubtful
	case endsWithAny(name, "id", "name", "file", "path", "url", "uri", "hash", "type", "arn"):
		return ordinary
	case containsAny(name, "password", "secret", "token", "api_key", "apikey"):
		return doubtful
	}
	return ordinary
}

// afterName passes what ties a name to its value.
func afterName(s string, i int) (start int, how setting, found bool) {
	quote := quoteAt(s, i)
	i += len(quote)
	if quote != "" && byteAt(s, i) == ']' {
		i++
	}
	if strings.HasPrefix(s[i:], "**") {
		i += 2
	}
	mark := blank.skip(s, i, 32)
	rest := s[mark:]
	switch {
	case rest == "", strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"):
		return 0, 0, false
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, "?="):
		return blank.skip(s, mark+2, 32), assigned, true
	case strings.HasPrefix(rest, ":**"):
		return blank.skip(s, mark+3, 32), assigned, true
	case rest[0] == ':':
		return afterType(s, blank.skip(s, mark+1, 32)), assigned, true
	case rest[0] == '=':
		if mark == i && quote == "" {
			return mark + 1, assigned, true // in NAME= command, the value is empty
		}
		return blank.skip(s, mark+1, 32), assigned, true
	case rest[0] == '>' && mark == i:
		end := printable.skip(s, mark, lookahead)
		return mark + 1, assigned, strings.Contains(s[mark:end], "</")
	case rest[0] == ',' && quote != "":
		start = blank.skip(s, mark+1, 2)
		return start, loose, quoteAt(s, start) != ""
	case rest[0] == '\n':
		start = blank.skip(s, mark+1, 32) // Kubernetes: name, then value
		if strings.HasPrefix(s[start:], "value: ") {
			return start + len("value: "), assigned, true
		}
		return 0, 0, false
	case quote != "" && strings.HasPrefix(rest, "value="): // XML: key="NAME" value="…"
		return mark + len("value="), assigned, true
	case mark > i && strings.HasPrefix(rest, "is "):
		return mark + len("is "), loose, true
	}
	return mark, loose, mark > i && quote == ""
}

// afterType passes the annotation in `name: type = value`.
func afterType(s string, i int) int {
	if end := letter.skip(s, i+1, 12); end <= len(s) && strings.HasPrefix(s[end:], " = ") {
		return end + len(" = ")
	}
	return i
}

// afterScheme passes the first word of an Authorization header.
func afterScheme(s string, i int) int {
	start := i + len(quoteAt(s, i))
	end := letter.skip(s, start, 10)
	if byteAt(s, end) == ' ' && equalsAny(s[start:end], "bearer", "basic", "token", "bot", "apikey", "key", "negotiate") {
		return end + 1
	}
	return i
}
