package cursor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const (
	transcriptsFolder = "agent-transcripts"
	subagentsFolder   = "subagents"
	// trustFile is the CLI's note that a project's folder is trusted, and has its path.
	trustFile = ".workspace-trusted"
)

func transcriptRoots(b *provider.Base) []string {
	return slices.Compact([]string{b.Home, b.Env.Folder(dataVar, ".cursor")})
}

func readTranscript(r *provider.Reader) error {
	dir := filepath.Dir(r.Path)
	project := filepath.Dir(dir)
	if filepath.Base(dir) == r.ID {
		project = filepath.Dir(project)
	}
	r.Cwd = r.Document(filepath.Join(project, trustFile)).Get("workspacePath").Text()
	if r.Cwd == "" {
		r.Window = provider.Window{} // any call may be the one that shows the folder
	}
	readRecords(r, r.Path)
	r.ReadSubagentsByTask(filepath.Join(project, transcriptsFolder, r.ID, subagentsFolder), ".jsonl", readRecords)
	if r.Cwd == "" {
		r.Cwd = folderInCalls(r.Turns, filepath.Base(project))
	}
	// At most the prompts have a time.
	if info, err := os.Stat(r.Path); err == nil && info.ModTime().After(r.UpdatedAt) {
		r.UpdatedAt = info.ModTime().UTC()
	}
	return nil
}

func readRecords(r *provider.Reader, path string) {
	var asked time.Time
	for record := range r.Records(path) {
		turn := session.Turn{Time: asked}
		for block := range record.Get("message.content").Items() {
			switch block.Get("type").Text() {
			case "text":
				turn.AddText(block.Get("text").Text())
			case "tool_use":
				call := r.NewCall(block.Get("id").Text(), block.Get("name").Text(), block.Get("input"))
				call.Status = session.Unknown
				turn.Calls = append(turn.Calls, call)
			}
		}
		switch record.First("role type").Text() {
		case "user":
			asked = promptTime(turn.Text)
			turn.Time = asked
			r.Prompt(turn, "user_query")
		case "assistant":
			turn.Text = strings.TrimSuffix(strings.TrimSpace(turn.Text), "[REDACTED]") // its reasoning
			r.Reply(turn)
		case "turn_ended":
			end(r, record.Get("status").Text(), record.Get("error").Text())
		}
	}
}

func end(r *provider.Reader, status, problem string) {
	switch {
	case status == "success":
		r.End(time.Time{}, session.Answered, "")
	case status == "aborted", strings.HasPrefix(problem, "User aborted"):
		r.End(time.Time{}, session.Interrupted, "")
	case status == "error":
		r.End(time.Time{}, provider.StopFor(problem), problem)
	}
}

// promptTime reads "<timestamp>Sunday, Mar 1, 2026, 3:30 PM (UTC+5:30)</timestamp>".
func promptTime(prompt string) time.Time {
	local, zone, _ := strings.Cut(provider.Between(prompt, "<timestamp>", ")</timestamp>"), " (UTC")
	at, err := time.Parse("Monday, Jan 2, 2006, 3:04 PM", local)
	if err != nil {
		return time.Time{}
	}
	hours, minutes, _ := strings.Cut(zone, ":")
	offset, _ := time.ParseDuration(hours + "h0" + minutes + "m") // UTC itself has none
	return at.Add(-offset)
}

// folderInCalls finds the folder that a project's name was made from, among those that the
// calls name. The name alone does not tell a slash from a dash or a dot.
func folderInCalls(turns []session.Turn, project string) string {
	for _, turn := range turns {
		for _, call := range turn.Calls {
			paths := []string{call.Details().Dir}
			if call.Kind != session.CommandTool {
				paths = append(paths, call.Subject)
			}
			for _, path := range paths {
				if folder := parentNamed(path, project); folder != "" {
					return folder
				}
			}
		}
	}
	return ""
}

// parentNamed returns the path or the parent of it that has a project's name, or "".
func parentNamed(path, project string) string {
	if !strings.HasPrefix(path, "/") && !session.IsWindowsPath(path) {
		return ""
	}
	wanted := projectName(project)
	for end, c := range path[:min(len(path), 2*len(project))] + "/" {
		isParent := (c == '/' || c == '\\') && (end == len(path) || path[end] == byte(c))
		if isParent && strings.EqualFold(projectName(path[:end]), wanted) {
			return path[:end]
		}
	}
	return ""
}

func projectName(folder string) string {
	isSeparator := func(c rune) bool { return c > unicode.MaxASCII || !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	return strings.Join(strings.FieldsFunc(folder, isSeparator), "-")
}
