package rank

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestBlankAndOverlongQueriesAreRefused(t *testing.T) {
	for _, blank := range []string{"", " \r\n\t", "\ufeff", `""`, `" "`} {
		if _, err := Parse(blank, now); !errors.Is(err, ErrEmpty) {
			t.Errorf("Parse(%q) gives %v", blank, err)
		}
	}
	if _, err := Parse(strings.Repeat("a", MaxQuery+1), now); err == nil || !strings.Contains(err.Error(), "64 KiB") {
		t.Errorf("an overlong query gives %v", err)
	}
}

func TestNoCharacterIsSyntax(t *testing.T) {
	for _, query := range []string{"lease*", "-lease", "(lease", "lease AND", "NOT lease", "^lease:", "lease'; --",
		`lease"`, "{lease}", "\ufefflease\r\n", "lease\x00\xff"} {
		wantOrder(t, search(t, query, said(chatter, "A lease.")), "0:1")
	}
}

func TestExcerptShowsTheDensestPart(t *testing.T) {
	padding := strings.Repeat("Nothing of note here. ", 30)
	excerpt, spans := parse(t, "lease expires").Excerpt("A lease. "+padding+"So the Lease expired at noon. "+padding,
		80)
	var marked []string
	for _, span := range spans {
		marked = append(marked, excerpt[span.Start:span.End])
	}
	if !slices.Equal(marked, []string{"Lease", "expired"}) || !strings.HasPrefix(excerpt, "…") ||
		!strings.HasSuffix(excerpt, "…") {
		t.Errorf("%q, with %q marked", excerpt, marked)
	}
}

// indexed returns the terms that an index of the Analyzer's would give for text.
func indexed(q *Query, text string) TermSet {
	var analysis Analysis
	new(Analyzer).Analyze(text, &analysis)
	var terms TermSet
	for _, lookup := range q.Lookups() {
		if slices.Contains(analysis.Keys, lookup.Key) {
			terms |= lookup.Terms
		}
	}
	return terms
}

// asciiJSON quotes text as writers do that escape all but ASCII.
func asciiJSON(text string) []byte {
	quoted, _ := json.Marshal(text)
	var escaped []byte
	for _, unit := range utf16.Encode([]rune(string(quoted))) {
		if unit < utf8.RuneSelf {
			escaped = append(escaped, byte(unit))
		} else {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}

// checkAgreement holds the fast ways of finding terms to the plain one.
func checkAgreement(t interface{ Fatalf(string, ...any) }, q *Query, text string) {
	want := q.TermsIn(text)
	if listed := indexed(q, text); listed != want {
		t.Fatalf("of %q, %q holds %b, but an index says %b", q.Terms(), text, want, listed)
	}
	quoted, _ := json.Marshal(text)
	for _, raw := range [][]byte{quoted, asciiJSON(text)} {
		if got := q.TermsInJSON(raw); got&want != want {
			t.Fatalf("of %q, %s holds %b, but its text %b", q.Terms(), raw, got, want)
		}
	}
}

func TestScanningAgreesWithTheIndex(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields(`a id go db x1 user User USER users getUserByID get_user_by_id userid
		happy happiness hoping hope
		ability able ran run running wrote write dying die
		skies lying generously news café CAFÉ cafe
		naïve Straße 连接 数据库连接 トークン Ошибка
		E0502 0x1F HTTPServer URLs rebuilt reran
		children men women went goes ties only early ugly agreed feed
		Rechnung Rechnungen und nicht the factura facturación facturas porque Häuser Haus ошибки новый`))
	gap := rapid.SampledFrom([]string{" ", "\n", "\t", "_", "", ".", "/", `\`, "—", "<", `"`})
	text := rapid.Custom(func(t *rapid.T) (text string) {
		for range rapid.IntRange(1, 6).Draw(t, "words") {
			text += word.Draw(t, "word") + gap.Draw(t, "gap")
		}
		return text
	})
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			q, err := Parse(text.Draw(t, "query"), now)
			if err != nil {
				t.Fatal(err)
			}
			checkAgreement(t, q, text.Draw(t, "text"))
		}
	})
}

func TestColourCodesHideNoWord(t *testing.T) {
	q := parse(t, "panic")
	for _, raw := range []string{`"\u001b[31mpanic\u001b[0m"`, `"\u001b[1;31mpanic"`, `"\u001b[Kpanic"`,
		`"pa\u001b[1mnic"`} {
		if q.TermsInJSON([]byte(raw)) == 0 {
			t.Errorf("not found in %s", raw)
		}
	}
}

func FuzzQuery(f *testing.F) {
	for _, seed := range []string{`why "lease expires" yesterday`, "getUserByID", "8th of March 2026", "数据库连接",
		`"a" "`, "İstanbul ǅ ﬁ", "__", "3 weeks ago"} {
		f.Add(seed, "The "+seed+" again")
	}
	f.Fuzz(func(t *testing.T, query, text string) {
		q, err := Parse(query, now)
		if err != nil {
			return
		}
		for _, term := range q.Terms() {
			if term == "" || !utf8.ValidString(term) ||
				strings.ContainsFunc(term, func(r rune) bool {
					return r < utf8.RuneSelf && (r < 'a' || r > 'z') &&
						(r < '0' || r > '9')
				}) {
				t.Fatalf("the term %q is not one token to an index", term)
			}
		}
		text = strings.ToValidUTF8(text, " ")
		checkAgreement(t, q, text)
		q.Strings([]string{text, query})
		const size = 40
		excerpt, spans := q.Excerpt(text, size)
		if !utf8.ValidString(excerpt) || len(excerpt) > size+2*len(ellipsis) {
			t.Fatalf("excerpt %q", excerpt)
		}
		end := 0
		for _, span := range spans {
			if span.Start < end || span.End <= span.Start || span.End > len(excerpt) ||
				!utf8.ValidString(excerpt[span.Start:span.End]) {
				t.Fatalf("highlights %v in %q", spans, excerpt)
			}
			end = span.End
		}
	})
}

func BenchmarkTermsInJSON(b *testing.B) {
	raw := []byte(strings.Repeat(`\tif err := store.loadConfig(ctx, path); err != nil {`+
		`\n\t\treturn fmt.Errorf(\"reading: %w\", err) // ✓\n`, 10_000))
	for _, query := range []string{"quokka ledger reconciliation", "why does the lease expire", "user id", "数据库"} {
		b.Run(query, func(b *testing.B) {
			q := parse(b, query)
			b.SetBytes(int64(len(raw)))
			for b.Loop() {
				q.TermsInJSON(raw)
			}
		})
	}
}

func TestSince(t *testing.T) {
	for text, want := range map[string]string{
		"90m": "2026-06-17 13:30", "36H": "2026-06-16 03:00", "7d": "2026-06-10 15:00", " 2w\r\n": "2026-06-03 15:00",
		"2026-03-08": "2026-03-08 00:00", "2026-03-08T10:30:00Z": "2026-03-08 10:30", "yesterday": "2026-06-16 00:00",
		"last week": "2026-06-08 00:00", "Monday": "2026-06-15 00:00", "March": "2026-03-01 00:00",
		"december": "2025-12-01 00:00",
		"":         "", "soon": "", "-3d": "", "7": "", "2026-13-01": "", "2026-02-31": "", "yesterday or so": "",
		"99999999999w": "",
	} {
		got, err := Since(text, now)
		if (err != nil) != (want == "") || err == nil && got.Format("2006-01-02 15:04") != want {
			t.Errorf("Since(%q) = %v, %v; want %q", text, got, err, want)
		}
	}
}

func TestATextWithAPhraseHasItsPairs(t *testing.T) {
	for phrase, text := range map[string]string{
		"the lease expires": "So THE  Lease\nexpires.",
		"cafe au lait":      "café au lait",
		"don't retry_all":   "Don’t retry_all",
		"a != nil":          "if a != nil {",
		"库 config 文":        "数据库 config 文件",
	} {
		q := parse(t, `"`+phrase+`"`)
		var analysis Analysis
		new(Analyzer).Analyze(text, &analysis)
		lacks := func(pair uint64) bool { return !slices.Contains(analysis.Pairs, pair) }
		if !q.HasPhrases(text) || slices.ContainsFunc(q.Pairs(), lacks) {
			t.Errorf("%q is not found in %q", phrase, text)
		}
	}
	if slices.Equal(parse(t, `"lease expires"`).Pairs(), parse(t, `"expires lease"`).Pairs()) {
		t.Error("the order of words does not count")
	}
}

func TestAWordIsFoundAtEveryOffset(t *testing.T) {
	q := parse(t, "id lease cafe get_user_by_id 连接 ability run went walrus narwhal beluga otter")
	for _, word := range []string{"ID", "leases", "café", "getUserByID", "连接", "ran", "otter"} {
		for before := range 40 {
			for after := range 18 {
				text := strings.Repeat("-", before) + word + strings.Repeat(" ", after)
				checkAgreement(t, q, text)
				if q.TermsIn(text) == 0 {
					t.Fatalf("nothing is found in %q", text)
				}
			}
		}
	}
}

func TestAnIdentifierIsFoundAfterItsParts(t *testing.T) {
	for _, name := range []string{"is_active", "on_update", "get_user_by_id", "ran_tests"} {
		for _, query := range []string{name, `"` + name + `"`,
			strings.NewReplacer("_a", "A", "_u", "U", "_t", "T").Replace(name)} {
			q, text := parse(t, query), strings.ReplaceAll(name, "_", " ")+strings.Repeat(" ", 40)+name
			if got := q.TermsIn(text) & q.TermsInJSON([]byte(text)); got != indexed(q, text) {
				t.Errorf("of %q, %q holds %b, but an index says %b", q.Terms(), text, got, indexed(q, text))
			}
		}
	}
}
