package index

import (
	"cmp"
	"errors"
	"hash/crc32"
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/session"
)

// smallOutput is the size below which a copy is about as small as a location.
const smallOutput = 128

// outputLocation is where a tool's output lies: a JSON value in a file, and a part of that value's text.
type outputLocation struct {
	File     string `json:",omitempty"` // if not the transcript
	Offset   int64
	Size     int
	Checksum uint32
	Start    int
	End      int
}

// locateOutput returns an output's text, and its location if it can be read from there without the provider.
func locateOutput(output session.Payload, transcript string, payloads *session.Reader) (string, *outputLocation) {
	text, whole := payloads.TextWithin(output)
	start := strings.Index(whole, text)
	if start < 0 || len(text) < smallOutput {
		return text, nil
	}
	raw := payloads.Raw(output)
	location := &outputLocation{Size: len(raw), Checksum: crc32.ChecksumIEEE(raw), Start: start, End: start + len(text)}
	location.File, location.Offset = output.Location()
	if location.File == transcript {
		location.File = ""
	}
	return text, location
}

var errOutputMoved = errors.New("the transcript has changed since it was listed")

func (l *outputLocation) read(transcript string) (string, error) {
	file, err := jsonl.Open(cmp.Or(l.File, transcript))
	if err != nil {
		return "", err
	}
	defer file.Close()
	raw := file.Bytes(nil, l.Offset, l.Size)
	text := jsonl.Text(raw)
	if crc32.ChecksumIEEE(raw) != l.Checksum || l.End > len(text) {
		return "", errOutputMoved
	}
	return text[l.Start:l.End], nil
}
