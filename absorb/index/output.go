package index

import (
	"hash/crc32"
	"strings"

	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// smallOutput is the size below which a copy is about as small as a note of its place.
const smallOutput = 64

// locate returns a payload's text, and a note of its place in a file. The note is
// nil if the text cannot be had from there without the provider.
func locate(output session.Payload, transcript string, buf *[]byte) (text string, place []byte) {
	text = output.Text()
	file, offset := output.Location()
	if file == "" || len(text) < smallOutput {
		return text, nil
	}
	*buf = output.Raw(*buf)
	// A CLI may wrap its output in a heading, which its provider took off.
	start := strings.Index(jsonl.Text(*buf), text)
	if start < 0 {
		return text, nil
	}
	place = pack(nil, offset, int64(len(*buf)), int64(crc32.ChecksumIEEE(*buf)), int64(start), int64(len(text)))
	if file != transcript {
		place = append(place, file...)
	}
	return text, place
}

// fetch returns the text at a place, or "" if the file has changed there.
func fetch(place []byte, transcript string, buf *[]byte) string {
	u := unpacker{rest: place}
	offset, size, sum, start, length := u.next(), u.next(), u.next(), u.next(), u.next()
	if len(u.rest) > 0 {
		transcript = string(u.rest)
	}
	if u.err != nil || size < 0 || size > jsonl.MaxRecord {
		return ""
	}
	file, err := jsonl.Open(transcript)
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
