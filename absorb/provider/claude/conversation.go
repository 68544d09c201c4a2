package claude

import (
	"bytes"
	"strconv"

	"session-absorb/absorb/session"
)

// conversation collects what one agent's records say, in file order, rewound
// branches included. build then keeps what is live.
type conversation struct {
	*transcript
	reader *sessionReader
	header headerFacts
	tree   tree
	// entries are the turns, and what lies between them.
	entries []*entry
	calls   map[string]callPlace
	// background holds the ids of calls that run on, by the id of their task.
	background map[string]string
	// notes holds, by call id, what only a few calls need later on.
	notes map[string]*callNote
	tasks taskList
	queue queue

	reply     *entry // the last turn, while it is the model's and may go on
	replyID   []byte
	replyText []string
	hasTurn   bool
	// firstCommand is a built-in command before any turn. It is a prompt if the model answers it.
	firstCommand *entry
	shellRun     *session.Call // the last "!" command
	boundary     boundary      // the last compaction
	// promptsAfterProgress holds the first prompt whose parent is each progress record.
	promptsAfterProgress map[int]string
}

// entry is a turn, a "!" command or a digest that was put in the context.
type entry struct {
	node     int
	turn     session.Turn
	shellRun *session.Call
	injected string

	cwd string // of the shell, when the turn began
	// keepsFrom is the first record that a summary left in context, or root.
	keepsFrom int
	// omitted is set on a turn that another entry repeats, or that is not yet known to be one.
	omitted bool
}

func (s *sessionReader) newConversation(t *transcript) *conversation {
	return &conversation{
		transcript: t,
		reader:     s,
		header:     headerFacts{sessionID: s.ID},
		tree:       newTree(),
		calls:      map[string]callPlace{},
		background: map[string]string{},
		notes:      map[string]*callNote{},

		promptsAfterProgress: map[int]string{},
	}
}

func (c *conversation) add(r *record) {
	said := r.userInput()
	c.header.observe(r, said)
	if r.kind == queueRecord {
		c.addQueueOperation(r)
		return
	}
	if len(r.uuid) == 0 && r.kind != userRecord && r.kind != assistantRecord && r.kind != attachmentRecord {
		return
	}
	if _, seen := c.tree.find(r.uuid); seen {
		c.tree.add(r.uuid, c.tree.last(), link) // written again after a resume or a compaction
		return
	}
	node := c.addNode(r, said)
	switch r.kind {
	case assistantRecord:
		c.addReply(r, node)
	case userRecord:
		c.addResults(r)
	case attachmentRecord:
		c.addHookOutput(r, node)
	case systemRecord:
		switch string(r.subtype) {
		case "compact_boundary":
			c.addBoundary(r, node)
		case "local_command":
			c.addForkedSkill(r, node)
		}
	}
	c.addUserInput(r, said, node)
}

func (c *conversation) addNode(r *record, said userInput) int {
	role := link
	switch {
	case r.kind == userRecord && !r.message.has(resultBlock) && (said.kind == prompt || said.kind == shellCommand):
		role = request
	case r.kind == assistantRecord && !c.continuesReply(r):
		role = reply
	case r.kind == progressRecord:
		role = progress
	}
	parent := c.tree.last()
	switch {
	case len(r.parent) > 0:
		parent = c.tree.resolve(r.parent)
	case len(r.logicalParent) > 0:
		parent = c.tree.resolve(r.logicalParent)
	case r.isRoot && role == request:
		parent = root // the first prompt was rewound
	}
	if role == request && c.isRetry(parent, said.text) {
		parent = max(parent, c.tree.leaf)
	}
	node := c.tree.add(r.uuid, parent, role)
	// A slow hook or a progress report can name a parent from long ago.
	if r.kind == userRecord || r.kind == assistantRecord || r.kind == systemRecord {
		c.tree.leaf = node
	}
	return node
}

// isRetry reports a prompt that names a stale progress record for its parent. That is a
// rewind only if it replaces another prompt which had the same parent.
func (c *conversation) isRetry(parent int, text string) bool {
	if c.tree.nodes[parent].role != progress {
		return false
	}
	first, found := c.promptsAfterProgress[parent]
	if !found {
		c.promptsAfterProgress[parent] = text
	}
	return !found || first == text
}

func (c *conversation) addTurn(r *record, node int, turn session.Turn) *entry {
	c.finishReply()
	turn.ID = valid(r.uuid)
	if turn.ID == "" || turn.ID != string(r.uuid) {
		turn.ID = "byte-" + strconv.FormatInt(r.line.Offset, 10)
	}
	turn.Time = r.time
	turn.Branch = c.header.currentBranch()
	e := &entry{node: node, turn: turn, cwd: c.header.folders.shell}
	c.entries = append(c.entries, e)
	c.hasTurn = true
	c.firstCommand = nil
	return e
}

// continuesReply reports a further line of the last message: each block has one.
func (c *conversation) continuesReply(r *record) bool {
	return len(c.replyID) > 0 && bytes.Equal(c.replyID, r.message.id)
}

func (c *conversation) addReply(r *record, node int) {
	if r.isAPIError || r.message.isSynthetic() || len(r.message.blocks) == 0 {
		return
	}
	if c.firstCommand != nil {
		c.firstCommand.omitted = false
	}
	c.queue.forgetDequeued()
	if !c.continuesReply(r) {
		c.reply = c.addTurn(r, node, session.Turn{Role: session.Assistant})
		c.replyID = append(c.replyID, r.message.id...)
	}
	for i := range r.message.blocks {
		switch b := &r.message.blocks[i]; b.kind {
		case textBlock:
			if text := r.unquote(b.value); text != "(no content)" {
				c.replyText = appendText(c.replyText, text)
			}
		case thinkingBlock:
			c.reply.turn.Reasoning++
		case callBlock:
			c.addCall(r, b)
		}
	}
}

func (c *conversation) finishReply() {
	if len(c.replyText) > 0 {
		c.reply.turn.Text = joinTexts(c.replyText)
	}
	c.replyID = c.replyID[:0]
	c.replyText = c.replyText[:0]
}

func (c *conversation) addUserInput(r *record, said userInput, node int) {
	midTurn := r.kind == attachmentRecord || r.message.has(resultBlock)
	switch said.kind {
	case prompt, peerMessage:
		c.queue.deliver(said.text, r.time, midTurn, c.entries)
		turn := said.turn(midTurn)
		turn.Images = c.images(r, r.promptBlocks())
		c.addTurn(r, node, turn)
	case programMessage:
		c.queue.deliver(said.text, r.time, true, c.entries)
	case builtInCommand:
		c.addBuiltInCommand(r, said, node)
	case summary:
		c.addSummary(r, said.text, node)
	case shellCommand:
		c.addShellCommand(r, said.text, node)
	case shellOutput:
		c.addShellOutput(said.text)
	case notification:
		c.addNotification(said.text)
	}
}

func (c *conversation) addBuiltInCommand(r *record, said userInput, node int) {
	if c.hasTurn {
		return
	}
	c.firstCommand = c.addTurn(r, node, said.turn(false))
	c.firstCommand.omitted = true
	c.hasTurn = false
}

func (c *conversation) addHookOutput(r *record, node int) {
	if kind := string(r.attachment.kind); kind != "hook_additional_context" && kind != "hook_success" {
		return
	}
	for _, b := range blocksOf(r.attachment.content) {
		if text := r.unquote(b.value); session.IsAbsorbed(text) {
			c.entries = append(c.entries, &entry{node: node, injected: text})
		}
	}
}

func (c *conversation) images(r *record, blocks []block) []session.Image {
	var images []session.Image
	for _, b := range blocks {
		if b.kind == imageBlock && b.startsWith('"') {
			image := session.Image{MediaType: valid(b.mediaType), Base64: c.texts.Payload(r.line, b.value)}
			images = append(images, image)
		}
	}
	return images
}
