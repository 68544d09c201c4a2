package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// sentenceReach is how far after its noun a sentence may give the value.
const sentenceReach = 72

// valueInSentence finds the value right after a noun, or after a word that links
// the two: "the password for staging is …", "密码是…".
func valueInSentence(s string, n name, i int) span {
	if !blank.at(s, i) && !nonASCII.at(s, i) || equalsAny(n.text, "pass") && !strings.HasPrefix(s[i:], " is ") {
		return none
	}
	if n.text == "secret" || n.text == "secrets" { // mostly a stored object, called by its name
		n.sense = token
	}
	reach := sentenceReach
	if n.sense == doubtful {
		reach = len(" is now ")
	}
	link := ""
	isLinked := true
	for limit := min(len(s), i+reach); i < limit; {
		i = blank.skip(s, i, 32)
		end := wordEnd(s, i)
		if isLinked && !sentenceWord.has(s[i:end]) {
			if value := linkedValue(s, n, i, link); value != none {
				return value
			}
		}
		if end == i {
			break
		}
		link = s[i:end]
		isLinked = linkWord.has(link)
		i = end
	}
	return none
}

func linkedValue(s string, n name, start int, link string) span {
	if link == ":" || link == "：" {
		if value, ok := valueBelow(s, n, start); ok {
			return value
		}
	}
	isStated := link == "" || equalsAny(link, "is", "by", "to")
	if quote := quoteAt(s, start); isStated && quote != "" && quote != "`" {
		return quotedValue(s, start, n, assigned)
	}
	end := lower.skip(s, start, longestWord)
	endsSentence := endsLine(s, end) || byteAt(s, end) == '.' && !printable.at(s, end+1)
	if n.text == "password" && end-start >= 6 && endsSentence && !isAdjective(s[start:end]) {
		isNetrc := link == "" && strings.Contains(s[max(0, start-lookahead):start], "login ") && endsLine(s, end) &&
			strings.Contains(s[max(0, start-lookahead):start], "machine ")
		if isNetrc || endsWithAny(s[:start], " is ", " is: ") {
			return valueAt(s, start, n, literal)
		}
	}
	return valueAt(s, start, n, mentioned)
}

// isAdjective tells "the password is outdated" from "the password is swordfish".
func isAdjective(word string) bool {
	return hasAnyPrefix(word, "un", "in", "re") || endsWithAny(word,
		"ed", "ing", "ble", "ly", "ive", "al", "ent", "ant", "ary", "ory", "ous", "less", "ic", "ete", "en", "where")
}

// wordEnd returns the end of the word or link mark at i, or i where the sentence
// ends. In a script without spaces, each character counts as a word.
func wordEnd(s string, i int) int {
	first, size := utf8.DecodeRuneInString(s[i:])
	if isUnspaced(first) || strings.ContainsRune(":=–—：", first) {
		return i + size
	}
	end := i
	for end < min(len(s), i+longestName) {
		r, size := utf8.DecodeRuneInString(s[end:])
		isInner := strings.ContainsRune(".@'/", r) && alnum.at(s, end+1)
		isQuote := strings.ContainsRune("`'\"()", r) && end > i == !alnum.at(s, end+1)
		if isUnspaced(r) || !urlSafe.at(s, end) && !isInner && !isQuote && !unicode.IsLetter(r) {
			break
		}
		end += size
	}
	return end
}

// isUnspaced reports Chinese, Japanese and Korean letters, which may touch a value.
func isUnspaced(r rune) bool { return 0x3040 <= r && r <= 0xD7AF }
