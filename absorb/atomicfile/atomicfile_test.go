//go:build unix

package atomicfile

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestAbandonedFilesGoAndOneBeingWrittenStays(t *testing.T) {
	root := filepath.Join(t.TempDir(), "a [glob] in its name")
	abandoned := filepath.Join(root, "yesterday", ".session-absorb-1.tmp")
	foreign := filepath.Join(root, "yesterday", "notes.tmp")
	for _, name := range []string{abandoned, foreign} {
		if err := Publish(name, func(io.Writer) error { return nil }); err != nil {
			t.Fatal(err)
		}
	}
	published := filepath.Join(root, "today", "new.jsonl")
	err := Publish(published, func(out io.Writer) error {
		RemoveAbandoned(root, "*")
		_, err := io.WriteString(out, "whole")
		return err
	})
	if err != nil {
		t.Fatalf("the running write was disturbed: %v", err)
	}
	if text, _ := os.ReadFile(published); string(text) != "whole" {
		t.Errorf("published %q", text)
	}
	if exists(abandoned) || !exists(foreign) {
		t.Errorf("the abandoned file exists: %v; another program's file exists: %v", exists(abandoned), exists(foreign))
	}
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
