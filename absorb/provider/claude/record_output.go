package claude

import (
	"bytes"

	"session-absorb/absorb/provider/jsonl"
)

// decodeAroundOutput reads a record of one long tool result, and spares the decoder
// its text. It reports false for any other.
func (r *record) decodeAroundOutput(line jsonl.Line) bool {
	const opening, within, long = `_result","content":`, 400, 1000
	if len(line.Data) < long {
		return false
	}
	at := bytes.Index(line.Data[:within], []byte(opening)) + len(opening)
	if at < len(opening) {
		return false
	}
	output, isWhole := jsonl.LeadingString(line.Data[at:])
	if !isWhole {
		return false
	}
	r.hollow = append(append(append(r.hollow[:0], line.Data[:at]...), `""`...), line.Data[at+len(output):]...)
	if r.decodeFrom(line, r.hollow) != nil || r.kind != userRecord || len(r.message.blocks) != 1 {
		return false
	}
	result := &r.message.blocks[0]
	if result.kind != resultBlock || cap(r.hollow)-cap(result.value) != at {
		return false
	}
	result.value = output
	return true
}
