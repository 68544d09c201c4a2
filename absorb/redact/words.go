package redact

import (
	"iter"
	"strings"
	"sync"
)

// A role is what a word does in a name, in a value or in a sentence. A word may
// have several.
type role uint16

const (
	passwordNoun role = 1 << iota
	secretNoun
	tokenNoun
	keyNoun
	grantsAccess // before "key": an API key
	isOpen       // before "key": a public key
	isAbout      // before a noun: a reset password link is no password
	hasAccount   // before "pass": a database's, as opposed to a compiler's
	variant      // after a noun: the same secret, for production
	describes    // after a noun: its length, its file
	commonWord   // as a value: a type, a state, a placeholder, a default that everyone knows
	sentenceWord // shows that several words are a sentence
	linkWord     // ties a noun to its value in a sentence
	algorithm    // has digits, yet is no password

	noun = passwordNoun | secretNoun | tokenNoun | keyNoun
)

const longestWord = 24

var vocabulary = sync.OnceValue(func() map[string]role {
	roles := make(map[string]role, 1024)
	for r, list := range map[role]string{
		passwordNoun: "password passwd passphrase passcode passwort pass pwd pw psk mnemonic",
		secretNoun:   "secret",
		tokenNoun:    "token authorization credential credentials creds",
		keyNoun:      "key keys auth sig signature salt pepper pat tokens secrets",
		grantsAccess: `api access private priv account signing encryption master auth license licence subscription
			app application client role admin service shared consumer hmac deploy write basic`,
		isOpen: `public pub publishable cache idempotency idempotent sort partition foreign row object routing
			host site lookup dedup dedupe gpg`,
		isAbout: `forgot forgotten reset change show hide invalid incorrect wrong missing require requires has is use
			allow enable no confirm enter toggle first second last next existing design update
			pad eos bos unk sep cls mask stop cancel cancellation`,
		hasAccount: `db database sql mysql pg postgres mongo redis rabbit rabbitmq mq mqtt amqp smtp imap mail email
			gmail ftp sftp ssh ldap bind proxy vpn wifi wlan admin root user login auth api app store key keystore cert
			sudo become master my require default`,
		variant: `prod production prd live stage staging stg dev development test testing qa uat local sandbox old new
			current previous backup primary secondary replica admin root ro rw value val data base b raw plain
			plaintext text string str hex v word phrase default confirm confirmation`,
		describes: `id ids name names file filename path dir directory url uri endpoint host port type kind arn ref
			length len size min max count limit ttl timeout expiry expires expiration lifetime age days seconds ms at
			date time hash hasher digest fingerprint algorithm alg method mode format encoding encoder policy regex
			regexp pattern rule rules field label placeholder hint prompt message msg error err title header prefix
			suffix param var env source provider backend issuer audience scope version index enabled required
			strength template route cmd command stdin selector class user username email alias usage store`,
		commonWord: `password passwd pass pwd secret token key changeme example sample dummy fake todo tbd value val
			true false yes no on off null nil none undefined empty blank unset default auto enabled disabled required
			optional hidden masked prompt stdin text input string str bytes byte bool boolean int integer number any
			object varchar char unknown include omit same-origin current-password new-password n/a void never self
			this await new not return raise break continue arg args param data field result hash entry line
			ok wrong weak strong short long correct incorrect invalid valid expired missing mandatory set sent
			known given shown written chosen taken kept secure insecure plaintext cleartext random unique safe
			below above here there fine different identical public private ready right
			inherit ignore skip keep omitted sensitive secure-text current stored value payload body answer response
			reply user users config options credentials digest bcrypt scrypt plain other args temp tmp buf buffer
			postgres postgresql mysql mariadb redis mongo rabbitmq guest root admin minioadmin test testing demo
			foo bar baz latest bytea blob`,
		sentenceWord: `the a an is are was be to of for or and not must should can if in with your you please enter
			at least no that this when used min max chars characters too`,
		linkWord: `is was be to now as by remains ist lautet war es est é è era på это будет теперь هي
			: = - – — ： 是 为 為 成 は が を 는 은`,
		algorithm: `scram sha md base b utf aes des rsa dsa ecdsa ed x p hs rs es argon pbkdf pkcs oauth auth ipv http
			tls ssl int uint float bytes u i s ec v h crc blake chacha secp curve win log sqlite python
			mysql wpa rfc iso`,
	} {
		for word := range strings.FieldsSeq(list) {
			roles[word] |= r
		}
	}
	return roles
})

// roleOf looks a word up, ignoring the case of ASCII letters.
func roleOf(word string) role {
	var folded [longestWord]byte
	if len(word) > len(folded) {
		return 0
	}
	for i := range len(word) {
		folded[i] = word[i]
		if upper.at(word, i) {
			folded[i] |= 0x20
		}
	}
	return vocabulary()[string(folded[:len(word)])]
}

func (r role) has(word string) bool { return roleOf(word)&r != 0 }

// wordsOf yields the words of an identifier, however they are joined, with the
// index at which each ends. Digits are no part of a word.
func wordsOf(s string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for i := 0; i < len(s); {
			capitals := upper.skip(s, i, len(s))
			end := lower.skip(s, capitals, len(s))
			if capitals > i+1 && end > capitals {
				end = capitals - 1 // APIToken
			}
			if end > i && !yield(s[i:end], end) {
				return
			}
			i = max(end, i+1)
		}
	}
}
