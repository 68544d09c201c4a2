// Package providertest holds the suite that every provider passes, and sample
// homes for the tests of other packages.
//
// Call Run once for each sample home, and RoundTrip for a provider that imports.
package providertest

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Suite is a sample home and what is true of it.
type Suite struct {
	New  func(host.Env) provider.Provider
	Home string // such as "testdata/home"; the suite works on copies
	// Sessions has an entry for each session that Scan finds. A key is its id, or
	// any part of the id that is unique.
	Sessions map[string]Facts
	// Noise is injected or rewound text that no turn or title may hold.
	Noise []string
}

// Run checks the facts, and what must hold for any provider.
func Run(t *testing.T, suite Suite) {
	t.Helper()
	t.Run("sessions", suite.checkSessions)
	t.Run("empty home", suite.checkEmptyHome)
	t.Run("resaved", suite.checkResaved)
	t.Run("growing", suite.checkGrowing)
	t.Run("emptied", suite.checkEmptied)
}

// Read locates and reads a session, and closes it when the test ends.
func Read(t testing.TB, p provider.Provider, id string) *session.Session {
	t.Helper()
	s, err := p.Read(locate(t, p, id))
	if err != nil {
		t.Fatalf("Read(%q): %v", id, err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Errorf("Close(%q): %v", id, err)
		}
	})
	return s
}

func locate(t testing.TB, p provider.Provider, id string) provider.Ref {
	t.Helper()
	ref, ok := p.Locate(id)
	if !ok {
		t.Fatalf("Locate(%q) found nothing", id)
	}
	return ref
}

func scan(t testing.TB, p provider.Provider) []provider.Ref {
	t.Helper()
	refs, err := p.Scan()
	if err != nil {
		t.Fatalf("Scan: %v", err)
	}
	return refs
}

func (suite Suite) checkSessions(t *testing.T) {
	home := Home(t, suite.Home)
	before := fingerprints(t, home)
	p := suite.New(host.At(home))
	refs := scan(t, p)
	if len(refs) != len(suite.Sessions) {
		t.Errorf("Scan found %d sessions, want %d: %v", len(refs), len(suite.Sessions), refs)
	}
	for part, facts := range suite.Sessions {
		t.Run(part, func(t *testing.T) {
			var matches []provider.Ref
			for _, ref := range refs {
				if strings.Contains(ref.ID, part) {
					matches = append(matches, ref)
				}
			}
			if len(matches) != 1 {
				t.Fatalf("%d sessions match, want 1", len(matches))
			}
			s := Read(t, p, matches[0].ID)
			checkRef(t, p, matches[0], s)
			Check(t, s)
			Equal(t, "a second read", Dump(Read(t, p, s.ID)), Dump(s))
			Equal(t, "warnings", s.Warnings, nil)
			suite.checkNoise(t, s)
			if annotator, ok := p.(provider.Annotator); ok {
				s.State = session.Idle
				if err := annotator.Annotate([]*session.Header{&s.Header}); err != nil {
					t.Errorf("Annotate: %v", err)
				}
				Equal(t, "state", s.State, session.Idle)
			}
			facts.Check(t, s)
		})
	}
	Equal(t, "the home's files after reading", fingerprints(t, home), before)
}

func checkRef(t *testing.T, p provider.Provider, ref provider.Ref, s *session.Session) {
	t.Helper()
	Equal(t, "source", ref.Source, p.CLI().Source)
	if _, err := os.Stat(ref.Path); err != nil {
		t.Errorf("the Ref's path: %v", err)
	}
	located, _ := p.Locate(ref.ID)
	Equal(t, "Locate", located, ref)
	for _, id := range []string{ref.ID[:len(ref.ID)-1], ref.ID + "0", "../" + ref.ID, "*", ""} {
		if near, ok := p.Locate(id); ok {
			t.Errorf("Locate(%q) found %s, want nothing", id, near.ID)
		}
	}
	header, err := p.Header(ref)
	if err != nil {
		t.Fatalf("Header: %v", err)
	}
	Equal(t, "the Header's key", header.Key, ref.Key)
	Equal(t, "Header beside Read", dumpHeader(header), dumpHeader(s.Header))
	if header.CreatedAt.IsZero() || header.UpdatedAt.Before(header.CreatedAt) {
		t.Errorf("created %v and updated %v", header.CreatedAt, header.UpdatedAt)
	}
}

func (suite Suite) checkNoise(t *testing.T, s *session.Session) {
	t.Helper()
	for _, noise := range suite.Noise {
		if strings.Contains(s.Title, noise) {
			t.Errorf("the title holds %q", noise)
		}
		for _, turn := range s.Turns {
			if strings.Contains(turn.Text, noise) {
				t.Errorf("turn %d holds %q", turn.Number, noise)
			}
		}
	}
}

func (suite Suite) checkEmptyHome(t *testing.T) {
	home := t.TempDir()
	p := suite.New(host.At(home))
	Equal(t, "sessions", len(scan(t, p)), 0)
	if ref, ok := p.Locate("11111111-1111-4111-8111-111111111111"); ok {
		t.Errorf("Locate found %v", ref)
	}
	if id, inside := p.Caller(); inside || id != "" {
		t.Errorf("Caller = %q, %v with no variables set", id, inside)
	}
	if entries, _ := os.ReadDir(home); len(entries) > 0 {
		t.Errorf("reading created %s", entries[0].Name())
	}
}

// Check asserts what holds for every session, however damaged its transcript.
// Fuzz tests can use it.
func Check(t testing.TB, s *session.Session) {
	t.Helper()
	checkTurns(t, s.Turns)
	if !utf8.ValidString(Dump(s)) {
		t.Errorf("the session holds invalid UTF-8:\n%q", Dump(s))
	}
	var places []int
	for _, run := range s.Shell {
		places = append(places, run.After)
	}
	for _, absorbed := range s.Absorbed {
		places = append(places, absorbed.After)
	}
	for _, rewind := range s.Rewound {
		places = append(places, rewind.After)
	}
	for _, after := range places {
		if after < 0 || after > len(s.Turns) {
			t.Errorf("something follows turn %d of %d", after, len(s.Turns))
		}
	}
}

func checkTurns(t testing.TB, turns []session.Turn) {
	t.Helper()
	seen := map[string]bool{"": true}
	for i, turn := range turns {
		if turn.Number != i+1 || seen[turn.ID] {
			t.Errorf("turn %d has number %d and id %q, want its place and an id of its own", i+1, turn.Number, turn.ID)
		}
		seen[turn.ID] = true
		if !slices.Contains([]session.Role{session.User, session.Assistant, session.Peer, session.Summary}, turn.Role) {
			t.Errorf("turn %d has role %q", i+1, turn.Role)
		}
		if turn.Keeps < 0 || turn.Keeps > i {
			t.Errorf("turn %d keeps %d turns", i+1, turn.Keeps)
		}
		for _, call := range turn.Calls {
			if call.Kind == "" || call.Status == "" {
				t.Errorf("turn %d: call %q has kind %q and status %q", i+1, call.Name, call.Kind, call.Status)
			}
			if input := call.Input.Text(); !strings.HasPrefix(input, "{") || !json.Valid([]byte(input)) {
				t.Errorf("turn %d: the input of %q is not a JSON object: %q", i+1, call.Name, input)
			}
			checkTurns(t, call.Details().Subagent)
		}
	}
}

// ScanContent returns the refs that a search goes by.
func ScanContent(t testing.TB, p interface {
	provider.CopyScanner
	provider.ContentStamper
}) []provider.Ref {
	t.Helper()
	refs, err := p.ScanWithCopies()
	if err == nil {
		refs, err = p.WithContentStamps(refs)
	}
	if err != nil {
		t.Fatal(err)
	}
	return refs
}
