package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCostStatusAndOrphans(t *testing.T) {
	cost, pid := filepath.Join(t.TempDir(), "cost"), filepath.Join(t.TempDir(), "pid")
	const script = `sleep 60 & echo $! >"$0"; dd if=/dev/zero of=/dev/null bs=64M count=1 2>/dev/null; exit 3`
	status, err := run([]string{cost, "sh", "-c", script, pid})
	if status != 3 || err != nil {
		t.Fatalf("status %d, %v", status, err)
	}
	figures, _ := os.ReadFile(cost)
	var cpu, memory int64
	if _, err := fmt.Sscan(string(figures), &cpu, &memory); err != nil || cpu <= 0 || memory < 64<<20 || memory > 128<<20 {
		t.Errorf("wrote %q", figures)
	}
	orphan, _ := os.ReadFile(pid)
	if _, err := os.Stat("/proc/" + strings.TrimSpace(string(orphan))); err == nil {
		t.Errorf("process %s still runs", orphan)
	}
}
