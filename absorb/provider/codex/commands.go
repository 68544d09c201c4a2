package codex

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// takeCommand reads the event that ends a command, whoever ran it.
func (c *conversation) takeCommand(r *record) {
	if r.source.is("unified_exec_interaction") {
		return // a poll, which repeats the command that it looks in on
	}
	ran := session.Call{
		ID: r.eventID(), Name: commandTool, Status: statusOf(r), Exit: int(r.exitCode.number()),
		Input: c.part.commands.Payload(r.line, r.command), Output: c.part.prose.Payload(r.line, r.output),
	}
	c.describeCommand(&ran, r.command, resolve(c.dir, localPath(r.cwd.text())))
	if !r.source.is("user_shell") {
		c.takeOutcome(r, ran)
		return
	}
	if ran.Subject == "" {
		return
	}
	c.unechoed = append(c.unechoed[max(0, len(c.unechoed)-maxAwaited):], strings.TrimSpace(ran.Subject))
	c.addShellRun(ran)
	if bytes.Contains(r.output, []byte(session.QuoteNotice)) {
		c.absorb(r.output.text())
	}
}

// takeOutcome files a command or patch that an event reports: with the call that
// asked for it, or as a call of its own if a script did.
func (c *conversation) takeOutcome(r *record, ran session.Call) {
	if call := c.decide(r); call != nil {
		ran.Name, ran.Input = call.Name, call.Input
		if ran.Output.Size() == 0 {
			ran.Output = call.Output
		}
		if images := call.Details().Images; len(images) > 0 {
			ran.EditDetail().Images = images
		}
		if ran.Kind == session.EditTool && len(ran.Changes) == 0 {
			ran.Subject, ran.Changes = call.Subject, call.Changes
		}
		*call = ran
	} else if i := slices.IndexFunc(c.awaited, func(at place) bool { return sameWork(c.call(at), &ran) }); i >= 0 && ran.Input.Size() > 0 {
		*c.call(c.awaited[i]) = ran
		c.awaited = slices.Delete(c.awaited, i, i+1)
	} else if at := c.addCall(r, ran); len(c.scripts) > 0 {
		c.nested = append(c.nested, at)
	}
}

func (c *conversation) addShellRun(ran session.Call) {
	c.Shell = append(c.Shell, session.ShellRun{After: c.count(), Call: ran})
}

// takeShellEcho reads the model's copy of a "!" command, the only one in a legacy file.
func (c *conversation) takeShellEcho(text string) {
	command := strings.TrimSpace(between(text, "<command>", "</command>"))
	if i := slices.Index(c.unechoed, command); i >= 0 {
		c.unechoed = slices.Delete(c.unechoed, i, i+1)
		return
	}
	_, result, _ := strings.Cut(text, "\n<result>\n")
	result = result[:max(0, strings.LastIndex(result, "\n</result>"))]
	heading, output, _ := strings.Cut(result, outputMark)
	ran := provider.ShellCall("", commandTool, command)
	ran.Output = session.Inline(output)
	if ran.Exit, _ = strconv.Atoi(between(heading, "Exit code: ", "\n")); ran.Exit != 0 {
		ran.Status = session.Failed
	}
	c.addShellRun(ran)
	c.absorb(output)
}

// describeCommand takes a script or an argv, which may be a patch in disguise.
func (c *conversation) describeCommand(call *session.Call, command value, dir string) {
	script := scriptOf(command)
	if before, patch, ok := strings.Cut(script, patchStart); ok {
		if folder, rest, ok := strings.Cut(before, " && "); ok && strings.HasPrefix(folder, "cd ") && strings.HasPrefix(rest, patchTool) {
			before, dir = rest, resolve(dir, strings.Trim(folder[len("cd "):], `"' `))
		}
		if strings.HasPrefix(before, patchTool) {
			describePatch(call, patch, dir)
			return
		}
	}
	c.describeScript(call, script, dir)
}

func (c *conversation) describeScript(call *session.Call, script, dir string) {
	call.Kind, call.Subject = session.CommandTool, script
	if dir != c.Cwd && dir != "" {
		call.EditDetail().Dir = dir
	}
}

// scriptOf returns a command as it would be typed.
func scriptOf(command value) string {
	if !command.isArray() {
		return command.text()
	}
	argv := make([]string, 0, 3)
	for word := range command.elements {
		argv = append(argv, word.text())
	}
	if n := len(argv); n >= 3 && isShell(argv[0]) && slices.Contains([]string{"-lc", "-c", "-Command", "/c"}, argv[n-2]) {
		return argv[n-1]
	} else if n == 2 && argv[0] == patchTool {
		return patchTool + " " + argv[1]
	}
	for i, word := range argv {
		if quoted, err := syntax.Quote(word, syntax.LangBash); err == nil {
			argv[i] = quoted
		}
	}
	return strings.Join(argv, " ")
}

func isShell(program string) bool {
	name := strings.TrimSuffix(strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:]), ".exe")
	return slices.Contains([]string{"bash", "zsh", "sh", "dash", "fish", "pwsh", "powershell", "cmd"}, name)
}

func decodeCommand(raw []byte) string { return jsonl.ObjectOf("cmd", scriptOf(raw)) }

// localPath accepts a path, also in the long form of Windows, or a file URL.
func localPath(location string) string {
	name, isURL := strings.CutPrefix(location, "file://")
	if !isURL {
		if share, ok := strings.CutPrefix(location, `\\?\UNC\`); ok {
			return `\\` + share
		}
		return strings.TrimPrefix(location, `\\?\`)
	}
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = jsonl.Valid(unescaped)
	}
	if name != "" && provider.IsWindowsPath(name[1:]) {
		return strings.ReplaceAll(name[1:], "/", `\`)
	}
	return name
}

// resolve makes a path absolute, and takes no path to mean dir itself.
func resolve(dir, name string) string { return cmp.Or(provider.Resolve(dir, name), dir) }
