package claude

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"session-absorb/absorb/session"
)

func TestTree(t *testing.T) {
	first := []string{user("a", "one"), says("a>b", "1")}
	boundary := func(logicalParent string) string {
		return treeRecord("system", "x", object{"subtype": "compact_boundary", "logicalParentUuid": logicalParent})
	}
	isSummary := object{"isCompactSummary": true}
	for name, c := range map[string]struct {
		lines, want []string
		rewound     int
	}{
		"two prompts share a parent": {
			[]string{user("b>c", "old"), says("c>d", "2"), user("b>e", "new")}, []string{"user: new"}, 2,
		},
		"a rewind that is taken back": {
			[]string{user("b>c", "two"), says("c>d", "2"), user("b>e", "aside"), user("d>f", "three")},
			[]string{"user: two", "assistant: 2", "user: three"}, 1,
		},
		"a rewind whose first record is noise": {
			[]string{user("b>c", "old"), user("b>d", "caveat", object{"isMeta": true})}, nil, 1,
		},
		"a reply that was made again": {
			[]string{user("b>c", "two"), says("c>d", "old"), says("c>e", "new")},
			[]string{"user: two", "assistant: new"}, 1,
		},
		"a parent that is not in the file": {[]string{user("lost>c", "two")}, []string{"user: two"}, 0},
		"a record that is its own parent":  {[]string{user("c>c", "two")}, []string{"user: two"}, 0},
		"a cycle": {
			[]string{user("d>c", "two"), says("c>d", "2")}, []string{"user: two", "assistant: 2"}, 0,
		},
		"a child before its parent": {
			[]string{says("c>d", "2"), user("b>c", "two"), user("d>e", "three")},
			[]string{"assistant: 2", "user: two", "user: three"}, 0,
		},
		"no parent and no id": {[]string{`{"type":"user","message":{"content":"two"}}`}, []string{"user: two"}, 0},
		"a record of an unknown type in the chain": {
			[]string{user("b>c", "old"), treeRecord("progress", "b>p"), user("p>d", "new")}, []string{"user: new"}, 1,
		},
		"a late hook with an old parent": {
			[]string{user("b>c", "two"), attached("a>h", object{"type": "async_hook_response"})}, []string{"user: two"},
			0,
		},
		"a prompt that follows a stale record": {
			[]string{says("b>c", "more"), treeRecord("system", "b>s"), user("s>d", "two")},
			[]string{"assistant: more", "user: two"}, 0,
		},
		"history that is written again": {
			[]string{user("b>c", "two"), user("a", "one"), says("a>b", "1"), user("b>d", "three")},
			[]string{"user: two", "user: three"}, 0,
		},
		"a compaction whose parent is lost": {
			[]string{boundary("lost"), user("x>c", "Summary:\nshort", isSummary), user("c>d", "two")},
			[]string{"summary: short", "user: two"}, 0,
		},
		"a compaction after a rewind": {
			[]string{user("b>c", "old"), boundary("b"), user("x>d", "short", isSummary)}, []string{"summary: short"}, 1,
		},
		"a summary without a boundary": {[]string{user("c", "short", isSummary)}, []string{"summary: short"}, 0},
		"parallel calls": {
			[]string{
				assistant("b>c", "m2", use("1", "Read", nil)), assistant("c>d", "m2", use("2", "Bash", nil)),
				result("d>e", "2", "two"), result("c>f", "1", "one"), says("f>g", "done"),
			},
			[]string{"assistant: [Read ok] [Bash ok]", "assistant: done"}, 0,
		},
		"a last line that names another leaf": {
			[]string{user("b>c", "two"), `{"type":"last-prompt","leafUuid":"00000000-0000-0000-0000-000000000000"}`},
			[]string{"user: two"}, 0,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := readLines(t, append(first[:2:2], c.lines...)...)
			hasOutline(t, s, append([]string{"user: one", "assistant: 1"}, c.want...)...)
			var want []session.Rewind
			if c.rewound > 0 {
				want = []session.Rewind{{Turns: c.rewound}}
			}
			for i := range s.Rewound {
				s.Rewound[i].After = 0
			}
			equal(t, "rewound", s.Rewound, want)
			equal(t, "warnings", s.Warnings, nil)
		})
	}
}

func TestRewindToTheFirstPrompt(t *testing.T) {
	s := readLines(t, user("a", "old"), says("a>b", "1"), user("c", "new"))
	hasOutline(t, s, "user: new")
	equal(t, "title", s.Title, "new")
}

func TestRewindNamesOnlyTheEditsThatLanded(t *testing.T) {
	s := readLines(t, user("a", "one"), says("a>b", "1"), user("b>c", "old"),
		assistant("c>d", "m2", use("1", "Edit", object{"file_path": "/p/a"}),
			use("2", "Edit", object{"file_path": "/p/b"}),
			use("3", "TodoWrite", object{"todos": []object{{"content": "old task"}}})),
		result("d>e", "1", "ok"), failure("e>f", "2", "no"), result("f>g", "3", "ok"),
		user("g>h", "<bash-input>sa here</bash-input>"),
		user("h>i", "<bash-stdout>"+session.QuoteNotice+"</bash-stdout>"),
		user("b>j", "new"))
	equal(t, "rewound", s.Rewound,
		[]session.Rewind{{After: 2, Turns: 2, Changes: []session.Change{{Path: "/p/a", Operation: session.Modified}}}})
	equal(t, "what is left of the branch", len(calls(s))+len(s.Shell)+len(s.Absorbed), 0)
}

// A model of a user who types and rewinds at random says what must be live.
func TestRandomRewinds(t *testing.T) {
	for seed := range 25 {
		var lines, live []string
		leaves := []string{"start"}
		lines = append(lines, attached("start", object{"type": "date"}))
		for i, back := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 0, 0, 1, 2, 5}), 1, 12).Example(seed) {
			back = min(back, len(leaves)-1)
			leaves = leaves[:len(leaves)-back]
			live = live[:len(live)-2*back]
			id := fmt.Sprint(i)
			lines = append(lines, user(leaves[len(leaves)-1]+">u"+id, "ask "+id),
				assistant("u"+id+">a"+id, "m"+id, use("x"+id, "Read", nil)),
				assistant("a"+id+">b"+id, "m"+id, use("y"+id, "Read", nil)),
				result("b"+id+">s"+id, "y"+id, ""), result("a"+id+">r"+id, "x"+id, ""))
			leaves = append(leaves, "r"+id)
			live = append(live, "user: ask "+id, "assistant: [Read ok] [Read ok]")
		}
		hasOutline(t, readLines(t, lines...), live...)
	}
}
