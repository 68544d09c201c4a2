package gemini

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"session-absorb/absorb/provider/providertest"
)

// Any order of the log's operations, on ids that collide, gives a sound session.
func TestAnyOrderOfOperations(t *testing.T) {
	id := rapid.SampledFrom([]string{"a1", "b2", "c3", "d4", "e5", "f6"})
	message := rapid.Custom(func(t *rapid.T) string {
		id := id.Draw(t, "id")
		return rapid.SampledFrom([]string{
			user(
				id,
				"ask",
			),
			model(id, "answer"),
			model(id, "", `{"id":"c","name":"glob"}`),
			copied(id, "answer"),
			user(id, snapshotStart+"sum"),
			copied(
				id,
				snapshotThanks,
			),
			msg(id, "info", `"content":"Request cancelled."`),
			msg(id, "user", `"content":[`+response("c", "output", "x")+`]`),
		}).Draw(t, "message")
	})
	record := rapid.OneOf(
		message,
		message,
		message,
		rapid.Just(stamp),
		rapid.Map(id, rewindTo),
		rapid.Map(id, func(id string) string { return fmt.Sprintf(`{"$patch":{"removeIds":[%q]}}`, id) }),
		rapid.Map(
			rapid.SliceOfN(message, 0, 4),
			func(list []string) string { return `{"$set":{"messages":[` + strings.Join(list, ",") + `]}}` },
		),
	)
	p := chat(t)
	for seed := range 1000 {
		records := rapid.SliceOfN(record, 5, 20).Example(seed)
		write(t, p.Env.Home, testFile, append([]string{opening(testID)}, records...)...)
		ref, _ := p.Locate(testID)
		s, err := p.Read(ref)
		if err != nil {
			t.Fatal(err)
		}
		providertest.Check(t, s)
		if s.Close() != nil || t.Failed() {
			t.Fatalf("seed %d:\n%s", seed, strings.Join(records, "\n"))
		}
	}
}
