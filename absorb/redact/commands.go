package redact

import "strings"

// commandRules find the passwords that programs take without calling them so.
func commandRules() []rule {
	return []rule{
		{anchor: " -u", find: userAndPassword},
		{anchor: " --user", find: userAndPassword},
		{anchor: " pass:", find: opensslPassword},
		{anchor: "echo ", find: pipedPassword},
		{anchor: "htpasswd -", find: lastArgument},
		{anchor: " -p ", find: passwordAfterUser},
		account("sqlplus ", '/'),
		account("oracle:thin:", '/'),
		account("expdp ", '/'),
		account("impdp ", '/'),
		account("smbclient ", '%'),
		shortFlag(" -p", "mysql", "mariadb", "sshpass", " login", "mongo", "7z "),
		shortFlag(" -P", "sqlcmd", "zip ", "mosquitto_", "ipmitool"),
		shortFlag(" -a", "redis-cli", "valkey-cli"),
		shortFlag(" -k", "openssl enc", "openssl aes"),
		shortFlag(" -w", "ldap", "add-generic-password"),
		argumentOf("requirepass "),
		argumentOf("vault login "),
		argumentOf("masterauth "),
		argumentOf("ConvertTo-SecureString "),
	}
}

// passwordAt finds the value in a place where only a password can stand.
func passwordAt(s string, start int) span {
	return valueAt(s, start, name{span: span{start, start}, text: "password", sense: password}, literal)
}

func argumentOf(command string) rule {
	return rule{anchor: command, find: func(s string, at int) span {
		start := at + len(command)
		if quoteAt(s, start) == "" && !endsLine(s, bareEnd(s, start, lookahead)) {
			return none
		}
		return passwordAt(s, start)
	}}
}

// account finds the password in an argument such as USER/PASSWORD@database.
func account(program string, separator byte) rule {
	return rule{anchor: program, find: func(s string, at int) span {
		line := lineAfter(s, at)
		for i := 1; i < len(line); i++ {
			user := word.skipBack(line, i, longestName)
			if line[i] != separator || user == i || !isOneOf(line, user-1, ` :"'`) {
				continue
			}
			value := passwordAt(s, at+i+1)
			if database := strings.LastIndexByte(value.in(s), '@'); database > 0 && separator == '/' {
				value.end = value.start + database
			}
			return value
		}
		return none
	}}
}

// opensslPassword finds the password in -passin pass:PASSWORD.
func opensslPassword(s string, at int) span {
	if !endsWithAny(s[:at], "-pass", "-passin", "-passout", "-password") {
		return none
	}
	return passwordAt(s, at+len(" pass:"))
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
	if !found || strings.Contains(user, "/") {
		return none
	}
	command := s[max(0, at-2*lookahead):at] // it may go on over several lines
	if strings.LastIndex(command, "curl") <= strings.LastIndex(command, "docker ") {
		return none
	}
	return passwordAt(s, start+len(user)+1)
}

// passwordAfterUser finds the password in any program's -u USER -p PASSWORD.
func passwordAfterUser(s string, at int) span {
	user := printable.skipBack(s, at, longestName)
	if !strings.HasSuffix(s[:user], " -u ") {
		return none
	}
	return valueAt(s, at+len(" -p "), name{text: "password", sense: password, isVague: true}, mentioned)
}

// pipedPassword finds the password in echo PASSWORD | sudo -S.
func pipedPassword(s string, at int) span {
	echoed, reader, found := strings.Cut(lineAfter(s, at), "|")
	if !found || !containsAny(reader, "--password-stdin", "sudo -S", "chpasswd", "--with-token", "passwd --stdin") {
		return none
	}
	start := at + len("echo ")
	if strings.HasPrefix(echoed, "echo -n ") {
		start += len("-n ")
	}
	return passwordAt(s, start)
}

// lastArgument finds the password in htpasswd -b FILE USER PASSWORD.
func lastArgument(s string, at int) span {
	command := lineAfter(s, at)
	if end := strings.IndexAny(command, "|>;&"); end >= 0 {
		command = strings.TrimRight(command[:end], " ")
	}
	fields := strings.Fields(command)
	if len(fields) < 4 || !strings.Contains(fields[1], "b") {
		return none
	}
	return passwordAt(s, at+strings.LastIndexByte(command, ' ')+1)
}

// shortFlag finds the value of a one-letter flag that is a password only to the
// given programs.
func shortFlag(flag string, programs ...string) rule {
	return rule{anchor: flag, find: func(s string, at int) span {
		command := lineBefore(s, at+1)
		program := -1
		for _, name := range programs {
			program = max(program, strings.LastIndex(command, name))
		}
		if program < 0 || strings.ContainsAny(command[program:], "|&;") {
			return none
		}
		start := at + len(flag)
		number := blank.skip(s, start, 1)
		isMapping := byteAt(s, digit.skip(s, number, 5)) == ':'
		isPort := digit.at(s, number) && (isMapping || strings.Contains(command, " run "))
		if isPort || containsAny(command[program:], " ssh ", " scp ") || containsAny(command, "mkdir") {
			return none
		}
		switch {
		case hasAnyPrefix(s[at:], " -port", " -protocol", " -plugin"):
			return none
		case hasAnyPrefix(command[program:], "mysql", "mariadb"): // after a bare -p comes the database
		case lower.at(s, start) && !isPasswordLike(s[start:bareEnd(s, start, lookahead)]): // a longer flag
			return none
		default:
			start = blank.skip(s, start, 1)
		}
		return passwordAt(s, start)
	}}
}
