package main

import (
	"slices"
	"strings"
	"testing"
)

func TestFlagsWorkAnywhere(t *testing.T) {
	for typed, want := range map[string]string{
		"":                                "list|--",
		"--limit|3":                       "list|--limit|3|--",
		"--json|--self|ack|Digest|a":      "digest|--json|--self|ack|--|a",
		"--budget|600|digest|a":           "digest|--budget|600|--|a",
		"--session|ask|show":              "show|--session|ask|--",
		"--query|digest":                  "list|--query|digest|--",
		"version":                         "--version",
		"ack|3|--note|a, b":               "ack|--note|a, b|--|3",
		"ack|3|--note|-rf":                "ack|--note|-rf|--|3",
		"ack|3|--note=--json":             "ack|--note=--json|--|3",
		"ask|a|help|-1|--|--json":         "ask|--|a|help|-1|--json",
		"handoff|--pending|--done|x":      "handoff|--pending|\x00|--done|x|--",
		"handoff|--pending|--force works": "handoff|--pending|--force works|--",
	} {
		got, err := arrange(new(app).program().Commands,
			strings.FieldsFunc(typed, func(r rune) bool { return r == '|' }))
		if err != nil || strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, %v", typed, got, err)
		}
	}
}

func FuzzArrange(f *testing.F) {
	f.Add("3 --note x --json -- y")
	commands := new(app).program().Commands
	f.Fuzz(func(t *testing.T, typed string) {
		words := strings.Split(typed, " ")
		got, err := arrange(commands, append([]string{"ack"}, words...))
		if err != nil || slices.Equal(got, []string{"ack", "--help"}) {
			return
		}
		for _, word := range words {
			if !slices.Contains(got, word) {
				t.Errorf("%q was lost from %q", word, got)
			}
		}
	})
}
