package providertest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// checkResaved saves every JSON file again as editors and Windows do.
func (suite Suite) checkResaved(t *testing.T) {
	for name, resave := range map[string]func([]byte) []byte{
		"BOM":  func(data []byte) []byte { return append([]byte("\ufeff"), data...) },
		"CRLF": func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")) },
		"blank lines": func(data []byte) []byte {
			return bytes.ReplaceAll(append([]byte("\n"), data...), []byte("\n"), []byte("\n \n"))
		},
		"spaced JSON": spaced,
		"no last EOL": bytes.TrimSpace,
	} {
		t.Run(name, func(t *testing.T) {
			home := Home(t, suite.Home)
			want := suite.dumpAll(t, home)
			err := eachFile(home, func(name string, data []byte) error {
				if ext := filepath.Ext(name); ext != ".json" && ext != ".jsonl" {
					return nil
				}
				return os.WriteFile(filepath.Join(home, name), resave(data), 0o600)
			})
			if err != nil {
				t.Fatal(err)
			}
			Equal(t, "sessions", suite.dumpAll(t, home), want)
		})
	}
}

func spaced(data []byte) []byte {
	var out []byte
	for line := range bytes.Lines(data) {
		var indented bytes.Buffer
		if json.Indent(&indented, bytes.TrimSpace(line), "", "") == nil {
			line = append(bytes.ReplaceAll(indented.Bytes(), []byte("\n"), []byte(" ")), '\n')
		}
		out = append(out, line...)
	}
	return out
}

func (suite Suite) dumpAll(t *testing.T, home string) map[string]string {
	t.Helper()
	p := suite.New(host.At(home))
	dumps := map[string]string{}
	for _, ref := range scan(t, p) {
		header, err := p.Header(ref)
		s := Read(t, p, ref.ID)
		dumps[ref.ID] = fmt.Sprint(err, s.Warnings, dumpHeader(header), Dump(s))
	}
	return dumps
}

func (suite Suite) checkGrowing(t *testing.T) {
	p := suite.New(host.At(Home(t, suite.Home)))
	files, tails := 0, 0
	for _, ref := range scan(t, p) {
		if strings.HasSuffix(ref.Path, ".jsonl") {
			files++
			t.Run(ref.ID, func(t *testing.T) { tails += Grow(t, p, ref) })
		}
	}
	if files > 0 && tails == 0 {
		t.Error("ReadTail never succeeded")
	}
}

// Grow writes a transcript again line by line. At each length, the turns before
// the last checkpoint and those of ReadTail must together be the turns of Read.
// It returns how often ReadTail succeeded.
func Grow(t testing.TB, p provider.Provider, ref provider.Ref) (tails int) {
	t.Helper()
	whole, err := os.ReadFile(ref.Path)
	if err != nil {
		t.Fatal(err)
	}
	file, err := os.Create(ref.Path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var known []string // a dump of each turn
	var checkpoint session.Checkpoint
	for number, line := range slices.Collect(bytes.Lines(whole)) {
		if _, err := file.Write(line); err != nil {
			t.Fatal(err)
		}
		grown, ok := p.Locate(ref.ID)
		if !ok {
			continue
		}
		full, err := p.Read(grown)
		if err != nil {
			continue // too short to be a session
		}
		want, next := dumpEach(full), full.Checkpoint
		if checkpoint != (session.Checkpoint{}) {
			tail, err := p.(provider.Tailer).ReadTail(grown, checkpoint)
			if err == nil {
				tails++
				Equal(t, fmt.Sprintf("turns after line %d", number+1), append(known[:checkpoint.Turn-1], dumpEach(tail)...), want)
				next = tail.Checkpoint
			} else if !errors.Is(err, provider.ErrRewritten) {
				t.Errorf("ReadTail after line %d: %v", number+1, err)
			}
		}
		if next != (session.Checkpoint{}) && (next.Turn < 1 || next.Turn > len(want)+1) {
			t.Fatalf("after line %d the checkpoint is at turn %d of %d", number+1, next.Turn, len(want))
		}
		known, checkpoint = want, next
	}
	return tails
}

// dumpEach also closes the session.
func dumpEach(s *session.Session) []string {
	defer s.Close()
	var dumps []string
	for i := range s.Turns {
		dumps = append(dumps, dumpTurns(s.Turns[i:i+1]))
	}
	return dumps
}
