package transfer

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

const (
	// shortText is what an old call keeps of its input, and of its output.
	shortText    = 400
	callOverhead = 100
	leastCall    = callOverhead + 2*shortText
	maxName      = 64
	// maxCallID is the shortest limit among the APIs, that of chat completions.
	maxCallID = 40
)

// Limits that keep a request within what the hosted APIs take.
const (
	maxImages     = 20
	maxImage      = 5 << 20
	maxImageBytes = 15 << 20
)

// carry loads a turn's payloads, masks them and cuts them to size. It returns
// the images that tools gave, if the target takes them only in a prompt.
func (f *fitter) carry(turn *session.Turn) (loose []session.Image) {
	f.Dropped.Reasoning += turn.Reasoning
	if strings.HasPrefix(turn.Text, session.NotePrefix+absorbedNote) {
		f.Carried.Absorbed++
	}
	longest := f.longest
	if turn.Number == 0 {
		longest = max(longest, f.standInSize()+noteRoom/10)
	}
	turn.Text = f.cut(f.Masker.Text(turn.Text), longest)
	pictured := len(turn.Images) > 0
	if turn.Images = f.images(turn.Images, f.PromptImages && turn.Role == session.User); pictured && len(turn.Images) == 0 && turn.Text == "" {
		turn.Text = "[An image that could not be carried over.]"
	}
	if turn.Role != session.Assistant {
		turn.Calls = nil
	}
	turn.Calls = slices.Clone(turn.Calls)
	for i := range slices.Backward(turn.Calls) {
		turn.Calls[i] = f.call(&turn.Calls[i])
		if call := &turn.Calls[i]; !f.imagesInResults() {
			loose, call.Detail = append(call.Details().Images, loose...), nil
		}
	}
	f.Carried.ToolCalls += len(turn.Calls)
	if !f.StructuredCalls {
		turn.Text, turn.Calls = prose(turn), nil
	}
	return loose
}

func (f *fitter) imagesInResults() bool { return f.ResultImages && f.StructuredCalls }

func (f *fitter) call(source *session.Call) session.Call {
	call := session.Call{
		Name: cmp.Or(identifier(f.Masker.Text(source.Name), maxName), "tool"),
		Kind: source.Kind, Status: source.Status, Exit: source.Exit,
	}
	if f.StructuredCalls {
		call.ID, call.Subject = f.callID(f.Masker.Text(source.ID)), termtext.Ends(f.Masker.Text(source.Subject), shortText)
	}
	output := f.output(source)
	// What the user said outlasts any cut.
	said := []string{source.Details().Feedback}
	for _, choice := range source.Details().Choices {
		said = append(said, choice.Answer)
	}
	for _, words := range said {
		if words = f.Masker.Text(words); !strings.Contains(output, words) {
			output += "\nThe user said: " + words
		}
	}
	if call.Status == session.Unanswered {
		call.Status = session.Aborted
	}
	if strings.TrimSpace(output) == "" {
		output = "(no output)"
		if call.Status == session.Aborted {
			output = "(interrupted before there was a result)"
		}
	}
	call.Output, call.Input = session.Inline(output), session.Inline(f.input(source.Input))
	if images := f.images(source.Details().Images, f.imagesInResults() || f.PromptImages); len(images) > 0 {
		call.EditDetail().Images = images
	}
	return call
}

// isBulk is true of output whose ends say little: a file that was read, or the log
// of a command that worked.
func isBulk(call *session.Call) bool {
	return call.Status == session.Succeeded && call.Output.Size() > 2*shortText && (call.Kind == session.ReadTool || call.Kind == session.CommandTool)
}

// output leaves bulk unread once there is no spare room.
func (f *fitter) output(call *session.Call) string {
	if isBulk(call) {
		if f.spare < 2*shortText {
			f.Dropped.Shortened++
			return fmt.Sprintf("[… about %d bytes cut …]", call.Output.Size())
		}
		f.spare -= shortText // none was set aside for it
	}
	return f.cut(f.Masker.Text(call.Output.Text()), f.allowance(call.Output))
}

// allowance takes from the spare room what a payload needs, or what is left.
func (f *fitter) allowance(payload session.Payload) int {
	extra := max(min(payload.Size()-shortText, f.longest-shortText, f.spare), 0)
	f.spare -= extra
	return shortText + extra
}

func (f *fitter) cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	f.Dropped.Shortened++
	return termtext.Ends(text, limit)
}

// input returns a JSON object, which holds the input as text if that was cut.
func (f *fitter) input(payload session.Payload) string {
	text, limit := cmp.Or(f.Masker.JSON(payload.Text()), "{}"), f.allowance(payload)
	if len(text) <= limit && text[0] == '{' && jx.Valid([]byte(text)) {
		return text
	}
	// Quoting it again makes it longer.
	return jsonl.ObjectOf("input", f.cut(text, limit*3/4))
}

func (f *fitter) images(images []session.Image, accepted bool) []session.Image {
	var kept []session.Image
	for _, image := range images {
		size := image.Base64.Size()
		if accepted && size <= maxImage && f.imageBytes+size <= maxImageBytes && f.Carried.Images < maxImages &&
			slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, image.MediaType) {
			data := image.Base64.Text()
			if decoded, err := base64.StdEncoding.DecodeString(data); err == nil && len(decoded) > 0 {
				kept = append(kept, session.Image{MediaType: image.MediaType, Base64: session.Inline(data)})
				f.imageBytes += size
				f.Carried.Images++
				continue
			}
		}
		f.Dropped.Images++
	}
	return kept
}

func (f *fitter) callID(native string) string {
	id := identifier(native, maxCallID)
	for n := len(f.callIDs); id == "" || f.callIDs[id]; n++ {
		id = fmt.Sprintf("call_moved_%d", n)
	}
	f.callIDs[id] = true
	return id
}

// identifier keeps the characters that every API takes in ids and tool names.
func identifier(name string, limit int) string {
	name = strings.Map(func(r rune) rune {
		if r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
	return name[:min(len(name), limit)]
}

// prose returns a turn's text, followed by its calls.
func prose(turn *session.Turn) string {
	parts := []string{turn.Text}
	for i := range turn.Calls {
		call := &turn.Calls[i]
		outcome := string(call.Status)
		if call.Exit != 0 {
			outcome += fmt.Sprintf(", exit %d", call.Exit)
		}
		parts = append(parts, "\n\n[Earlier tool call: ", call.Name, " ", call.Input.Text(), "]\n[Result (", outcome, "):]\n", call.Output.Text(), "\n[End of result]")
	}
	return strings.TrimSpace(strings.Join(parts, ""))
}
