package digest

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"session-absorb/absorb/session"
)

// exportName stands for a session that is not on this machine, and so has no name.
const exportName = "export"

// parsed is a digest that was read back from its Markdown, in today's layout or an earlier one.
type parsed struct {
	title, name string
	// age is how long before the digest was made its session was last active.
	age     time.Duration
	remarks []remark
	open    []OpenItem
	dropped []Quote
	changes []session.Change // with paths as the digest gives them
}

type linePatterns struct{ numbered, title, age, quote, placed, open *regexp.Regexp }

var patterns = sync.OnceValue(func() linePatterns {
	return linePatterns{
		numbered: regexp.MustCompile(`^ *(?:L?\d+)(?:\t|→|\| ?|: ?)`),
		title:    regexp.MustCompile(`^# (.*) \(([^ ()]*)(?: ([^ ()]+))?\)$`),
		age:      regexp.MustCompile(`last active (\d+) (min|h|days) ago`),
		quote:    regexp.MustCompile(`^(?:(\S+) )?t(\d+) (?:([a-z ]+): )?"(.*)$`),
		placed:   regexp.MustCompile(`^(?:(\S+) )?t(\d+) (.+)$`),
		open:     regexp.MustCompile(`^(\S+) (request|task|failing check|pending|blocked): (.+)$`),
	}
})

// parseDigests finds the digests in a hook's reply, a brief or a command's output.
func parseDigests(text string) []*parsed {
	var digests []*parsed
	var current *parsed
	var notes []OpenItem // a brief's, which come before its digest
	heading := ""
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line[len(patterns().numbered.FindString(line)):], " ")
	}
	for i, line := range lines {
		switch {
		case strings.HasPrefix(line, "# "):
			current = parseHead(line, lines[min(i+1, len(lines)-1)])
			heading = ""
			if current != nil {
				digests = append(digests, current)
				for _, note := range notes {
					current.addOpen(note.Kind, note.Text)
				}
			}
			notes = nil
		case strings.HasPrefix(line, "## "):
			heading = line[len("## "):]
		case current != nil:
			current.parseLine(heading, line)
		case (heading == "Pending" || heading == "Blocked") && strings.HasPrefix(line, "- "):
			notes = append(notes, OpenItem{Kind: strings.ToLower(heading), Text: line[len("- "):]})
		}
	}
	for _, p := range digests {
		p.restoreOrder()
	}
	return digests
}

// restoreOrder puts back in time order what a page shows first, so that the newer word still wins.
func (p *parsed) restoreOrder() {
	var earlier, latest []remark
	for _, r := range p.remarks {
		if r.wasLatest {
			latest = append(latest, r)
		} else {
			earlier = append(earlier, r)
		}
	}
	p.remarks = append(earlier, latest...)

	// A goal that is not the first turn came after the session had absorbed the others.
	isOwn := func(r remark) bool { return r.From == p.name }
	if len(p.remarks) == 0 || !p.remarks[0].wasGoal || !isOwn(p.remarks[0]) || p.remarks[0].Turn == 1 {
		return
	}
	for i := 1; i < len(p.remarks) && !isOwn(p.remarks[i]); i++ {
		p.remarks[i-1], p.remarks[i] = p.remarks[i], p.remarks[i-1]
	}
}

func parseHead(title, facts string) *parsed {
	match := patterns().title.FindStringSubmatch(title)
	if match == nil || !strings.HasPrefix(facts, "In ") {
		return nil
	}
	p := &parsed{title: match[1], name: cmp.Or(match[3], exportName)}
	if age := patterns().age.FindStringSubmatch(facts); age != nil {
		count, _ := strconv.Atoi(age[1])
		unit := map[string]time.Duration{"min": time.Minute, "h": time.Hour, "days": 24 * time.Hour}[age[2]]
		p.age = time.Duration(count) * unit
	}
	return p
}

func (p *parsed) parseLine(heading, line string) {
	under := func(starts ...string) bool {
		return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(heading, start) })
	}
	switch {
	case under(headingTasks):
		if strings.HasPrefix(line, "[ ] ") || strings.HasPrefix(line, "[>] ") {
			p.addOpen(openTask, line[len("[ ] "):])
		}
	case under(headingInheritedOpen):
		if match := patterns().open.FindStringSubmatch(line); match != nil {
			p.open = append(p.open, OpenItem{From: match[1], Kind: match[2], Text: match[3]})
		}
	case under(headingChecks):
		match := patterns().placed.FindStringSubmatch(line)
		if match != nil && match[1] == "FAIL" && !strings.Contains(line, "passed later") {
			command, _, _ := strings.Cut(match[3], "  (")
			p.addOpen(openCheck, command)
		}
	case under(headingDropped):
		if match := patterns().placed.FindStringSubmatch(line); match != nil {
			p.dropped = append(p.dropped, Quote{Source: p.sourceOf(match), Text: match[3]})
		}
	case under(headingChanges):
		p.changes = append(p.changes, parseChanges(line)...)
	default:
		r, isQuote := p.parseQuote(line, under("Findings", "Background", headingLastWords, headingPlan))
		if !isQuote {
			return
		}
		r.wasGoal = under(headingGoal)
		r.wasLatest = under(headingLatest, headingLastWords)
		r.wasRule = under(headingRules, headingInPassing, headingForeignRules)
		r.Foreign = r.Foreign || under(headingForeignRules)
		if strings.Contains(heading, markUnfinished) && r.kind == prompt && r.Note != noteMidTurn {
			p.addOpen(openRequest, r.Text)
			r.isOpen = !r.wasGoal
		}
		p.remarks = append(p.remarks, r)
	}
}

func (p *parsed) addOpen(kind, text string) {
	p.open = append(p.open, OpenItem{From: p.name, Kind: kind, Text: text})
}

// sourceOf reads the session and turn that open a line.
func (p *parsed) sourceOf(match []string) Source {
	turn, _ := strconv.Atoi(match[2])
	return Source{Turn: turn, From: cmp.Or(match[1], p.name), Foreign: p.name == exportName}
}

func (p *parsed) parseQuote(line string, byAgent bool) (remark, bool) {
	match := patterns().quote.FindStringSubmatch(line)
	if match == nil {
		return remark{}, false
	}
	text, note := splitNote(match[4])
	speaker := match[3]
	byUser := speaker == string(session.User) || speaker == foreignUser || speaker == "" && !byAgent
	r := newRemark(reply, 0, session.Assistant, text)
	if byUser {
		r = newRemark(prompt, 0, session.User, text)
	}
	role := r.Role
	r.Source = p.sourceOf(match)
	r.Role = role
	r.Note = note
	r.Closing = !byUser
	r.Foreign = r.Foreign || speaker == foreignUser
	return r, note != noteAbsorbed
}

// splitNote takes the rest of a line after its opening quotation mark.
func splitNote(rest string) (text, note string) {
	notes := []string{noteMidTurn, noteAnswering, noteRejecting, noteQuoting, noteSubagent, noteAbsorbed, "a summary"}
	if strings.HasSuffix(rest, ")") {
		for _, start := range notes {
			if at := strings.LastIndex(rest, `" (`+start); at >= 0 {
				return rest[:at], rest[at+len(`" (`) : len(rest)-1]
			}
		}
	}
	return strings.TrimSuffix(rest, `"`), ""
}

// parseChanges reads a file's line or a folder's.
func parseChanges(line string) []session.Change {
	entry, _, _ := strings.Cut(line, "  (")
	folder, entries := "", []string{entry}
	if rest, isFolder := strings.CutPrefix(line, folderPrefix); isFolder {
		folder, rest, _ = strings.Cut(rest, ": ")
		entries = strings.Split(rest, ", ")
	}
	operations := []session.Operation{session.Added, session.Modified, session.Deleted, session.Renamed}
	var changes []session.Change
	for _, entry := range entries {
		letter, name, _ := strings.Cut(entry, " ")
		for _, operation := range operations {
			if letter == letterOf(operation) {
				changes = append(changes, session.Change{Path: filepath.Join(folder, name), Operation: operation})
			}
		}
	}
	return changes
}
