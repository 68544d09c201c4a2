package transfer

import (
	"cmp"
	"strings"

	"session-absorb/absorb/termtext"
)

// Report counts what was carried and what was not.
type Report struct {
	Carried Carried `json:"carried"`
	Dropped Dropped `json:"dropped"`
}

// Carried counts what the target was given.
type Carried struct {
	Turns     int `json:"turns"`
	ToolCalls int `json:"tool_calls"`
	Images    int `json:"images"`
	Absorbed  int `json:"absorbed"`
	// Relabelled counts those of the Images whose bytes were not of the type that they claimed.
	Relabelled int `json:"relabelled_images"`
	// Summary is set if a summary or digest stands in for earlier turns.
	Summary bool `json:"summary"`
}

// Dropped counts what stayed behind.
type Dropped struct {
	Reasoning int `json:"reasoning"`
	Rewound   int `json:"rewound_turns"`
	// Compacted turns lie before the last summary, which stands in for them.
	Compacted int `json:"compacted_turns"`
	// OverBudget turns were too old to fit; a digest stands in for them.
	OverBudget int `json:"over_budget_turns"`
	Shortened  int `json:"shortened"`
	Images     int `json:"images"`
	Secrets    int `json:"secrets"`
}

// String lists the counts that are not zero.
func (c Carried) String() string {
	summaries := 0
	if c.Summary {
		summaries = 1
	}
	return joinCounts([]count{
		{summaries, "summary", ""},
		{c.Turns, "turn", ""},
		{c.ToolCalls, "tool call", ""},
		{c.Images - c.Relabelled, "image", ""},
		{c.Relabelled, "relabelled image", ""},
		{c.Absorbed, "absorbed digest", ""},
	})
}

// String lists the counts that are not zero.
func (d Dropped) String() string {
	return joinCounts([]count{
		{d.Reasoning, "reasoning block", ""},
		{d.Rewound, "rewound turn", ""},
		{d.Compacted, "turn", " before the last compaction"},
		{d.OverBudget, "older turn", " (a digest stands in)"},
		{d.Shortened, "long text", " cut short"},
		{d.Images, "image", ""},
		{d.Secrets, "secret", " (masked)"},
	})
}

type count struct {
	n            int
	noun, suffix string
}

func joinCounts(counts []count) string {
	var parts []string
	for _, c := range counts {
		if c.n > 0 {
			parts = append(parts, termtext.Count(c.n, c.noun)+c.suffix)
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing")
}
