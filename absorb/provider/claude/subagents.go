package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// subagents finds the conversation behind an Agent call. Version 1 wrote it
// into the session's own file, 2.0 beside it, and later ones into a folder.
type subagents struct {
	inline      map[string]*conversation   // by the uuid of each of its records
	byBrief     map[string][]*conversation // the inline ones, by their first prompt
	inlineTaken int
	byCall      map[string]string // agent ids; nil until it is needed
}

func startsSubagents(call *session.Call) bool {
	return call.Kind == session.SubagentTool || call.Name == "Skill"
}

func (s *sessionReader) addInlineSubagent(r *record) {
	agents := &s.subagents
	if agents.inline == nil {
		agents.inline = map[string]*conversation{}
		agents.byBrief = map[string][]*conversation{}
	}
	c := agents.inline[string(r.parent)]
	if c == nil && r.userInput().isMessage() {
		c = s.newConversation(s.main.transcript)
		brief := r.text(r.message.blocks)
		agents.byBrief[brief] = append(agents.byBrief[brief], c)
	}
	if c != nil && len(r.uuid) > 0 {
		agents.inline[string(r.uuid)] = c
		c.add(r)
	}
}

func (s *sessionReader) attachSubagents(r *provider.Reader, call *session.Call, note *callNote) {
	agents := &s.subagents
	waiting := agents.byBrief[note.brief]
	switch {
	case r.HeaderOnly:
	case note.runID != "":
		s.attachWorkflow(r, call, note.runID)
	case len(waiting) > 0:
		agents.byBrief[note.brief] = waiting[1:]
		agents.inlineTaken++
		r.ReadSubagent(call, "inline-"+strconv.Itoa(agents.inlineTaken), waiting[0].build)
	default:
		id := note.agentID
		if id == "" { // it is still running, or was interrupted
			id = s.agentOf(call.ID)
		}
		r.ReadSubagent(call, id, func(branch *provider.Reader) { s.readSubagent(branch, call, s.openSubagent(id)) })
	}
}

func (s *sessionReader) openSubagent(id string) *jsonl.File {
	for _, folder := range append(s.subagentFolders(), filepath.Dir(s.Path)) {
		if file := s.Open(filepath.Join(folder, agentPrefix+id+extension)); file != nil {
			return file
		}
	}
	return nil
}

func (s *sessionReader) readSubagent(branch *provider.Reader, call *session.Call, file *jsonl.File) {
	if file == nil {
		return
	}
	if s.ParentID != "" && strings.HasPrefix(file.Path(), s.parentSubagentFolder()) {
		call.EditDetail().Inherited = true
	}
	c := s.newConversation(newTranscript(file))
	s.eachRecord(file, c.add)
	c.build(branch)
}

func (s *sessionReader) subagentFolder() string {
	return filepath.Join(sessionFolder(s.Path), "subagents")
}

func (s *sessionReader) parentSubagentFolder() string {
	return filepath.Join(filepath.Dir(s.Path), s.ParentID, "subagents")
}

// subagentFolders includes the parent's: a fork copies the calls, but not the subagents.
func (s *sessionReader) subagentFolders() []string {
	folders := []string{s.subagentFolder()}
	if provider.IsName(s.ParentID) {
		folders = append(folders, s.parentSubagentFolder())
	}
	return folders
}

func (s *sessionReader) agentOf(callID string) string {
	if s.subagents.byCall == nil {
		s.subagents.byCall = map[string]string{}
		for _, path := range subagentFiles(s.subagentFolder()) {
			base := strings.TrimSuffix(path, extension)
			if call := readSmallFile(base + ".meta.json").Get("toolUseId").Text(); call != "" {
				s.subagents.byCall[call] = strings.TrimPrefix(filepath.Base(base), agentPrefix)
			}
		}
	}
	return s.subagents.byCall[callID]
}

// attachWorkflow gives a call the turns of all the agents of a run, in time order.
func (s *sessionReader) attachWorkflow(r *provider.Reader, call *session.Call, runID string) {
	r.ReadSubagent(call, runID, func(run *provider.Reader) {
		var turns []session.Turn
		for _, folder := range s.subagentFolders() {
			for _, path := range subagentFiles(filepath.Join(folder, "workflows", runID)) {
				agent := run.Child()
				s.readSubagent(agent, call, s.Open(path))
				turns = append(turns, agent.Turns...)
			}
		}
		slices.SortStableFunc(turns, func(a, b session.Turn) int { return a.Time.Compare(b.Time) })
		for _, turn := range turns {
			run.Add(turn)
		}
	})
}

// addUnclaimedWorkflows finds the runs that no result names. Their edits are on disk all
// the same, so each goes to the reply that was the last when it began.
func (s *sessionReader) addUnclaimedWorkflows() {
	if s.HeaderOnly {
		return
	}
	runs, _ := os.ReadDir(filepath.Join(s.subagentFolder(), "workflows")) // most sessions have none
	for _, run := range runs {
		call := session.Call{ID: run.Name(), Name: "Workflow", Kind: session.SubagentTool, Subject: run.Name()}
		s.attachWorkflow(s.Reader, &call, run.Name())
		if len(call.Details().Subagent) > 0 {
			s.placeWorkflow(call)
		}
	}
}

func (s *sessionReader) placeWorkflow(call session.Call) {
	started := call.Detail.Subagent[0].Time
	var reply *session.Turn
	for i := range s.Turns {
		turn := &s.Turns[i]
		if turn.Role == session.Assistant && (reply == nil || !turn.Time.After(started)) {
			reply = turn
		}
		for j := range turn.Calls {
			own := &turn.Calls[j]
			if own.Name == call.Name && own.Detail == nil && s.main.note(own.ID).runID == "" {
				own.Detail = call.Detail
				return
			}
		}
	}
	if reply != nil {
		reply.Calls = append(reply.Calls, call)
	}
}
