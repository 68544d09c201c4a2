package web

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"session-absorb/absorb"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/redact/redacttest"
)

func TestOverviewDoesNotCountAsAbsorbing(t *testing.T) {
	w := sampleWorld(t)
	o := get[overview](w, "sessions/"+invoices)
	if !strings.Contains(o.Digest.Status, "usage limit") || o.Commands[0].Line != "sa digest TALL02" {
		t.Errorf("%+v", o)
	}
	get[turnPage](w, "sessions/"+invoices+"/turns")
	if _, err := w.other.Absorb(t.Context(), []absorb.Entry{w.entry(invoices)}, absorb.DigestOptions{New: true}); err != nil {
		t.Error(err)
	}
}

func TestPages(t *testing.T) {
	w := emptyWorld(t)
	long := w.talk("long").chat(150)
	want := func(query string, total, first, last int) {
		t.Helper()
		p := get[turnPage](w, "sessions/claude/long/turns?"+query)
		startsRight := p.Turns[0].Number == first && strings.HasSuffix(p.Turns[0].Text, fmt.Sprint(" ", first))
		if p.Total != total || len(p.Turns) != last-first+1 || !startsRight {
			t.Errorf("%q: %d of %d turns, from %+v", query, len(p.Turns), p.Total, p.Turns[0])
		}
	}
	want("", 150, 91, 150)
	want("range=1-", 150, 1, 60)
	want("range=all", 150, 1, 60)
	want("range=31-40", 150, 31, 40)
	want("range=149-900", 150, 149, 150)
	want("range=7-&whole", 150, 7, 7)
	long.chat(2)
	want("", 152, 93, 152)
}

func TestLongTextIsCutUntilAskedFor(t *testing.T) {
	w := emptyWorld(t)
	filler := strings.Repeat("a line of filler\n", 4000)
	text := filler + "the middle\n" + filler
	w.talk("long").ask(text).call("Bash", map[string]string{"command": "cat log"}, text).edit("a.txt", "", text).reply("Short.")
	for i, turn := range get[turnPage](w, "sessions/claude/long/turns").Turns {
		if turn.Cut != (i < 3) || strings.Contains(quote(turn), "the middle") {
			t.Errorf("turn %d: cut is %v in %d bytes", i+1, turn.Cut, len(quote(turn)))
		}
		whole := get[turnPage](w, fmt.Sprint("sessions/claude/long/turns?whole&range=", i+1)).Turns[0]
		if whole.Cut || strings.Contains(quote(whole), "the middle") != (i < 3) {
			t.Errorf("turn %d is not whole", i+1)
		}
	}
}

func TestMoreSessionsThanTheCacheHolds(t *testing.T) {
	w := emptyWorld(t)
	for round := range 2 {
		for i := range cachedSessions + 2 {
			id := fmt.Sprint("s", i)
			if round == 0 {
				w.talk(id).ask("Run it").call("Bash", map[string]string{"command": "run"}, "output of "+id)
			}
			if got := get[turnPage](w, "sessions/claude/"+id+"/turns").Turns[1].Tools[0].Output; got != "output of "+id {
				t.Errorf("%s: %q", id, got)
			}
		}
	}
	if len(w.sessions.open) != cachedSessions {
		t.Errorf("holds %d", len(w.sessions.open))
	}
}

func TestSearchMarksMatchesAfterWideCharacters(t *testing.T) {
	w := emptyWorld(t)
	w.talk("wide").ask("Hello").reply("日本語 🎈 the zeppelin landed")
	if hits := get[[]hit](w, "search?q=zeppelins"); len(hits) != 1 || hits[0].Turn != 2 || !slices.Equal(hits[0].Parts, []string{"日本語 🎈 the ", "zeppelin", " landed"}) {
		t.Errorf("%+v", hits)
	}
	if _, body := w.do(http.MethodGet, "api/search?q=submarine", ""); strings.TrimSpace(body) != "[]" {
		t.Errorf("no hits: %s", body)
	}
}

func TestBadRequestsGetASentenceAndTheServerGoesOn(t *testing.T) {
	w := sampleWorld(t)
	w.handOff(invoices, "the retry test")
	gone := w.talk("gone").chat(2)
	get[turnPage](w, "sessions/claude/gone/turns")
	w.sessions.clear() // Windows removes no open file
	w.check(os.Remove(gone.file()))
	for _, c := range []struct {
		route, body string
		status      int
		want        string
	}{
		{"GET api/sessions/claude/gone", "", 404, "it was deleted"},
		{"GET api/sessions/claude/gone/turns", "", 404, "it was deleted"},
		{"GET api/sessions/claude/..%2F..%2Fsettings", "", 404, "has no transcript"},
		{"GET api/sessions/nobody/1", "", 422, "unknown CLI"},
		{"GET api/sessions/" + invoices + "/turns?range=999", "", 404, "there is no turn 999"},
		{"GET api/sessions/" + invoices + "/turns?range=-3", "", 422, "is not a turn"},
		{"GET api/search?q=", "", 422, `"error"`},
		{"GET api/handoffs/9", "", 404, "there is no handoff 9"},
		{"GET api/handoffs/1/ack", "", 405, "Not Allowed"},
		{"POST api/handoffs/x/ack", "{}", 422, "is not a handoff's number"},
		{"POST api/handoffs/1/ack", "note", 422, "cannot read the note"},
		{"POST api/handoffs/1/ack", `{"note":"` + strings.Repeat("x", 200<<10) + `"}`, 422, "at most 65536 bytes"},
		{"GET ..%2Fweb.go", "", 404, "has no file"},
	} {
		method, path, _ := strings.Cut(c.route, " ")
		if response, body := w.do(method, path, c.body); response.StatusCode != c.status || !strings.Contains(body, c.want) {
			t.Errorf("%s: %s %s", c.route, response.Status, body)
		}
	}
	if b := get[board](w, "board"); len(b.Sessions) != 5 || b.Handoffs[0].Ack != nil {
		t.Errorf("%+v", b)
	}
}

func TestNoReplyShowsASecret(t *testing.T) {
	for _, secret := range redacttest.Secrets() {
		t.Run(secret.Kind, func(t *testing.T) {
			w := emptyWorld(t)
			name := "plain" // unless the secret is known by its shape alone, and can be a folder's name
			if !strings.ContainsAny(secret.Text, "\n/\\:= \"") && len(secret.Text) < 200 {
				name = secret.Text
			}
			planted := w.everywhere(secret.Text, name)
			planted.delegate("Look", func(subagent *talk) { subagent.reply(secret.Text) })
			rival := w.talk("rival")
			rival.cwd = planted.cwd
			rival.ask("Me too").edit("a.go", "a", "b")
			w.watcher.expire()
			for _, route := range []string{
				"GET board", "GET status", "GET search?q=zeppelin", "GET handoffs/1", "POST handoffs/1/ack",
				"GET sessions/claude/planted", "GET sessions/claude/planted/turns",
				"GET sessions/claude/planted/turns?range=5&whole", "GET sessions/claude/planted/turns?range=8&whole",
			} {
				method, path, _ := strings.Cut(route, " ")
				response, body := w.do(method, "api/"+path, `{"note":`+quote(secret.Text)+`}`)
				if response.StatusCode != http.StatusOK || secret.ShownIn(body) || redact.Placeholders(body) == 0 {
					t.Errorf("%s: %s %s", route, response.Status, body)
				}
			}
		})
	}
}
