package redact

import (
	"cmp"
	"strings"
)

// placeRules find secrets that have neither a shape nor a name of their own.
func placeRules() []rule {
	return []rule{
		{anchor: "://", find: urlPassword},
		{anchor: "@tcp(", find: dataSourcePassword},
		{anchor: ":5432:", find: pgpassPassword},
		{anchor: "bearer ", anyCase: true, find: bearerToken},
		{anchor: "cookie", anyCase: true, find: cookieHeader},
		{anchor: " -b ", find: func(s string, at int) span { return cookies(s, at+len(" -b ")) }},
		{anchor: "identified by ", anyCase: true, find: sqlPassword},
		{anchor: "seed", anyCase: true, find: seedPhrase},
		lastString("auth=("),
		lastString("auth("),
		lastString("login("),
		lastString("getConnection("),
		lastString("jwt.sign("),
		lastString("jwt.verify("),
		{anchor: "mysqli", find: thirdArgument},
		lastString("credential("),
		lastString("credentials("),
		webhook("/IncomingWebhook/"),
		webhook("hooks.slack.com/services/"),
		webhook("discord.com/api/webhooks/"),
		webhook("discordapp.com/api/webhooks/"),
	}
}

func urlPassword(s string, at int) span {
	start := at + len("://")
	rest := s[start:(printable|nonASCII).skip(s, start, 2*lookahead)]
	rest, _, _ = strings.Cut(rest, "://")
	authority, _, _ := strings.Cut(rest, "/")
	end := strings.LastIndexByte(authority, '@')
	user, afterUser, hasPassword := strings.Cut(authority, ":")
	host, _, _ := strings.Cut(afterUser, "?")
	if host != "" && host != afterUser && digit.covers(host) { // a port, then a query
		return none
	}
	isPort := digit.at(afterUser, 0) && !alnum.at(afterUser, digit.skip(afterUser, 0, 5))
	if end < 0 && hasPassword && !isPort && afterUser != "" && !strings.ContainsAny(authority, "[${") {
		end = strings.IndexByte(rest, '@') // a password with a bare slash
	}
	// A password with a bare @ and a slash: what seemed the host has no dot or port, and another @ follows.
	last := strings.LastIndexByte(rest, '@')
	if hasPassword && end >= 0 && end < len(authority) && last > len(authority)+1 && rest[last-1] != '/' &&
		!strings.ContainsAny(authority[end:], ".:") && !strings.Contains(rest[len(authority):last], "?") {
		end = last
	}
	switch {
	case end < 0:
		return none
	case !hasPassword || len(user) > end:
		if len(rest[:end]) >= 20 && isGenerated(rest[:end]) {
			return span{start, start + end}
		}
		return none
	case isPlaceholder(rest[len(user)+1 : end]), rest[len(user)+1:end] == user, hasAnyPrefix(rest[end:], "@sha256:"):
		return none
	}
	return span{start + len(user) + 1, start + end}
}

// dataSourcePassword finds the password in user:PASSWORD@tcp(host)/database.
func dataSourcePassword(s string, at int) span {
	_, value, _ := strings.Cut(s[printable.skipBack(s, at, lookahead):at], ":")
	if isPlaceholder(value) || strings.HasPrefix(value, "//") {
		return none
	}
	return span{at - len(value), at}
}

// pgpassPassword finds the password in host:5432:database:user:PASSWORD.
func pgpassPassword(s string, at int) span {
	fields := strings.SplitN(s[at:printable.skip(s, at, lookahead)], ":", 5)
	if len(fields) < 5 || digit.at(fields[2], 0) {
		return none
	}
	return passwordAt(s, at+len(strings.Join(fields[:4], ":"))+1)
}

func bearerToken(s string, at int) span {
	start := at + len("bearer ")
	const tokenChars = urlSafe | dot | base64Mark
	value := s[start:tokenChars.skip(s, start, lookahead)]
	if !isGenerated(value) || isPlaceholder(value) {
		return none
	}
	return span{start, bareEnd(s, start, len(s))}
}

// cookieHeader finds the secrets in a Cookie or Set-Cookie header, or after --cookie.
func cookieHeader(s string, at int) span {
	mark := at + len("cookie")
	mark += len(quoteAt(s, mark))
	if !isOneOf(s, mark, ":= ") {
		return none
	}
	return cookies(s, mark+1)
}

// cookies spans the values in a list of cookies from the first secret to the last.
// Settings such as theme=dark are no secrets.
func cookies(s string, i int) span {
	i = blank.skip(s, i, 2)
	i += len(quoteAt(s, i))
	secrets := none
	for range mostCookies {
		equals := (urlSafe | dot).skip(s, i, longestName)
		if equals == i || byteAt(s, equals) != '=' {
			break
		}
		value, _, _ := strings.Cut(s[equals+1:printable.skip(s, equals+1, lookahead)], ";")
		end := equals + 1 + len(value)
		isSession := containsAny(s[i:equals], "sess", "sid", "auth", "token") && isPasswordLike(value)
		if (isSession || len(value) >= 16 && isRandom(value)) && !isPlaceholder(value) {
			for printable.at(s, end) && s[end] != ';' {
				end++
			}
			secrets = span{cmp.Or(secrets.start, equals+1), end}
		}
		if byteAt(s, end) != ';' {
			break
		}
		i = blank.skip(s, end+1, 1)
	}
	return secrets
}

const mostCookies = 64

func sqlPassword(s string, at int) span {
	start := at + len("identified by ")
	if !isOneOf(s, start, `'\`) && s[at] != 'I' {
		return none
	}
	return passwordAt(s, start)
}

// seedPhrase finds a wallet's twelve or more words. Any other seed is a number.
func seedPhrase(s string, at int) span {
	mark := blank.skip(s, afterName(s, word.skip(s, at, longestWord)), 1)
	if !isOneOf(s, mark, ":=") {
		return none
	}
	start := blank.skip(s, mark+1, 1)
	start += len(quoteAt(s, start))
	phrase := strings.TrimRight(s[start:(lower|blank).skip(s, start, 2*lookahead)], " ")
	if strings.Count(phrase, " ") < 11 || isSentence(phrase) {
		return none
	}
	return span{start, start + len(phrase)}
}

// lastString finds the password in a call such as login("user", "PASSWORD").
func lastString(call string) rule {
	return rule{anchor: call, anyCase: true, find: func(s string, at int) span {
		arguments := lineAfter(s, at)
		end := max(strings.Index(arguments, `")`), strings.Index(arguments, `')`))
		comma := strings.LastIndexByte(arguments[:max(end, 0)], ',')
		if comma < 0 || strings.Contains(arguments[len(call):max(comma, len(call))], ")") {
			return none
		}
		return quotedValue(s, blank.skip(s, at+comma+1, 1), name{text: "password", sense: password}, mentioned)
	}}
}

// thirdArgument finds the password in PHP's mysqli_connect("host", "user", "PASSWORD", "database").
func thirdArgument(s string, at int) span {
	arguments := strings.SplitAfterN(lineAfter(s, at), ",", 3)
	if len(arguments) < 3 || !hasAnyPrefix(arguments[0], "mysqli(", "mysqli_connect(") {
		return none
	}
	start := blank.skip(s, at+len(arguments[0])+len(arguments[1]), 1)
	return quotedValue(s, start, name{text: "password", sense: password}, assigned)
}

func webhook(address string) rule {
	return rule{anchor: address, find: func(s string, at int) span {
		start := at + len(address)
		return shape{body: urlSafe | base64Mark, shortest: 24}.match(s, start, start)
	}}
}
