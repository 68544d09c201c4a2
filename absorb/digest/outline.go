package digest

import (
	"slices"
	"strings"

	"session-absorb/absorb/progress"
)

// Outline is what Markdown says, as values, for a face that lays it out itself. Its lists are not cut.
type Outline struct {
	Status   string    `json:"status"`
	Git      string    `json:"git,omitempty"`
	Sections []Section `json:"sections"`
}

// Section is a heading with at least one line.
type Section struct {
	Heading string `json:"heading"`
	Lines   []Line `json:"lines"`
}

// Line is a quote, a command, a task, a file or a note. Its Turn is 0 if it has none.
type Line struct {
	Source
	Text string `json:"text"`
	// Speaker is empty where the heading says who spoke.
	Speaker string `json:"speaker,omitempty"`
	// Mark is a file's operation, a task's status, or the result of a check that still counts.
	Mark string `json:"mark,omitempty"`
	// IsCall is set if Text is a command or another call.
	IsCall bool `json:"is_call,omitempty"`
	// Path is set if Text is a file, and is its whole path.
	Path   string   `json:"path,omitempty"`
	Errors []string `json:"errors,omitempty"`
}

// Outline returns the digest's sections, in the order of Markdown.
func (d *Digest) Outline() Outline {
	quotes := d.selection.quotes(len(d.selection.steps), d.longestQuote())
	outline := Outline{Status: d.Status(), Git: d.gitLine(), Sections: []Section{}}
	for _, section := range d.sections(lists{}, quotes) {
		if lines := section.lines(); len(lines) > 0 {
			outline.Sections = append(outline.Sections, Section{section.heading, lines})
		}
	}
	return outline
}

func quoteLines(quotes []Quote, namesSpeaker bool) []Line {
	lines := make([]Line, len(quotes))
	for i, q := range quotes {
		lines[i] = Line{Source: q.Source, Text: q.Text}
		if namesSpeaker || q.isUnusualSpeaker() {
			lines[i].Speaker = q.speaker()
		}
	}
	return lines
}

func (d *Digest) runningOutline() []Line {
	var lines []Line
	for _, call := range slices.Backward(d.Running) {
		lines = append(lines, Line{Source: Source{Turn: call.Turn}, Text: call.Text, IsCall: true})
	}
	return lines
}

func (d *Digest) checkOutline() []Line {
	var lines []Line
	for _, check := range d.rankedChecks() {
		verdict, note, isCurrent := verdictOf(check)
		line := Line{Source: Source{Turn: check.Turn, Note: note}, Text: check.Command, IsCall: true}
		if isCurrent {
			line.Errors = check.Errors
		}
		if isCurrent && (check.Failing() || check.Result == progress.Pass) {
			line.Mark = string(check.Result)
		} else {
			line.Note = strings.TrimSuffix(strings.TrimSuffix(verdict, ":")+", "+note, ", ")
		}
		lines = append(lines, line)
	}
	return lines
}

func (d *Digest) taskOutline() []Line {
	var lines []Line
	for _, task := range d.OpenTasks() {
		lines = append(lines, Line{Text: task.Text, Mark: string(task.Status)})
	}
	return lines
}

func (d *Digest) inheritedOpenOutline() []Line {
	var lines []Line
	for _, item := range d.InheritedOpen {
		lines = append(lines, Line{Source: Source{From: item.From, Note: item.Kind}, Text: item.Text})
	}
	return lines
}

func (d *Digest) droppedOutline() []Line {
	lines := quoteLines(d.Dropped, false)
	slices.Reverse(lines)
	return lines
}

func storyOutline(story, rules []Quote) []Line {
	var lines []Line
	for i, line := range quoteLines(story, true) {
		lines = append(lines, line)
		if rule, found := ruleAfter(story, i, rules); found {
			lines = append(lines, Line{Source: Source{Turn: rule.Turn}, Speaker: rule.speaker(), Text: seeRules})
		}
	}
	return lines
}

// changeOutline lists the work's files, then those that are no part of it, and then the notes.
func (d *Digest) changeOutline() []Line {
	var own, aside []Line
	for _, file := range d.Files {
		line := Line{
			Source: Source{Turn: file.Turn, Note: d.fileFacts(file)},
			Text:   d.Relative(file.Path),
			Mark:   string(file.Operation),
			Path:   file.Path,
		}
		if d.isAside(file) {
			aside = append(aside, line)
		} else {
			own = append(own, line)
		}
	}
	var notes []Line
	for _, note := range d.changeNotes() {
		notes = append(notes, Line{Text: note})
	}
	return slices.Concat(own, aside, notes)
}
