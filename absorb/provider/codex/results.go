package codex

import (
	"slices"
	"strconv"
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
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
	planUpdated   = "Plan updated"
)

// result is what a call's output says of how it ended.
type result struct {
	status session.Status
	exit   int
	exited bool
	// process is set if the command was still running.
	process string
	output  session.Payload
	images  []session.Image
}

func (c *conversation) readResult(r *record) result {
	var first value
	var images []session.Image
	for i, b := range r.output.blocks {
		if i == 0 {
			first = b.text
		}
		images = c.appendImage(images, r, b.imageURL)
	}
	if first == nil { // a few old versions write an object
		first = r.output.get("content")
	}
	result := parseResult(first.start(), func() string { return textOfResult(r.output) })
	result.output = c.part.results.Payload(r.line, r.output)
	result.images = images
	return result
}

// parseResult goes by the start of an output where it can: the whole may be megabytes long.
func parseResult(start string, whole func() string) result {
	if strings.HasPrefix(start, jsonStart) {
		if code := value(whole()).get("metadata").get("exit_code"); code != nil {
			return exitedWith(int(code.number()))
		}
	}
	if heading, _, found := strings.Cut(start, outputMark); found && hasHeading(start) {
		return parseHeading(heading, whole)
	}
	switch {
	case start == "aborted", strings.HasPrefix(start, "aborted by user"),
		hasHeading(start) && strings.Contains(start, "aborted by user"):
		return result{status: session.Aborted}
	case provider.HasAnyPrefix(start, "exec command rejected", "patch rejected", "rejected by user",
		"approval policy is", "user rejected", "user cancelled"):
		return result{status: session.Refused}
	case provider.HasAnyPrefix(start, "exec_command failed", "write_stdin failed", "execution error",
		"failed in sandbox", "failed to parse function arguments", "unsupported call",
		"unsupported custom tool call", "tool call error", "err: ", patchFailure):
		return result{status: failedOrRefused(whole())}
	case strings.HasPrefix(start, "Command: "): // a long command has pushed the rest out of the start
		if heading, _, found := strings.Cut(whole(), outputMark); found {
			return parseHeading(heading, whole)
		}
	}
	return result{status: session.Succeeded}
}

func parseHeading(heading string, whole func() string) result {
	for line := range strings.SplitSeq(heading, "\n") {
		for _, label := range []string{"Process exited with code ", "Exit code: "} {
			if code, ok := strings.CutPrefix(line, label); ok {
				exit, _ := strconv.Atoi(strings.TrimSpace(code))
				return exitedWith(exit)
			}
		}
		if process, ok := strings.CutPrefix(line, "Process running with session ID "); ok {
			return result{status: session.Unanswered, process: process}
		}
		if status, ok := strings.CutPrefix(line, statusHeading); ok && isUnsuccessful(session.Status(status)) {
			return result{status: session.Status(status)}
		}
	}
	switch {
	case strings.HasPrefix(heading, "Script failed"):
		text := whole()
		return result{status: failedOrRefused(text[max(0, strings.LastIndex(text, "Script error:")):])}
	case strings.HasPrefix(heading, "Script running"):
		return result{status: session.Unanswered}
	case strings.HasPrefix(heading, "Script terminated"):
		return result{status: session.Aborted}
	}
	return result{status: session.Succeeded}
}

func isUnsuccessful(status session.Status) bool {
	unsuccessful := []session.Status{session.Failed, session.Refused, session.Aborted, session.Unanswered}
	return slices.Contains(unsuccessful, status)
}

func failedOrRefused(message string) session.Status {
	for _, refusal := range []string{"rejected by user", "Rejected(", "reject command", "patch rejected"} {
		if strings.Contains(message, refusal) && !strings.Contains(message, patchFailure) {
			return session.Refused
		}
	}
	return session.Failed
}

func exitedWith(code int) result {
	if code != 0 {
		return result{status: session.Failed, exit: code, exited: true}
	}
	return result{status: session.Succeeded, exited: true}
}

func hasHeading(text string) bool {
	return provider.HasAnyPrefix(text, "Chunk ID: ", "Wall time: ", "Exit code: ", "Command: ", "Process ",
		statusHeading, "Script completed", "Script failed", "Script running", "Script terminated")
}

func textOfResult(output value) string {
	if content := output.get("content"); content != nil {
		return jsonl.Text(content)
	}
	return jsonl.Text(output)
}

// unwrapResult returns an output without what Codex wrapped it in. text is that of raw.
func unwrapResult(raw []byte, text string) string {
	if content := value(raw).get("content"); content != nil {
		text = jsonl.Text(content)
	}
	if strings.HasPrefix(text, jsonStart) && value(text).get("metadata") != nil {
		return value(text).get("output").text()
	}
	_, output, found := strings.Cut(text, outputMark)
	switch {
	case !found || !hasHeading(text):
		return text
	case strings.HasPrefix(text, "Script "):
		return strings.TrimPrefix(output, "\n") // the heading is a block of its own
	}
	return output
}
