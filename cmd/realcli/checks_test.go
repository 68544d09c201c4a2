//go:build realcli

package realcli

import (
	"slices"
	"strings"
)

func missing(text string, wanted []string) []string {
	var absent []string
	for _, s := range wanted {
		if !strings.Contains(text, s) {
			absent = append(absent, s)
		}
	}
	return absent
}

// contains fails the test unless text holds all of wanted.
func (w *world) contains(what, text string, wanted ...string) {
	w.t.Helper()
	if absent := missing(text, wanted); len(absent) > 0 {
		w.t.Fatalf("%s lacks %q:\n%s", what, absent, text[max(0, len(text)-6000):])
	}
}

// lacks fails the test if text holds any of unwanted.
func (w *world) lacks(what, text string, unwanted ...string) {
	w.t.Helper()
	for _, s := range unwanted {
		if at := strings.Index(text, s); at >= 0 {
			w.t.Fatalf("%s holds %q:\n%s", what, s, text[max(0, at-1000):min(len(text), at+1000)])
		}
	}
}

// inOrder fails the test unless text holds each of wanted after the one before.
func (w *world) inOrder(what, text string, wanted ...string) {
	w.t.Helper()
	for i, s := range wanted {
		_, rest, found := strings.Cut(text, s)
		if !found {
			w.t.Fatalf("%s lacks %q after %q, where it goes on:\n%s", what, s, wanted[:i], text[:min(len(text), 6000)])
		}
		text = rest
	}
}
func (w *world) equal(what string, got []string, want ...string) {
	w.t.Helper()
	if !slices.Equal(got, want) {
		w.t.Fatalf("%s: got %q, want %q", what, got, want)
	}
}

// ended fails the test unless a program gave this exit code, and its streams hold these texts.
func (w *world) ended(o outcome, exit int, stdout, stderr string) {
	w.t.Helper()
	if o.exit != exit || !strings.Contains(o.stdout, stdout) || !strings.Contains(o.stderr, stderr) {
		w.t.Fatalf("want exit %d with %q and %q, got exit %d\nstdout: %s\nstderr: %s", exit, stdout, stderr, o.exit, o.stdout, o.stderr)
	}
}
