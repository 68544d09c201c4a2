package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"

	"session-absorb/absorb/atomicfile"
	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/session"
)

// ImportLog serves an Importer whose transcript is JSON Lines. It saves at path, or under that name
// in scratch, the records that write adds, and returns where.
func (b *Base) ImportLog(ctx context.Context, path, scratch string, write func(add func(record any))) (string, error) {
	if scratch != "" {
		path = filepath.Join(scratch, filepath.Base(path))
	}
	err := atomicfile.Publish(path, func(out io.Writer) (err error) {
		encoder := jsonl.NewEncoder(out)
		write(func(record any) {
			if err == nil {
				err = cmp.Or(ctx.Err(), encoder.Encode(record))
			}
		})
		return err
	})
	if err != nil {
		return "", fmt.Errorf("cannot save the session for %s: %w", b.cli.Name, err)
	}
	return path, nil
}

// InputJSON is a call's input, for a record that an Importer writes.
func InputJSON(call *session.Call) json.RawMessage {
	return json.RawMessage(cmp.Or(call.Input.Text(), "{}"))
}

// AcceptsAnyModel suits a CLI that may be set to any vendor's model. The budget, of about 80,000
// tokens, fits a context of 128,000, and the images are those that every API takes.
func AcceptsAnyModel() Accepts {
	return Accepts{
		Characters:      280_000,
		StructuredCalls: true,
		PromptImages:    true,
		Images:          ImageLimits{Formats: []string{"png", "jpeg", "webp"}, Side: 8000, SideAmongMany: 2000},
	}
}
