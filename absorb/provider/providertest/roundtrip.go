package providertest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const roundTrips = 40

// RoundTrip checks, on seeded sessions, that Import followed by Read preserves
// the folder and, in order, each text, image and call. A CLI may split or join
// turns of one role. Calls and images are drawn only if the importer accepts them.
func RoundTrip(t *testing.T, newProvider func(host.Env) provider.Provider) {
	t.Helper()
	p := newProvider(host.At(t.TempDir()))
	importer := p.(provider.Importer)
	cwd := host.Real(t.TempDir())
	for seed := range roundTrips {
		want := Sessions(importer.Accepts(cwd), cwd).Example(seed)
		imported, err := importer.Import(t.Context(), want, "")
		if err != nil {
			t.Fatalf("seed %d: Import: %v", seed, err)
		}
		got := Read(t, p, imported.ID)
		Check(t, got)
		Equal(t, "path", got.Path, imported.Path)
		Equal(t, "cwd", got.Cwd, cwd)
		checkRef(t, p, locate(t, p, imported.ID), got)
		Equal(t, "warnings", got.Warnings, nil)
		Equal(t, "content", Content(got.Turns), Content(want.Turns))
		if t.Failed() {
			t.Fatalf("seed %d failed", seed)
		}
	}
	Equal(t, "sessions listed", len(scan(t, p)), roundTrips)
}

// Content lists what a transfer must preserve: each paragraph, image and call.
func Content(turns []session.Turn) []string {
	var items []string
	for _, turn := range turns {
		for paragraph := range strings.SplitSeq(turn.Text, "\n\n") {
			if paragraph != "" {
				items = append(items, fmt.Sprintf("%s: %s", turn.Role, paragraph))
			}
		}
		for i := range turn.Images {
			items = append(items, dumpImages(turn.Images[i:i+1]))
		}
		for _, call := range turn.Calls {
			items = append(items, fmt.Sprintf("call %s %s ok=%v: %s %s", call.Name, canonical(call.Input.Text()),
				call.Status == session.Succeeded, call.Output.Text(), dumpImages(call.Details().Images)))
		}
	}
	return items
}

// Sessions generates sessions that meet the terms of provider.Importer.
func Sessions(accepts provider.Accepts, cwd string) *rapid.Generator[*session.Session] {
	words := rapid.SampledFrom([]string{
		"fix", "the cart", "café ½", "订单", "🙂", `"quoted"`, `C:\dir\n`, "a\tb", "one\ntwo", "one\n\ntwo",
		"<b>&amp;</b>", "$(pwd)", "`x`", "{}", "a\u2028b", "it's", "%s",
	})
	text := rapid.Map(rapid.SliceOfN(words, 1, 6), func(words []string) string {
		return "Say " + strings.Join(words, " ")
	})
	images := func(t *rapid.T, accepted bool) []session.Image {
		if !accepted || rapid.IntRange(0, 3).Draw(t, "image") != 3 {
			return nil
		}
		const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
		return []session.Image{{MediaType: "image/png", Base64: session.Inline(pixel)}}
	}
	call := func(t *rapid.T, id string) session.Call {
		input, _ := json.Marshal(map[string]string{"query": text.Draw(t, "input")}) // strings always encode
		call := session.Call{
			ID: id, Kind: session.OtherTool,
			Name:   rapid.SampledFrom([]string{"lookup", "foreign_tool", "Other-Tool2"}).Draw(t, "name"),
			Status: rapid.SampledFrom([]session.Status{session.Succeeded, session.Failed}).Draw(t, "status"),
			Input:  session.Inline(string(input)), Output: session.Inline(text.Draw(t, "output")),
		}
		call.EditDetail().Images = images(t, accepts.ResultImages && call.Status == session.Succeeded)
		return call
	}
	return rapid.Custom(func(t *rapid.T) *session.Session {
		start := time.Date(2025, 3, 1, 10, 0, 0, 0, time.UTC)
		s := &session.Session{Header: session.Header{
			Title: "Moved session", Named: true, Cwd: cwd, CreatedAt: start, HasPrompt: true,
		}}
		for i := range rapid.IntRange(1, 12).Draw(t, "turns") {
			s.UpdatedAt = start.Add(time.Duration(i) * time.Minute)
			turn := session.Turn{
				Number: i + 1, ID: fmt.Sprint("turn", i), Role: session.Assistant,
				Time: s.UpdatedAt, Text: text.Draw(t, "text"),
			}
			if i == 0 || rapid.Bool().Draw(t, "user") {
				turn.Role = session.User
				turn.Images = images(t, accepts.PromptImages)
			} else if accepts.StructuredCalls {
				for j := range rapid.IntRange(0, 3).Draw(t, "calls") {
					turn.Calls = append(turn.Calls, call(t, fmt.Sprintf("call_%d_%d", i, j)))
				}
				if len(turn.Calls) > 0 && rapid.Bool().Draw(t, "silent") {
					turn.Text = ""
				}
			}
			s.Turns = append(s.Turns, turn)
		}
		return s
	})
}
