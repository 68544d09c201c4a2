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
				return rewrite(filepath.Join(home, name), resave(data))
			})
			if err != nil {
				t.Fatal(err)
			}
			Equal(t, "sessions", suite.dumpAll(t, home), want)
		})
	}
}

// rewrite keeps a file's time, which is the session's where the format has none.
func rewrite(path string, data []byte) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(path, data, 0o600), os.Chtimes(path, info.ModTime(), info.ModTime()))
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

// checkEmptied empties each JSON file in turn. A session that then reads differently must have
// another Ref, or a cache would go on serving the old one.
func (suite Suite) checkEmptied(t *testing.T) {
	home := Home(t, suite.Home)
	p := suite.New(host.At(home))
	dumps := map[string]string{}
	for _, ref := range scan(t, p) {
		dumps[ref.ID] = ownDump(t, p, ref)
	}
	err := eachFile(home, func(name string, data []byte) error {
		if ext := filepath.Ext(name); ext != ".json" && ext != ".jsonl" {
			return nil
		}
		before := stampedRefs(suite.New(host.At(home)))
		if err := rewrite(filepath.Join(home, name), nil); err != nil {
			return err
		}
		fresh := suite.New(host.At(home))
		for _, ref := range stampedRefs(fresh) {
			if slices.Contains(before, ref) && ownDump(t, fresh, ref) != dumps[ref.ID] {
				t.Errorf("emptying %s changed the session %s, but not its Ref", name, ref.ID)
			}
		}
		return rewrite(filepath.Join(home, name), data)
	})
	if err != nil {
		t.Fatal(err)
	}
}

// stampedRefs passes over damage, which a scan may report.
func stampedRefs(p provider.Provider) []provider.Ref {
	refs, _ := p.Scan()
	if stamper, ok := p.(provider.ContentStamper); ok {
		refs, _ = stamper.WithContentStamps(refs)
	}
	return refs
}

// ownDump leaves out the subagents that have stamps of their own.
func ownDump(t *testing.T, p provider.Provider, ref provider.Ref) string {
	s, err := p.Read(ref)
	if err != nil {
		return err.Error()
	}
	defer func() { Equal(t, "closing", s.Close(), nil) }()
	for call := range s.AllCalls() {
		if call.Details().Inherited {
			call.Detail = nil
		}
	}
	return Dump(s)
}

// checkGrowing writes each log again as its CLI did, and looks at it in the middle of each
// line. The session must be sound at every length, and its Ref must change.
func (suite Suite) checkGrowing(t *testing.T) {
	p := suite.New(host.At(Home(t, suite.Home)))
	for _, ref := range scan(t, p) {
		if !strings.HasSuffix(ref.Path, ".jsonl") {
			continue
		}
		whole, err := os.ReadFile(ref.Path)
		if err != nil {
			t.Fatal(err)
		}
		length := 0
		for line := range bytes.Lines(whole) {
			if err := os.WriteFile(ref.Path, whole[:length+len(line)/2], 0o600); err != nil {
				t.Fatal(err)
			}
			length += len(line)
			ref = checkGrown(t, p, ref)
		}
		if err := os.WriteFile(ref.Path, whole, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func checkGrown(t *testing.T, p provider.Provider, before provider.Ref) provider.Ref {
	t.Helper()
	ref, ok := p.Locate(before.ID)
	if !ok || ref.Path != before.Path { // too short to be the session yet
		return before
	}
	if ref == before {
		t.Errorf("%s grew, and its Ref is the same", ref.Path)
	}
	if s, err := p.Read(ref); err == nil {
		Check(t, s)
		if warnings := strings.Join(s.Warnings, "\n"); strings.Contains(warnings, "damaged record") {
			t.Errorf("a line that is being written is called damaged: %s", warnings)
		}
		Equal(t, "closing", s.Close(), nil)
	}
	return ref
}
