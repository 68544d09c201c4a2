package transfer

import (
	"bufio"
	"cmp"
	"io"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
)

// Export writes the whole of s, masked, one turn at a time. It closes s, and
// leaves out the end record if any of it could not be read.
func Export(w io.Writer, s *session.Session, masker *redact.Masker) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	encoder := jsonl.NewEncoder(buffer)
	var err error
	write := func(r record) {
		if err == nil {
			err = encoder.Encode(r)
		}
	}
	m := masking{masker}
	write(record{Format: formatName, Version: formatVersion, Session: new(m.header(s.Header))})
	for i := 0; i < len(s.Turns) && err == nil; i++ {
		write(record{Turn: new(m.turn(s.Turns[i]))})
	}
	for _, run := range s.Shell {
		write(record{Shell: &shellRecord{run.After, m.call(run.Call)}})
	}
	for _, absorbed := range s.Absorbed {
		write(record{Absorbed: &absorbedRecord{absorbed.After, m.Text(absorbed.Text), absorbed.Own}})
	}
	for _, rewind := range s.Rewound {
		write(record{Rewound: &rewindRecord{rewind.After, rewind.Turns, convert(rewind.Changes, m.change)}})
	}
	err = cmp.Or(err, s.Close())
	write(record{End: &endRecord{len(s.Turns)}})
	return cmp.Or(err, buffer.Flush())
}

// masking makes masked copies of the parts of a session.
type masking struct{ *redact.Masker }

func (m masking) header(h session.Header) headerRecord {
	return headerRecord{
		Source:    h.Source,
		ID:        h.ID,
		Title:     m.Text(h.Title),
		Cwd:       m.Text(h.Cwd),
		Branch:    m.Text(h.Branch),
		CreatedAt: h.CreatedAt,
		UpdatedAt: h.UpdatedAt,
		Stop:      h.Stop,
	}
}

func (m masking) turn(t session.Turn) turnRecord {
	role := t.Role
	if role == session.Peer {
		role = session.User
	}
	return turnRecord{
		Role:      role,
		Peer:      t.Role == session.Peer,
		Time:      t.Time,
		Text:      m.Text(t.Text),
		Branch:    m.Text(t.Branch),
		MidTurn:   t.MidTurn,
		Reasoning: t.Reasoning,
		Keeps:     t.Keeps,
		Images:    convert(t.Images, exportImage),
		Calls:     convert(t.Calls, m.call),
	}
}

func (m masking) call(c session.Call) callRecord {
	detail := c.Details()
	return callRecord{
		ID:        m.Text(c.ID),
		Name:      m.Text(c.Name),
		Kind:      c.Kind,
		Status:    c.Status,
		Subject:   m.Text(c.Subject),
		Exit:      c.Exit,
		Changes:   convert(c.Changes, m.change),
		Input:     m.JSON(c.Input.Text()),
		Output:    m.Text(c.Output.Text()),
		Dir:       m.Text(detail.Dir),
		Tasks:     convert(detail.Tasks, m.task),
		Choices:   convert(detail.Choices, m.choice),
		Feedback:  m.Text(detail.Feedback),
		Plan:      m.Text(detail.Plan),
		Namespace: m.Text(detail.Namespace),
		Origin:    detail.Origin,
		Images:    convert(detail.Images, exportImage),
		Subagent:  convert(detail.Subagent, m.turn),
	}
}

func (m masking) change(c session.Change) session.Change {
	c.Path = m.Text(c.Path)
	c.From = m.Text(c.From)
	return c
}

func (m masking) task(t session.Task) session.Task {
	return session.Task{Text: m.Text(t.Text), Status: t.Status}
}

func (m masking) choice(c session.Choice) session.Choice {
	return session.Choice{Question: m.Text(c.Question), Answer: m.Text(c.Answer)}
}

func exportImage(i session.Image) imageRecord { return imageRecord{i.MediaType, i.Base64.Text()} }
