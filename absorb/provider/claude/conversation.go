package claude

import (
	"bytes"
	"fmt"

	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// conversation collects what one agent's records say, in file order, rewound
// branches included. settle then keeps what is live.
type conversation struct {
	*transcript
	arena  jsonl.Arena
	tree   tree
	turns  []session.Turn
	places []place // one for each turn
	asides []aside
	calls  map[string]callPlace
	// background holds the ids of calls that run on, by the id of their task.
	background map[string]string
	// notes holds, by call id, what only a few calls need later on.
	notes map[string]*callNote
	tasks taskList
	queue queue

	replyID   []byte   // of the message that the last turn holds, if it may go on
	replyText []string // its text blocks so far
	boundary  boundary // the last compaction

	isResumed bool // reading began at a checkpoint
	// reachesBack is set by a record that depends on one that was never read.
	reachesBack bool
}

// place is where a turn stands in the tree and in the file.
type place struct {
	node   int32
	offset int64
	// keepsFrom is the first record that a summary left in context, or root.
	keepsFrom int32
	// resumable is set if reading can start here without the queue.
	resumable  bool
	superseded bool
}

// bytesPerTurn is a guess that spares a long session most of the cost of growing.
const bytesPerTurn = 4 << 10

// newConversation makes room for size bytes of records.
func newConversation(t *transcript, size int64) *conversation {
	turns := int(min(max(size, 0)/bytesPerTurn, 1<<15))
	return &conversation{
		transcript: t, tree: newTree(turns * 3 / 2),
		turns: make([]session.Turn, 0, turns), places: make([]place, 0, turns), calls: make(map[string]callPlace, turns/2),
		background: map[string]string{}, notes: map[string]*callNote{},
	}
}

func (c *conversation) add(r *record, said speech) {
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
	c.addSpeech(r, said, node)
}

func (c *conversation) addNode(r *record, said speech) int32 {
	role := link
	switch {
	case r.kind == userRecord && !r.message.has(resultBlock) && (said.kind == prompt || said.kind == shellCommand):
		role = request
	case r.kind == assistantRecord && !c.continuesReply(r):
		role = reply
	}
	parent, found := c.tree.last(), false
	switch {
	case c.isResumed && parent == root:
		found = true // its parent lies before the checkpoint
	case len(r.parent) > 0:
		parent, found = c.tree.resolve(r.parent)
	case len(r.logicalParent) > 0:
		parent, found = c.tree.resolve(r.logicalParent)
	case r.isRoot && role == request:
		parent = root // the first prompt was rewound
	}
	c.reachesBack = c.reachesBack || !found || c.tree.awaited[string(r.uuid)]
	node := c.tree.add(r.uuid, parent, role)
	// A slow hook or a progress report can name a parent from long ago.
	if r.kind == userRecord || r.kind == assistantRecord || r.kind == systemRecord {
		c.tree.leaf = node
	}
	return node
}

func (c *conversation) addTurn(r *record, node int32, turn session.Turn) {
	c.finishReply()
	turn.ID, turn.Time = c.arena.Keep(r.uuid), r.time
	if turn.ID == "" || turn.ID != string(r.uuid) {
		turn.ID = fmt.Sprint("byte-", r.line.Offset)
	}
	c.turns = append(c.turns, turn)
	c.places = append(c.places, place{node: node, offset: r.line.Offset, resumable: len(r.uuid) > 0 && c.queue.isEmpty()})
}

// continuesReply reports a further line of the last message: each block has one.
func (c *conversation) continuesReply(r *record) bool {
	return len(c.replyID) > 0 && bytes.Equal(c.replyID, r.message.id)
}

func (c *conversation) addReply(r *record, node int32) {
	if r.isAPIError || r.message.isSynthetic() || len(r.message.blocks) == 0 {
		return
	}
	if !c.continuesReply(r) {
		c.addTurn(r, node, session.Turn{Role: session.Assistant})
		c.replyID = append(c.replyID, r.message.id...)
	}
	turn := &c.turns[len(c.turns)-1]
	for i := range r.message.blocks {
		switch b := &r.message.blocks[i]; b.kind {
		case textBlock:
			if text := c.arena.Keep(r.unquoted(b.value)); text != "(no content)" {
				c.replyText = appendText(c.replyText, text)
			}
		case thinkingBlock:
			turn.Reasoning++
		case callBlock:
			c.addCall(r, b)
		}
	}
}

func (c *conversation) finishReply() {
	if len(c.replyText) > 0 {
		c.turns[len(c.turns)-1].Text = joinTexts(c.replyText)
	}
	c.replyID, c.replyText = c.replyID[:0], c.replyText[:0]
}

func (c *conversation) addSpeech(r *record, said speech, node int32) {
	switch said.kind {
	case prompt:
		besideResult := r.message.has(resultBlock)
		midTurn := r.kind == attachmentRecord || besideResult
		resumable := c.queue.isEmpty() && !besideResult
		c.deliver(r, said.text, midTurn)
		c.addTurn(r, node, session.Turn{Role: session.User, Text: said.text, MidTurn: midTurn, Images: c.images(r, r.promptBlocks())})
		last := &c.places[len(c.places)-1]
		last.resumable = last.resumable && resumable
	case summary:
		c.addSummary(r, said.text, node)
	case shellCommand:
		c.addShellCommand(r, said.text, node)
	case shellOutput:
		c.addShellOutput(said.text, node)
	case notification:
		c.addNotification(said.text)
	}
}

func (c *conversation) images(r *record, blocks []block) []session.Image {
	var images []session.Image
	for _, b := range blocks {
		if b.kind == imageBlock && b.startsWith('"') {
			images = append(images, session.Image{MediaType: valid(b.mediaType), Base64: c.texts.Payload(r.line, b.value)})
		}
	}
	return images
}
