package providertest

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"session-absorb/absorb/session"
)

// Reporter is the part of a test, or of a property test, that Equal needs.
type Reporter interface {
	Helper()
	Errorf(format string, args ...any)
}

// Equal reports how got differs from want. Nil and empty lists are equal.
func Equal[T any](t Reporter, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// Dump writes out all that a session says, payloads included, for comparing.
func Dump(s *session.Session) string {
	var b strings.Builder
	b.WriteString(dumpHeader(s.Header))
	b.WriteString(dumpTurns(s.Turns))
	for _, run := range s.Shell {
		fmt.Fprintf(&b, "shell after %d\n%s", run.After, dumpCall(run.Call))
	}
	fmt.Fprintf(&b, "absorbed %+v\nrewound %+v\n", s.Absorbed, s.Rewound)
	return b.String()
}

func dumpHeader(h session.Header) string {
	return fmt.Sprintf("%v\ntitle %s (named %v)\ncwd %s\nbranch %s\nmodel %s\ncreated %s\nupdated %s\n"+
		"stop %s %s\nparent %s\nsubagent %v, archived %v, prompt %v\npath %s\n",
		h.Key, h.Title, h.Named, h.Cwd, h.Branch, h.Model, stamp(h.CreatedAt), stamp(h.UpdatedAt),
		h.Stop, h.StopDetail, h.ParentID, h.Subagent, h.Archived, h.HasPrompt, h.Path)
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

func dumpTurns(turns []session.Turn) string {
	var b strings.Builder
	for _, turn := range turns {
		fmt.Fprintf(&b, "turn %d %s %s %s mid-turn=%v reasoning=%d keeps=%d\n%s\n%s", turn.Number, turn.ID,
			turn.Role, stamp(turn.Time), turn.MidTurn, turn.Reasoning, turn.Keeps, turn.Text, dumpImages(turn.Images))
		for _, call := range turn.Calls {
			b.WriteString(dumpCall(call))
		}
	}
	return b.String()
}

func dumpCall(call session.Call) string {
	detail := call.Details()
	return fmt.Sprintf("call %s %s %s %s exit=%d subject=%s %v\ninput %s\noutput %s\ndetail %s %v %v %s\n%s%s",
		call.ID, call.Name, call.Kind, call.Status, call.Exit, call.Subject, call.Changes,
		canonical(call.Input.Text()), canonical(call.Output.Text()),
		detail.Dir, detail.Tasks, detail.Choices, detail.Feedback,
		dumpImages(detail.Images), dumpTurns(detail.Subagent))
}

func dumpImages(images []session.Image) string {
	var b strings.Builder
	for _, image := range images {
		fmt.Fprintf(&b, "image %s %s\n", image.MediaType, image.Base64.Text())
	}
	return b.String()
}

// canonical hides how a JSON object was spaced, ordered and escaped.
func canonical(text string) string {
	var object map[string]any
	if !strings.HasPrefix(text, "{") || json.Unmarshal([]byte(text), &object) != nil {
		return text
	}
	compact, _ := json.Marshal(object) // it was just decoded
	return string(compact)
}
