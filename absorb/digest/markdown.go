package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// Label is how a session is introduced. Its text must be fit to print.
type Label struct {
	Title, Glyph string
	// Name is what to type for the session, or "" if it is not on this machine.
	Name   string
	Folder string
	Branch string
	// Origin names the session that it was transferred from, if any.
	Origin string
	Now    time.Time
}

// Markdown renders the digest within its budget, cutting the least useful first.
func (d *Digest) Markdown(label Label) string {
	head := d.head(label)
	// The last lines say what was cut, so their size is only known afterwards.
	const usualFoot = 170
	for room := d.budget - utf8.RuneCountInString(head) - usualFoot; ; {
		p := d.page()
		p.fit(room)
		text := head + p.String()
		text += d.foot(label, p, strings.Count(text, redact.Mask))
		over := utf8.RuneCountInString(text) - d.budget
		if over <= 0 {
			return text
		}
		if room <= 0 {
			return termtext.Clip(text, d.budget-1) + "\n"
		}
		room -= max(over, 20)
	}
}

func (d *Digest) head(label Label) string {
	facts := []string{termtext.Clip(cmp.Or(label.Folder, "an unknown folder"), d.budget/6)}
	if label.Branch != "" {
		facts = append(facts, "branch "+label.Branch)
	}
	facts = append(facts, termtext.Count(d.Turns, "turn"), "last active "+termtext.Age(d.header.UpdatedAt, label.Now))
	if label.Origin != "" {
		facts = append(facts, "transferred from "+label.Origin)
	}
	if d.After > 0 {
		facts = append(facts, fmt.Sprintf("only what is new after t%d", d.After))
	}
	return fmt.Sprintf("# %s (%s)\n%s\n%s\n%s\n", termtext.Clip(cmp.Or(label.Title, "Untitled"), min(d.budget/10, 80)), strings.TrimSpace(label.Glyph+" "+label.Name),
		"In "+strings.Join(facts, ", "), termtext.Clip(d.Status(), d.budget/4), session.QuoteNotice)
}

// Status says in a line why the session stopped, and whether checks fail.
func (d *Digest) Status() string {
	request, _ := d.Unfinished()
	during := ""
	if request.Turn > 0 {
		during = fmt.Sprintf(", in the middle of request t%d", request.Turn)
	}
	var status string
	switch {
	case d.header.State == session.Working:
		status = "STILL WORKING" + during + "."
	case d.Stopped == session.RateLimited:
		status = "STOPPED: rate or usage limit" + during + "."
	case d.Stopped == session.Errored:
		status = "STOPPED: error" + during + "."
	case d.Stopped == session.Interrupted:
		status = "STOPPED: interrupted by the user" + during + "."
	case d.Stopped == session.Unfinished:
		status = "STOPPED with no final reply" + during + "."
	default:
		status = "Its last request was answered."
	}
	if failing := len(slices.DeleteFunc(slices.Clone(d.Checks), func(c Check) bool { return !c.Failing() || c.incidental })); failing > 0 {
		status += " " + termtext.Count(failing, "check") + " failed when last run."
	}
	if d.StopDetail != "" {
		status += ` The CLI said: "` + d.StopDetail + `"`
	}
	return status
}

func (d *Digest) foot(label Label, p *page, masked int) string {
	var cut, notes []string
	for _, noun := range []string{"prompt", "choice", "finding", "file", "task", "command"} {
		shown, left := p.count(noun)
		switch noun {
		case "prompt":
			left = d.prompts - shown
		case "command":
			left = d.commands - shown
		}
		if left > 0 {
			cut = append(cut, termtext.Count(left, noun))
		}
	}
	if len(cut) > 0 {
		notes = append(notes, "Left out: "+strings.Join(cut, ", ")+".")
	}
	if masked > 0 {
		notes = append(notes, "Masked: "+termtext.Count(masked, "secret")+".")
	}
	foot := "\n"
	if len(notes) > 0 {
		foot += strings.Join(notes, " ") + "\n"
	}
	if label.Name != "" {
		foot += fmt.Sprintf("More: sa show %s --turn N, sa ask %[1]s WORDS, or a larger --budget.\n", label.Name)
	}
	return foot
}

// page lays the digest out. A section's items start at one rank and fall off at
// their own rate, so that no long section crowds out the top of another.
func (d *Digest) page() *page {
	p := new(page)
	_, unfinished := d.Unfinished()
	heading := func(title string, last bool) string {
		if last && unfinished {
			return title + " (unfinished)"
		}
		return title
	}
	if d.Goal != "" {
		p.section(heading("Goal", d.Latest == nil && d.After < d.GoalTurn), "").quote(0, d.goal)
	}
	if d.Latest != nil {
		p.section(heading("Latest request", true), "").quote(1, *d.Latest)
	}
	addQuotes(p.section("Background", ""), d.Background, 9, 4)
	addQuotes(p.section("The user's rules and choices", "choice"), d.Rules, 3, 0.5)
	addQuotes(p.section("Other requests", ""), d.Requests, 12, 3)
	addQuotes(p.section("Findings, newest first", "finding"), d.Findings, 10, 7)
	dropped := p.section("Tried and dropped", "")
	for i, quote := range d.Dropped {
		dropped.add(11+3*float64(len(d.Dropped)-i), fmt.Sprintf("t%d %s", quote.Turn, quote.Text))
	}
	d.addChanges(p.section("Changes", "file"))
	checks := p.section("Checks", "command")
	for i, check := range d.Checks {
		if check.Failing() && !check.incidental {
			checks.add(2+3*float64(i), check.String())
		} else {
			checks.add(11+6*float64(i), check.String())
		}
	}
	open := d.OpenTasks()
	tasks := p.section(fmt.Sprintf("Open tasks (%d of %d)", len(open), len(d.Tasks)), "task")
	for i, task := range open {
		box := "[ ] "
		if task.Status == session.InProgress {
			box = "[>] "
		}
		tasks.add(4+0.5*float64(i), box+task.Text)
	}
	if d.LastWords != nil {
		p.section("Last words", "").add(5, d.LastWords.String())
	}
	return p
}

// addQuotes keeps the quotes' order, and ranks them by weight and then recency.
func addQuotes(s *section, quotes []Quote, first, step float64) {
	items := make([]*item, len(quotes))
	order := make([]int, len(quotes))
	for i, quote := range quotes {
		items[i], order[i] = s.quote(0, quote), i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(quotes[b].weight, quotes[a].weight), cmp.Compare(quotes[b].Turn, quotes[a].Turn))
	})
	for place, i := range order {
		items[i].rank = first + step*float64(place)
	}
}

func (d *Digest) addChanges(s *section) {
	for i, file := range d.Files {
		s.add(6+0.25*float64(len(d.Files)-i), d.fileLine(file))
	}
	if len(d.RewoundFiles) > 0 {
		var names []string
		for _, path := range d.RewoundFiles {
			names = append(names, d.Relative(path))
		}
		s.add(8, "Edited only on a rewound branch, and maybe still on disk: "+termtext.Clip(strings.Join(names, ", "), d.budget/16)).noun = ""
	}
	if d.NewCommits > 0 {
		s.add(8, "Since then: HEAD is "+termtext.Count(d.NewCommits, "commit")+" ahead.").noun = ""
	}
}

func (d *Digest) fileLine(file File) string {
	var facts []string
	fact := func(holds bool, text string) {
		if holds {
			facts = append(facts, text)
		}
	}
	fact(file.From != "", "from "+d.Relative(file.From))
	fact(file.Transient, "created, later removed")
	fact(file.Edits > 1 && file.Operation != session.Deleted, termtext.Count(file.Edits, "edit"))
	fact(file.Commit != "", "committed in "+file.Commit)
	fact(file.Uncommitted, "uncommitted")
	fact(file.Since != "", file.Since+" since")
	fact(len(file.AlsoBy) > 0, "ALSO CHANGED BY "+strings.Join(file.AlsoBy, " and "))
	line := strings.ToUpper(string(file.Operation[:1])) + " " + d.Relative(file.Path)
	if len(facts) > 0 {
		line += "  (" + strings.Join(facts, ", ") + ")"
	}
	return line
}

// String returns the quote's line. It starts with the turn, so that the text can
// neither open a section nor close a fence.
func (q Quote) String() string {
	line := fmt.Sprintf(`t%d "%s"`, q.Turn, q.Text)
	if q.Note != "" {
		line += " (" + q.Note + ")"
	}
	return line
}

// String returns the check's lines.
func (c Check) String() string {
	verdict := map[Result]string{Pass: "pass", Fail: "FAIL", Unfinished: "did not finish:"}[c.Result]
	text := fmt.Sprintf("%s t%d %s", verdict, c.Turn, c.Command)
	switch {
	case c.PassedAt > 0:
		return fmt.Sprintf("%s  (a different run passed later, t%d)", text, c.PassedAt)
	case c.EditsAfter == 1:
		text += "  (before the last edit)"
	case c.EditsAfter > 1:
		text += fmt.Sprintf("  (before the last %d edits)", c.EditsAfter)
	}
	for _, line := range c.Errors {
		text += "\n     | " + line
	}
	return text
}
