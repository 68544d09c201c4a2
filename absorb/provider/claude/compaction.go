package claude

import (
	"slices"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// boundary is a compaction whose summary is still to come.
type boundary struct {
	node      int
	keepsFrom int // the first record that stays in context, or root
}

func (c *conversation) addBoundary(r *record, node int) {
	c.addDequeued(r, node)
	c.boundary = boundary{node: node}
	for _, uuid := range r.preserved {
		kept, found := c.tree.find([]byte(uuid))
		if !found || kept == node {
			continue
		}
		if c.boundary.keepsFrom == root || kept < c.boundary.keepsFrom {
			c.boundary.keepsFrom = kept
		}
		// "Summarize up to here" names a parent before the records that it keeps.
		c.tree.nodes[node].parent = max(c.tree.nodes[node].parent, kept)
	}
}

func (c *conversation) addSummary(r *record, text string, node int) {
	e := c.addTurn(r, node, session.Turn{Role: session.Summary, Text: text})
	e.keepsFrom = c.boundary.keepsFrom
	if r.summarizesEnd {
		// The summarized turns fall off the chain, but nobody took them back.
		c.tree.followPrevious(node)
		if c.boundary.node != root {
			c.tree.followPrevious(c.boundary.node)
		}
	}
	c.boundary = boundary{}
}

// unwrapSummary drops what the CLI tells the model before and after a summary.
func unwrapSummary(text string) string {
	paragraphs := strings.Split(withoutTrailingReminders(text), "\n\n")
	paragraphs = slices.DeleteFunc(paragraphs, func(paragraph string) bool {
		return provider.HasAnyPrefix(paragraph, "If you need specific details from before compaction",
			"The messages after this summary are", "Recent messages are preserved verbatim",
			"Continue the conversation from where it left off", "Please continue the conversation from where we left")
	})
	text = withoutLeadingReminders(joinTexts(paragraphs))
	if strings.HasPrefix(text, "This session is being continued from a previous conversation") {
		if _, rest, found := strings.Cut(text, "\n"); found {
			text = rest
		}
	}
	text = withoutLeadingReminders(strings.TrimSpace(text))
	return strings.TrimSpace(strings.TrimPrefix(text, "Summary:"))
}
