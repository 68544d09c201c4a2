package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"session-absorb/absorb/progress"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// Status says in a line why the session stopped, and whether checks fail.
func (d *Digest) Status() string {
	request, _ := d.Unfinished()
	during := ""
	if request.Turn > 0 && request.From == "" {
		during = fmt.Sprintf(", in the middle of request t%d", request.Turn)
	}
	var status string
	switch {
	case d.Stopped == session.RateLimited:
		status = "STOPPED: rate or usage limit" + during + "."
	case d.header.State == session.Working && d.Stopped != session.Answered:
		status = "STILL WORKING" + during + "."
	case d.Stopped == session.Errored:
		status = "STOPPED: error" + during + "."
	case d.Stopped == session.Interrupted:
		status = "STOPPED: interrupted by the user" + during + "."
	case d.Stopped == session.Unfinished:
		status = "STOPPED with no final reply" + during + "."
	case d.selection.endsInQuestion():
		status = "Its last request was answered, with a question for the user."
	default:
		status = "Its last request was answered."
	}
	status += d.checkStatus()
	if d.StopDetail != "" {
		status += ` The CLI said: "` + d.StopDetail + `"`
	}
	return status
}

func (d *Digest) checkStatus() string {
	if failing := d.FailingChecks(); failing > 0 {
		return " " + termtext.Count(failing, "check") + " failed when last run."
	}
	last := slices.IndexFunc(d.Checks, func(c progress.Check) bool {
		isOldWait := c.Pending && c.EditsAfter > 0
		return !c.Incidental && !isOldWait
	})
	if last >= 0 && d.Checks[last].Pending {
		return fmt.Sprintf(" CI was still running (t%d).", d.Checks[last].Turn)
	}
	if last < 0 || d.Checks[last].Result != progress.Pass {
		return ""
	}
	check := d.Checks[last]
	return fmt.Sprintf(" The last check passed (t%d%s).", check.Turn, beforeEdits(", ", check.EditsAfter))
}

func beforeEdits(prefix string, edits int) string {
	switch edits {
	case 0:
		return ""
	case 1:
		return prefix + "before the last edit"
	}
	return fmt.Sprintf("%sbefore the last %d edits", prefix, edits)
}

// gitLine says what the session committed, pushed and opened, or is "".
func (d *Digest) gitLine() string {
	git := &d.Git
	var facts []string
	if len(git.Commits) > 0 {
		facts = append(facts, "last commit "+commitText(git.Commits[0])+pushText(git))
		if git.Head != nil {
			facts = append(facts, "HEAD then moved to "+commitText(*git.Head))
		}
	} else if git.Push != nil {
		facts = append(facts, fmt.Sprintf("pushed %s at t%d", git.Push.Branch, git.Push.Turn))
	}
	if uncommitted := d.uncommittedText(); uncommitted != "" {
		facts = append(facts, uncommitted)
	}
	const mostRequests = 3
	for i, request := range git.PullRequests[:min(len(git.PullRequests), mostRequests)] {
		fact := fmt.Sprintf("PR #%s %s at t%d", request.Number, request.Action, request.Turn)
		if i == 0 && request.URL != "" {
			fact += " " + request.URL
		}
		facts = append(facts, fact)
	}
	if git.ConflictAt > 0 {
		facts = append(facts, fmt.Sprintf("conflicts at t%d were not seen to be resolved", git.ConflictAt))
	}
	if git.StashAt > 0 {
		facts = append(facts, fmt.Sprintf("changes were stashed at t%d", git.StashAt))
	}
	if len(facts) == 0 {
		return ""
	}
	return "Git: " + strings.Join(facts, "; ")
}

// uncommittedText counts the files edited after the session's last commit. It is "" where
// there is no repository, or the disk shows a later commit.
func (d *Digest) uncommittedText() string {
	if d.Git.Branch == "" || d.NewCommits > 0 {
		return ""
	}
	committedAt := 0
	if len(d.Git.Commits) > 0 {
		committedAt = d.Git.Commits[0].Turn
	}
	count := 0
	for _, file := range d.Files {
		if file.Turn > committedAt && file.Commit == "" && !file.Transient && !d.isAside(file) {
			count++
		}
	}
	switch {
	case count == 0:
		return ""
	case committedAt == 0:
		return "no commit seen of " + termtext.Count(count, "changed file")
	}
	return "no commit seen of " + termtext.Count(count, "file") + " changed after it"
}

func commitText(commit progress.Commit) string {
	const shortHash, shortSubject = 10, 72
	text := commit.Hash[:min(len(commit.Hash), shortHash)]
	if commit.Subject != "" {
		text += ` "` + termtext.Clip(commit.Subject, shortSubject) + `"`
	}
	return strings.TrimSpace(fmt.Sprintf("%s at t%d", text, commit.Turn))
}

func pushText(git *progress.Git) string {
	switch {
	case git.Unpushed == 0 && git.Push != nil:
		return ", pushed"
	case git.Unpushed > 1:
		return fmt.Sprintf(", no push seen of the last %d", git.Unpushed)
	}
	return ", no push seen"
}

// earlierCommitLines lists the commits before the last, the newest first.
func (d *Digest) earlierCommitLines() []string {
	var lines []string
	for _, commit := range d.Git.Commits[min(len(d.Git.Commits), 1):] {
		lines = append(lines, "commit "+commitText(commit))
	}
	return lines
}

func (d *Digest) runningLines() []string {
	var lines []string
	for _, call := range slices.Backward(d.Running) {
		lines = append(lines, fmt.Sprintf("t%d %s", call.Turn, call.Text))
	}
	return lines
}

// rankedChecks returns the checks that fail, and then the others, the newest first.
// Runs that something has overtaken come last.
func (d *Digest) rankedChecks() []progress.Check {
	rank := func(c progress.Check) int {
		switch {
		case c.Failing():
			return 0
		case c.Result == progress.Fail && !c.Incidental, c.Result == progress.Unfinished && c.EditsAfter > 0:
			return 2
		}
		return 1
	}
	// An ordinary command that failed before an edit says nothing of the present.
	checks := slices.DeleteFunc(slices.Clone(d.Checks), func(c progress.Check) bool {
		return c.Incidental && c.EditsAfter > 0
	})
	slices.SortStableFunc(checks, func(a, b progress.Check) int { return cmp.Compare(rank(a), rank(b)) })
	return checks
}

func (d *Digest) checkLines() []string {
	var lines []string
	for _, check := range d.rankedChecks() {
		lines = append(lines, checkText(check))
	}
	return lines
}

// verdictOf says how a check ended, and what has happened since. Its error lines count if isCurrent.
func verdictOf(c progress.Check) (verdict, note string, isCurrent bool) {
	note = beforeEdits("", c.EditsAfter)
	switch {
	case c.Pending:
		return "CI still running:", "", false
	case c.Result == progress.Unfinished:
		return "did not finish:", "", false
	case c.Result == progress.Unrecorded:
		return "result not recorded:", "", false
	case c.PassedAt > 0:
		return "failed", fmt.Sprintf("a different run passed later, t%d", c.PassedAt), false
	case c.Outdated:
		return "failed", "not run again, and the work moved on", false
	case c.Result == progress.Pass:
		return "pass", note, true
	case c.Incidental:
		return "failed", note, true
	}
	return "FAIL", note, true
}

func checkText(c progress.Check) string {
	verdict, note, isCurrent := verdictOf(c)
	text := fmt.Sprintf("%s t%d %s", verdict, c.Turn, c.Command)
	if note != "" {
		text += "  (" + note + ")"
	}
	if isCurrent {
		for _, line := range c.Errors {
			text += "\n     | " + line
		}
	}
	return text
}

func (d *Digest) taskLines() []string {
	var lines []string
	for _, task := range d.OpenTasks() {
		box := "[ ] "
		if task.Status == session.InProgress {
			box = "[>] "
		}
		lines = append(lines, box+task.Text)
	}
	return lines
}

func (d *Digest) inheritedOpenLines() []string {
	var lines []string
	for _, item := range d.InheritedOpen {
		lines = append(lines, item.String())
	}
	return lines
}

// droppedLines lists what was tried and dropped, the newest first.
func (d *Digest) droppedLines() []string {
	var lines []string
	for _, q := range slices.Backward(d.Dropped) {
		lines = append(lines, q.place()+" "+q.Text)
	}
	return lines
}
