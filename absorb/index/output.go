package index

import (
	"cmp"
	"hash/crc32"
	"strings"

	"session-absorb/absorb/packed"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// smallOutput is the size below which a copy is about as small as a note of its place.
const smallOutput = 64

// locate returns a payload's text, and a note of its place in a file. The note is
// empty if the text cannot be had from there without the provider.
func locate(output session.Payload, transcript string, payloads *session.Reader) (text, place string) {
	text, whole := payloads.TextWithin(output)
	start := strings.Index(whole, text)
	if start < 0 || len(text) < smallOutput {
		return text, ""
	}
	file, offset := output.Location()
	raw := payloads.Raw(output)
	if file == transcript {
		file = ""
	}
	return text, string(packed.Numbers(nil, offset, int64(len(raw)), int64(crc32.ChecksumIEEE(raw)), int64(start), int64(len(text)))) + file
}

// fetch returns the text at a place, or "" if the file has changed there.
func fetch(place, transcript string, buf *[]byte) string {
	u := packed.Reader{Rest: place}
	offset, size, sum, start, length := u.Number(), u.Number(), u.Number(), u.Number(), u.Number()
	if u.Err != nil || size < 0 || size > jsonl.MaxRecord {
		return ""
	}
	file, err := jsonl.Open(cmp.Or(u.Rest, transcript))
	if err != nil {
		return ""
	}
	defer file.Close()
	raw := file.Bytes(*buf, offset, int(size))
	*buf = raw
	if text := jsonl.Text(raw); int64(crc32.ChecksumIEEE(raw)) == sum && start >= 0 && length >= 0 && length <= int64(len(text))-start {
		return text[start : start+length]
	}
	return ""
}
