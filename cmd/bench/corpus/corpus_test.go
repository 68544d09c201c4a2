package corpus_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/all"
	"session-absorb/absorb/session"
	"session-absorb/cmd/bench/corpus"
)

func options(seed uint64) corpus.Options {
	return corpus.Options{Seed: seed, Sessions: 30, Bytes: 3e6, Probes: []int64{2.2e6}, Now: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)}
}

func write(t *testing.T, home string, options corpus.Options) *corpus.Store {
	t.Helper()
	store, err := corpus.Write(home, options)
	if err != nil {
		t.Fatal(err)
	}
	return store
}

// observe returns the facts of a session as its provider reads them.
func observe(t *testing.T, p provider.Provider, written corpus.Session) corpus.Session {
	t.Helper()
	ref, found := p.Locate(written.ID)
	if !found {
		t.Fatalf("%s was not found", written.Key)
	}
	s, err := p.Read(ref)
	if err != nil {
		t.Fatal(err)
	}
	header, err := p.Header(ref)
	if err != nil || header.Stop != s.Stop || header.Cwd != s.Cwd || !header.UpdatedAt.Equal(s.UpdatedAt) {
		t.Errorf("a list has %+v and %v, and a read %+v", header, err, s.Header)
	}
	if annotator, can := p.(provider.Annotator); can {
		if err := annotator.Annotate([]*session.Header{&s.Header}); err != nil {
			t.Fatal(err)
		}
	}
	seen := corpus.Session{Key: s.Key, Cwd: s.Cwd, Path: s.Path, Title: s.Title, Rewinds: len(s.Rewound), Bytes: written.Bytes, Probe: written.Probe}
	for _, turn := range s.Turns {
		if strings.Contains(turn.Text, corpus.VendorWord) {
			t.Errorf("%s: turn %d holds the vendor's prompt", s.Key, turn.Number)
		}
		seen.HasNeedle = seen.HasNeedle || strings.Contains(turn.Text, corpus.Needle)
		switch turn.Role {
		case session.User:
			seen.Prompts++
			seen.LastPrompt = turn.Text
		case session.Summary:
			seen.Compactions++
		}
		for _, call := range turn.Calls {
			seen.Calls++
			if len(call.Details().Subagent) > 0 {
				seen.Subagents++
			}
			if call.Status == session.Succeeded && len(call.Changes) > 0 {
				seen.LastEdited = call.Changes[0].Path
			}
		}
	}
	if err := s.Close(); err != nil || len(s.Warnings) > 0 || s.Stop != session.Answered {
		t.Errorf("%s: stopped as %q, with %q and %v", s.Key, s.Stop, s.Warnings, err)
	}
	return seen
}

// unrecorded names what a format leaves no trace of.
var unrecorded = map[session.Source]string{
	"opencode": "rewinds", "cline": "rewinds", "cursor": "rewinds",
	"antigravity": "compactions", "kiro": "subagents rewinds", "copilot": "rewinds", "pi": "subagents",
}

func TestProvidersReadWhatWasWritten(t *testing.T) {
	home := host.Real(t.TempDir())
	store := write(t, home, options(1))
	checked := 0
	for _, p := range all.Providers(host.At(home)) {
		if !slices.Contains(corpus.Sources(), p.CLI().Source) {
			continue
		}
		var total corpus.Session
		unlisted := map[string]bool{}
		for _, written := range store.Sessions {
			if written.Source != p.CLI().Source {
				continue
			}
			for range 2 {
				if seen := observe(t, p, written); seen != written {
					t.Errorf("read  %+v\nwrote %+v", seen, written)
				}
				if err := corpus.Grow(home, &written, `one "more"`); err != nil {
					t.Fatal(err)
				}
			}
			unlisted[written.ID] = true
			total.Subagents += written.Subagents
			total.Compactions += written.Compactions
			total.Rewinds += written.Rewinds
			checked++
		}
		shapes := map[string]int{"subagents": total.Subagents, "compactions": total.Compactions, "rewinds": total.Rewinds}
		for shape, count := range shapes {
			if count == 0 && !strings.Contains(unrecorded[p.CLI().Source], shape) {
				t.Errorf("%s has no %s", p.CLI().Name, shape)
			}
		}
		refs, err := p.Scan()
		if err != nil {
			t.Fatal(err)
		}
		for _, ref := range refs {
			if header, err := p.Header(ref); err != nil || header.Subagent == unlisted[ref.ID] {
				t.Errorf("listed %+v, %v", header, err)
			}
			delete(unlisted, ref.ID)
		}
		if len(unlisted) > 0 {
			t.Errorf("not listed: %v", unlisted)
		}
	}
	if checked != len(store.Sessions) {
		t.Errorf("read %d of %d sessions", checked, len(store.Sessions))
	}
}

func TestSizesAndRecords(t *testing.T) {
	home, asked := t.TempDir(), options(2)
	store := write(t, home, asked)
	var ordinary int64
	for _, s := range store.Sessions {
		if s.Probe == 0 {
			ordinary += s.Bytes
		} else if s.Bytes < s.Probe || s.Bytes > s.Probe*11/10 {
			t.Errorf("%s has %d bytes, want %d", s.Key, s.Bytes, s.Probe)
		}
		if filepath.Ext(s.Path) != ".jsonl" {
			continue
		}
		records, err := os.ReadFile(s.Path)
		if err != nil {
			t.Fatal(err)
		}
		for record := range bytes.Lines(records) {
			if !json.Valid(record) {
				t.Fatalf("%s holds %s", s.Path, record)
			}
		}
	}
	if len(store.Sessions) != asked.Sessions+len(corpus.Sources()) || ordinary < asked.Bytes || ordinary > asked.Bytes*5/4 {
		t.Errorf("%d sessions, with %d bytes in the ordinary ones", len(store.Sessions), ordinary)
	}
	if _, err := corpus.Write(home, asked); err == nil {
		t.Error("wrote over a store")
	}
}

func TestTheSeedDecides(t *testing.T) {
	home := filepath.Join(t.TempDir(), "home")
	contents := func(seed uint64) (all []byte) {
		for _, s := range write(t, home, corpus.Options{Seed: seed, Sessions: 4, Bytes: 2e5, Now: options(0).Now}).Sessions {
			content, err := os.ReadFile(s.Path)
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, content...)
		}
		if err := os.RemoveAll(home); err != nil {
			t.Fatal(err)
		}
		return all
	}
	if first := contents(1); !bytes.Equal(first, contents(1)) || bytes.Equal(first, contents(2)) {
		t.Error("the bytes do not follow from the seed")
	}
}
