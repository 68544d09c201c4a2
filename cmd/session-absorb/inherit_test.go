package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"session-absorb/handoff"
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

func TestASessionStartedOnAHandoffCarriesItOn(t *testing.T) {
	const rule = "Никогда не меняй схему."
	h := newHookHome(t)
	talk := []string{"Сделай экспорт счетов.", "Экспорт готов, но без налогов.", rule, "Понял."}
	for i := range 150 {
		talk = append(talk, fmt.Sprintf("Переименуй столбец %d в таблице.", i),
			fmt.Sprintf("Столбец %d переименован.", i))
	}
	h.converse(1, talk...)
	var brief handoff.Brief
	saved := h.sa("", "handoff", "--session", hookSession(1), "--pending", "Add the taxes", "--json")
	if err := json.Unmarshal([]byte(saved), &brief); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(brief.Path)
	if err != nil {
		t.Fatal(err)
	}
	h.converse(2, brief.Prompt())
	message := func(id, parent, role string, block map[string]any) {
		h.record(2, map[string]any{
			"type": role, "uuid": id, "parentUuid": parent, "cwd": h.env.Dir, "timestamp": time.Now(),
			"message": map[string]any{"role": role, "content": []any{block}},
		})
	}
	input := map[string]string{"file_path": brief.Path}
	message("call", "2-0", "assistant", map[string]any{"type": "tool_use", "id": "r", "name": "Read", "input": input})
	message("result", "call", "user",
		map[string]any{"type": "tool_result", "tool_use_id": "r", "content": string(text)})

	context := h.types(3, "/absorb "+hookSession(2))
	h.holds(context, "(unfinished)\nSHOP01 t1 \"Сделай экспорт счетов.", `SHOP01 t3 "`+rule,
		"SHOP01 pending: Add the taxes")
	tooMany := strings.Count(context, "Переименуй") > 8
	if tooMany || strings.Contains(context, "Read the brief") || strings.Contains(context, "cut to fit") {
		t.Errorf("got:\n%s", context)
	}
}
