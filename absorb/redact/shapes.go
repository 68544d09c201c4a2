package redact

import "strings"

// A shape is a kind of key that its issuer marks with a prefix.
type shape struct {
	prefixes string // separated by spaces
	body     class
	shortest int
}

var shapes = [...]shape{
	{"sk-", urlSafe, 20}, // OpenAI, Anthropic, OpenRouter, DeepSeek
	{"sk_live_ sk_test_ rk_live_ rk_test_ whsec_", base64, 16}, // Stripe
	{"ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", word, 20},
	{"glpat- glrt- gldt- glptt-", urlSafe | dot, 20},
	{"xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xapp-", urlSafe, 16}, // Slack
	{"AKIA ASIA", upper | digit, 16},                                 // AWS
	{"AIza GOCSPX-", urlSafe, 24},                                    // Google
	{"ya29. 1//0", urlSafe | dot, 30},                                // Google OAuth
	{"npm_ hf_ gsk_ r8_ xai- pplx- nvapi- tvly-", alnum, 30},
	{"pypi-AgE", urlSafe, 30},
	{"SG.", urlSafe | dot, 60}, // SendGrid
	{"shpat_ shpss_ shpca_ dop_v1_ doo_v1_ dapi sbp_ lin_api_ ntn_ rubygems_", alnum, 32},
	{"dckr_pat_ sb_secret_ glsa_ pcsk_ lsv2_ figd_ tskey- PMAK- sq0atp- sq0csp-", urlSafe, 22},
	{"hvs. hvb. dp.pt. dp.st.", urlSafe | dot, 24}, // Vault, Doppler
	{"sntrys_ sntryu_ ATATT", urlSafe | base64Mark, 40},
	{"AGE-SECRET-KEY-1", upper | digit, 50},
}

func shapeRules() []rule {
	rules := []rule{
		{anchor: "eyJ", find: webToken},
		{anchor: "PRIVATE KEY", find: privateKey},
		{anchor: ":AA", find: telegramToken},
	}
	for _, sh := range shapes {
		for prefix := range strings.FieldsSeq(sh.prefixes) {
			rules = append(rules, rule{anchor: prefix, find: func(s string, at int) span {
				if !startsWord(s, at) {
					return none
				}
				return sh.match(s, at, at+len(prefix))
			}})
		}
	}
	return rules
}

func (sh shape) match(s string, start, bodyStart int) span {
	body := s[bodyStart:sh.body.skip(s, bodyStart, lookahead)]
	if len(body) < sh.shortest || isPhrase(body) || isFiller(body) {
		return none
	}
	end := sh.body.skip(s, bodyStart, len(s))
	return span{start, dot.skipBack(s, end, 3)}
}

// isPhrase reports lower-case words joined by marks, such as a CSS class.
func isPhrase(s string) bool {
	if classesOf(s)&upper != 0 {
		return false
	}
	for i := 0; i < len(s); i++ {
		end := alnum.skip(s, i, len(s))
		if end-i > 15 || end-i > 7 && classesOf(s[i:end])&digit != 0 {
			return false
		}
		i = end
	}
	return true
}

// webToken finds a JWT or JWE, also one whose signature was cut off.
func webToken(s string, at int) span {
	if !startsWord(s, at) || (dash|underscore).at(s, at-1) && strings.Contains(lineBefore(s, at), "eyJ") {
		return none
	}
	const longestHeader = 4096
	header := urlSafe.skip(s, at, longestHeader)
	if header-at < 12 || byteAt(s, header) != '.' || (urlSafe|dot).skip(s, header, 12) < header+12 {
		return none
	}
	return span{at, dot.skipBack(s, (urlSafe|dot).skip(s, header, len(s)), 3)}
}

func telegramToken(s string, at int) span {
	if at-digit.skipBack(s, at, 8) < 8 {
		return none
	}
	return shape{body: urlSafe, shortest: 33}.match(s, at+1, at+1)
}

// privateKey finds the body of a PEM or PGP key. Either marker is enough, since
// tool output is often the head or the tail of a file.
func privateKey(s string, at int) span {
	end := (upper | blank).skip(s, at, 20)
	start := (upper | digit | blank).skipBack(s, at, 30)
	if !strings.HasPrefix(s[end:], "----") {
		return none
	}
	switch marker := strings.TrimSpace(s[start:at]); {
	case strings.HasPrefix(marker, "BEGIN"):
		return keyAfter(s, dash.skip(s, end, 5))
	case strings.HasPrefix(marker, "END"):
		return keyBefore(s, dash.skipBack(s, start, 5))
	}
	return none
}

// Lines of a key are long runs of base64. What lies between them varies: escaped
// newlines, line numbers, a diff's signs, quotes.
const (
	shortestKeyLine = 40
	widestKeyGap    = 32
)

// isKeyLine tells such a run from a hash, which has no capitals.
func isKeyLine(s string) bool { return len(s) >= shortestKeyLine && classesOf(s)&upper != 0 }

func keyAfter(s string, from int) span {
	body := none
	reach := from + lookahead // room for headers such as DEK-Info
	for i := from; i < min(reach, len(s)) && !strings.HasPrefix(s[i:], Mask); {
		if strings.HasPrefix(s[i:], "-----") {
			if body != none && strings.HasPrefix(s[i:], "-----END") {
				body.end = i
			}
			break
		}
		if s[i] == '\\' && lower.at(s, i+1) {
			i += 2
			continue
		}
		end := base64.skip(s, i, len(s))
		if line := s[i:end]; isKeyLine(line) || len(line) >= 8 && isKeyFragment(line) {
			if body == none {
				body.start = i
			}
			body.end, reach = end, end+widestKeyGap
		}
		i = max(end, i+1)
	}
	body.end = body.start + len(trimLineBreak(s[body.start:body.end]))
	return body
}

// isKeyFragment tells a short piece of base64 from a word or a path.
func isKeyFragment(s string) bool {
	capitals := 0
	for i := range len(s) {
		if upper.at(s, i) {
			capitals++
		}
	}
	return classesOf(s)&lower != 0 && capitals*4 > len(s) && !strings.Contains(strings.TrimRight(s, "="), "=")
}

func keyBefore(s string, end int) span {
	end = len(trimLineBreak(s[:end]))
	start := end
	// The last line may be short, so the first gap has room for it too.
	for i, reach := end, end-shortestKeyLine-widestKeyGap; i > max(reach, 0); {
		if strings.HasSuffix(s[:i], "-----") || strings.HasSuffix(s[:i], Mask) {
			break
		}
		lineStart := base64.skipBack(s, i, len(s))
		if isKeyLine(s[lineStart:i]) {
			start, reach = lineStart, lineStart-widestKeyGap
		}
		i = min(lineStart, i-1)
	}
	if start < end && byteAt(s, start-1) == '\\' {
		start++
	}
	return span{start, end}
}

func trimLineBreak(s string) string {
	for {
		trimmed := strings.TrimRight(s, " \t\r\n")
		if strings.HasSuffix(trimmed, `\n`) || strings.HasSuffix(trimmed, `\r`) {
			trimmed = strings.TrimRight(trimmed[:len(trimmed)-1], `\`)
		}
		if trimmed == s {
			return s
		}
		s = trimmed
	}
}
