package claude

import (
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

func (c *conversation) addShellCommand(r *record, command string, node int) {
	call := provider.ShellCall(valid(r.uuid), "Bash", command)
	call.Status = session.Unanswered
	c.shellRun = &call
	c.firstCommand = nil // a reply now answers this
	c.queue.forgetDequeued()
	c.entries = append(c.entries, &entry{node: node, shellRun: &call})
}

func (c *conversation) addShellOutput(text string) {
	call := c.shellRun
	if call == nil || call.Status != session.Unanswered {
		return
	}
	stdout := strings.TrimSpace(tagged(text, "bash-stdout"))
	stderr := strings.TrimSpace(tagged(text, "bash-stderr"))
	call.Output = session.Inline(unescape(strings.TrimSpace(stdout + "\n" + stderr)))
	call.Status = session.Succeeded
	// No exit code is kept, but all that a failed command printed is filed as stderr.
	if stdout == "" && stderr != "" && !strings.HasPrefix(stderr, "Shell cwd was reset") {
		call.Status = session.Failed
	}
}
