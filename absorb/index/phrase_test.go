package index

import (
	"path/filepath"
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/all"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
	"session-absorb/rank"
)

func TestAnAbsentPhraseIsRuledOutWithoutReading(t *testing.T) {
	s := newStore(t)
	s.add("a", user(`The walrus and the "narwhal" sleep, and a narwhal eats.`))
	x := s.index()
	x.Dir = ""
	if hits := hitsOf(t, x, request(t, `"walrus narwhal sleep"`)); len(hits) > 0 || s.bytesRead.Load() > 0 {
		t.Errorf("read %d bytes, and found %v", s.bytesRead.Load(), hits)
	}
	// Once there is a hit, the first session counts toward its score.
	s.add("b", user("Walrus  narwhal\nsleep."))
	s.want(`"walrus narwhal sleep"`, "b:1")
	// That holds too if only the index has the hit.
	s.add("c", user("No sleep for a narwhal or a walrus."))
	s.want(`"walrus narwhal sleep"`, "b:1")
}

func TestAPhraseIsFoundAcrossSeams(t *testing.T) {
	for name, r := range map[string]record{
		"fields":  {Command: "x", Input: []byte(`{"a": "walrus", "n": 1, "b": "cafe", "c": ["narwhal"]}`)},
		"output":  {Command: "x", Input: []byte(`{"a":"walrus cafe"}`), Output: "narwhal"},
		"accents": {Text: "wálrus café nárwhal"},
		"escapes": {Command: "x", Input: []byte(`{"a":"w\u00e1lrus\u00a0caf\u00e9\tnarwhal"}`)},
		"colours": {Text: "\x1b[1mwalrus\x1b[0m ca\x1b[31mfe narwhal"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			r.Role = session.Assistant
			s.add("a", r)
			for _, phrase := range []string{`"walrus cafe narwhal"`, `"walrus cafe"`, `"cafe narwhal"`} {
				s.want(phrase, "a:1")
			}
		})
	}
}

// The filter assumes where readers cut and join text. This holds each reader to that.
func TestNoPhraseOfARecordedSessionIsRuledOut(t *testing.T) {
	homes, err := filepath.Glob("../provider/*/testdata/*home")
	must(t, err)
	tried := 0
	for _, home := range homes {
		for _, p := range all.Providers(host.At(providertest.Home(t, home))) {
			refs, _ := p.Scan() // some samples are damaged
			for _, ref := range refs {
				tried += tryEveryPhrase(t, p, ref)
			}
		}
	}
	if tried < 1000 {
		t.Errorf("only %d phrases were tried", tried)
	}
}

func tryEveryPhrase(t *testing.T, p provider.Provider, ref provider.Ref) int {
	const length = 3
	s, err := p.Read(ref)
	if err != nil {
		return 0
	}
	defer s.Close()
	phrases := map[string]bool{}
	for _, passage := range passagesOf(s).list {
		words := strings.Fields(passage.load(nil, new(session.Reader)).Text)
		for ; len(words) >= length; words = words[1:] {
			phrases[strings.Join(words[:length], " ")] = true
		}
	}
	transcript := NewTranscript(&ref, p)
	var filter prefilter
	for phrase := range phrases {
		filter.query = rank.Literal(phrase)
		passes := filter.query.PhraseFilter()
		if passes != nil && !filter.anyPiece(transcript, passes) && filter.passesSession(transcript) {
			t.Errorf("%q is ruled out of %s", phrase, ref.Path)
		}
	}
	return len(phrases)
}
