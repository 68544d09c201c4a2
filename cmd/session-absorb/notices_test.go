package main

import (
	"fmt"
	"path/filepath"
	"testing"

	"session-absorb/hooks"
)

func TestADayInOneTabGetsNoNoticeButItsAlias(t *testing.T) {
	const prompts, editsEach, files = 50, 2, 7
	h := newHookHome(t)
	start := h.hook("claude", "session-start", h.payload(1, "", ""))
	if start.SystemMessage != "Session alias: SHOP01" {
		t.Fatalf("the start said %s", start.raw)
	}
	h.converse(1, "Wire the cart", "Done.")
	edit := func(n int, file string) string {
		const call = `{"tool_name":"Edit","tool_input":{"file_path":%s},`
		payload := fmt.Sprintf(call, jsonString(filepath.Join(h.env.Dir, file))) + h.payload(n, "", "")[1:]
		return h.hook("claude", "edit", payload).raw
	}
	for i := range prompts {
		said := h.hook("claude", "prompt", h.payload(1, fmt.Sprint("Now tidy helper number ", i), "")).raw
		for j := range editsEach {
			said += edit(1, fmt.Sprintf("helper%d.js", (i+j)%files))
		}
		if said != "" {
			t.Fatalf("prompt %d was told %s", i, said)
		}
	}
	if fault := hooks.LastFault(h.env); fault != "" {
		t.Error(fault)
	}
	// The hooks were listening all along.
	h.holds(edit(2, "helper0.js"), "helper0.js was also changed by Claude Code session SHOP01")
}
