package codex

import (
	"cmp"
	"strconv"
	"time"

	"github.com/go-faster/jx"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// maxRunningTurns is for how many turns a call without a result is waited for.
const maxRunningTurns = 500

// conversation builds a session from records, in the order they were written. It adds the
// turns itself, since a turn is known before its calls are, and a later record can withdraw it.
type conversation struct {
	*provider.Reader
	request
	callIndex

	// root takes the warnings.
	root *provider.Reader
	part *part
	dir  string // where the present request runs
	// serial counts the turns that were ever added, rewound ones included.
	serial int
	spawns []spawn
	// inTask holds from the start of a task to its end, and busy from the first
	// thing that is said or done in it.
	inTask, busy bool
	// inCopy holds while the records are those that a transfer wrote.
	inCopy bool
	// rateLimits is the task's latest report of them.
	rateLimits value
	// unechoed are "!" commands whose copy for the model is still to come.
	unechoed []string
}

// request is what the reader forgets when the user makes a new request.
type request struct {
	// Codex logs each message twice, as an item and as an event. firstCopy says which
	// of the last message's we have seen, until the other arrives.
	firstCopy channel
	// afterResult is set by a result: the next call belongs to a new message.
	afterResult bool
	reasoning   int
	// beforeReply is how things stood before the last reply, which may turn out
	// to be a summary.
	beforeReply ending
	// plan is the plan that the model last proposed.
	plan     string
	question *place // the last call that asked without waiting
	scripts  []script
	nested   []place // what the open scripts have run
	awaited  []place // where scripts were when they stopped
}

// ending is how a request stood before the turn with an id.
type ending struct {
	turnID  string
	stop    session.Stop
	detail  string
	updated time.Time
}

// channel tells the two copies of a message apart.
type channel int

const (
	fromModel channel = iota + 1
	fromEvent
)

func (l *loader) newConversation(r *provider.Reader, p *part) *conversation {
	r.Cwd = p.cwd
	r.CreatedAt = p.created
	return &conversation{Reader: r, callIndex: newCallIndex(), root: l.root, part: p, dir: p.cwd}
}

// read takes in a part's records from an offset, until its end or until enough
// says so. It returns the offset of the first line that it left.
func (c *conversation) read(p *part, from int64, enough func(offset int64) bool) (rest int64) {
	c.part = p
	c.inCopy = p.originator == ourOriginator && !p.isRewind() && p.parent == "" && from == p.body
	var r record
	var d jx.Decoder
	damaged := 0
	rest = p.file.Size()
	for line := range p.file.Lines(from, rest) {
		err := r.decode(&d, line)
		if r.ordinal != nil && r.ordinal.number() >= p.end || enough != nil && enough(line.Offset) {
			rest = line.Offset
			break
		}
		if err == nil {
			c.take(&r)
		}
		if err != nil || d.Next() != jx.Invalid {
			c.takeAfterTear(line)
			if !p.file.MayBeUnfinished(line) {
				damaged++
			}
		}
	}
	c.root.WarnDamaged(p.file.Path(), damaged)
	return rest
}

// takeAfterTear takes the record that Codex appended to a line which it had left unfinished.
func (c *conversation) takeAfterTear(line jsonl.Line) {
	var r record
	if r.decode(new(jx.Decoder), line.AfterTear()) == nil && r.ordinal.number() < c.part.end {
		c.take(&r)
	}
}

func (c *conversation) take(r *record) {
	if r.ordinal.number() < c.part.firstOwnOrdinal {
		return
	}
	switch string(r.types[0].word()) {
	case "response_item":
		c.takeModelItem(r, r.types[1])
	case "event_msg":
		c.takeEvent(r)
	case "turn_context":
		c.dir = cmp.Or(localPath(r.cwd.text()), c.dir)
		c.Cwd = cmp.Or(c.Cwd, c.dir)
		c.Model = cmp.Or(c.Model, r.model.text())
	case "compacted":
		c.compact(r)
	default: // the bare layout
		c.takeModelItem(r, r.types[0])
	}
}

func (c *conversation) takeModelItem(r *record, kind value) {
	switch string(kind.word()) {
	case "message":
		c.takeModelMessage(r)
	case "agent_message":
		c.takeAgentMessage(r)
	case "reasoning":
		c.reasoning++
	case "function_call", "custom_tool_call", "local_shell_call", "web_search_call":
		c.takeCall(r, kind)
	case "function_call_output", "custom_tool_call_output":
		c.takeResult(r)
	}
}

func (c *conversation) takeEvent(r *record) {
	kind := r.types[1]
	if kind.is("item_completed") {
		kind = r.types[2]
	}
	switch string(kind.word()) {
	case "user_message", "UserMessage":
		c.takeTyped(r)
	case "agent_message", "AgentMessage":
		c.reply(r, fromEvent)
	case "Plan":
		c.reply(r, fromEvent)
		c.propose(r.message.text())
	case "exec_command_end", "CommandExecution":
		c.takeCommand(r)
	case "patch_apply_end", "FileChange":
		c.takeFileChange(r)
	case "McpToolCall":
		c.takeMCPCall(r)
	case "SubAgentActivity":
		c.takeSpawn(r)
	case "token_count":
		c.rateLimits = append(c.rateLimits[:0], r.rateLimits...)
	case "task_started", "turn_started":
		c.startTask()
	case "task_complete", "turn_complete":
		c.completeTask(r)
	case "turn_aborted":
		c.End(time.Time{}, session.Interrupted, "")
		c.endTask()
	case "error":
		c.fail(r.message.text(), r.errorInfo)
	case "thread_rolled_back":
		c.rollBack(r.numTurns.number())
	}
}

// progress records that something was said or done.
func (c *conversation) progress(r *record, stop session.Stop) {
	c.End(c.timeOf(r), stop, "")
	c.busy = true
	c.firstCopy = 0
}

func (c *conversation) timeOf(r *record) time.Time { return cmp.Or(r.timestamp.time(), c.part.created) }

// addTurn derives an id, since not every layout has one and the two copies of a
// prompt differ in theirs. The time tells a turn from one that it replaced.
func (c *conversation) addTurn(r *record, role session.Role, text string) *session.Turn {
	c.serial++
	at := c.timeOf(r)
	id := strconv.FormatInt(at.UnixMilli(), 36) + "." + strconv.Itoa(c.serial)
	c.Turns = append(c.Turns, session.Turn{Number: len(c.Turns) + 1, ID: id, Role: role, Time: at, Text: text})
	c.afterResult = false
	return c.last()
}

// last returns the last turn, or else an empty one.
func (c *conversation) last() *session.Turn {
	if len(c.Turns) == 0 {
		return new(session.Turn)
	}
	return &c.Turns[len(c.Turns)-1]
}

func (c *conversation) closeRequest() {
	c.closeScripts()
	c.request = request{}
	// Only a command that still runs can be reported on in a later request.
	running := map[string]openCall{}
	for id, open := range c.calls {
		if c.call(open.place).Status == session.Unanswered && len(c.Turns)-open.turn < maxRunningTurns {
			running[id] = open
		}
	}
	c.calls = running
}

func (c *conversation) finish() {
	c.closeRequest()
	c.closeProcesses()
}
