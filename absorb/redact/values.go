package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// valueAt returns the value that starts at the position, if it is a secret.
func valueAt(s string, start int, n name, how syntax) span {
	if start >= len(s) {
		return none
	}
	if quote := afterStringPrefix(s, start); quoteAt(s, quote) != "" {
		return quotedValue(s, quote, n, how)
	}
	if strings.HasPrefix(s[start:], "**") && alnum.at(s, start+2) { // Markdown
		start += 2
	}
	if phrase := phraseAt(s, start, n, how); phrase != none {
		return phrase
	}
	head := span{start, bareEnd(s, start, lookahead)}
	goesOn := isOneOf(s, head.end, "&;,") && alnum.at(s, head.end+1)
	if goesOn && how == literal && n.isCapitals() && startsLine(s, n.start) {
		head.end = printable.skip(s, head.end, lookahead) // a .env file has one setting a line
	}
	if head.end-start < shortestValue {
		return none
	}
	if how == assigned {
		if value := wrappedValue(s, head, n); value != none {
			return value
		}
	}
	isUnspacedName := strings.ContainsFunc(n.text, isUnspaced)
	if i := strings.IndexFunc(head.in(s), isUnspaced); i >= 0 && (how == mentioned || i > 0 && isUnspacedName) {
		head.end = start + i // the sentence goes on
	}
	if !n.accepts(head.in(s), how) || isCode(s, n, head, how) {
		return none
	}
	if head.end-start >= lookahead-longestWord {
		head.end = max(head.end, bareEnd(s, start, len(s)))
	}
	return head
}

// afterStringPrefix passes the b of b"…", and its like.
func afterStringPrefix(s string, i int) int {
	if isOneOf(s, i, "bruNLE@$") && quoteAt(s, i+1) != "" {
		return i + 1
	}
	return i
}

// quotedValue returns the text of the string at i, if it is a secret.
func quotedValue(s string, i int, n name, how syntax) span {
	quote := quoteAt(s, i)
	if quote == "" {
		return none
	}
	start := i + len(quote)
	if strings.HasPrefix(s[start:], quote+quote) { // triple quotes
		start += 2 * len(quote)
	}
	value := s[start:quotedEnd(s, start, quote, lookahead)]
	// Such a quote closes a string, as in print("Password: " + name).
	if isOneOf(value, 0, " ,;:)]}+.>") && !isGenerated(value) {
		return none
	}
	if quote == "`" && classesOf(value)&blank != 0 { // a command
		return none
	}
	if quote == "'" && strings.HasPrefix(value, "$") && lower.covers(value[1:]) && !hasKeyword(value) {
		value = value[1:] // single quotes expand no variable
	}
	after := min(len(s), start+len(value)+len(quote))
	if hasAnyPrefix(value, maskPrefix) && hasAnyPrefix(s[after:], " -> ") {
		return quotedValue(s, after+len(" -> "), n, how) // a plan's old and new value
	}
	isTranslation := how == assigned && !n.isCapitals() && isCaption(value) &&
		endsWithAny(strings.TrimRight(s[:i], " "), ":", "=>")
	if isTranslation || !n.accepts(value, how) {
		return none
	}
	return span{start, quotedEnd(s, start, quote, len(s))}
}

// wrappedValue finds the string in a conversion such as []byte("…").
func wrappedValue(s string, head span, n name) span {
	if !strings.HasSuffix(head.in(s), "(") {
		return none
	}
	return quotedValue(s, head.end, n, mentioned)
}

// phraseAt finds a password of several words that fills the rest of its line.
func phraseAt(s string, start int, n name, how syntax) span {
	if n.sense != password || how == mentioned || n.isVague || byteAt(s, lower.skip(s, start, longestWord)) != ' ' {
		return none
	}
	line := lineAfter(s, start)
	words := strings.Count(line, " ") + 1
	// After NAME= a command may follow, so only an app password's four groups count.
	isGrouped := words == 4 && len(line) == 19 && line[4] == ' ' && line[9] == ' ' && line[14] == ' '
	isListed := words >= 4 && (how == assigned && byteAt(s, n.end) == ':' || containsAny(n.text, "mnemonic", "phrase"))
	if !isGrouped && !isListed || !(lower | blank).covers(line) || isSentence(line) || !startsLine(s, n.start) {
		return none
	}
	return span{start, start + len(line)}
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

// bareEnd finds the end of an unquoted value. Punctuation belongs to it unless it
// trails or starts the next field, because passwords hold punctuation too.
func bareEnd(s string, start, limit int) int {
	i := start
	for end := min(len(s), start+limit); i < end; {
		size := 1
		if nonASCII.at(s, i) {
			var r rune
			r, size = utf8.DecodeRuneInString(s[i:])
			if unicode.IsSpace(r) || unicode.IsPunct(r) && !strings.ContainsRune("§¡¿", r) || r == '│' {
				break
			}
		} else if endsBareValue(s, i) {
			break
		}
		i += size
	}
	return start + len(strings.TrimRight(strings.TrimSuffix(s[start:i], "**"), ".,;:)]}"))
}

func endsBareValue(s string, i int) bool {
	switch s[i] {
	case '&', ';', ',':
		next := urlSafe.skip(s, i+1, 32)
		return next > i+1 && isOneOf(s, next, "=:") || s[i] == '&' && byteAt(s, i+1) == '&' ||
			s[i] == ';' && byteAt(s, next) == ' ' && isOneOf(s, letter.skip(s, next+1, 12), "=")
	case '<':
		return byteAt(s, i+1) == '/'
	case '\'', '\\':
		return !alnum.at(s, i-1) || !alnum.at(s, i+1)
	}
	return !printable.at(s, i)
}

const shortestValue = 4

// mayNameHash reports a value under a doubtful name that is more often an id, a
// checksum or a public signature than a secret.
func (n name) mayNameHash(value string, how syntax) bool {
	if endsWithAny(n.text, "sig", "signature") {
		return how != literal // in a URL, it grants access
	}
	if classesOf(value)&letter == letter {
		return false
	}
	// Commits and most checksums are longer than the 32 digits of an API key.
	isBare := equalsAny(n.text, "key") && how != literal && (how != mentioned || len(value) != 32)
	return isBare || !endsWithAny(n.text, "key", "salt", "_pat", "auth", "pepper") && !n.isCapitals()
}

// accepts judges a value by how it looks, for this name and syntax.
func (n name) accepts(value string, how syntax) bool {
	if utf8.RuneCountInString(value) < shortestValue {
		return false
	}
	if n.isVague && (len(value) < 8 || how != literal && n.text != "pass") {
		how = mentioned
	}
	seen := classesOf(value)
	var likely bool
	switch {
	case n.isCapitals() && isScrambled(value):
		return !strings.Contains(value, maskPrefix)
	case n.sense == doubtful:
		likely = len(value) >= 16 && isGenerated(value) && !n.mayNameHash(value, how)
	case n.sense == token && how == mentioned:
		likely = len(value) >= 16 && isGenerated(value)
	case n.sense == token && how == assigned:
		likely = isGenerated(value) ||
			len(value) >= 8 && seen&dot == 0 && countOf(value, digit) > 1 && isPasswordLike(value)
	case n.sense == token:
		likely = seen&blank == 0 && (len(value) >= 6 && !digit.covers(value) || len(value) >= 12)
	case how == mentioned:
		likely = isPasswordLike(value) && (!n.isVague || !isNumbered(value))
	default:
		likely = seen&(alnum|nonASCII) != 0 && (how == literal || !isLabel(value))
	}
	return likely && !isPlaceholder(value) && !isLocation(value) && !n.restates(value)
}
