package progress

import (
	"cmp"
	"slices"
	"strings"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
	"session-absorb/absorb/shell"
	"session-absorb/absorb/termtext"
)

const maxCommits = 10

// Git is what the transcript shows of the repository.
type Git struct {
	// Branch is the one that the session ended on.
	Branch string `json:"branch,omitempty"`
	// Commits are the last that the session made, the newest first. CommitCount counts all.
	Commits     []Commit `json:"commits,omitempty"`
	CommitCount int      `json:"commit_count,omitempty"`
	// Head is the branch's last commit as last seen, if that is not the first of Commits.
	Head *Commit `json:"head,omitempty"`
	// Push is the last push. Unpushed counts the session's commits after it, or all if there was none.
	Push         *Push         `json:"push,omitempty"`
	Unpushed     int           `json:"unpushed,omitempty"`
	PullRequests []PullRequest `json:"pull_requests,omitempty"`
	// ConflictAt is the turn of a merge or rebase that stopped on conflicts and was not seen to end.
	ConflictAt int `json:"conflict_at,omitempty"`
	// StashAt is the turn at which changes were stashed and not seen to be brought back.
	StashAt int `json:"stash_at,omitempty"`
}

// Commit is a commit. Its hash or its subject is empty where git did not print it.
type Commit struct {
	Hash    string `json:"hash,omitempty"`
	Subject string `json:"subject,omitempty"`
	Turn    int    `json:"turn"`
}

// Push is a push that succeeded.
type Push struct {
	Branch string `json:"branch,omitempty"`
	Turn   int    `json:"turn"`
}

// gitLog follows the git commands of a session.
type gitLog struct {
	cwd string
	// dir is where the session last committed or switched branch, which may be another worktree.
	dir string
	// recorded is the branch that the CLI last wrote down.
	recorded string
	state    Git // with the oldest commit first
}

// mayUseGit is false of most scripts that tell nothing of the repository, and costs less than parsing.
func mayUseGit(script string) bool {
	return containsAny(script, "git ", "gh pr ", "glab mr ", "commit")
}

// noteRecordedBranch takes only a change, since a CLI may repeat the branch that it started on.
func (g *gitLog) noteRecordedBranch(branch string) {
	if branch != "" && branch != "HEAD" && branch != g.recorded {
		g.recorded = branch
		g.setBranch(branch)
	}
}

func (g *gitLog) setBranch(branch string) {
	if branch != g.state.Branch {
		g.state.Branch = branch
		g.state.Head = nil
	}
}

// readCommand notes what a script did to the repository, and reports whether it committed.
func (g *gitLog) readCommand(call *session.Call, steps []changes.Step, turn int, bySubagent bool) (committed bool) {
	c := gitCall{turn: turn, failed: call.Status == session.Failed}
	isRelevant := false
	for _, step := range steps {
		git, isGit := step.Git()
		switch {
		case changes.IsScratch(git.Dir, g.cwd):
		case isGit && !slices.Contains([]string{"diff", "add", "grep", "blame", "ls-files"}, git.Program()):
			step.Step = git
			c.steps = append(c.steps, step)
			isRelevant = true
		case step.Program() == "gh" || step.Program() == "glab":
			g.readPullRequest(call, step, turn)
			isRelevant = isRelevant || step.Has("checkout", "merge")
		case !step.OnlyLooks() && strings.Contains(step.String(), "commit"):
			isRelevant = true // a task that commits
		}
	}
	if !isRelevant {
		return false
	}
	output := strings.ReplaceAll(call.Output.Text(), "\r", "\n")
	for line := range strings.Lines(termtext.Clean(output)) {
		c.lines = append(c.lines, strings.TrimSpace(line))
	}

	branch, dir := g.state.Branch, g.dir
	g.readReset(c)
	g.readSwitch(c)
	committed = g.readCommits(c)
	g.readPush(c)
	g.readHead(c, committed)
	g.readUnfinished(c, committed)
	// A subagent may have a worktree of its own.
	if bySubagent && branch != "" {
		g.setBranch(branch)
		g.dir = dir
	}
	return committed
}

// isWhereTheWorkIs is false of a look into another checkout.
func (g *gitLog) isWhereTheWorkIs(step shell.Step) bool {
	return step.Dir == g.dir || host.Within(step.Dir, g.dir) && !strings.Contains(step.Dir[len(g.dir):], "worktrees")
}

func (g *gitLog) readSwitch(c gitCall) {
	if step, found := c.find("checkout", "switch"); found && c.wentWell(step) {
		name := step.Value("-b", "-B", "-c", "-C", "-qb")
		operands := step.Operands()
		if name == "" && step.Program() == "switch" && len(operands) == 1 && !step.Has("--detach") {
			name = operands[0]
		}
		if name != "" && name != shell.Unknown {
			g.setBranch(name)
			g.dir = step.Dir
		}
	}
	if step, found := c.find("branch"); found && c.wentWell(step) && step.Has("-m", "-M") {
		if names := step.Operands(); len(names) == 1 || len(names) == 2 && names[0] == g.state.Branch {
			g.state.Branch = names[len(names)-1]
		}
	}
	status, hasStatus := c.find("status")
	hasStatus = hasStatus && g.isWhereTheWorkIs(status.Step)
	for _, line := range c.lines {
		if strings.HasPrefix(line, "Switched") || strings.HasPrefix(line, "Already") ||
			strings.HasPrefix(line, "Success") {
			if match := gitOutput().switched.FindStringSubmatch(line); match != nil {
				g.setBranch(match[1])
			}
		}
		isShortHeading := strings.HasPrefix(line, "## ") && status.Has("-sb", "-b", "--branch")
		if hasStatus && (strings.HasPrefix(line, "On branch") || isShortHeading) {
			if match := gitOutput().status.FindStringSubmatch(line); match != nil {
				g.setBranch(match[1])
				hasStatus = false // what follows may be a Markdown heading
			}
		}
	}
	// A bare name can be told from other output only if there is none.
	if len(c.steps) == 1 && len(c.lines) == 1 && c.steps[0].Took && g.isWhereTheWorkIs(c.steps[0].Step) {
		asksForName := c.steps[0].Has("--show-current") || c.steps[0].Has("--abbrev-ref") && c.steps[0].Has("HEAD")
		if name := c.lines[0]; asksForName && name != "HEAD" && name != "" && !strings.Contains(name, " ") {
			g.setBranch(name)
		}
	}
}

// readUnfinished follows conflicts and stashes.
func (g *gitLog) readUnfinished(c gitCall, committed bool) {
	step, merges := c.find("merge", "rebase", "cherry-pick", "pull", "revert")
	_, resets := c.find("reset")
	switch {
	case merges && c.says("CONFLICT ("):
		g.state.ConflictAt = c.turn
	case committed, resets, merges && step.Took, c.says("nothing to commit"):
		g.state.ConflictAt = 0
	}
	stash, found := c.find("stash")
	switch {
	case !found || stash.Has("list", "show"):
	case stash.Has("pop", "apply", "drop", "clear"):
		g.state.StashAt = 0
	case c.says("Saved working directory"):
		g.state.StashAt = c.turn
	}
}

// report returns the state. known is the header's branch, for a transcript that shows none.
func (g *gitLog) report(known string, text cleaner) Git {
	state := g.state
	state.Branch = text.line(cmp.Or(state.Branch, known))
	state.CommitCount = len(state.Commits)
	slices.Reverse(state.Commits)
	state.Commits = state.Commits[:min(len(state.Commits), maxCommits)]
	for i := range state.Commits {
		state.Commits[i].Subject = text.line(state.Commits[i].Subject)
	}
	if state.Head != nil {
		state.Head.Subject = text.line(state.Head.Subject)
	}
	if state.Push != nil {
		state.Push.Branch = text.line(state.Push.Branch)
	}
	slices.Reverse(state.PullRequests)
	for i := range state.PullRequests {
		request := &state.PullRequests[i]
		request.URL, request.Title = text.line(request.URL), text.line(request.Title)
	}
	return state
}
