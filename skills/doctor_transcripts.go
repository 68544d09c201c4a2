package skills

import (
	"fmt"
	"slices"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/termtext"
)

const (
	// Doctor reads every header. It reads whole the newest transcripts, and the newest
	// of those whose header shows no prompt.
	newestRead   = 5
	suspectsRead = 50
	maxReadSize  = 32 << 20
	maxNamed     = 3
)

func (d *doctor) checkTranscripts(p provider.Provider) {
	refs, err := p.Scan()
	if len(refs) == 0 && err == nil {
		return
	}
	slices.SortFunc(refs, func(a, b provider.Ref) int { return b.ModTime.Compare(a.ModTime) })
	faults, empty, understood := readSample(p, refs)
	if err != nil {
		faults = append([]string{err.Error()}, faults...)
	}
	if understood == 0 { // one session may be empty, but hardly all
		faults = append(faults, empty...)
	}
	fix := fmt.Sprintf("If %s was updated lately, its format may be newer than this session-absorb: upgrade that too. "+
		"Leave the file where it is, since %[1]s may still need it. Other sessions are not affected", p.CLI().Name)
	var problems []provider.Problem
	for _, fault := range faults[:min(len(faults), maxNamed)] {
		problems = append(problems, d.problem(fix, "%s", fault))
	}
	if len(faults) > maxNamed {
		problems = append(problems, d.problem(fix, "and %d more that cannot be read", len(faults)-maxNamed))
	}
	well := termtext.Count(len(refs), "session") + " found"
	if len(empty) > 0 {
		well += fmt.Sprintf("; %d with no messages, such as: %s", len(empty), d.lib.Line(empty[0], maxDetail))
	}
	d.check("transcripts", well, problems...)
	d.checkHistory(p, refs)
}

// readSample takes a transcript with no turns for merely empty if it names its
// folder and is not damaged.
func readSample(p provider.Provider, refs []provider.Ref) (faults, empty []string, understood int) {
	suspects := 0
	for i, ref := range refs {
		header, err := p.Header(ref)
		if err != nil {
			faults = append(faults, err.Error())
			continue
		}
		suspect := !header.HasPrompt && !header.Subagent && suspects < suspectsRead
		if suspect {
			suspects++
		} else if i >= newestRead || ref.Size > maxReadSize {
			understood++
			continue
		}
		s, err := p.Read(ref)
		if err != nil {
			faults = append(faults, err.Error())
			continue
		}
		switch why := strings.Join(s.Warnings, "; "); {
		case len(s.Turns) > 0 || len(s.Shell) > 0 || why == "":
			understood++
		case s.Cwd == "" || len(s.Warnings) > 1:
			faults = append(faults, why)
		default:
			empty = append(empty, why)
		}
		_ = s.Close() // no payload was loaded
	}
	return faults, empty, understood
}
