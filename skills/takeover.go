package skills

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"session-absorb/absorb/generated"
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/termtext"
	"session-absorb/skills/legacy"
)

// This file takes over from Context Absorb, a Python tool with our command name.

func isLegacyHook(command string) bool {
	return strings.Contains(command, "session-start-hook-claude.sh") ||
		strings.Contains(command, "session-start-hook-codex.sh")
}

func (j *job) legacyDir() string { return filepath.Join(j.env.Home, ".local", "share", programName) }

// backUpSettings copies the text, since a link would show the new text afterwards.
func (j *job) backUpSettings(path string) (string, error) {
	note, err := j.backUp(host.Real(path))
	return "Context Absorb's hook was replaced; " + note, err
}

func (j *job) importLegacyData() {
	const name = "context-absorb"
	if !legacy.HasData(j.legacyDir()) {
		return
	}
	change := Change{Action: Added, What: "Context Absorb's data", Path: j.legacyDir()}
	data, err := j.lib.Catalog.Store()
	if err != nil {
		j.addChange(change, err)
		return
	}
	if done, err := data.HasImported(name); done || err != nil {
		change.Action = Unchanged
		j.addChange(change, err)
		return
	}
	aliases, handoffs, err := legacy.Read(j.legacyDir(), j.lib.Clean)
	change.Note = "imported " + termtext.Count(len(aliases), "alias code") +
		" and " + termtext.Count(len(handoffs), "handoff")
	if err == nil && !j.lib.DryRun() {
		var taken []string
		taken, err = data.Import(name, aliases, handoffs)
		if len(taken) > 0 {
			change.Note += "; but these codes already name other sessions: " + strings.Join(taken, ", ")
		}
	}
	j.addChange(change, err)
}

// hasLegacy reports whether Context Absorb has been installed for a CLI.
func (j *job) hasLegacy(cli provider.Installable) bool {
	script := "session-start-hook-" + string(cli.CLI().Source) + ".sh"
	hookable, ok := cli.(provider.Hookable)
	if !ok || !isLegacyHook(script) {
		return false
	}
	path, _ := hookable.HookSettings()
	text, _ := os.ReadFile(path)
	return isLegacyHook(string(text)) || exists(filepath.Join(j.legacyDir(), script)) || legacy.HasData(j.legacyDir())
}

// retireLegacySkills sets aside, once, the skills that have one of our names and
// call our command but lack our mark.
func (j *job) retireLegacySkills(cli provider.Installable, files []provider.File) {
	source := cli.CLI().Source
	failures := j.report.Count(Failed)
	if slices.Contains(j.record.TakenOver, source) || !j.hasLegacy(cli) {
		return
	}
	for _, file := range files {
		for _, path := range append([]string{file.Path}, file.ConflictingPaths...) {
			text, _ := os.ReadFile(path)
			if !strings.Contains(string(text), programName) || strings.Contains(string(text), generated.Mark) {
				continue
			}
			whole := path
			if filepath.Base(path) == provider.SkillFileName {
				whole = filepath.Dir(path) // with its scripts, or the link to it
			}
			note, err := j.setAside(whole)
			j.addChange(Change{Action: Removed, What: "Context Absorb's skill", Path: whole, Note: note}, err)
			if err == nil {
				j.retired = append(j.retired, path)
			}
		}
	}
	if j.report.Count(Failed) == failures {
		j.record.TakenOver = append(j.record.TakenOver, source)
	}
}
