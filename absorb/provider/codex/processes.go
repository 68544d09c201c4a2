package codex

import (
	"strings"

	"session-absorb/absorb/session"
)

// process is a command that outlived its own call. The model polls it for the rest of
// its output, and for its exit code.
type process struct {
	place
	outputs []session.Payload
}

func (c *conversation) startProcess(id string, command place, output session.Payload) {
	c.closeProcess(id) // Codex uses an id again once it has been restarted
	c.processes[id] = &process{place: command, outputs: []session.Payload{output}}
}

// takePoll gives a poll's output and exit code to the command that it looked in on.
func (c *conversation) takePoll(poll *session.Call, id string, result result) {
	if !result.exited && result.process == "" {
		return // the poll itself failed
	}
	poll.Status = session.Succeeded
	poll.Exit = 0
	polled, ok := c.processes[id]
	if !ok {
		return
	}
	polled.outputs = append(polled.outputs, result.output)
	if !result.exited {
		return
	}
	c.closeProcess(id)
	if command := c.call(polled.place); command.Status == session.Unanswered {
		command.Status = result.status
		command.Exit = result.exit
	}
}

// closeProcess gives a command all the output that was seen of it, unless an event has given more.
func (c *conversation) closeProcess(id string) {
	closed, ok := c.processes[id]
	if !ok {
		return
	}
	delete(c.processes, id)
	if len(closed.outputs) == 1 {
		return
	}
	var polled strings.Builder
	for _, output := range closed.outputs {
		polled.WriteString(output.Text())
	}
	if command := c.call(closed.place); len(command.Output.Text()) < polled.Len() {
		command.Output = session.Inline(polled.String())
	}
}

func (c *conversation) closeProcesses() {
	for id := range c.processes {
		c.closeProcess(id)
	}
}
