package claude

import (
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// aside is a "!" command or an absorbed digest.
type aside struct {
	node     int32
	after    int // turns so far
	shell    *session.Call
	absorbed string
}

func (c *conversation) addShellCommand(r *record, command string, node int32) {
	call := provider.ShellCall(valid(r.uuid), "Bash", command)
	call.Status = session.Unanswered
	c.asides = append(c.asides, aside{node: node, after: len(c.turns), shell: &call})
}

func (c *conversation) addShellOutput(text string, node int32) {
	stdout, stderr := strings.TrimSpace(tagged(text, "bash-stdout")), strings.TrimSpace(tagged(text, "bash-stderr"))
	output := unescape(strings.TrimSpace(stdout + "\n" + stderr))
	if last := len(c.asides) - 1; last >= 0 && c.asides[last].shell != nil && c.asides[last].shell.Status == session.Unanswered {
		call := c.asides[last].shell
		call.Status, call.Output = session.Succeeded, session.Inline(output)
		// No exit code is kept, but all that a failed command printed is filed as stderr.
		if stdout == "" && stderr != "" && !strings.HasPrefix(stderr, "Shell cwd was reset") {
			call.Status = session.Failed
		}
	}
	c.addAbsorbed(output, node)
}

func (c *conversation) addHookOutput(r *record, node int32) {
	if kind := string(r.attachment.kind); kind == "hook_additional_context" || kind == "hook_success" {
		for _, b := range blocksOf(r.attachment.content) {
			c.addAbsorbed(r.unquote(b.value), node)
		}
	}
}

func (c *conversation) addAbsorbed(text string, node int32) {
	if session.IsAbsorbed(text) {
		c.asides = append(c.asides, aside{node: node, after: len(c.turns), absorbed: text})
	}
}
