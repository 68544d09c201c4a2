package skills

import (
	"fmt"
	"slices"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/absorb/shell"
	"session-absorb/skills/settings"
)

type hookGroup struct {
	Matcher string      `json:"matcher,omitempty"`
	Hooks   []hookEntry `json:"hooks"`
}

type hookEntry struct {
	Label   string `json:"name,omitempty"`
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// placedHook is a hook in a settings file.
type placedHook struct {
	group, pointer string
	command        string
}

// isOurHook is false of a script that calls us among other things: that is the user's.
func isOurHook(command string) bool {
	steps := shell.Steps(command)
	if len(steps) != 1 || len(steps[0].Words) < 2 {
		return false
	}
	return strings.TrimSuffix(steps[0].Program(), ".exe") == programName && steps[0].Words[1] == "hook"
}

func (j *job) hookCommand(source session.Source, event provider.Event) string {
	return commandLine(j.program, "hook", string(event), "--source", string(source))
}

func findHooks(doc *settings.JSON, event string, matches func(command string) bool) (found []placedHook) {
	groups := "/hooks/" + event
	for g := range doc.Len(groups) {
		group := fmt.Sprintf("%s/%d", groups, g)
		for h := range doc.Len(group + "/hooks") {
			hook := placedHook{group: group, pointer: fmt.Sprintf("%s/hooks/%d", group, h)}
			if doc.Get(hook.pointer+"/command", &hook.command) && matches(hook.command) {
				found = append(found, hook)
			}
		}
	}
	return found
}

// dropHooks works from the end, so that the pointers of the others stay valid.
func dropHooks(doc *settings.JSON, hooks []placedHook) {
	for _, hook := range slices.Backward(hooks) {
		if doc.Len(hook.group+"/hooks") == 1 {
			doc.Remove(hook.group)
		} else {
			doc.Remove(hook.pointer)
		}
	}
}

// mergeHook leaves one hook of ours for an event. It moves no other hook and
// rewrites ours only if it must, since a CLI may tie its trust to both.
func mergeHook(doc *settings.JSON, hook provider.Hook, command string) error {
	want := hookEntry{Label: hook.Label, Type: "command", Command: command, Timeout: hook.Timeout}
	group := hookGroup{Matcher: hook.Matcher, Hooks: []hookEntry{want}}
	found := findHooks(doc, hook.Name, func(command string) bool { return isOurHook(command) || isLegacyHook(command) })
	if len(found) == 0 {
		return doc.Append("/hooks/"+hook.Name, group)
	}
	dropHooks(doc, found[1:])
	switch first := found[0]; {
	case first.command == want.Command:
		return nil
	case isOurHook(first.command):
		return doc.Set(first.pointer+"/command", want.Command)
	case doc.Len(first.group+"/hooks") == 1: // its matcher goes with it
		return doc.Set(first.group, group)
	default:
		return doc.Set(first.pointer, want)
	}
}

func (j *job) installHooks(source session.Source, cli provider.Hookable) {
	path, hooks := cli.HookSettings()
	change := Change{Action: Added, What: "hooks", Path: path}
	var backupErr error
	changed, err := j.editJSON(path, provider.JSON, func(doc *settings.JSON) error {
		legacy := false
		for _, hook := range hooks {
			legacy = legacy || len(findHooks(doc, hook.Name, isLegacyHook)) > 0
			if legacy || len(findHooks(doc, hook.Name, isOurHook)) > 0 {
				change.Action = Updated
			}
			if err := mergeHook(doc, hook, j.hookCommand(source, hook.Event)); err != nil {
				return err
			}
		}
		if legacy {
			change.Note, backupErr = j.backUpSettings(path)
		}
		return backupErr
	})
	if backupErr != nil {
		err = backupErr
	} else if !changed {
		change.Action = Unchanged
	}
	j.addChange(change, err)
}

func (j *job) removeHooks(cli provider.Hookable) {
	path, hooks := cli.HookSettings()
	if !mentionsUs(path) {
		return
	}
	changed, err := j.editJSON(path, provider.JSON, func(doc *settings.JSON) error {
		for _, hook := range slices.Backward(hooks) {
			dropHooks(doc, findHooks(doc, hook.Name, isOurHook))
		}
		return nil
	})
	if changed || err != nil {
		j.addChange(Change{Action: Removed, What: "hooks", Path: path}, err)
	}
}
