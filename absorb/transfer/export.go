package transfer

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"

	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
)

// Export writes the whole of s, masked, one turn at a time. It closes s, and
// leaves out the end record if any of it could not be read.
func Export(w io.Writer, s *session.Session, masker *redact.Masker) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	var err error
	write := func(r record) {
		if err == nil {
			err = encoder.Encode(r)
		}
	}
	x := exporter{masker}
	write(record{Format: formatName, Version: formatVersion, Session: &headerRecord{
		s.Source, s.ID, x.Text(s.Title), x.Text(s.Cwd), x.Text(s.Branch), s.CreatedAt, s.UpdatedAt, s.Stop,
	}})
	for i := 0; i < len(s.Turns) && err == nil; i++ {
		write(record{Turn: new(x.turn(s.Turns[i]))})
	}
	for _, run := range s.Shell {
		write(record{Shell: &shellRecord{run.After, x.call(run.Call)}})
	}
	for _, absorbed := range s.Absorbed {
		write(record{Absorbed: &absorbedRecord{absorbed.After, x.Text(absorbed.Text)}})
	}
	for _, rewind := range s.Rewound {
		write(record{Rewound: &rewindRecord{rewind.After, rewind.Turns, convert(rewind.Changes, x.change)}})
	}
	err = cmp.Or(err, s.Close())
	write(record{End: &endRecord{len(s.Turns)}})
	return cmp.Or(err, buffer.Flush())
}

type exporter struct{ *redact.Masker }

func (x exporter) turn(t session.Turn) turnRecord {
	return turnRecord{t.Role, t.Time, x.Text(t.Text), t.MidTurn, t.Reasoning, t.Keeps, convert(t.Images, exportImage), convert(t.Calls, x.call)}
}

func (x exporter) call(c session.Call) callRecord {
	detail := c.Details()
	return callRecord{
		ID: x.Text(c.ID), Name: x.Text(c.Name), Kind: c.Kind, Status: c.Status, Subject: x.Text(c.Subject), Exit: c.Exit,
		Changes: convert(c.Changes, x.change), Input: x.JSON(c.Input.Text()), Output: x.Text(c.Output.Text()),
		Dir: x.Text(detail.Dir), Feedback: x.Text(detail.Feedback),
		Tasks: convert(detail.Tasks, func(t session.Task) session.Task { return session.Task{Text: x.Text(t.Text), Status: t.Status} }),
		Choices: convert(detail.Choices, func(c session.Choice) session.Choice {
			return session.Choice{Question: x.Text(c.Question), Answer: x.Text(c.Answer)}
		}),
		Images: convert(detail.Images, exportImage), Subagent: convert(detail.Subagent, x.turn),
	}
}

func (x exporter) change(c session.Change) session.Change {
	return session.Change{Path: x.Text(c.Path), Operation: c.Operation, From: x.Text(c.From)}
}

func exportImage(i session.Image) imageRecord { return imageRecord{i.MediaType, i.Base64.Text()} }
