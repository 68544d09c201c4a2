package redact

import (
	"slices"
	"strings"
)

// placeRules find secrets that have neither a shape nor a name of their own.
func placeRules() []rule {
	return []rule{
		{anchor: "://", find: urlPassword},
		{anchor: `:\/\/`, find: urlPassword},
		{anchor: "bearer ", anyCase: true, find: bearerToken},
		{anchor: "cookie", anyCase: true, find: cookies},
		{anchor: "identified by ", anyCase: true, find: sqlPassword},
		{anchor: " -u", find: userAndPassword},
		{anchor: " --user", find: userAndPassword},
		{anchor: " -p", find: shortFlag("mysql", "mariadb", "sshpass", " login", "mongo")},
		{anchor: " -P", find: shortFlag("sqlcmd")},
		{anchor: " -a ", find: shortFlag("redis-cli")},
		{anchor: " pass:", find: opensslPassword},
		webhook("hooks.slack.com/services/"),
		webhook("discord.com/api/webhooks/"),
		webhook("discordapp.com/api/webhooks/"),
	}
}

func urlPassword(s string, at int) span {
	start := at + len("://")
	if s[at+1] == '\\' {
		start += 2
	}
	rest := s[start:printable.skip(s, start, 2*lookahead)]
	rest, _, _ = strings.Cut(rest, "://")
	authority, _, _ := strings.Cut(rest, "/")
	end := strings.LastIndexByte(authority, '@')
	user, afterUser, hasPassword := strings.Cut(authority, ":")
	if end < 0 && hasPassword && !digit.covers(afterUser) && !strings.ContainsAny(authority, "[${") {
		end = strings.IndexByte(rest, '@') // a password with a bare slash
	}
	switch {
	case end < 0:
		return none
	case !hasPassword || len(user) > end:
		if token := rest[:end]; len(token) >= 20 && urlSafe.covers(token) && isRandom(token) {
			return span{start, start + end}
		}
		return none
	case isPlaceholder(rest[len(user)+1 : end]):
		return none
	}
	return span{start + len(user) + 1, start + end}
}

func bearerToken(s string, at int) span {
	start := at + len("bearer ")
	const tokenChars = urlSafe | dot | base64Mark
	token := s[start:tokenChars.skip(s, start, lookahead)]
	if len(token) < 12 || !isRandom(token) || isPlaceholder(token) {
		return none
	}
	return bareValue(s, start, len(s))
}

// cookies finds the whole value of a Cookie or Set-Cookie header.
func cookies(s string, at int) span {
	colon := at + len("cookie")
	colon += len(quoteAt(s, colon))
	if byteAt(s, colon) != ':' {
		return none
	}
	start := blank.skip(s, colon+1, 2)
	start += len(quoteAt(s, start))
	equals := (urlSafe | dot).skip(s, start, 64)
	if equals == start || byteAt(s, equals) != '=' || !printable.at(s, equals+1) || isReference(s[equals+1:]) {
		return none
	}
	return span{start, (printable | blank).skip(s, start, len(s))}
}

func sqlPassword(s string, at int) span {
	start := at + len("identified by ")
	if quoteAt(s, start) == "" {
		return none
	}
	return valueAt(s, start, password, literal)
}

// opensslPassword finds the password in -passin pass:PASSWORD.
func opensslPassword(s string, at int) span {
	if !endsWithAny(s[:at], "-pass", "-passin", "-passout", "-password") {
		return none
	}
	return valueAt(s, at+len(" pass:"), password, literal)
}

// userAndPassword finds the password in curl's -u USER:PASSWORD.
func userAndPassword(s string, at int) span {
	start := at + len(" -u")
	if s[at+2] == '-' {
		start = at + len(" --user=")
	}
	if start >= len(s) {
		return none
	}
	start = blank.skip(s, start, 2)
	start += len(quoteAt(s, start))
	user, _, found := strings.Cut(s[start:printable.skip(s, start, 80)], ":")
	command := s[max(0, at-2*lookahead):at] // it may go on over several lines
	if !found || strings.Contains(user, "/") || strings.LastIndex(command, "curl") <= strings.LastIndex(command, "docker ") {
		return none
	}
	return valueAt(s, start+len(user)+1, password, literal)
}

// shortFlag finds the value of a one-letter flag that is a password only to the
// given programs.
func shortFlag(programs ...string) func(string, int) span {
	return func(s string, at int) span {
		command := lineBefore(s, at+1)
		if !slices.ContainsFunc(programs, func(program string) bool { return strings.Contains(command, program) }) {
			return none
		}
		command = command[strings.LastIndexAny(command, "|&;")+1:]
		if !containsAny(command, programs...) || containsAny(command, "mkdir", " run ", " ssh ", " scp ") {
			return none
		}
		start := at + len(" -p")
		// After MySQL's bare -p comes the database; it asks for the password.
		if !containsAny(command, "mysql", "mariadb") {
			start = blank.skip(s, start, 1)
		}
		return valueAt(s, start, password, literal)
	}
}

func webhook(address string) rule {
	return rule{anchor: address, find: func(s string, at int) span {
		start := at + len(address)
		return shape{body: urlSafe | base64Mark, shortest: 24}.match(s, start, start)
	}}
}
