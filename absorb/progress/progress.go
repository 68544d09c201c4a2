// Package progress works out where a session's work stands from its tool calls
// alone: changed files, checks, git, the plan and what was still running. It reads
// no disk, so it tells the same of a project that is elsewhere.
//
// All text in the result is masked and on one line, except the plan, which keeps its lines.
package progress

import (
	"slices"
	"strings"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

const (
	maxLine    = 200 // characters
	maxRunning = 3
)

// Progress is the state of a session's work.
type Progress struct {
	Files []File `json:"files"`
	// Reverted are the files whose edits were all undone with git.
	Reverted []Mention `json:"reverted_files,omitempty"`
	// FailedEdits are the files that an edit failed on, and that nothing else changed.
	FailedEdits []Mention `json:"failed_edits,omitempty"`
	// RewoundFiles were changed only on abandoned branches, and may still be so.
	RewoundFiles []string `json:"rewound_files"`
	// UnlistedEdits are commands that may have changed other files too, the last run first.
	UnlistedEdits []Mention `json:"unlisted_edits,omitempty"`
	// Checks holds the last run of each, the newest first.
	Checks []Check `json:"checks"`
	Git    Git     `json:"git"`
	// Running are the calls of the last request that had not ended, the newest first.
	Running []Mention      `json:"running,omitempty"`
	Tasks   []session.Task `json:"tasks"`
	// Plan is the last plan that the user approved.
	Plan *Mention `json:"plan,omitempty"`
	// OutcomesUnknown is set if the transcript does not record whether calls worked.
	// Files then holds the edits that were attempted.
	OutcomesUnknown bool `json:"outcomes_unknown,omitempty"`
	// Commands counts the shell commands that ran.
	Commands int `json:"-"`
}

// Mention is a path, command or plan, with its turn.
type Mention struct {
	Turn int    `json:"turn"`
	Text string `json:"text"`
}

// Options adjust Of. The zero value gives all of the session, unmasked.
type Options struct {
	Masker *redact.Masker
	// After leaves out the files and checks up to that turn.
	After int
}

// Of reads a session's calls.
func Of(s *session.Session, options Options) *Progress {
	r := reader{
		session:   s,
		options:   options,
		text:      cleaner{options.Masker},
		files:     newWorkTree(s.Cwd),
		git:       gitLog{cwd: s.Cwd, dir: s.Cwd},
		result:    &Progress{Tasks: []session.Task{}},
		hasFailed: map[string]bool{},
	}
	r.readTurns()

	p := r.result
	r.files.report(p, s.Rewound, options.After, r.text)
	p.Checks = judge(r.runs, r.position, r.text)
	p.Git = r.git.report(s.Branch, r.text)
	r.addTasks()
	slices.Reverse(p.Running)
	p.Running = p.Running[:min(len(p.Running), maxRunning)]
	return p
}

// FailingChecks counts the checks that failed and that nothing has overtaken.
func (p *Progress) FailingChecks() int {
	count := 0
	for _, check := range p.Checks {
		if check.Failing() {
			count++
		}
	}
	return count
}

// OpenTasks returns the tasks that are not completed.
func (p *Progress) OpenTasks() []session.Task {
	return slices.DeleteFunc(slices.Clone(p.Tasks), func(task session.Task) bool {
		return task.Status == session.Completed
	})
}

// position says how far the session had come.
type position struct {
	turn    int
	request int // prompts so far
	edits   int // changes to files so far
	commits int
}

type reader struct {
	session *session.Session
	options Options
	text    cleaner
	result  *Progress

	position position
	files    *workTree
	git      gitLog
	runs     []run
	tasks    []session.Task
	// hasFailed holds the first words of scripts whose later runs matter, even if they check nothing.
	hasFailed map[string]bool
}

func (r *reader) readTurns() {
	typed := r.session.Shell
	readTyped := func() {
		for len(typed) > 0 && typed[0].After <= r.position.turn {
			r.readCall(&typed[0].Call, r.position.turn >= r.options.After, false)
			typed = typed[1:]
		}
	}
	readTyped()
	for i := range r.session.Turns {
		turn := &r.session.Turns[i]
		r.position.turn = i + 1
		r.files.now = turn.Time
		r.git.noteRecordedBranch(turn.Branch)
		if turn.IsPrompt() && !turn.MidTurn {
			r.position.request++
			r.result.Running = nil
			clear(r.hasFailed)
		}
		for j := range turn.Calls {
			r.readCall(&turn.Calls[j], i >= r.options.After, false)
			r.noteState(&turn.Calls[j])
		}
		readTyped()
	}
}

// readCall notes a call's effects. Of one that is not new, only git's count.
func (r *reader) readCall(call *session.Call, isNew, bySubagent bool) {
	for _, turn := range call.Details().Subagent {
		for i := range turn.Calls {
			r.readCall(&turn.Calls[i], isNew, true)
		}
	}
	if isNew && len(call.Changes) > 0 {
		r.readEdit(call)
	}
	switch {
	case call.Status == session.Refused:
	case call.Kind == session.CommandTool:
		r.readCommand(call, isNew, bySubagent)
	case call.Kind == session.ReadTool && call.Status == session.Succeeded:
		r.files.noteRead(call.Subject)
	case call.Kind == session.OtherTool:
		r.git.readTool(call, r.position.turn)
	}
}

func (r *reader) readEdit(call *session.Call) {
	switch call.Status {
	case session.Succeeded:
		r.position.edits += r.files.change(call.Changes, r.position.turn)
	case session.Unknown:
		r.position.edits += r.files.change(call.Changes, r.position.turn)
		r.result.OutcomesUnknown = true
	case session.Failed:
		r.files.failed = append(r.files.failed, Mention{r.position.turn, call.Changes[0].Path})
	}
}

func (r *reader) readCommand(call *session.Call, isNew, bySubagent bool) {
	if isNew {
		r.result.Commands++
	}
	if call.Status == session.Unknown {
		r.result.OutcomesUnknown = true
	}
	script := call.Subject
	usesGit := mayUseGit(script)
	firstWord, _, _ := strings.Cut(script, " ")
	if call.Status == session.Failed {
		r.hasFailed[firstWord] = true
	}
	mayMatter := isNew && (r.hasFailed[firstWord] || mayCheck(script) || changes.MayChangeFiles(script))
	if !usesGit && !mayMatter {
		return
	}
	steps := changes.Steps(call, r.session.Cwd)
	committed := usesGit && r.git.readCommand(call, steps, r.position.turn, bySubagent)
	if committed {
		r.position.commits++
	}
	if !isNew {
		return
	}
	checks := newRun(call, steps, r.session.Cwd)
	checks.bySubagent = bySubagent
	checks.committed = committed
	checks.position = r.position
	for i, step := range steps {
		r.position.edits += r.files.readStep(step, committed, r.position.turn)
		if i <= checks.lastStep {
			checks.position = r.position
		}
	}
	if checks.isWorthKeeping() {
		r.runs = append(r.runs, checks)
	}
}

// noteState reads what only the session's own agent can set.
func (r *reader) noteState(call *session.Call) {
	turn := r.position.turn
	if call.Kind == session.TasksTool && call.Status == session.Succeeded && call.Detail != nil {
		r.tasks = call.Detail.Tasks
	}
	if plan := call.Details().Plan; plan != "" {
		r.result.Plan = &Mention{turn, r.text.clean(plan)}
	}
	wasCutOff := call.Status == session.Aborted && turn == len(r.session.Turns)
	if call.Status == session.Unanswered || wasCutOff {
		r.result.Running = append(r.result.Running, Mention{turn, r.text.ends(describe(call))})
	}
}

func describe(call *session.Call) string {
	switch {
	case call.Kind == session.CommandTool:
		return call.Subject
	case len(call.Changes) > 0:
		return "an edit to " + call.Changes[0].Path
	case call.Subject != "":
		return call.Name + ": " + call.Subject
	}
	return call.Name
}

func (r *reader) addTasks() {
	for _, task := range r.tasks {
		r.result.Tasks = append(r.result.Tasks, session.Task{Text: r.text.line(task.Text), Status: task.Status})
	}
}

// cleaner masks text before it cuts it, since half a secret would not be recognised.
type cleaner struct{ masker *redact.Masker }

func (c cleaner) clean(text string) string { return c.masker.Text(termtext.Clean(text)) }

func (c cleaner) line(text string) string { return termtext.Line(c.clean(text), maxLine) }

// ends is like line, but keeps the end of a long script, where it may push or deploy.
func (c cleaner) ends(text string) string {
	const tail = maxLine / 4
	runes := []rune(strings.Join(strings.Fields(c.clean(text)), " "))
	if len(runes) <= maxLine {
		return string(runes)
	}
	return string(runes[:maxLine-tail-1]) + "…" + string(runes[len(runes)-tail:])
}
