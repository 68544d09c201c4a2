package claude

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// cursor is all that reading needs of the records before a checkpoint.
type cursor struct {
	Offset int64    `json:"offset"`
	UUID   string   `json:"uuid"`
	Cwd    string   `json:"cwd"`
	Tasks  taskList `json:"tasks,omitempty"`
	// Awaited are parents that were named before they appeared, if they ever did.
	Awaited []string `json:"awaited,omitempty"`
}

// maxAwaited keeps a cursor small. A file more damaged than this has none.
const maxAwaited = 100

// Read implements provider.Provider.
func (p *Provider) Read(ref provider.Ref) (*session.Session, error) {
	file, err := jsonl.Open(ref.Path)
	if err != nil {
		return nil, err
	}
	s, _ := read(ref, newSideFiles(file), cursor{}, 1)
	if len(s.Turns) == 0 && file.Size() > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s holds no messages: nothing was said yet, or its format is not known", ref.Path))
	}
	return s, nil
}

// ReadTail implements provider.Tailer.
func (p *Provider) ReadTail(ref provider.Ref, checkpoint session.Checkpoint) (*session.Session, error) {
	var from cursor
	if json.Unmarshal([]byte(checkpoint.Cursor), &from) != nil {
		return nil, provider.ErrRewritten
	}
	file, err := jsonl.Open(ref.Path)
	if err != nil {
		return nil, err
	}
	s, reachesBack := read(ref, newSideFiles(file), from, checkpoint.Turn)
	if reachesBack || len(s.Turns) == 0 || s.Turns[0].ID != from.UUID {
		_ = s.Close() // no payload was handed out
		return nil, provider.ErrRewritten
	}
	return s, nil
}

func read(ref provider.Ref, side *sideFiles, from cursor, firstTurn int) (_ *session.Session, reachesBack bool) {
	side.cwd = from.Cwd
	main := side.open(side.main)
	c := newConversation(main, main.file.Size()-from.Offset)
	c.tasks, c.isResumed = from.Tasks, from.UUID != ""
	for _, uuid := range from.Awaited {
		c.tree.awaited[uuid] = true
	}
	facts := headerFacts{ref: ref}
	main.each(from.Offset, func(r *record) {
		if side.cwd == "" {
			side.cwd = valid(r.cwd)
		}
		if r.isSidechain {
			c.reachesBack = true
			side.addInline(main, r)
			return
		}
		said := r.speech()
		facts.observe(r, said)
		c.add(r, said)
	})
	side.parentID = facts.parentID
	s := &session.Session{}
	resume, resumeTurn := c.settle(s, firstTurn)
	if resumeTurn > 0 && len(c.tree.awaited) <= maxAwaited {
		resume.Awaited = slices.Sorted(maps.Keys(c.tree.awaited))
		encoded, _ := json.Marshal(resume) // strings and numbers always encode
		s.Checkpoint = session.Checkpoint{Turn: resumeTurn, Cursor: string(encoded)}
	}
	facts.firstPrompt, facts.hasPrompt = "", false // the first in the file may have been rewound
	for i := 0; i < len(s.Turns) && facts.firstPrompt == ""; i++ {
		if s.Turns[i].Role == session.User {
			facts.observePrompt(s.Turns[i].Text)
		}
	}
	s.Header = facts.header(func(uuid string) bool {
		_, found := c.tree.find([]byte(uuid))
		return found
	})
	s.Warnings, s.Closers = side.warnings, slices.Clip(side.closers)
	return s, c.reachesBack
}

// each decodes the records from an offset on. The record is reused.
func (t *transcript) each(from int64, visit func(*record)) {
	var r record
	damaged, firstDamaged := 0, int64(0)
	for line := range t.file.Lines(from, t.file.Size()) {
		if r.decode(line) {
			if damaged++; damaged == 1 {
				firstDamaged = line.Offset
			}
		}
		visit(&r)
	}
	t.side.warnings = append(t.side.warnings, t.file.Warnings...)
	if damaged == 1 {
		t.side.warn("%s: skipped a damaged or unfinished record at byte %d", t.file.Path(), firstDamaged)
	} else if damaged > 1 {
		t.side.warn("%s: skipped %d damaged records, the first at byte %d", t.file.Path(), damaged, firstDamaged)
	}
}
