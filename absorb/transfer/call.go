package transfer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/session"
)

const (
	maxName = 64
	// maxCallID is the shortest limit among the APIs, that of chat completions.
	maxCallID = 40
	// cutInputField holds, as text, an input that was cut or is not an object.
	cutInputField = "input"
)

// call returns a call as the target is given it, and those of its images that the target
// takes only in a prompt.
func (f *fitter) call(source *session.Call) (call session.Call, looseImages []session.Image) {
	mark := f.maskMark(f.callMark(source))
	call = session.Call{
		Name:    cmp.Or(identifier(f.Masker.Text(source.Name), maxName), "tool"),
		Kind:    source.Kind,
		Status:  endedStatus(source.Status),
		Subject: mark.Subject,
		Exit:    source.Exit,
		Changes: mark.Changes,
		Detail:  &session.Detail{Dir: mark.Dir, Namespace: identifier(mark.Namespace, maxName)},
	}
	output := f.output(source, mark)
	input := f.input(source.Input)
	call.Input = session.Inline(input)
	if f.StructuredCalls {
		call.ID = f.uniqueCallID(mark.ID)
	}

	// The APIs take only text in the result of a call that failed.
	inResult := f.ResultImages && f.StructuredCalls && call.Status == session.Succeeded
	images := f.images(source.Details().Images, inResult || f.PromptImages)
	if inResult {
		call.Detail.Images = images
	} else {
		looseImages = images
	}

	if !f.Unmarked {
		mark.Images = len(looseImages)
		output = session.EscapeMarks(output) + session.MarkLine(f.withoutRepeats(mark, source, &call))
	}
	call.Output = session.Inline(output)
	return call, looseImages
}

// endedStatus is how the target is told that a call ended: it takes no call without a result.
func endedStatus(status session.Status) session.Status {
	switch status {
	case session.Unanswered:
		return session.Aborted
	case session.Unknown:
		return session.Succeeded
	}
	return status
}

func (f *fitter) output(call *session.Call, mark session.CallMark) string {
	output := f.shortenedOutput(call)
	for _, words := range userWords(mark.Feedback, mark.Choices) {
		if !strings.Contains(output, words) {
			output += "\nThe user said: " + words
		}
	}
	switch {
	case strings.TrimSpace(output) != "":
		return output
	case call.Status == session.Unknown:
		return "(the source records no result, so this may have failed)"
	case endedStatus(call.Status) == session.Aborted:
		return "(interrupted before there was a result)"
	}
	return "(no output)"
}

// userWords lists what the user said to a call, which outlasts any cut.
func userWords(feedback string, choices []session.Choice) []string {
	words := []string{feedback}
	for _, choice := range choices {
		words = append(words, choice.Answer)
	}
	return words
}

// shortenedOutput leaves bulk unread once there is no spare room.
func (f *fitter) shortenedOutput(call *session.Call) string {
	if f.tight && isBulk(call) {
		if f.spare < 2*shortText {
			f.Dropped.Shortened++
			return fmt.Sprintf("[… about %d bytes cut …]", call.Output.Size())
		}
		f.spare -= shortText // none was set aside for it
	}
	return f.cut(f.Masker.Text(call.Output.Text()), f.allowance(call.Output))
}

// input returns a JSON object on one line, which holds the input as text if that was cut.
func (f *fitter) input(payload session.Payload) string {
	text := cmp.Or(f.Masker.JSON(payload.Text()), "{}")
	limit := f.allowance(payload)
	var compact bytes.Buffer
	if len(text) <= limit && text[0] == '{' && json.Compact(&compact, []byte(text)) == nil {
		return withoutLoneSurrogates(compact.String())
	}
	// Quoting it again makes it longer.
	return jsonl.ObjectOf(cutInputField, f.cut(text, limit*3/4))
}

// withoutLoneSurrogates mends half an emoji, which JavaScript writes where it cut a
// string. The Anthropic API is reported to refuse every request that holds one.
func withoutLoneSurrogates(object string) string {
	if !strings.Contains(object, `\ud`) && !strings.Contains(object, `\uD`) {
		return object
	}
	var value any
	decoder := json.NewDecoder(strings.NewReader(object))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // the object is valid, and each half becomes U+FFFD
	return jsonl.Encode(value)
}

func (f *fitter) uniqueCallID(native string) string {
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
