package redact

import "strings"

// neighbourRules find values that are known by something near them, other than a name just before.
func neighbourRules() []rule {
	return []rule{
		{anchor: " is the password", find: wordBeforePhrase},
		{anchor: " is my password", find: wordBeforePhrase},
		{anchor: " as the password", find: wordBeforePhrase},
		{anchor: " as password", find: wordBeforePhrase},
		{anchor: "AKIA", find: secretBesideKeyID},
		{anchor: "kty", find: webKeyExponent},
		printedBy("echo $"),
		printedBy("printenv "),
		printedBy("gh auth "),
	}
}

// wordBeforePhrase finds the password in "PASSWORD is the password".
func wordBeforePhrase(s string, at int) span {
	end := at
	if isOneOf(s, end-1, "\"'`") {
		end--
	}
	value := span{printable.skipBack(s, end, longestName), end}
	if isOneOf(s, value.start, "+-") { // a diff's sign
		value.start = min(value.start+1, end)
	}
	if text := value.in(s); !isPasswordLike(text) || isPlaceholder(text) || !isRandom(text) && lower.at(text, 0) {
		return none
	}
	return value
}

// secretBesideKeyID finds the secret that follows an AWS key's id, as in the CSV file that AWS hands out.
func secretBesideKeyID(s string, at int) span {
	const idLength, secretLength = 20, 40
	if !isOneOf(s, at+idLength, ",: \t") || (upper|digit).skip(s, at, idLength) != at+idLength {
		return none
	}
	start := blank.skip(s, at+idLength+1, 8)
	value := span{start, base64.skip(s, start, lookahead)}
	if value.end-start != secretLength || !isRandom(value.in(s)) {
		return none
	}
	return value
}

// webKeyExponent finds the private part of a JSON Web Key.
func webKeyExponent(s string, at int) span {
	const longestKey = 4096
	key, _, _ := strings.Cut(s[at:min(len(s), at+longestKey)], "}")
	field := strings.Index(key, `"d":`)
	if field < 0 || byteAt(s, at-1) != '"' {
		return none
	}
	return quotedValue(s, blank.skip(s, at+field+len(`"d":`), 1), name{text: "d", sense: token}, mentioned)
}

// printedBy finds a value alone on the line after a command that prints a secret's variable.
func printedBy(command string) rule {
	return rule{anchor: command, find: func(s string, at int) span {
		start := at + len(command)
		end := word.skip(s, start, longestName)
		meaning, _ := senseOf("", s[start:end])
		below, endsThere := nextLine(s, end)
		if meaning == ordinary || !endsThere || !endsLine(s, bareEnd(s, below, lookahead)) {
			return none
		}
		return valueAt(s, below, name{span: span{start, end}, text: s[start:end], sense: meaning}, mentioned)
	}}
}

// valueBeforeName finds the value of a record that gives it first: {"value": …, "name": "DB_PASSWORD"}.
func valueBeforeName(s string, n name) span {
	from := max(0, n.start-lookahead)
	opening := strings.LastIndexAny(s[from:n.start], "{}")
	if opening < 0 || s[from+opening] != '{' {
		return none
	}
	return valueField(s, n, from+opening)
}
