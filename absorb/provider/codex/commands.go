package codex

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// takeCommand reads the event that ends a command, whoever ran it.
func (c *conversation) takeCommand(r *record) {
	if r.source.is("unified_exec_interaction") {
		return // a poll, which repeats the command that it looks in on
	}
	ran := session.Call{
		ID: r.eventID(), Name: commandTool, Status: statusOf(r), Exit: int(r.exitCode.number()),
		Input: c.part.commands.Payload(r.line, r.command), Output: c.part.texts.Payload(r.line, r.output),
	}
	c.describeCommand(&ran, r.command, resolve(c.dir, localPath(r.cwd.text())))
	if !r.source.is("user_shell") {
		c.takeOutcome(r, ran)
		return
	}
	if ran.Subject == "" {
		return
	}
	c.unechoed = append(lastAwaited(c.unechoed), strings.TrimSpace(ran.Subject))
	c.AddShellRun(ran)
}

// takeOutcome files a command or patch that an event reports: with the call that
// asked for it, or as a call of its own if a script did.
func (c *conversation) takeOutcome(r *record, ran session.Call) {
	if call := c.reportedCall(r); call != nil {
		mergeOutcome(call, ran)
		return
	}
	if i := c.indexOfSame(c.awaited, &ran); i >= 0 && ran.Input.Size() > 0 {
		*c.call(c.awaited[i]) = ran
		c.awaited = slices.Delete(c.awaited, i, i+1)
		return
	}
	at := c.addCall(r, ran)
	if len(c.scripts) > 0 {
		c.nested = append(c.nested, at)
	}
}

// mergeOutcome replaces a call by the event's report of it, but for what that lacks.
func mergeOutcome(call *session.Call, ran session.Call) {
	ran.Name = call.Name
	ran.Input = call.Input
	if ran.Output.Size() == 0 {
		ran.Output = call.Output
	}
	if detail := call.Details(); len(detail.Images) > 0 || detail.Namespace != "" {
		ran.EditDetail().Images = detail.Images
		ran.Detail.Namespace = detail.Namespace
	}
	if ran.Kind == session.EditTool && len(ran.Changes) == 0 {
		ran.Subject = call.Subject
		ran.Changes = call.Changes
	}
	*call = ran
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
	exit, _ := strconv.Atoi(between(heading, "Exit code: ", "\n"))
	ran.Answer(session.Result{Exit: exit, Output: session.Inline(output)})
	c.AddShellRun(ran)
}

// describeCommand takes a script or an argv, which may be a patch in disguise.
func (c *conversation) describeCommand(call *session.Call, command value, dir string) {
	script := scriptOf(command)
	before, patch, hasPatch := strings.Cut(script, provider.PatchStart)
	cd, rest, _ := strings.Cut(before, " && ")
	folder, changesFolder := strings.CutPrefix(cd, "cd ")
	switch {
	case hasPatch && strings.HasPrefix(before, patchTool):
		describePatch(call, patch, dir)
	case hasPatch && changesFolder && strings.HasPrefix(rest, patchTool):
		describePatch(call, patch, resolve(dir, strings.Trim(folder, `"' `)))
	default:
		c.describeShellScript(call, script, dir)
	}
}

func (c *conversation) describeShellScript(call *session.Call, script, dir string) {
	call.Kind = session.CommandTool
	call.Subject = script
	if dir != c.Cwd || call.Detail != nil {
		call.EditDetail().Dir = dir // the Builder drops the session's own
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
	n := len(argv)
	if n >= 3 && isShell(argv[0]) && slices.Contains([]string{"-lc", "-c", "-Command", "/c"}, argv[n-2]) {
		return argv[n-1]
	}
	if n == 2 && argv[0] == patchTool {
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
	if name != "" && session.IsWindowsPath(name[1:]) {
		return strings.ReplaceAll(name[1:], "/", `\`)
	}
	return name
}

// resolve makes a path absolute, and takes no path to mean dir itself.
func resolve(dir, name string) string { return cmp.Or(session.Resolve(dir, name), dir) }
