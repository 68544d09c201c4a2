package claude

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

const agentPrefix = "agent-"

// maxDepth is how deep subagents of subagents are followed.
const maxDepth = 8

// subagents finds the conversation behind an Agent call. Version 1 wrote it
// into the session's own file, 2.0 beside it, and later ones into a folder.
type subagents struct {
	inline  map[string]*conversation   // by the uuid of each of its records
	byBrief map[string][]*conversation // the inline ones, by their first prompt
	byCall  map[string]string          // agent ids; nil until it is needed
	taken   map[string]bool            // a resumed agent belongs to its first call
	depth   int
}

func (s *sideFiles) addInline(main *transcript, r *record) {
	agents, said := &s.subagents, r.speech()
	if agents.inline == nil {
		agents.inline, agents.byBrief = map[string]*conversation{}, map[string][]*conversation{}
	}
	c := agents.inline[string(r.parent)]
	if c == nil && said.kind == prompt {
		c = newConversation(main, 0)
		agents.byBrief[said.text] = append(agents.byBrief[said.text], c)
	}
	if c != nil && len(r.uuid) > 0 {
		agents.inline[string(r.uuid)] = c
		c.add(r, said)
	}
}

func (c *conversation) attachSubagents(turn *session.Turn) {
	agents := &c.side.subagents
	if c.side.headerOnly || agents.depth == maxDepth {
		return
	}
	for i := range turn.Calls {
		call := &turn.Calls[i]
		if call.Kind != session.SubagentTool && call.Name != "Skill" {
			continue
		}
		if own := c.side.findSubagent(call.ID, c.note(call.ID)); own != nil {
			var settled session.Session
			agents.depth++
			own.settle(&settled, 1)
			agents.depth--
			call.EditDetail().Subagent = settled.Turns
		}
	}
}

func (s *sideFiles) findSubagent(callID string, note *callNote) *conversation {
	agents := &s.subagents
	if waiting := agents.byBrief[note.brief]; len(waiting) > 0 {
		agents.byBrief[note.brief] = waiting[1:]
		return waiting[0]
	}
	id := note.agentID
	if id == "" { // it is still running, or was interrupted
		id = s.agentOf(callID)
	}
	if !provider.IsName(id) || agents.taken[id] {
		return nil
	}
	if agents.taken == nil {
		agents.taken = map[string]bool{}
	}
	agents.taken[id] = true
	project := filepath.Dir(s.main.Path())
	folders := []string{s.subagentFolder(), project}
	if provider.IsName(s.parentID) { // a fork copies the calls, but not the subagents
		folders = append(folders, filepath.Join(project, s.parentID, "subagents"))
	}
	for _, folder := range folders {
		file, err := jsonl.Open(filepath.Join(folder, agentPrefix+id+extension))
		if err == nil {
			c := newConversation(s.open(file), file.Size())
			c.each(0, func(r *record) { c.add(r, r.speech()) })
			return c
		}
		if unlessAbsent(err) != nil {
			s.warn("skipped a subagent: %v", err)
		}
	}
	return nil
}

func (s *sideFiles) subagentFolder() string {
	return filepath.Join(sideFolder(s.main.Path()), "subagents")
}

func (s *sideFiles) agentOf(callID string) string {
	if s.subagents.byCall == nil {
		s.subagents.byCall = map[string]string{}
		entries, _ := os.ReadDir(s.subagentFolder()) // most sessions have none
		for _, entry := range entries {
			if name, isMeta := strings.CutSuffix(entry.Name(), ".meta.json"); isMeta {
				meta := readSideFile(filepath.Join(s.subagentFolder(), entry.Name()))
				if call, _ := member(jx.DecodeBytes(meta), "toolUseId"); len(call) > 0 {
					s.subagents.byCall[string(call)] = strings.TrimPrefix(name, agentPrefix)
				}
			}
		}
	}
	return s.subagents.byCall[callID]
}
