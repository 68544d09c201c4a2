package jsonl_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-faster/jx"
	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/session"
)

func compress(t *testing.T, data []byte) []byte {
	t.Helper()
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		t.Fatal(err)
	}
	return encoder.EncodeAll(data, nil)
}

func TestEncodingsGiveTheSameLines(t *testing.T) {
	for name, data := range map[string][]byte{
		"plain.jsonl":      []byte("a\né"),
		"packed.jsonl.zst": compress(t, []byte("a\né")),
		"little.jsonl":     {0xff, 0xfe, 'a', 0, '\n', 0, 0xe9, 0},
		"big.jsonl":        {0xfe, 0xff, 0, 'a', 0, '\n', 0, 0xe9},
	} {
		file := open(t, name, data)
		if got := collect(file.Lines(0, file.Size())); !slices.Equal(got, []line{{"a", 0}, {"é", 2}}) {
			t.Errorf("%s gives %v", name, got)
		}
		if seekable := file.Texts().File() != ""; seekable != (name == "plain.jsonl") {
			t.Errorf("%s: offsets are said to be those of the file: %v", name, seekable)
		}
	}
}

func TestFileThatExpandsTooFarIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.zst")
	if err := os.WriteFile(path, compress(t, make([]byte, 33<<20)), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := jsonl.Open(path); err == nil || !strings.Contains(err.Error(), "expands to more than 32 MiB") {
		t.Errorf("Open: %v", err)
	}
}

func TestPayloadStaysInTheFile(t *testing.T) {
	file := open(t, "a.jsonl", []byte("\ufeff{}\r\n  [1, [{\"text\":\"a\\n\xff\"}, {\"text\":\"b\"}]]\n"))
	var text func() string
	for l := range file.Lines(6, file.Size()) {
		_ = jsonl.Array(jx.DecodeBytes(l.Data), func(d *jx.Decoder) error {
			raw, err := d.Raw()
			text = file.Texts().Payload(l, raw).Text
			return err
		})
	}
	if got := text(); got != "a\n\ufffd\nb" {
		t.Errorf("text = %q", got)
	}
	if err := os.Truncate(file.Path(), 0); err != nil {
		t.Fatal(err)
	}
	if got := text(); got != "" || file.Close() == nil {
		t.Errorf("after the file was emptied, text = %q and Close did not fail", got)
	}
}

func TestAReaderGivesWhatEachPayloadDoes(t *testing.T) {
	var data []byte
	for i, size := range []int{5, 70_000, 1, 300_000, 9, 100_000, 100_000, 3} {
		data = fmt.Appendf(data, "%q\n", strings.Repeat(string(rune('a'+i)), size))
	}
	payloads := []session.Payload{{}, session.Inline("in memory")}
	files := []*jsonl.File{
		open(t, "a", data), open(t, "b", bytes.ToUpper(data)), open(t, "c.zst", compress(t, data)),
	}
	for _, file := range files {
		for line := range file.Lines(0, file.Size()) {
			payloads = append(payloads, file.Texts().Payload(line, line.Data))
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		var reader session.Reader
		at := 0
		strides := rapid.SampledFrom([]int{1, 1, 1, 0, 2, 8, len(payloads) - 1})
		for _, step := range rapid.SliceOfN(strides, 1, 12).Draw(t, "steps") {
			at = (at + step) % len(payloads)
			if reader.Text(payloads[at]) != payloads[at].Text() {
				t.Fatalf("payload %d differs", at)
			}
		}
	})
}
