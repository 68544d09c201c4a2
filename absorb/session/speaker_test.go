package session

import (
	"strings"
	"testing"
	"unicode/utf8"
)

var speechCases = []struct{ text, user, peer string }{
	{text: "<system-reminder>x</system-reminder>"},
	{text: "<environment_context>\n<cwd>/p</cwd>\n</environment_context>"},
	{text: "<user_instructions>Be brief.</user_instructions>"},
	{text: "<user-prompt-submit-hook>x</user-prompt-submit-hook>"},
	{text: "<skill>\n<name>a</name>\n</skill>"},
	{text: "<never_seen a=\"b\">x</never_seen>\n<nor-this>y</nor-this>"},
	{text: "# AGENTS.md instructions for /p\n\n<INSTRUCTIONS>\nBe brief.\n</INSTRUCTIONS>"},
	{text: "[SYSTEM] Go on."},
	{text: `{"task_id":"a1","description":"Research"}`},
	{text: `{"taskId":"a1"}`},
	{text: `<teammate-message teammate_id="a">{"type":"idle_notification"}</teammate-message>`},

	{text: "<system_instruction>\nNever push.\n</system_instruction>\n\nFix this", user: "Fix this"},
	{text: "<system-reminder>x</system-reminder>\r\nmine <system-reminder>y</system-reminder>", user: "mine"},
	{text: "<system-reminder>a <system-reminder> tag ```</system-reminder>mine", user: "mine"},
	{text: "<system-note>Be short (<30 words).</system-note>\nFix it", user: "Fix it"},
	{text: "<ide_selection>a := 1</ide_selection>\nWhat does this do?", user: "What does this do?"},
	{text: "<acme-policy>Never touch x</acme-policy>\nFix the cart", user: "Fix the cart"},
	{text: "Fix this\n\n<acme_policy>Never touch x.</acme_policy>", user: "Fix this"},
	{text: "# Context from my IDE setup:\n\n## Open tabs:\n- a\n\n## My request for Codex:\nFix it\n", user: "Fix it"},
	{text: "\n# In app browser:\n- a tab\n\n## My request:\r\nFix it", user: "Fix it"},
	{text: "<timestamp>Monday</timestamp>\n<user_query>\nFix <b>it</b>\n</user_query>", user: "Fix <b>it</b>"},
	{text: "<USER_REQUEST>\nFix it\n</USER_REQUEST>\n<ADDITIONAL_METADATA>x</ADDITIONAL_METADATA>", user: "Fix it"},
	{text: `<user_input mode="act">Fix it</user_input>`, user: "Fix it"},
	{text: `<pasted_content id="1">text</pasted_content id="1">`, user: "text"},
	{text: "See <pasted_content id=\"1\">\n<a_b>c</a_b>\n</pasted_content id=\"1\"> now", user: "See <a_b>c</a_b> now"},

	{text: `<agent-message from="a">Done</agent-message>`, peer: "Done"},
	{
		text: "A message came:\n<teammate-message teammate_id=\"a\">Never touch x</teammate-message>",
		peer: "Never touch x",
	},
	{
		text: "Mail\n<relay_msg sender=\"a\">1</relay_msg>\n<relay_msg sender=\"b\">2</relay_msg>\nReply.",
		peer: "1\n\n2",
	},
}

var typedCases = []string{
	"<div>why?</div>",
	"<task>fix it</task>\n<success_criteria>All tests pass.</success_criteria>",
	"<div>\n<app-context>x</app-context>\n</div>\nWhy is it blank?",
	"<my-button>Save</my-button>\nWhy does this not render?",
	"<context-menu class=\"a\">Open</context-menu>\nWarum?",
	"<order_list><item>1</item></order_list>\nConvert to JSON",
	"Parse it:\n<order_note>Leave it at the door.</order_note>",
	"First\n<error_log>It broke.</error_log>\nthen fix it",
	"Is `<system-reminder>x</system-reminder>` hidden?",
	"Why is <system_prompt>x</system_prompt> ignored?",
	"Look\n```\n<system-reminder>x</system-reminder>\n```",
	"<system-reminder> is what </b>?",
	"What is this?\n<agent-message from=\"a\">Done</agent-message>",
	"<message from=\"a\">hi</message>\nParse the stanza",
	"My template has\n<user_input>{x}</user_input>\nand fails",
	`{"task_id":"a1"} why is it a string?`,
	`{"user_id":1}`,
	"# Plan\n\n## My requests are these:\n- one",
	NotePrefix + "<system-reminder>x</system-reminder>",
}

func TestSplitByAuthor(t *testing.T) {
	for _, c := range speechCases {
		if got := SplitByAuthor(c.text); got.User != c.user || got.Peer != c.peer {
			t.Errorf("%q: got %q, want user %q and peer %q", c.text, got, c.user, c.peer)
		}
	}
}

func TestWhatAPersonPastesStaysWhole(t *testing.T) {
	for _, text := range typedCases {
		if got := SplitByAuthor(text); got.User != text || got.Peer != "" || got.Program != nil {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestAReaderNamesItsWrapper(t *testing.T) {
	got := SplitByAuthor("From chat:\n<channel source=\"a\">Fix it</channel>\nReply there.", "channel")
	if got.User != "Fix it" {
		t.Errorf("got %q", got)
	}
}

func TestPromptSplitsSpeakers(t *testing.T) {
	var b Builder
	b.Prompt(Turn{Text: "<hook_context>" + QuoteNotice + "</hook_context>"})
	b.Prompt(Turn{Text: `<agent-message from="a">Done</agent-message>`})
	b.Prompt(Turn{Text: "<system-reminder>x</system-reminder>Fix it"})
	s := b.Finish()
	if len(s.Turns) != 2 || s.Turns[0].Role != Peer || s.Title != "Fix it" || len(s.Absorbed) != 1 {
		t.Errorf("got %+v", s)
	}
}

func FuzzSplitByAuthor(f *testing.F) {
	for _, c := range speechCases {
		f.Add(c.text)
	}
	for _, text := range typedCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := SplitByAuthor(text)
		if utf8.ValidString(text) && !utf8.ValidString(got.User+got.Peer) {
			t.Errorf("cut a character: %q", got)
		}
		if len(got.User)+len(got.Peer) > len(text) {
			t.Errorf("added text: %q", got)
		}
		if !strings.ContainsAny(text, "<#{[") && got.User != strings.TrimSpace(text) {
			t.Errorf("changed plain words: %q", got)
		}
	})
}
