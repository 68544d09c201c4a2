package progress

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/shell"
)

func (g *gitLog) readCommits(c gitCall) (committed bool) {
	step, commits := c.find("commit")
	_, replays := c.find("rebase", "cherry-pick", "revert", "merge", "am")
	if !commits && !replays && len(c.steps) > 0 {
		return false
	}
	for _, line := range c.lines {
		if !strings.HasPrefix(line, "[") {
			continue
		}
		if match := gitOutput().commit.FindStringSubmatch(line); match != nil {
			if match[1] != "detached HEAD" {
				g.setBranch(match[1])
			}
			g.addCommit(Commit{Hash: match[2], Subject: match[3], Turn: c.turn}, step.Has("--amend"))
			committed = true
		}
	}
	if !committed && commits && c.wentWell(step) && !step.Has("--dry-run") { // with -q, or its output cut off
		subject, _, _ := strings.Cut(step.Value("-m", "-am", "-qm", "-qam"), "\n")
		g.addCommit(Commit{Subject: strings.Trim(subject, shell.Unknown), Turn: c.turn}, step.Has("--amend"))
		committed = true
	}
	if committed && commits {
		g.dir = step.Dir
	}
	return committed
}

func (g *gitLog) addCommit(commit Commit, amends bool) {
	commits := g.state.Commits
	if last := len(commits) - 1; amends && last >= 0 {
		commit.Subject = cmp.Or(commit.Subject, commits[last].Subject)
		commits[last] = commit
		g.state.Unpushed = max(g.state.Unpushed, 1)
	} else {
		g.state.Commits = append(commits, commit)
		g.state.Unpushed++
	}
	g.state.Head = nil
}

// readReset drops the commits that "git reset HEAD~2" takes back.
func (g *gitLog) readReset(c gitCall) {
	step, found := c.find("reset")
	if !found || !step.Took || len(step.Operands()) != 1 {
		return
	}
	steps, isRelative := strings.CutPrefix(strings.Replace(step.Operands()[0], "^", "~", 1), "HEAD~")
	count, err := strconv.Atoi(cmp.Or(steps, "1"))
	if isRelative && err == nil && count > 0 {
		g.state.Commits = g.state.Commits[:max(0, len(g.state.Commits)-count)]
		g.state.Unpushed = max(0, g.state.Unpushed-count)
		g.state.Head = nil
	}
}

func (g *gitLog) readPush(c gitCall) {
	step, found := c.find("push")
	if !found || step.Has("--delete", "-d", "--dry-run", "--tags") {
		return
	}
	push := Push{Branch: g.state.Branch, Turn: c.turn}
	pushed := c.wentWell(step) && !c.says("! [")
	for _, line := range c.lines {
		if !strings.Contains(line, " -> ") {
			continue
		}
		// A fetch prints such lines too, with the remote's name after the arrow.
		if match := gitOutput().push.FindStringSubmatch(line); match != nil && !strings.HasPrefix(match[2], "origin/") {
			pushed = true
			push.Branch = match[2]
			if match[1] != "" && (push.Branch == g.state.Branch || strings.Contains(line, "HEAD -> ")) {
				g.noteHead(Commit{Hash: match[1], Turn: c.turn})
			}
		}
	}
	if pushed {
		g.state.Push = &push
		g.state.Unpushed = 0
	}
}

// readHead takes the first line of a plain "git log --oneline" or "git rev-parse HEAD".
func (g *gitLog) readHead(c gitCall, committed bool) {
	asksForHead := func(step changes.Step) bool {
		operands := step.Operands("-n")
		isPlain := len(operands) == 0 ||
			len(operands) == 1 && (operands[0] == "HEAD" || strings.HasSuffix(operands[0], "..HEAD"))
		filters := slices.ContainsFunc(step.Args(), func(arg string) bool {
			return containsAny(arg, "--all", "--reverse", "--grep", "--author", "--branches", "-S", "-G", "--no-merges",
				"--until", "--before")
		})
		return isPlain && !filters && g.isWhereTheWorkIs(step.Step)
	}
	at := slices.IndexFunc(c.steps, func(step changes.Step) bool {
		return slices.Contains([]string{"log", "rev-parse", "show"}, step.Program()) &&
			!step.Has("--abbrev-ref", "--show-toplevel")
	})
	// A log that ran before a commit or a switch shows an older head.
	if at < 0 || !asksForHead(c.steps[at]) || slices.ContainsFunc(c.steps[at:], movesHead) {
		return
	}
	for _, line := range c.lines {
		line = strings.TrimPrefix(line, "commit ")
		if match := gitOutput().logLine.FindStringSubmatch(line); match != nil {
			head := Commit{Hash: match[1], Subject: match[2], Turn: c.turn}
			if last := len(g.state.Commits) - 1; committed && g.state.Commits[last].Hash == "" {
				g.state.Commits[last] = Commit{head.Hash, cmp.Or(head.Subject, g.state.Commits[last].Subject), c.turn}
			}
			g.noteHead(head)
			return
		}
	}
}

func movesHead(step changes.Step) bool {
	return slices.Contains([]string{"commit", "checkout", "switch", "reset", "rebase", "merge", "pull"}, step.Program())
}

func (g *gitLog) noteHead(head Commit) {
	g.state.Head = &head
	if len(g.state.Commits) == 0 {
		return
	}
	last := &g.state.Commits[len(g.state.Commits)-1]
	isLast := last.Hash != "" && (strings.HasPrefix(last.Hash, head.Hash) || strings.HasPrefix(head.Hash, last.Hash))
	// A commit made quietly has no hash yet, and a rebase gives one another.
	if head.Subject != "" && head.Subject == last.Subject || last.Hash == "" && head.Subject == "" {
		last.Hash = head.Hash
		isLast = true
	}
	if isLast {
		g.state.Head = nil
	}
}
