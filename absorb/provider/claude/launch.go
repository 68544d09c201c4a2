package claude

import (
	"bytes"
	"context"
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// Start implements provider.Launcher.
func (*Provider) Start(prompt string) []string { return withPrompt(prompt, program) }

// Resume implements provider.Launcher.
func (*Provider) Resume(h session.Header) []string { return []string{program, "--resume", h.ID} }

// Fork implements provider.Launcher.
func (*Provider) Fork(h session.Header, prompt string) []string {
	return withPrompt(prompt, program, "--resume", h.ID, "--fork-session")
}

func withPrompt(prompt string, argv ...string) []string {
	if prompt == "" {
		return argv
	}
	if !strings.Contains(prompt, " ") {
		prompt += " " // even after "--", a word such as "update" runs a subcommand
	}
	return append(argv, "--", prompt)
}

// questionLead also keeps a question that opens with "/" from running a command.
const questionLead = "Answer this question from the conversation so far. You have no tools.\n\n"

// Question implements provider.Questioner.
func (p *Provider) Question(ctx context.Context, h session.Header, question string) (string, error) {
	env := provider.InFolder(p.env, h.Cwd, configVar) // the CLI finds a session from any folder
	output, err := provider.Run(ctx, env, questionLead+question, program, "--print", "--resume", h.ID,
		"--fork-session", "--no-session-persistence", "--tools", "", "--strict-mcp-config",
		"--settings", `{"disableAllHooks":true}`, "--output-format", "json")
	answer, failed := decodeAnswer(output)
	if failed {
		return provider.Answer(program, "", answer, err)
	}
	return provider.Answer(program, answer, "", err)
}

// decodeAnswer reads the result, which is the last of a list of events if the
// user's settings ask for verbose output.
func decodeAnswer(output []byte) (answer string, failed bool) {
	event := func(d *jx.Decoder) error {
		return jsonl.Object(d, func(d *jx.Decoder, key []byte) (err error) {
			switch string(key) {
			case "result":
				answer, err = jsonl.String(d)
			case "is_error":
				failed, err = jsonl.Bool(d)
			default:
				err = d.Skip()
			}
			return err
		})
	}
	for line := range bytes.Lines(output) { // a wrapper script may print lines of its own
		if d := jx.DecodeBytes(line); d.Next() == jx.Array {
			_ = d.Arr(event)
		} else {
			_ = event(d)
		}
	}
	return strings.TrimSpace(answer), failed
}
