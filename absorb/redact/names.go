package redact

import (
	"slices"
	"strings"
)

// A sense is what a name says about its value. The weaker it is, the more the
// value itself must look like a secret.
type sense int

const (
	ordinary sense = iota
	doubtful       // key, salt: often no secret at all
	token          // made by a program
	secret         // made by a program or chosen by a person
	password
)

// A name is an identifier, a flag or a noun that may label a secret.
type name struct {
	span
	text  string
	sense sense
	// isVague is set if an unknown word may change the sense: PASSWORD_BILLING, shadow_pass.
	isVague bool
}

const longestName = 64

// Every noun of the vocabulary holds one of these.
var keywords = [...]string{"pass", "pwd", "secret", "token", "key", "auth", "cred"}

// These are nouns only at the end of a word.
const rareKeywords = "sig signature salt pepper psk mnemonic _pw _pat _pin"

// Nouns of other languages, which are not split into words. Latin ones match in any case.
const (
	foreignPasswords = `kennwort contraseña senha wachtwoord hasło lösenord salasana şifre Şifre
		jelszó mot·de·passe mật·khẩu kata·sandi пароль Пароль ПАРОЛЬ κωδικός סיסמה المرور رمز·عبور
		पासवर्ड รหัสผ่าน 密码 密碼 口令 パスワード 暗証番号 비밀번호 비번 암호`
	foreignTokens = `schlüssel clave clé jeton токен Токен ТОКЕН ключ Ключ КЛЮЧ секрет Секрет СЕКРЕТ
		密钥 秘钥 密鑰 金鑰 令牌 トークン キー シークレット 토큰 시크릿`
)

func nameRules() []rule {
	var rules []rule
	for _, keyword := range keywords {
		rules = append(rules, rule{anchor: keyword, anyCase: true, find: namedValue})
	}
	for keyword := range strings.FieldsSeq(rareKeywords) {
		rules = append(rules, rule{anchor: keyword, anyCase: true, find: func(s string, at int) span {
			if lower.at(s, at+len(keyword)) {
				return none
			}
			return namedValue(s, at)
		}})
	}
	rules = append(rules, rule{anchor: " pw", find: func(s string, at int) span { return namedValue(s, at+1) }})
	for meaning, nouns := range []string{token: foreignTokens, password: foreignPasswords} {
		for noun := range strings.FieldsSeq(nouns) {
			rules = append(rules, foreignRule(strings.ReplaceAll(noun, "·", " "), sense(meaning)))
		}
	}
	return rules
}

// namedValue finds the value of the name that has a keyword at the position.
func namedValue(s string, at int) span {
	const nameChars = urlSafe | dot
	end := dot.skipBack(s, nameChars.skip(s, at, longestName), 3)
	isTestResult := strings.HasPrefix(s[at:], "PASS:") && !word.at(s, at-1)
	if isTestResult || !mayPrecedeValue(s, end) {
		return none
	}
	start := nameChars.skipBack(s, at, longestName)
	n := name{span: span{start, end}, text: s[start:end]}
	n.sense, n.isVague = senseOf(wordBefore(s, start, " "), n.text)
	if n.sense == ordinary {
		return none
	}
	return valueOf(s, n)
}

// mayPrecedeValue turns most names in code away before their words are read.
func mayPrecedeValue(s string, i int) bool {
	if isOneOf(s, i, "([") {
		return quoteAt(s, i+1) != "" || byteAt(s, i+1) == ']' || byteAt(s, i+1) == '('
	}
	if byteAt(s, i) == ',' {
		return byteAt(s, i+1) == 'P' // ParameterKey=NAME,ParameterValue=
	}
	if i == len(s) || isOneOf(s, i, ");./{}") {
		return false
	}
	// A short number, as in "input_tokens":12, is never a secret.
	mark := blank.skip(s, i+len(quoteAt(s, i)), 32)
	start := blank.skip(s, mark+1, 32)
	end := digit.skip(s, start, shortestValue)
	return !isOneOf(s, mark, ":=") || end == start || end-start == shortestValue || !isOneOf(s, end, ",}\n")
}

func foreignRule(noun string, meaning sense) rule {
	return rule{anchor: noun, anyCase: true, find: func(s string, at int) span {
		end := at + len(noun)
		if byteAt(s, end) == '_' {
			end = (word | nonASCII).skip(s, end, longestName)
		}
		if letter.at(noun, len(noun)-1) && letter.at(s, end) {
			return none
		}
		start := (word | nonASCII).skipBack(s, at, longestName)
		return valueOf(s, name{span: span{start, end}, text: s[start:end], sense: meaning})
	}}
}

// senseOf reads a name word by word. Only the word right before a noun qualifies it,
// so a page token is no secret, but CLOUDFLARE_PAGES_TOKEN is.
func senseOf(before, text string) (meaning sense, isVague bool) {
	previous := roleOf(before) & (grantsAccess | isOpen | hasAccount)
	for word := range wordsOf(text) {
		current := roleOf(word)
		if current == 0 {
			current = gluedNoun(word)
		}
		if equalsAny(word, "pin") && previous&(hasAccount|grantsAccess) != 0 { // LED_PIN is none
			current = passwordNoun
		}
		switch {
		case current&noun != 0:
			meaning = nounSense(current, previous, meaning)
			isVague = previous&isAbout != 0 || isOtherPass(word, previous)
		case current&describes != 0:
			meaning = ordinary
		case current&variant == 0:
			isVague = true
		}
		previous = current
	}
	if meaning != ordinary && (equalsAny(text, "pageToken", "page_token") || endsWithAny(text, cursors[:]...)) {
		return ordinary, false
	}
	return meaning, isVague
}

// isOtherPass reports a "pass" that may be a compiler's, a filter's or a test's.
func isOtherPass(word string, previous role) bool {
	if !endsWithAny(word, "pass") {
		return false
	}
	return previous&hasAccount == 0 && !hasAccount.has(word[:len(word)-len("pass")])
}

// cursors mark a place in a list of results.
var cursors = [...]string{
	"nextPageToken", "next_page_token", "prevPageToken", "nextToken", "next_token",
	"continuationToken", "continuation_token",
}

func nounSense(current, previous role, soFar sense) sense {
	switch {
	case current&passwordNoun != 0:
		return password
	case current&secretNoun != 0:
		return secret
	case current&tokenNoun != 0:
		return token
	case previous&isOpen != 0:
		return ordinary
	case soFar == secret:
		return secret
	case previous&grantsAccess != 0:
		return token
	}
	return doubtful
}

// gluedNoun finds the noun in a word such as PGPASSWORD or apikey.
func gluedNoun(word string) role {
	switch {
	case endsWithAny(word, "bypass", "askpass", "oldpwd"):
		return 0
	case endsWithAny(word, "password", "passwd", "passwort", "pass", "pwd"):
		return passwordNoun
	case endsWithAny(word, "secret", "secretkey"):
		return secretNoun
	case endsWithAny(word, "token"), endsWithAny(word, "key") && grantsAccess.has(word[:len(word)-len("key")]):
		return tokenNoun
	}
	return 0
}

func (n name) isFlag() bool { return n.text[0] == '-' }

// isCapitals reports the spelling of an environment variable or a constant.
func (n name) isCapitals() bool { return classesOf(n.text)&letter == upper }

// restates spots a value that only spells its name again, as a label or an
// enumeration does: "Password", or "auth/RESET_PASSWORD".
func (n name) restates(value string) bool {
	value = value[strings.LastIndexAny(value, "/.:")+1:]
	if len(value) > longestName || !(letter | underscore | dash | blank | nonASCII).covers(value) {
		return false
	}
	fold := func(s string) string {
		return strings.Map(func(r rune) rune {
			if strings.ContainsRune("_-. ", r) {
				return -1
			}
			return r
		}, strings.ToLower(s))
	}
	return len(value) > 2 && (hasKeyword(value) || !printable.covers(value)) &&
		strings.Contains(fold(n.text), fold(value))
}

// isForeignNoun reports the word for a password in another language.
func isForeignNoun(s string) bool {
	return slices.Contains(strings.Fields(foreignPasswords+" passwort"), strings.ToLower(s))
}

// hasKeyword reports a value with a secret's noun among its words: userPassword, but not monkey.
func hasKeyword(s string) bool {
	for word := range wordsOf(s) {
		isGlued := gluedNoun(word) != 0 && !isOtherPass(word, 0)
		if isGlued || noun.has(word) || hasPrefixFold(word, "hash") || hasPrefixFold(word, "passw") {
			return true
		}
	}
	return false
}
