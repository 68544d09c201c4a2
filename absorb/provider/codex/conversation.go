package codex

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// conversation builds a session from records, in the order they were written.
type conversation struct {
	*session.Session
	request

	part *part
	dir  string // where the present request runs
	// skipped counts the turns before a checkpoint, and serial all that were
	// ever added, rewound ones included.
	skipped, serial int
	marks           []mark
	spawns          []spawn
	// emptied is set once a rewind has taken every turn that was read.
	emptied bool
	// inTask holds from the start of a task to its end, and busy from the first
	// thing that is said or done in it.
	inTask, busy bool
	// lastWritten is the last reply as JSON, to know its copy without decoding it.
	lastWritten []byte
	// unechoed are "!" commands whose copy for the model is still to come.
	unechoed []string
}

// request is what the reader forgets when the user makes a new request. That
// keeps earlier turns from changing, and so makes checkpoints possible.
type request struct {
	// lone is where the last message came from, until its second copy arrives.
	lone channel
	// stepOver is set by a result: the next call belongs to a new message.
	stepOver  bool
	reasoning int
	// beforeReply is how things stood before the last reply, which may turn out
	// to be a summary.
	beforeReply struct {
		turnID  string
		stop    session.Stop
		detail  string
		updated time.Time
	}
	calls       map[string]openCall // by call id
	processes   map[string]place    // commands that still run, by process id
	agents      map[string]place    // spawns, by the agent's path
	question    *place
	scripts     []script
	spareSource value   // the buffer of a settled script, for the next
	nested      []place // what the open scripts have run
	awaited     []place // where scripts were when they stopped
}

// channel tells the two copies of a message apart.
type channel int

const (
	fromModel channel = iota + 1
	fromEvent
)

// mark is a checkpoint before Turns[turn].
type mark struct {
	turn int
	cursor
}

// spawn is a call that started a thread. A rewind may have taken its turn since.
type spawn struct {
	place
	turnID, thread string
}

func newConversation(s *session.Session, p *part) *conversation {
	s.Cwd, s.CreatedAt = p.cwd, p.created
	return &conversation{Session: s, dir: p.cwd, part: p, request: request{
		calls: map[string]openCall{}, processes: map[string]place{}, agents: map[string]place{},
	}}
}

func (c *conversation) take(r *record) {
	switch string(r.types[0].word()) {
	case "response_item":
		c.takeModelItem(r, r.types[1])
	case "event_msg":
		c.takeEvent(r)
	case "turn_context":
		c.dir = cmp.Or(localPath(r.cwd.text()), c.dir)
		c.Cwd = cmp.Or(c.Cwd, c.dir)
		if c.Model == "" {
			c.Model = r.model.text()
		}
	case "compacted":
		c.compact(r)
	default:
		c.takeModelItem(r, r.types[0])
	}
}

func (c *conversation) takeModelItem(r *record, kind value) {
	switch string(kind.word()) {
	case "message":
		c.takeModelMessage(r)
	case "agent_message":
		c.takeAgentMail(r)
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
	case "agent_message", "AgentMessage", "Plan":
		c.reply(r, fromEvent)
	case "exec_command_end", "CommandExecution":
		c.takeCommand(r)
	case "patch_apply_end", "FileChange":
		c.takeFileChange(r)
	case "McpToolCall":
		c.takeVerdict(r)
	case "SubAgentActivity":
		c.takeSpawn(r)
	case "task_started", "turn_started":
		c.inTask, c.busy = true, false
	case "task_complete", "turn_complete":
		if r.failure != nil {
			c.fail(r.failure.get("message").text(), r.failure.get("codex_error_info"))
		} else if c.busy && c.Stop == session.Unfinished {
			c.Stop = session.Answered
		}
		c.endTask()
	case "turn_aborted":
		c.Stop, c.StopDetail = session.Interrupted, ""
		c.endTask()
	case "error":
		c.fail(r.message.text(), r.errorInfo)
	case "thread_rolled_back":
		c.rollBack(r.numTurns.number())
	}
}

func (c *conversation) endTask() { c.inTask, c.busy, c.lone = false, false, 0 }

func (c *conversation) fail(message string, info value) {
	c.Stop, c.StopDetail = provider.StopFor(message+" "+string(info)), message
	if bytes.Contains(info, []byte("429")) {
		c.Stop = session.RateLimited
	}
}

// progress records that something was said or done.
func (c *conversation) progress(r *record, stop session.Stop) {
	c.Stop, c.StopDetail, c.busy, c.lone = stop, "", true, 0
	c.UpdatedAt = c.timeOf(r)
}

func (c *conversation) timeOf(r *record) time.Time {
	if t := parseTime(r.timestamp); !t.IsZero() {
		return t
	}
	return c.part.created
}

// addTurn derives an id, since not every layout has one and the two copies of a
// prompt differ in theirs. The time tells a turn from one that it replaced.
func (c *conversation) addTurn(r *record, role session.Role, text string) *session.Turn {
	c.serial++
	at := c.timeOf(r)
	id := strconv.AppendInt(append(strconv.AppendInt(make([]byte, 0, 32), at.UnixMilli(), 36), '.'), int64(c.serial), 10)
	if len(c.Turns) == cap(c.Turns) {
		c.Turns = slices.Grow(c.Turns, c.turnsToCome(r))
	}
	c.Turns = append(c.Turns, session.Turn{Number: c.count() + 1, ID: string(id), Role: role, Time: at, Text: text})
	c.stepOver = false
	return c.last()
}

// turnsToCome estimates from the file so far, which saves copying a long list
// again and again.
func (c *conversation) turnsToCome(r *record) int {
	const sample = 256
	if len(c.Turns) < sample {
		return len(c.Turns) + 1
	}
	rest := float64(c.part.file.Size()-r.line.Offset) / float64(r.line.Offset+1)
	return sample + int(float64(len(c.Turns))*min(rest*1.05, 8))
}

func (c *conversation) count() int { return c.skipped + len(c.Turns) }

// last returns the last turn, or else an empty one.
func (c *conversation) last() *session.Turn {
	if len(c.Turns) == 0 {
		return new(session.Turn)
	}
	return &c.Turns[len(c.Turns)-1]
}

func (c *conversation) closeRequest() {
	c.settleScripts()
	c.request = request{calls: renew(c.calls), processes: renew(c.processes), agents: renew(c.agents)}
}

// renew empties a map. Clearing takes as long as the map ever was large.
func renew[V any](m map[string]V) map[string]V {
	if len(m) > 1000 {
		return map[string]V{}
	}
	clear(m)
	return m
}

// compact adds a summary. A readable one was first recorded as a reply.
func (c *conversation) compact(r *record) {
	text := strings.TrimSpace(r.message.text())
	if strings.HasPrefix(text, "Another language model") {
		_, text, _ = strings.Cut(text, "\n")
	}
	c.settleScripts()
	if last := c.last(); last.Role == session.Assistant && last.Text != "" && len(last.Calls) == 0 && last.Text == strings.TrimSpace(text) && c.beforeReply.turnID == last.ID {
		c.truncate(len(c.Turns) - 1)
		c.Stop, c.StopDetail, c.UpdatedAt = c.beforeReply.stop, c.beforeReply.detail, c.beforeReply.updated
	}
	c.lone = 0
	c.addTurn(r, session.Summary, strings.TrimSpace(text))
}

// rollBack drops the last prompts with all that followed them.
func (c *conversation) rollBack(prompts int64) {
	if prompts <= 0 {
		return
	}
	c.closeRequest()
	kept := len(c.Turns)
	for ; kept > 0 && prompts > 0; kept-- {
		if c.Turns[kept-1].Role == session.User {
			prompts--
		}
	}
	dropped := c.Turns[kept:]
	c.truncate(kept)
	c.noteRewind(dropped)
	c.emptied = c.emptied || kept == 0
	c.Stop, c.StopDetail = session.Answered, ""
}

func (c *conversation) truncate(kept int) {
	c.Turns = c.Turns[:kept]
	c.marks = dropWhileLast(c.marks, func(m mark) bool { return m.turn >= kept })
	c.Absorbed = dropWhileLast(c.Absorbed, func(a session.Absorbed) bool { return a.After > c.count() })
	c.Shell = dropWhileLast(c.Shell, func(run session.ShellRun) bool { return run.After > c.count() })
}

func dropWhileLast[T any](list []T, drop func(T) bool) []T {
	for len(list) > 0 && drop(list[len(list)-1]) {
		list = list[:len(list)-1]
	}
	return list
}

func (c *conversation) noteRewind(dropped []session.Turn) {
	if len(dropped) == 0 {
		return
	}
	// Earlier rewinds from within the dropped turns are part of the same branch.
	var rewind session.Rewind
	outer := dropWhileLast(c.Rewound, func(r session.Rewind) bool { return r.After > c.count() })
	for _, inner := range c.Rewound[len(outer):] {
		if rewind.Turns += inner.Turns; rewind.Changes == nil {
			rewind.Changes = inner.Changes
		} else {
			rewind.Changes = append(rewind.Changes, inner.Changes...)
		}
	}
	rewind.After = c.count()
	provider.AddRewound(&rewind, c.Cwd, dropped...)
	c.Rewound = append(outer, rewind)
}

func (c *conversation) finish(current *part) {
	c.closeRequest()
	if n := len(c.marks); n > 0 && c.marks[n-1].rollout == current.id {
		c.Checkpoint = session.Checkpoint{Turn: c.skipped + c.marks[n-1].turn + 1, Cursor: c.marks[n-1].String()}
	}
}
