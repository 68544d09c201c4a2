package codex

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// Codex tells the model how a call ended in a heading that closes with
// outputMark, or in older versions in a JSON object around the output.
const (
	outputMark = "\nOutput:\n"
	jsonStart  = `{"output":`
	// statusHeading is the importer's, for a call that has no exit code.
	statusHeading = "Call status: "
	patchFailure  = "apply_patch verification failed"
)

// result is what a call's output says of how it ended.
type result struct {
	status session.Status
	exit   int
	exited bool
	// process is set if the command was still running.
	process string
	raw     value // may run on to the end of its line
	line    jsonl.Line
	values  *jsonl.Values
	images  []session.Image
}

func (c *conversation) readResult(r *record) result {
	result := judge(r.output)
	result.raw, result.line, result.values, result.images = r.output, r.line, c.part.results, c.imagesIn(r, r.output)
	return result
}

// output is worked out on demand: that of most scripts is never needed.
func (r result) output() session.Payload {
	raw := r.raw
	if raw.isArray() {
		raw, _ = next(jx.DecodeBytes(raw))
	}
	return r.values.Payload(r.line, raw)
}

// judge looks at the ends of an output without decoding it: it may be megabytes long.
func judge(output value) result {
	text := firstText(output).word()
	if bytes.HasPrefix(text, []byte(`{\"output\":`)) {
		if at := bytes.LastIndex(text, []byte(`\"exit_code\":`)); at >= 0 {
			return exitedWith(text[at+len(`\"exit_code\":`):])
		}
	}
	if hasHeading(text) {
		if heading, _, ok := bytes.Cut(text, []byte(`\nOutput:\n`)); ok {
			return judgeHeading(heading, output)
		}
	}
	switch start := text[:min(len(text), 200)]; {
	case string(text) == "aborted", bytes.HasPrefix(start, []byte("aborted by user")), hasHeading(start) && bytes.Contains(start, []byte("aborted by user")):
		return result{status: session.Aborted}
	case provider.HasAnyPrefix(start, "exec command rejected", "patch rejected", "rejected by user", "approval policy is", "user rejected", "user cancelled"):
		return result{status: session.Refused}
	case provider.HasAnyPrefix(start, "exec_command failed", "write_stdin failed", "execution error", "failed in sandbox", "failed to parse function arguments",
		"unsupported call", "unsupported custom tool call", "tool call error", "err: ", patchFailure):
		return result{status: failedOrRefused(text)}
	}
	return result{status: session.Succeeded}
}

func judgeHeading(heading []byte, output value) result {
	for line := range bytes.SplitSeq(heading, []byte(`\n`)) {
		for _, label := range []string{"Process exited with code ", "Exit code: "} {
			if code, ok := bytes.CutPrefix(line, []byte(label)); ok {
				return exitedWith(code)
			}
		}
		if process, ok := bytes.CutPrefix(line, []byte("Process running with session ID ")); ok {
			return result{status: session.Unanswered, process: string(process)}
		}
		if status, ok := bytes.CutPrefix(line, []byte(statusHeading)); ok &&
			slices.Contains([]session.Status{session.Failed, session.Refused, session.Aborted, session.Unanswered}, session.Status(status)) {
			return result{status: session.Status(status)}
		}
	}
	switch {
	case bytes.HasPrefix(heading, []byte("Script failed")):
		return result{status: failedOrRefused(output[max(0, bytes.LastIndex(output, []byte("Script error:"))):])}
	case bytes.HasPrefix(heading, []byte("Script running")):
		return result{status: session.Unanswered}
	case bytes.HasPrefix(heading, []byte("Script terminated")):
		return result{status: session.Aborted}
	}
	return result{status: session.Succeeded}
}

func failedOrRefused(message []byte) session.Status {
	if !bytes.Contains(message, []byte(patchFailure)) && slices.ContainsFunc([]string{"rejected by user", "Rejected(", "reject command", "patch rejected"},
		func(words string) bool { return bytes.Contains(message, []byte(words)) }) {
		return session.Refused
	}
	return session.Failed
}

func exitedWith(code []byte) result {
	if exit := int(leadingNumber(valueAfter(code)).number()); exit != 0 {
		return result{status: session.Failed, exit: exit, exited: true}
	}
	return result{status: session.Succeeded, exited: true}
}

// firstText finds the start of an output: a string, blocks, or in a few old
// versions an object.
func firstText(output value) value {
	if output.isArray() {
		for _, b := range output.blocks {
			return b.text
		}
	} else if output.word() == nil {
		return output.get("content")
	}
	return output
}

func hasHeading[T string | []byte](text T) bool {
	return provider.HasAnyPrefix(text, "Chunk ID: ", "Wall time: ", "Exit code: ", "Command: ", "Process ", statusHeading,
		"Script completed", "Script failed", "Script running", "Script terminated")
}

// unwrapResult returns an output without what Codex wrapped it in.
func unwrapResult(raw []byte, text string) string {
	if content := value(raw).get("content"); content != nil {
		text = jsonl.Text(content)
	}
	if strings.HasPrefix(text, jsonStart) && value(text).get("metadata") != nil {
		return value(text).get("output").text()
	}
	if _, output, ok := strings.Cut(text, outputMark); hasHeading(text) && ok {
		if strings.HasPrefix(text, "Script ") {
			return strings.TrimPrefix(output, "\n") // the heading is a block of its own
		}
		return output
	}
	return text
}
