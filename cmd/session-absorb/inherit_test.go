package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestARuleSurvivesTwoHooksAndItsOrigin(t *testing.T) {
	const rule, finding = "Never touch the tax tables.", "The cause is that totals are rounded twice."
	h := newHookHome(t)
	h.converse(1, "Fix the cart total.", finding, rule, "Understood.", "Add a test.",
		"The test is in cart_test.go now.")
	h.converse(2, "/absorb here", "Absorbed.", "Add a discount field.", "The cart has a discount field now.")
	absorbed := h.types(2, "/absorb "+hookSession(1))
	h.record(2, map[string]any{
		"type": "attachment", "uuid": "context", "parentUuid": "2-3", "cwd": h.env.Dir, "timestamp": time.Now(),
		"attachment": map[string]any{"type": "hook_additional_context", "content": []string{absorbed}},
	})
	transcripts, _ := filepath.Glob(filepath.Join(h.env.Home, ".claude", "projects", "*", hookSession(1)+".jsonl"))
	if len(transcripts) != 1 || os.Remove(transcripts[0]) != nil {
		t.Fatalf("cannot remove %q", transcripts)
	}

	context := h.types(3, "/absorb "+hookSession(2))
	h.holds(context, `t3 "`+rule, `t2 agent: "`+finding, "## Goal\nt3 \"Add a discount field.")
	if strings.Count(context, rule) != 1 || strings.Contains(context, "\nt3 \""+rule) {
		t.Errorf("the rule is repeated, or does not say where it came from:\n%s", context)
	}
}
