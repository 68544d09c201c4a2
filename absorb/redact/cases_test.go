package redact_test

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"session-absorb/absorb/redact"
)

// readCases returns the cases in a file of testdata, one a line. ⏎ ␍ ⇥ ␛ stand for
// control characters, and ‹a20› for 20 random characters of an alphabet, so that
// secret scanners find nothing in the file.
func readCases(t testing.TB, file string, seed uint64) []string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	const lowerAndDigits = "abcdefghijklmnopqrstuvwxyz0123456789"
	const alnum = lowerAndDigits + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alphabets := map[byte]string{'a': alnum, 'b': alnum + "+/", 'h': "0123456789abcdef", 'l': lowerAndDigits}
	random := rand.New(rand.NewPCG(seed, 0))
	text := regexp.MustCompile(`‹\w+›`).ReplaceAllStringFunc(string(data), func(field string) string {
		field = strings.Trim(field, "‹›")
		alphabet := alphabets[field[0]]
		length, _ := strconv.Atoi(field[1:])
		value := make([]byte, length)
		for i := range value {
			value[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(value)
	})
	controls := strings.NewReplacer("⏎", "\n", "␍", "\r", "⇥", "\t", "␛", "\x1b")
	var cases []string
	for line := range strings.Lines(text) {
		cases = append(cases, controls.Replace(strings.TrimRight(line, "\r\n")))
	}
	return cases
}

func allCases(t testing.TB, seed uint64) []string {
	return append(readCases(t, "secrets.txt", seed), readCases(t, "ordinary.txt", seed)...)
}

// eachLine puts a margin before every line of a case.
func eachLine(margin string) func(string) string {
	return func(s string) string { return margin + strings.ReplaceAll(s, "\n", "\n"+margin) }
}

func TestCasesInEverySurrounding(t *testing.T) {
	crlf := strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n")
	surroundings := map[string]func(string) string{
		"alone":        func(s string) string { return s },
		"among lines":  func(s string) string { return "one\n" + s + "\n\nand so on\n" },
		"CRLF":         func(s string) string { return crlf.Replace(s + "\n") },
		"colour":       eachLine("\x1b[1;32m"),
		"line numbers": eachLine("    41\t"),
		"arrows":       eachLine("    41→"),
		"diff":         eachLine("+"),
	}
	hasMargin := regexp.MustCompile(`\n(\s*\d+[\t→|]|[+-]\S|\+ |\S+-\d+-)`)
	for _, marked := range allCases(t, 1) {
		for name, surround := range surroundings {
			if hasMargin.MatchString(marked) && name != "alone" {
				continue
			}
			input, want := unmark(surround(marked))
			if got := redact.New().Text(input); got != want {
				t.Errorf("%s:\ngot  %q\nwant %q", name, got, want)
				break
			}
		}
	}
}

func TestCasesInToolInput(t *testing.T) {
	for _, marked := range allCases(t, 2) {
		input, want := unmark(marked)
		documents := map[string]string{`{"content":` + quoted(input) + `}`: `{"content":` + quoted(want) + `}`}
		if json.Valid([]byte(input)) {
			documents[input] = want
		}
		for document, want := range documents {
			got := redact.New().JSON(document)
			if canonical(t, got) != canonical(t, want) {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func canonical(t *testing.T, document string) string {
	t.Helper()
	var value any
	if err := json.Unmarshal([]byte(document), &value); err != nil {
		t.Fatalf("%s: %v", document, err)
	}
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

// A random value now and then reads like words. Under a name that leaves no doubt it
// is masked anyway, so the share that is missed stays small.
func TestRandomValuesAreSeldomMissed(t *testing.T) {
	var missed []string
	total := 0
	for seed := range uint64(100) {
		for _, marked := range readCases(t, "secrets.txt", seed) {
			input, want := unmark(marked)
			total++
			if redact.New().Text(input) != want {
				missed = append(missed, input)
			}
		}
	}
	if len(missed)*1000 > total {
		t.Errorf("missed %d of %d, such as %q", len(missed), total, missed[:10])
	}
}
