package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// followers lists, for each letter from a to z, the letters that often follow it in a word.
var followers = [26]string{
	"bcdgiklmnprstuvwxy", "aeiloruy", "acehikloprtu", "adeilorsu", "abcdefglmnpqrstvwxy", "aefilortu", "aehilnorsu",
	"aeiotu", "abcdefglmnoprstvxz", "aeosu", "eis", "adeilostuy", "abeimopsu", "acdefgiknostuvy", "abcdfgiklmnoprstuvw",
	"aehiloprstu", "u", "acdegikmnorstuvy", "acehiklopstuwy", "aehiloprstuy", "abcdefgilmnprst", "aeio", "aehior",
	"ept", "eops", "aei",
}

// isRandom reports text in which many neighbours would not be neighbours in a word.
func isRandom(s string) bool {
	var odd, usual int
	for i := 1; i < len(s); i++ {
		a := classes[s[i-1]] & alnum
		b := classes[s[i]] & alnum
		switch {
		case a == 0 || b == 0 || a == digit && b == digit:
		case b == upper && a != upper && lower.at(s, i+1) && lower.at(s, i+2): // a word starts
		case a == digit || b == digit || a == lower && b == upper:
			odd++
		case strings.IndexByte(followers[s[i-1]|0x20-'a'], s[i]|0x20) < 0:
			odd++
		default:
			usual++
		}
	}
	return odd >= 4 && odd*3 >= usual*2
}

// isGenerated reports what a program makes for a key: long, random and in one piece.
func isGenerated(s string) bool {
	if len(s) < 12 || classesOf(s)&(blank|stop|nonASCII) != 0 || strings.ContainsAny(s, "([{<,") {
		return false
	}
	longest := 0
	for i := 0; i < len(s); i++ {
		end := alnum.skip(s, i, len(s))
		longest = max(longest, end-i)
		i = end
	}
	return longest >= 8 && isRandom(s) && (len(s) >= 24 || !containsAny(s, "password", "secret", "token", "key"))
}

// isScrambled reports a long salt that draws on the whole keyboard.
func isScrambled(s string) bool {
	return len(s) >= 32 && classesOf(s)&alnum == alnum && countOf(s, symbol)*5 >= len(s) &&
		countOf(s, blank)*10 <= len(s) && isRandom(s)
}

// isNumbered reports a number, or a word with one digit after it.
func isNumbered(s string) bool { return digit.covers(s) || lower.covers(s[:len(s)-1]) }

// isPasswordLike reports a word that would be out of place in a sentence: it mixes
// letters with digits or symbols, and is no term, number, file or variable.
func isPasswordLike(s string) bool {
	seen := classesOf(s)
	if utf8.RuneCountInString(s) < 6 || seen&blank != 0 {
		return false
	}
	if isGenerated(s) || digit.covers(s) {
		return true
	}
	hasSymbol := strings.ContainsAny(strings.Trim(s, "!?*&@#"), "!@#$%^&*")
	if seen&(letter|nonASCII) == 0 || seen&digit == 0 && !hasSymbol {
		return false
	}
	isAddress := strings.ContainsAny(s, "/:=|") || seen&dot != 0 && lower.covers(s[strings.LastIndexByte(s, '.')+1:])
	isList := strings.Count(s, ",") > 1 || strings.Count(s, "=") > 1 && strings.Contains(s, "&")
	if isAddress && !isRandom(s) || isList || isQuantity(s) || word.covers(s) && isVariable(s) {
		return false
	}
	return !isTerm(s)
}

// isTerm reports a technical name with a number in it: argon2id, scram-sha-256.
func isTerm(s string) bool {
	s = strings.TrimLeft(s, "*&")
	if !urlSafe.covers(s) || isGenerated(s) {
		return false
	}
	for word, end := range wordsOf(s) {
		if len(word) > 1 && algorithm.has(word) && digit.at(s, dash.skip(s, end, 1)) {
			return !isRandom(s) || end == len(word) && len(word) > 3
		}
	}
	return false
}

// isQuantity reports a size, a duration, a version or a number in source code.
func isQuantity(s string) bool {
	if hasAnyPrefix(s, "0x", "-0x") {
		return len(s) <= 18
	}
	s = strings.TrimLeft(s, "v^~>=")
	end := (digit | dot | dash).skip(s, 0, len(s))
	if !digit.at(s, 0) {
		return false
	}
	isVersion := strings.Count(s[:end], ".") >= 2 || end == len(s) && strings.Contains(s, ".")
	return isVersion || s[end-1] == '-' && lower.covers(s[end:]) ||
		equalsAny(s[end:], "ms", "s", "m", "h", "d", "bit", "bits", "bytes", "chars")
}

// isLabel reports what a form or a schema says about a password.
func isLabel(s string) bool {
	seen := classesOf(s)
	if strings.ContainsFunc(s, isUnspaced) {
		return containsAny(s, "请", "請", "不", "必", "至少", "输入", "错误", "密码", "密碼",
			"文字", "入力", "パスワード", "입력", "비밀번호")
	}
	switch {
	case isQuantity(s) && !digit.covers(s), isTerm(s), hasAnyPrefix(s, "required|", "nullable|", "sometimes|", "min:"):
		return true
	case seen&blank != 0:
		return isSentence(s) || containsAny(s, "парол", "Парол")
	case seen&digit != 0:
		return false
	case letter.covers(s) && endsWithAny(s, "ed", "able", "ible") && isOneWord(s): // hashed
		return true
	}
	// A selector, a translation's key or a field's name.
	isNamed := containsAny(s, "password") && (strings.ContainsAny(s, "#[./") || word.covers(s) && isVariable(s))
	first := s[:letter.skip(s, 0, longestWord)]
	return isNamed || isForeignNoun(s) || endsWithAny(s, "?", ":") || first != s && isAbout.has(first)
}

// isCaption reports one word with a capital, in any script that has capitals.
func isCaption(s string) bool {
	first, size := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(first) && !strings.ContainsFunc(s[size:], func(r rune) bool { return !unicode.IsLower(r) })
}

// isSentence tells a message from a passphrase.
func isSentence(s string) bool {
	if endsWithAny(s, ".", ":", "?") ||
		containsAny(s, "password", "passe", "passwort", "contraseña", "senha", " + ", "%") {
		return true
	}
	for word := range strings.FieldsSeq(s) {
		if sentenceWord.has(word) {
			return true
		}
	}
	return !lower.at(s, 0) && (letter | blank | nonASCII).covers(s)
}

// isLocation reports where a secret is kept, as opposed to the secret.
func isLocation(s string) bool {
	isPath := s[0] == '/' && !isGenerated(s) && (strings.Count(s, "/") > 1 || !isRandom(s))
	return strings.Contains(s, "://") ||
		hasAnyPrefix(s, "~/", "./", "../", `C:\`, "arn:", "file:", "env:", "vault:", "projects/", "id_") ||
		isPath ||
		endsWithAny(s, ".pem", ".json", ".key", ".txt", ".env", ".yml", ".yaml")
}

// isReference reports a variable, a template field or a flag.
func isReference(s string) bool {
	if s == "" {
		return true
	}
	switch s[0] {
	case '$':
		return isShellVariable(s[1:])
	case '%':
		return len(s) <= 3 || s[1] == '(' || isOneOf(s, 1, "svqd") && !alnum.at(s, 2) || strings.HasSuffix(s, "%")
	case '#', '\\':
		return isOneOf(s, 1, "{$(") || s[0] == '\\' && isOneOf(s, 1, "Uux")
	case '<', '{', '[', '(':
		closing := strings.IndexAny(s, ">}])")
		isArrayType := s[0] == '[' && closing > 0 && digit.covers(s[1:closing])
		return isArrayType || closing == len(s)-1 || !isPasswordLike(s[1:]) ||
			closing < 0 && !isRandom(s) || isOneOf(s, 1, "<{[(|")
	case '-':
		return byteAt(s, 1) == '-' || !isPasswordLike(s)
	}
	return false
}

// isShellVariable judges what follows a dollar sign, with which passwords start too.
func isShellVariable(s string) bool {
	end := word.skip(s, 0, longestName)
	variable := s[:end]
	switch {
	case variable == "":
		return isOneOf(s, 0, "{(") || len(s) < 2 || s[0] == '$' && isShellVariable(s[1:2])
	case digit.at(s, 0):
		return digit.covers(s) && len(s) <= 2
	case end < len(s) && !isOneOf(s, end, "/:.-[$ \"'\\"):
		return false
	case classesOf(variable)&lower == 0:
		return !isGenerated(variable) || strings.Contains(variable, "_")
	}
	return classesOf(variable)&digit == 0 && !isGenerated(variable) || isVariable(variable)
}

// isFiller reports what documentation puts in the place of a key.
func isFiller(s string) bool {
	return containsAny(s, "xxxxx", "your_", "your-", "yourapi", "yourpass", "placeholder", "redacted", "_here", "-here",
		"replace_", "replace-", "change_me", "change-me", "***", "...", "…", "•••")
}

func isPlaceholder(s string) bool {
	if isReference(s) || commonWord.has(s) || isFiller(s) || strings.Contains(s, "${") || strings.Contains(s, "{{") {
		return true
	}
	isVariableName := (upper | digit | underscore).covers(s) && !isGenerated(s) &&
		(strings.Contains(s, "_") && countOf(s, digit) < 3 || upper.covers(s) && hasKeyword(s))
	return isVariableName || strings.Trim(s, "xX*") == ""
}
