package redact

import "strings"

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

// Lines of a key are long runs of base64. What lies between them varies:
// line numbers, a diff's signs, quotes.
const (
	shortestKeyLine = 40
	widestKeyGap    = 32
)

// isKeyLine tells such a run from a hash, which has no capitals.
func isKeyLine(s string) bool { return len(s) >= shortestKeyLine && classesOf(s)&upper != 0 }

func keyAfter(s string, from int) span {
	body := none
	reach := from + lookahead // room for headers such as DEK-Info
	for i := from; i < min(reach, len(s)) && !strings.HasPrefix(s[i:], maskPrefix); {
		if strings.HasPrefix(s[i:], "-----") {
			if body != none && strings.HasPrefix(s[i:], "-----END") {
				body.end = i
			}
			break
		}
		end := base64.skip(s, i, len(s))
		isIdentifier := isOneOf(s, end, "();, ")
		if line := s[i:end]; isKeyLine(line) || len(line) >= 8 && isKeyFragment(line) && !isIdentifier {
			if body == none {
				body.start = i
			}
			body.end = end
			reach = end + widestKeyGap
		}
		i = max(end, i+1)
	}
	body.end = body.start + len(trimLineBreak(s[body.start:body.end]))
	return body
}

// isKeyFragment tells a short piece of base64 from a word or a path.
func isKeyFragment(s string) bool {
	hasInnerEquals := strings.Contains(strings.TrimRight(s, "="), "=")
	return classesOf(s)&lower != 0 && countOf(s, upper)*4 > len(s) && !hasInnerEquals
}

func keyBefore(s string, end int) span {
	end = len(trimLineBreak(s[:end]))
	start := end
	// The last line may be short, so the first gap has room for it too.
	reach := end - shortestKeyLine - widestKeyGap
	for i := end; i > max(reach, 0); {
		if strings.HasSuffix(s[:i], "-----") || s[i-1] == ']' {
			break
		}
		lineStart := base64.skipBack(s, i, len(s))
		if isKeyLine(s[lineStart:i]) {
			start = lineStart
			reach = lineStart - widestKeyGap
		}
		i = min(lineStart, i-1)
	}
	return span{start, end}
}

func trimLineBreak(s string) string { return strings.TrimRight(s, " \t\r\n") }
