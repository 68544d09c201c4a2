package claude

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Start implements provider.Launcher.
func (p *Provider) Start(prompt string) []string { return p.Base.Start(padSingleWord(prompt)) }

// Fork implements provider.Launcher. A fork would take its parent's title, alias and all, and
// Claude Code adds a random suffix to a title that a running session has.
func (p *Provider) Fork(h session.Header, prompt string) []string {
	argv := p.Base.Fork(h, padSingleWord(prompt))
	if h.Named {
		argv = slices.Insert(argv, 1, "--name="+h.Title)
	}
	return argv
}

// padSingleWord keeps a word such as "update" from running a subcommand, as it does even after "--".
func padSingleWord(prompt string) string {
	if prompt != "" && !strings.Contains(prompt, " ") {
		return prompt + " "
	}
	return prompt
}

// questionLead also keeps a question that opens with "/" from running a command.
const questionLead = "Answer this question from the conversation so far. You have no tools.\n\n"

// Question implements provider.Questioner.
func (p *Provider) Question(ctx context.Context, h session.Header, question string) (string, error) {
	env := provider.InFolder(p.Env, h.Cwd, configVar) // the CLI finds a session from any folder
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
	for line := range strings.Lines(string(output)) { // a wrapper script may print lines of its own
		for event := range provider.ParseValue(line).Items() {
			answer = cmp.Or(event.Get("result").Text(), answer)
			failed = failed || event.Get("is_error").Bool()
		}
	}
	return strings.TrimSpace(answer), failed
}
