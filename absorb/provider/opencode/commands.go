package opencode

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/internal/repo"
	"session-absorb/absorb/provider"
)

// OpenCode stores a custom command or skill expanded, with no mark. What the
// user typed is recovered by matching a prompt against the templates on disk.

const (
	arguments = "$ARGUMENTS"
	// skillFolder and skillEnd follow the body of a skill.
	skillFolder = "\n\nBase directory for this skill: "
	skillEnd    = "are relative to this base directory."
	// A template with less fixed text than this could match an ordinary prompt.
	minFixedText = 20
)

// template is fixed text with gaps: there is one more piece than there are gaps.
type template struct {
	name   string
	pieces []string
	gaps   []string
}

// commandsOf returns a function that gives a prompt as it was typed in cwd.
func (p *Provider) commandsOf(cwd string) func(prompt string) string {
	return func(prompt string) string {
		if len(prompt) < minFixedText {
			return prompt
		}
		if typed, ok := provider.CommandAsTyped(prompt); ok {
			return typed
		}
		if typed, ok := skillAsTyped(prompt); ok {
			return typed
		}
		for _, t := range p.templatesFor(cwd) {
			if typed, ok := t.match(prompt); ok {
				return typed
			}
		}
		return prompt
	}
}

// templatesFor returns the user's commands and those of a folder's project.
func (p *Provider) templatesFor(cwd string) []template {
	p.mu.Lock()
	defer p.mu.Unlock()
	if templates, known := p.templates[cwd]; known {
		return templates
	}
	roots := []string{p.configDir, p.Env.Get("OPENCODE_CONFIG_DIR"), filepath.Join(cwd, ".opencode")}
	if tree, ok := repo.Find(cwd); ok && tree.Root != cwd {
		roots = append(roots, filepath.Join(tree.Root, ".opencode"))
	}
	var templates []template
	for _, root := range roots {
		if filepath.IsAbs(root) {
			templates = append(templates, templatesIn(filepath.Join(root, "commands"))...)
			templates = append(templates, templatesIn(filepath.Join(root, "command"))...)
		}
	}
	p.templates[cwd] = templates
	return templates
}

func templatesIn(folder string) (templates []template) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, _ fs.DirEntry, _ error) error { // most are absent
		if command, ok := strings.CutSuffix(path, ".md"); ok {
			templates = append(templates, readTemplate(command, filepath.Join(folder, path)))
		}
		return nil
	})
	return templates
}

func skillAsTyped(prompt string) (string, bool) {
	body, rest, ok := strings.Cut(prompt, skillFolder)
	folder, rest, _ := strings.Cut(rest, "\n")
	_, words, ends := strings.Cut(rest, skillEnd)
	if !ok || !ends || !strings.HasPrefix(rest, "Relative paths in this skill") {
		return "", false
	}
	name := filepath.Base(folder)
	words = strings.TrimSpace(words)
	if words == "" {
		if typed, ok := readTemplate(name, filepath.Join(folder, "SKILL.md")).match(strings.TrimSpace(body)); ok {
			return typed, true
		}
	}
	return strings.TrimSpace("/" + name + " " + words), true
}

func readTemplate(name, path string) template {
	data, _ := jsonl.ReadFile(path) // an empty template matches nothing
	return parseTemplate(name, string(data))
}

func parseTemplate(name, text string) template {
	if rest, ok := strings.CutPrefix(text, "---"); ok {
		_, text, _ = strings.Cut(rest, "\n---")
	}
	t := template{name: jsonl.Valid(name)}
	for text = strings.TrimSpace(text); ; {
		start, end := nextGap(text)
		t.pieces = append(t.pieces, text[:start])
		if start == end {
			break
		}
		t.gaps = append(t.gaps, text[start:end])
		text = text[end:]
	}
	if !slices.ContainsFunc(t.gaps, func(gap string) bool { return gap[0] == '$' }) {
		t.pieces = append(t.pieces, "")
		t.gaps = append(t.gaps, arguments) // they are appended
	}
	return t
}

// nextGap finds $ARGUMENTS, $1 or !`command`, or else the end of text.
func nextGap(text string) (start, end int) {
	for i := range len(text) - 1 {
		switch rest := text[i:]; {
		case strings.HasPrefix(rest, arguments):
			return i, i + len(arguments)
		case rest[0] == '$' && rest[1] >= '0' && rest[1] <= '9':
			return i, len(text) - len(strings.TrimLeft(rest[1:], "0123456789"))
		case strings.HasPrefix(rest, "!`") && strings.Index(rest[2:], "`") > 0:
			return i, i + len("!``") + strings.Index(rest[2:], "`")
		}
	}
	return len(text), len(text)
}

// match returns the command that expands to prompt.
func (t template) match(prompt string) (string, bool) {
	// The expansion was trimmed, so the space beside an empty gap may be gone.
	last := len(t.gaps) - 1
	rest, starts := strings.CutPrefix(prompt, strings.TrimSpace(t.pieces[0]))
	rest, ends := strings.CutSuffix(rest, strings.TrimSpace(t.pieces[last+1]))
	if !starts || !ends || len(strings.Join(t.pieces, "")) < minFixedText {
		return "", false
	}
	var seen, words []string
	for i, gap := range t.gaps {
		filling := rest
		if piece := t.pieces[i+1]; i < last {
			var found bool
			filling, rest, found = strings.Cut(rest, piece)
			if !found {
				filling, found = strings.CutSuffix(filling, strings.TrimSpace(piece))
			}
			if !found {
				return "", false
			}
		}
		filling = strings.TrimSpace(filling)
		if gap[0] == '$' && filling != "" && !slices.Contains(seen, gap) {
			seen = append(seen, gap)
			words = append(words, filling)
		}
	}
	if all := slices.Index(seen, arguments); all >= 0 {
		words = words[all : all+1]
	}
	return strings.Join(append([]string{"/" + t.name}, words...), " "), true
}
