package progress

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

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

type gitPatterns struct{ commit, push, logLine, switched, status *regexp.Regexp }

var gitOutput = sync.OnceValue(func() gitPatterns {
	return gitPatterns{
		commit:   regexp.MustCompile(`^\[(\S+|detached HEAD) (?:\(.+\) )?([0-9a-f]{7,40})\] (.*)`),
		push:     regexp.MustCompile(`^(?:[+*] +)?(?:[0-9a-f]{7,}\.\.\.?([0-9a-f]{7,})|\[new branch\]) +\S+ -> (\S+)`),
		logLine:  regexp.MustCompile(`^(?:\* )?([0-9a-f]{7,40})(?: (?:\((?:HEAD|tag|origin).*?\) )?(.*))?$`),
		switched: regexp.MustCompile(`^(?:Switched to (?:a new |and reset )?branch '|Already on '|Successfully rebased and updated refs/heads/)(\S+)['.]$`),
		status:   regexp.MustCompile(`^(?:On branch |## (?:No commits yet on )?)(\S+?)(?:\.\.\..*)?$`),
	}
})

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

// gitCall is a script with git commands, and its output.
type gitCall struct {
	turn   int
	failed bool
	lines  []string
	// steps have the subcommand as their program.
	steps []changes.Step
}

// find returns the last step with one of the subcommands.
func (c gitCall) find(subcommands ...string) (changes.Step, bool) {
	for _, step := range slices.Backward(c.steps) {
		if slices.Contains(subcommands, step.Program()) {
			return step, true
		}
	}
	return changes.Step{}, false
}

func (c gitCall) says(prefixes ...string) bool {
	return slices.ContainsFunc(c.lines, func(line string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
	})
}

// wentWell reports a step that certainly succeeded, even though it may have printed nothing.
func (c gitCall) wentWell(step changes.Step) bool {
	return step.Took && !c.failed && (!step.Hidden || !c.says("fatal:", "error:", "nothing to commit", "nothing added", "no changes added"))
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
		if operands := step.Operands(); name == "" && step.Program() == "switch" && len(operands) == 1 && !step.Has("--detach") {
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
		if strings.HasPrefix(line, "Switched") || strings.HasPrefix(line, "Already") || strings.HasPrefix(line, "Success") {
			if match := gitOutput().switched.FindStringSubmatch(line); match != nil {
				g.setBranch(match[1])
			}
		}
		if hasStatus && (strings.HasPrefix(line, "On branch") || strings.HasPrefix(line, "## ") && status.Has("-sb", "-b", "--branch")) {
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
		isPlain := len(operands) == 0 || len(operands) == 1 && (operands[0] == "HEAD" || strings.HasSuffix(operands[0], "..HEAD"))
		filters := slices.ContainsFunc(step.Args(), func(arg string) bool {
			return containsAny(arg, "--all", "--reverse", "--grep", "--author", "--branches", "-S", "-G", "--no-merges", "--until", "--before")
		})
		return isPlain && !filters && g.isWhereTheWorkIs(step.Step)
	}
	at := slices.IndexFunc(c.steps, func(step changes.Step) bool {
		return slices.Contains([]string{"log", "rev-parse", "show"}, step.Program()) && !step.Has("--abbrev-ref", "--show-toplevel")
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
