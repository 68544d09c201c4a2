package skills

import (
	"bytes"
	"fmt"
	"os"

	"session-absorb/absorb"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/termtext"
	"session-absorb/skills/settings"
)

const (
	reinstall = `Run "session-absorb install"`
	maxDetail = 600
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

// Diagnose checks the program, its data and each CLI. It changes nothing. With
// MCP, a server that is not registered is a fault.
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
			d.checkServer(cli)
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
		d.checks = append(d.checks, Check{CLI: d.cli, Name: name, Detail: d.lib.Line(problem.Cause, maxDetail), Fix: problem.Fix})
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
	if pluggable, ok := cli.(provider.Pluggable); ok && exists(pluggable.Plugin(d.program).Path) {
		files = append(files, pluggable.Plugin(d.program))
	}
	for _, file := range files {
		switch found, err := d.inspect(file); {
		case err != nil:
			problems = append(problems, d.problem("Make it a file that you can read", "%v", err))
		case found == stale:
			problems = append(problems, d.problem(reinstall, "%s is stale: another release or location of session-absorb wrote it", d.env.Tilde(file.Path)))
		case found == edited || found == foreign || found == absent && d.rival(file) != "":
			yours++
		case found == absent:
			missing++
		}
	}
	if missing > 0 {
		problems = append(problems, d.problem(reinstall, "missing from %s: %s", d.env.Tilde(cli.ConfigDir()), termtext.Count(missing, "skill")))
	}
	well := fmt.Sprintf("%d up to date", len(files)-yours)
	if yours > 0 {
		well += fmt.Sprintf(", and %d that you wrote or edited", yours)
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

func (d *doctor) checkServer(cli provider.Configurable) {
	entry := d.mcpEntry(cli)
	data, _ := os.ReadFile(entry.Path)
	registered, _ := settings.HasTable(data, entry.Table, entry.Name)
	if doc, err := settings.ParseJSON(data, true); err == nil {
		registered = doc.Len("/"+entry.Table+"/"+entry.Name) > 0
	}
	switch {
	case registered:
		d.check("MCP server", "in "+d.env.Tilde(entry.Path), nil)
	case d.MCP:
		d.check("MCP server", "", []provider.Problem{d.problem(`Run "session-absorb install --mcp"`, "it is not in %s", d.env.Tilde(entry.Path))})
	}
}
