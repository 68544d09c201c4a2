package skills

import (
	"bytes"
	"os"
	"slices"

	"session-absorb/absorb"
	"session-absorb/absorb/plain"
	"session-absorb/absorb/provider"
	"session-absorb/skills/settings"
)

const (
	reinstall = `Run "session-absorb install"`
	// Of each CLI, this many of the newest transcripts are read whole.
	sampled    = 5
	maxSampled = 32 << 20
)

// Check is one thing that Diagnose looked at.
type Check struct {
	// CLI is empty for the program and its data.
	CLI  string `json:"cli,omitempty"`
	Name string `json:"check"`
	OK   bool   `json:"ok"`
	// Detail is what was found, and so for a fault its cause.
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

type doctor struct {
	*job
	checks []Check
}

// Diagnose checks the program, its data and each CLI. It changes nothing.
func Diagnose(lib *absorb.Library, options Options) ([]Check, error) {
	d := &doctor{job: newJob(lib, options)}
	clis, err := d.chosen()
	if err != nil {
		return nil, err
	}
	d.check("program", d.env.Tilde(d.program), d.programProblems())
	d.check("PATH", `"sa" runs it`, d.pathProblems())
	d.checkStore()
	for _, cli := range clis {
		d.cli = cli.CLI().Name
		if len(d.Sources) == 0 && !d.present(cli) {
			d.check("setup", "not on this machine: no "+d.env.Tilde(cli.ConfigDir())+", and no "+cli.CLI().Program+" on PATH", nil)
		} else {
			d.checkSkills(cli)
			d.checkHooks(cli)
		}
		d.checkTranscripts(cli)
	}
	return d.checks, nil
}

// check records the problems, or if there are none that all is well.
func (d *doctor) check(name, well string, problems []provider.Problem) {
	if len(problems) == 0 {
		d.checks = append(d.checks, Check{CLI: d.cli, Name: name, OK: true, Detail: well})
	}
	for _, problem := range problems {
		d.checks = append(d.checks, Check{CLI: d.cli, Name: name, Detail: d.lib.Line(problem.Cause, 600), Fix: problem.Fix})
	}
}

func (d *doctor) programProblems() []provider.Problem {
	installed, err := os.ReadFile(d.program)
	running, _ := os.ReadFile(d.env.Executable)
	switch {
	case err != nil:
		return []provider.Problem{d.problem(reinstall, "%s is missing, and the hooks run it", d.env.Tilde(d.program))}
	case !bytes.Equal(installed, running):
		return []provider.Problem{d.problem(`Run "install" with the one that you want to keep`, "%s, which the hooks run, is not the same build as this one, %s", d.env.Tilde(d.program), d.env.Tilde(d.env.Executable))}
	case !exists(d.shortPath()):
		return []provider.Problem{d.problem(reinstall, "%s is missing", d.env.Tilde(d.shortPath()))}
	case !isOurProgram(d.shortPath()):
		return []provider.Problem{d.problem(`Run "session-absorb install --force", which backs it up`, "%s is another program", d.env.Tilde(d.shortPath()))}
	}
	return nil
}

func (d *doctor) checkStore() {
	data, err := d.lib.Store()
	if err != nil {
		d.check("store", "", []provider.Problem{d.problem("Until that is done, no alias or handoff can be saved", "%v", err)})
		return
	}
	d.check("store", d.env.Tilde(data.Path), nil)
}

func (d *doctor) checkSkills(cli provider.Configurable) {
	var problems []provider.Problem
	files, yours, missing := skillFiles(cli, d.program), 0, 0
	count := len(files)
	if pluggable, ok := cli.(provider.Pluggable); ok && exists(pluggable.Plugin(d.program).Path) {
		files = append(files, pluggable.Plugin(d.program))
	}
	for _, file := range files {
		switch found, err := inspect(file); {
		case err != nil:
			problems = append(problems, d.problem("Make it a file that you can read", "%v", err))
		case found == stale:
			problems = append(problems, d.problem(reinstall, "%s is stale: another release or location of session-absorb wrote it", d.env.Tilde(file.Path)))
		case found == edited || found == foreign || found == absent && rival(file) != "":
			yours++
		case found == absent:
			missing++
		}
	}
	if missing > 0 {
		problems = append(problems, d.problem(reinstall, "missing from %s: %s", d.env.Tilde(cli.ConfigDir()), plain.Count(missing, "skill")))
	}
	well := plain.Count(count-yours, "skill") + " up to date"
	if yours > 0 {
		well += ", and " + plain.Count(yours, "other") + " that you wrote or edited"
	}
	d.check("skills", well, problems)
}

func (d *doctor) checkHooks(cli provider.Configurable) {
	hookable, ok := cli.(provider.Hookable)
	if !ok {
		return
	}
	path, hooks := hookable.HookSettings()
	shown := d.env.Tilde(path)
	data, _ := os.ReadFile(path)
	doc, err := settings.ParseJSON(data, false)
	if err != nil {
		d.check("hooks", "", []provider.Problem{d.problem(`Correct the file, then run "session-absorb install"`, "%s cannot be parsed: %v", shown, err)})
		return
	}
	var problems []provider.Problem
	for _, hook := range hooks {
		switch found := findHooks(doc, hook.Name, isOurHook); {
		case len(found) == 0:
			problems = append(problems, d.problem(reinstall, "the %s hook is missing from %s", hook.Name, shown))
		case len(found) > 1:
			problems = append(problems, d.problem(reinstall, "the %s hook is in %s more than once, so each command would run twice", hook.Name, shown))
		case found[0].command != d.hookCommand(cli.CLI().Source, hook.Event):
			problems = append(problems, d.problem(reinstall, "the %s hook in %s is stale: it runs %s", hook.Name, shown, found[0].command))
		}
	}
	if auditor, ok := cli.(provider.HookAuditor); ok {
		problems = append(problems, auditor.AuditHooks(isOurHook)...)
	}
	d.check("hooks", "in "+shown, problems)
}

func (d *doctor) checkTranscripts(p provider.Provider) {
	fix := "If " + p.CLI().Name + " was updated lately, its format may be newer than this session-absorb: upgrade that too. Other sessions are not affected"
	var problems []provider.Problem
	refs, err := p.Scan()
	if err != nil {
		problems = append(problems, d.problem(fix, "%v", err))
	}
	total := len(refs)
	if total == 0 && err == nil {
		return
	}
	refs = slices.DeleteFunc(refs, func(ref provider.Ref) bool { return ref.Size > maxSampled })
	slices.SortFunc(refs, func(a, b provider.Ref) int { return b.ModTime.Compare(a.ModTime) })
	refs = refs[:min(len(refs), sampled)]
	for _, ref := range refs {
		if fault := readFault(p, ref); fault != "" {
			problems = append(problems, d.problem(fix, "a transcript cannot be read in full: %s", fault))
		}
	}
	d.check("transcripts", plain.Count(total, "session")+" found, and the newest "+plain.Count(len(refs), "transcript")+" read", problems)
}

func readFault(p provider.Provider, ref provider.Ref) string {
	s, err := p.Read(ref)
	if err != nil {
		return err.Error()
	}
	defer s.Close()
	if len(s.Turns) == 0 && len(s.Shell) == 0 && len(s.Warnings) > 0 {
		return s.Warnings[0]
	}
	return ""
}
