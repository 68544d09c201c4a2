package jsonl_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"session-absorb/absorb/internal/jsonl"
)

func open(t testing.TB, name string, data []byte) *jsonl.File {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := jsonl.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file
}

type line struct {
	text   string
	offset int64
}

func collect(lines func(func(jsonl.Line) bool)) (got []line) {
	for l := range lines {
		got = append(got, line{string(l.Data), l.Offset})
	}
	return got
}

func TestLinesOfAnyLengthInBothDirections(t *testing.T) {
	lengths := rapid.SliceOfN(
		rapid.SampledFrom(
			[]int{0, 1, 90, 5000, 16<<10 - 1, 16 << 10, 128<<10 - 1, 128 << 10, 256<<10 - 1, 256 << 10, 700_000},
		),
		0,
		9,
	)
	for seed := range 150 {
		var data []byte
		var want []line
		for i, length := range lengths.Example(seed) {
			data = append(data, []string{"", "\ufeff", "  "}[(seed+i)%3]...)
			text := strings.Repeat(string(rune('a'+i)), length)
			if length > 0 {
				want = append(want, line{text, int64(len(data))})
			}
			data = append(append(data, text...), []string{"\n", "\r\n"}[seed/2%2]...)
		}
		if seed%2 == 0 {
			data = bytes.TrimRight(data, "\r\n")
		}
		file := open(t, "a.jsonl", data)
		if !slices.Equal(collect(file.Lines(0, file.Size())), want) {
			t.Fatalf("seed %d: Lines differs from what was written", seed)
		}
		slices.Reverse(want)
		if !slices.Equal(collect(file.Backward()), want) {
			t.Fatalf("seed %d: Backward differs from what was written", seed)
		}
	}
}

func TestLinesClampsItsRange(t *testing.T) {
	file := open(t, "a.jsonl", []byte("one\ntwo\nthree\n"))
	for _, c := range []struct {
		from, to int64
		want     []line
	}{
		{-5, 99, []line{{"one", 0}, {"two", 4}, {"three", 8}}},
		{5, 10, []line{{"wo", 5}, {"th", 8}}},
		{20, 30, nil},
	} {
		if got := collect(file.Lines(c.from, c.to)); !slices.Equal(got, c.want) {
			t.Errorf("Lines(%d, %d) = %v, want %v", c.from, c.to, got, c.want)
		}
	}
}

func TestLineOverTheLimitIsSkippedWithAWarning(t *testing.T) {
	file := open(
		t,
		"a.jsonl",
		slices.Concat([]byte("one\n"), bytes.Repeat([]byte("x"), jsonl.MaxRecord+1), []byte("\ntwo")),
	)
	want := []line{{"one", 0}, {"two", jsonl.MaxRecord + 6}}
	if got := collect(file.Lines(0, file.Size())); !slices.Equal(got, want) {
		t.Errorf("got %d lines, want %v", len(got), want)
	}
	if len(file.Warnings) != 1 || !strings.Contains(file.Warnings[0], "skipped a record of 64 MiB at byte 4") {
		t.Errorf("warnings = %q", file.Warnings)
	}
}
