package settings

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type entry struct {
	Command string `json:"command" toml:"command"`
}

func parse(t rapid.TB, text string) *JSON {
	t.Helper()
	doc, err := ParseJSON([]byte(text), true)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return doc
}

// appendAndRemove does each step on a fresh parse, as separate runs would.
func appendAndRemove(t rapid.TB, text string) (added string) {
	t.Helper()
	doc := parse(t, text)
	if err := doc.Append("/hooks/Start", entry{"a && b"}); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	added = string(doc.Bytes())
	again := parse(t, added)
	maps.Copy(again.Blanks, doc.Blanks)
	var entries []entry
	if !again.Get("/hooks/Start", &entries) || entries[len(entries)-1].Command != "a && b" {
		t.Fatalf("the entry is not in %q", added)
	}
	again.Remove("/hooks/Start/" + string(rune('0'+len(entries)-1)))
	if got := string(again.Bytes()); got != text {
		t.Fatalf("was   %q\nadded %q\nnow   %q", text, added, got)
	}
	return added
}

func TestAppendFollowsTheLayoutAndRemoveRestoresIt(t *testing.T) {
	const fresh = "{\n  \"hooks\": {\n    \"Start\": [\n      {\n        \"command\": \"a && b\"\n      }\n    ]\n  " +
		"}\n}\n"
	for name, c := range map[string]struct{ text, want string }{
		"no text":      {"", fresh},
		"blank lines":  {"\n\n", fresh},
		"empty object": {"{ }\n", fresh},
		"empty hooks":  {"{\n  \"hooks\": {}\n}\n", fresh},
		"one line":     {`{"z":1e3,"a":"\u00e9"}`, `{"z":1e3,"a":"\u00e9","hooks":{"Start":[{"command":"a && b"}]}}`},
		"BOM, CRLF, tabs and a comment": {
			"\ufeff{\r\n\t\"hooks\": {\r\n\t\t\"Start\": [\r\n\t\t\t{} // mine\r\n\t\t]\r\n\t}\r\n}",
			"\ufeff{\r\n\t\"hooks\": {\r\n\t\t\"Start\": [\r\n\t\t\t{}, // mine\r\n\t\t\t{\r\n\t\t\t\t\"command\": " +
				"\"a && b\"\r\n\t\t\t}\r\n\t\t]\r\n\t}\r\n}",
		},
		"trailing comma": {`{"hooks":{"Start":[{},]}}`, `{"hooks":{"Start":[{},{"command":"a && b"},]}}`},
	} {
		t.Run(name, func(t *testing.T) {
			if got := appendAndRemove(t, c.text); got != c.want {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
		})
	}
}

func TestAnyLayoutIsRestored(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shape := rapid.SampledFrom([]string{
			`_{_}_`, `_{_"a":_1_}_`, `{_"hooks":_{_}_,_"b":[]_}`, `{_"hooks":{_"Start":_[_]_}_}`,
			`{_"hooks":{_"Start":[_{}_,_{}_]_,_"Stop":[]_}_}`, `{_"a":1,_}`,
		}).Draw(t, "shape")
		gap := rapid.SampledFrom([]string{"", " ", "\n", "\n  ", "\n\n\t", " // note\n", "\n  // note\n  ",
			" /* note */ ", "/* a\nb */"})
		for strings.Contains(shape, "_") {
			shape = strings.Replace(shape, "_", gap.Draw(t, "gap"), 1)
		}
		if rapid.Bool().Draw(t, "crlf") {
			shape = strings.ReplaceAll(shape, "\n", "\r\n")
		}
		appendAndRemove(t, shape)
	})
}

func TestRemoveKeepsWhatWasAddedLater(t *testing.T) {
	doc := parse(t, "{\n  // about a\n  \"a\": 1,\n  \"ours\": {\"x\": 1},\n  \"later\": 2\n}")
	doc.Remove("/ours/x")
	doc.Remove("/absent")
	if got, want := string(doc.Bytes()), "{\n  // about a\n  \"a\": 1,\n  \"later\": 2\n}"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestUnusableJSONIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"a":`:                    "line 1",
		`[]`:                       "not a JSON object",
		"{\n\"a\":1,\n}":           "closing bracket on line 3",
		`{"hooks":[]}`:             `"hooks" is not an object`,
		`{"hooks":{"Start":"no"}}`: `"hooks/Start" is not an array`,
		`{"hooks":{},"hooks":{}}`:  `"hooks" appears twice`,
	} {
		doc, err := ParseJSON([]byte(text), false)
		if err == nil {
			err = doc.Append("/hooks/Start", 1)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func FuzzJSONStaysValid(f *testing.F) {
	f.Add(`{"hooks":{"Start":[1 , 2]}}`)
	f.Add("{// c\n\"a\":1/**/}")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := ParseJSON([]byte(text), false)
		if err != nil || doc.Append("/hooks/Start", entry{"x"}) != nil {
			return
		}
		for doc.Len("/hooks/Start") > 0 {
			doc.Remove("/hooks/Start/0")
			if _, err := ParseJSON(doc.Bytes(), false); err != nil {
				t.Fatalf("%q became %q: %v", text, doc.Bytes(), err)
			}
			if json.Valid([]byte(text)) && !json.Valid(doc.Bytes()) {
				t.Fatalf("%q is no longer standard: %q", text, doc.Bytes())
			}
		}
	})
}

func TestTablesComeAndGo(t *testing.T) {
	for _, text := range []string{
		"", "a = 1", "# mine\na = 1\n", "\ufeffa = 1\r\n\r\n[servers.other]\r\nb = 2\r\n",
		"text = '''\n[servers.ours]\n'''\n",
	} {
		added, err := AddTable([]byte(text), "servers", "ours", entry{`C:\it's`})
		if found, _ := HasTable(added, "servers", "ours"); err != nil || !found ||
			!strings.HasPrefix(string(added), text) {
			t.Fatalf("%q became %q: %v", text, added, err)
		}
		if twice, _ := AddTable(added, "servers", "ours", entry{}); string(twice) != string(added) {
			t.Errorf("a second add gave %q", twice)
		}
		if removed, err := RemoveTable(added, "servers", "ours"); err != nil || string(removed) != text {
			t.Errorf("%q came back as %q: %v", text, removed, err)
		}
	}
}

func TestRemoveTableTakesSubtablesAndLeavesNeighbours(t *testing.T) {
	text := "a = 1\n\n[servers.\"ours\"]\nargs = [\n 'x',\n] # c\n\n[servers.ours.tools]\nb = 1\n\n# theirs\n" +
		"[servers.ours2]\nc = 1\n"
	got, err := RemoveTable([]byte(text), "servers", "ours")
	if want := "a = 1\n\n# theirs\n[servers.ours2]\nc = 1\n"; err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestUnusableTOMLIsRefused(t *testing.T) {
	for _, text := range []string{"a = ", "servers = { other = { a = 1 } }"} {
		if got, err := AddTable([]byte(text), "servers", "ours", entry{}); err == nil {
			t.Errorf("%q became %q", text, got)
		}
	}
	if got, err := RemoveTable([]byte("servers.ours.a = 1"), "servers", "ours"); err == nil {
		t.Errorf("got %q", got)
	}
}
