package provider

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"session-absorb/absorb/host"
)

func elementsOf(t *testing.T, document string) (texts, warnings []string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "document.json")
	if err := os.WriteFile(path, []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	r := New(&CLI{}, host.At("home")).NewReader(Ref{Path: path})
	defer r.Close()
	for element := range r.Elements(path, "list") {
		texts = append(texts, element.Get("text").Payload().Text())
	}
	return texts, r.Warnings
}

func TestElementsOfAnySizeAndInACutFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var want, elements []string
	for i := range 40 {
		text := fmt.Sprint(i, strings.Repeat(`é"]}`, random.IntN(1<<random.IntN(18))))
		want = append(want, text)
		elements = append(elements, fmt.Sprintf(`{"text": %q}`, text))
	}
	start := `{"before": {"list": [1]}, "long": "` + strings.Repeat("x", pieceSize) + `", "list" : [`
	document := start + strings.Join(elements, ",\n  ") + "\n]}"
	if got, warnings := elementsOf(t, document); !slices.Equal(got, want) || warnings != nil {
		t.Errorf("read %d of %d elements, with %q", len(got), len(want), warnings)
	}
	for range 10 {
		got, warnings := elementsOf(t, document[:random.IntN(len(document)-2)])
		if !slices.Equal(got, want[:len(got)]) || len(warnings) != 1 {
			t.Errorf("a cut file gives %d elements, with %q", len(got), warnings)
		}
	}
}

func TestElementsKeepToAWindow(t *testing.T) {
	type element struct {
		Number int
		Nested []struct{ Text string }
	}
	var document struct {
		List []element `json:"list"`
	}
	for i := range 1000 {
		document.List = append(document.List,
			element{i, []struct{ Text string }{{"\n    {" + strings.Repeat("x", 99)}}})
	}
	indented, _ := json.MarshalIndent(document, "", "  ")
	compact, _ := json.Marshal(document)
	for name, c := range map[string]struct {
		data        []byte
		last        bool
		first, end  int
		wantPartial bool
	}{
		"the start":           {indented, false, 0, 20, true},
		"the end":             {indented, true, 981, 1000, true},
		"the end with CRLF":   {bytes.ReplaceAll(indented, []byte("\n"), []byte("\r\n")), true, 981, 1000, true},
		"the end of one line": {compact, true, 0, 1000, false},
	} {
		path := filepath.Join(t.TempDir(), "document.json")
		if err := os.WriteFile(path, c.data, 0o600); err != nil {
			t.Fatal(err)
		}
		r := New(&CLI{}, host.At("home")).NewReader(Ref{Path: path})
		defer r.Close()
		r.Window = Window{Size: 1, Last: c.last}
		var numbers []int
		for value := range r.Elements(path, "list") {
			numbers = append(numbers, value.Get("Number").Int())
		}
		if len(numbers) != c.end-c.first || numbers[0] != c.first || r.Partial != c.wantPartial || r.Warnings != nil {
			t.Errorf("%s: got %v, partial %v, with %q", name, numbers, r.Partial, r.Warnings)
		}
	}
}
