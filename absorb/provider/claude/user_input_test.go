package claude

import (
	"slices"
	"testing"

	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func TestOnlyTheUsersWordsArePrompts(t *testing.T) {
	human := object{"origin": object{"kind": "human"}}
	for name, c := range map[string]struct{ line, want string }{
		"a reminder in its own block": {
			user("a>b", []object{text("<system-reminder>x</system-reminder>"), text("mine")}), "mine",
		},
		"reminders around the words": {
			user("a>b", "<system-reminder>x</system-reminder>\nmine <system-reminder>y</system-reminder>"), "mine",
		},
		"an editor's selection": {
			user("a>b", []object{text("<ide_selection>x</ide_selection>"), text("mine"), text("too")}), "mine\n\ntoo",
		},
		"a tag in backticks": {
			user("a>b", "is `<system-reminder>x</system-reminder>` hidden?"),
			"is `<system-reminder>x</system-reminder>` hidden?",
		},
		"a tag that is never closed": {user("a>b", "<bash-input> is what </b>?"), "<bash-input> is what </b>?"},
		"the user's own markup":      {user("a>b", "<task>fix it</task>"), "<task>fix it</task>"},
		"words about an interruption": {
			user("a>b", "[Request interrupted by user] shows up"), "[Request interrupted by user] shows up",
		},
		"a pasted notification": {
			user("a>b", "<task-notification>x</task-notification>", human), "<task-notification>x</task-notification>",
		},
		"a headless prompt": {user("a>b", "mine", object{"promptSource": "sdk"}), "mine"},
		"a skill": {user("a>b", "<command-message>s is running…</command-message>\n<command-name>/s</command-name>\n"+
			"<command-args>a <b>\nc</command-args>"), "/s a <b>\nc"},
		"a skill without arguments": {
			user("a>b", "<command-message>p:s</command-message>\n<command-name>/p:s</command-name>"), "/p:s",
		},
		"a skill with its name first": {
			user("a>b", "<command-name>/s</command-name><command-args>x</command-args>", human), "/s x",
		},
		"a skill's body": {user("a>b", "Base directory", object{"isMeta": true}), ""},
		"a built-in command": {
			user("a>b", "<command-name>clear</command-name>\n<command-message>clear</command-message>"), "",
		},
		"a built-in's output":    {user("a>b", "<local-command-stderr>x</local-command-stderr>"), ""},
		"any origin but a human": {user("a>b", "tick", object{"origin": object{"kind": "schedule"}}), ""},
		"a notification":         {user("a>b", "<task-notification>x</task-notification>"), ""},
		"a notification in mid-turn": {
			attached("a>b", object{"type": "queued_command", "prompt": "done", "commandMode": "task-notification"}), "",
		},
		"a hook": {
			attached("a>b", object{"type": "hook_additional_context", "content": []string{"x"}}), "",
		},
		"text beside a tool search": {user("a>b", []object{{"type": "tool_result"}, text("Tool loaded.")}), ""},
		"a subagent's brief":        {user("b", "search", object{"isSidechain": true}), ""},
	} {
		t.Run(name, func(t *testing.T) {
			want := []string{"user: first"}
			if c.want != "" {
				want = append(want, "user: "+c.want)
			}
			hasOutline(t, newStore(t).read(user("a", "first"), c.line), want...)
		})
	}
}

func TestImagesInPrompts(t *testing.T) {
	image := object{"type": "image", "source": object{"type": "base64", "media_type": "image/png", "data": "AAAA"}}
	s := readLines(t, user("a", []object{image}),
		attached("a>b", object{"type": "queued_command", "prompt": []object{text("this"), image}}))
	hasOutline(t, s, "user:", "user (mid-turn): this")
	for _, turn := range s.Turns {
		equal(t, "image", turn.Images[0].MediaType+" "+turn.Images[0].Base64.Text(), "image/png AAAA")
	}
}

func TestMessagesTypedMidTurn(t *testing.T) {
	const words, mid = "also this", "user (mid-turn): also this"
	const notice = "<task-notification><status>completed</status></task-notification>"
	enqueue, remove := queueOp("enqueue", words), queueOp("remove", "")
	attachment := func(at string) string { return attached(at, object{"type": "queued_command", "prompt": words}) }
	for name, c := range map[string]struct{ lines, want []string }{
		"only an attachment":     {[]string{attachment("c>d")}, []string{mid}},
		"only in the queue":      {[]string{enqueue, remove, says("c>d", "ok")}, []string{mid, "assistant: ok"}},
		"only a removal":         {[]string{queueOp("remove", words)}, []string{mid}},
		"removed, then attached": {[]string{enqueue, remove, attachment("c>d")}, []string{mid}},
		"attached, then removed": {
			[]string{enqueue, attachment("c>d"), says("d>e", "ok"), remove}, []string{mid, "assistant: ok"},
		},
		"removed ahead of a reply": {
			[]string{enqueue, remove, says("c>d", "ok"), attachment("d>e")}, []string{"assistant: ok", mid},
		},
		"removed, then a prompt": {[]string{enqueue, remove, user("c>d", words)}, []string{"user: " + words}},
		"dequeued as a prompt": {
			[]string{enqueue, queueOp("dequeue", ""), user("c>d", words)}, []string{"user: " + words},
		},
		"said twice": {
			[]string{enqueue, enqueue, remove, remove, attachment("c>d"), attachment("d>e")}, []string{mid, mid},
		},
		"said again later": {
			[]string{enqueue, remove, says("c>d", "ok"), user("d>e", words)},
			[]string{mid, "assistant: ok", "user: " + words},
		},
		"behind a notification": {
			[]string{queueOp("enqueue", notice), enqueue, remove, says("c>d", "ok"), remove},
			[]string{"assistant: ok", mid},
		},
		"taken back to edit":        {[]string{enqueue, queueOp("popAll", words), remove}, nil},
		"removed for another cause": {[]string{enqueue, queueOp("remove", words, object{"reason": "cancelled"})}, nil},
		"never delivered":           {[]string{enqueue}, nil},
		"left by a killed CLI": {
			[]string{queueOp("enqueue", "stale"), user("c>d", "next"), enqueue, remove}, []string{"user: next", mid},
		},
		"on a rewound branch": {
			[]string{user("c>d", "old"), enqueue, remove, user("c>e", "new")}, []string{"user: new"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := readLines(t,
				slices.Concat(
					[]string{user("a", "go"), assistant("a>b", "m", use("1", "Bash", nil)), result("b>c", "1", "")},
					c.lines,
				)...)
			equal(t, "outline", providertest.Outline(s.Turns[2:]), c.want)
		})
	}
}

func TestAbsorbedDigests(t *testing.T) {
	digest := "# A <b>\n" + session.QuoteNotice
	s := readLines(t,
		attached("a", object{"type": "hook_success", "content": digest, "stdout": digest}),
		user("a>b", "<bash-input>sa here</bash-input>"),
		user("b>c", "<bash-stdout># A &lt;b&gt;\n"+session.QuoteNotice+"</bash-stdout><bash-stderr></bash-stderr>"),
		user("c>d", "go"),
		attached("d>e", object{"type": "hook_success", "content": "", "stdout": digest}),
		attached("e>f", object{"type": "hook_additional_context", "content": []string{"another hook", digest}}))
	hasOutline(t, s, "user: go")
	equal(t, "absorbed", s.Absorbed, []session.Absorbed{{Text: digest}, {Text: digest}, {After: 1, Text: digest}})
}
