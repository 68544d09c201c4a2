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
	// "-----BEGIN PRIVATE KEY" and its RSA, EC and PGP forms, in base64
	{"LS0tLS1CRUdJTiBQUklWQVRF LS0tLS1CRUdJTiBSU0EgUFJJ LS0tLS1CRUdJTiBFQyBQUklW LS0tLS1CRUdJTiBQR1AgUFJJ", base64, 16},
	// Docker's logins, and the addresses of databases, in base64 as in a Kubernetes Secret
	{"eyJhdXRocyI6 cG9zdGdyZXM6Ly cG9zdGdyZXNxbDov bXlzcWw6Ly bW9uZ29kYj bW9uZ29kYitzcnY6", base64, 16},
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
