package atomicfile

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestWriteRemovesOnlyTheLeftoversOfEndedProcesses(t *testing.T) {
	ended := exec.Command(os.Args[0], "-test.run=none")
	if err := ended.Run(); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	stays := map[string]bool{
		fmt.Sprintf(".session-absorb-%d-1.tmp", ended.Process.Pid): false,
		fmt.Sprintf(".session-absorb-%d-1.tmp", os.Getpid()):       true,
		"notes.tmp": true,
	}
	for name := range stays {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := Write(filepath.Join(dir, "new"), []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	stays["new"] = true
	for name, want := range stays {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}
