package skills

import (
	"bytes"
	"fmt"
	"os"

	"session-absorb/absorb"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/store"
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
	// Fix is set for a fault, and for something harmless that the user may want to change.
	Fix string `json:"fix,omitempty"`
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
	d.checkProgram()
	d.checkPath()
	d.checkStore()
	for _, p := range clis {
		d.cli = p.CLI().Name
		if cli, ok := p.(provider.Installable); ok {
			d.checkSetup(cli)
		}
		d.checkTranscripts(p)
	}
	return d.checks, nil
}

// check records the problems, or if there are none that all is well.
func (d *doctor) check(name, well string, problems ...provider.Problem) {
	if len(problems) == 0 {
		d.checks = append(d.checks, Check{CLI: d.cli, Name: name, OK: true, Detail: well})
	}
	for _, problem := range problems {
		detail := d.lib.Line(problem.Cause, maxDetail)
		d.checks = append(d.checks,
			Check{CLI: d.cli, Name: name, OK: problem.Harmless, Detail: detail, Fix: problem.Fix})
	}
}

// fail records one problem.
func (d *doctor) fail(name, fix, cause string, args ...any) {
	d.check(name, "", d.problem(fix, cause, args...))
}

func (d *doctor) checkProgram() {
	const name = "program"
	program := d.env.Tilde(d.program)
	short := d.env.Tilde(d.shortPath())
	installed, err := os.ReadFile(d.program)
	running, _ := os.ReadFile(d.env.Executable)
	switch {
	case err != nil:
		d.fail(name, reinstall, "%s is missing, and the hooks run it", program)
	case !bytes.Equal(installed, running):
		d.fail(name, `Run "install" with the one that you want to keep`,
			"%s, which the hooks run, is not the same build as this one, %s", program, d.env.Tilde(d.env.Executable))
	case !exists(d.shortPath()):
		d.fail(name, reinstall, "%s is missing", short)
	case !isOurProgram(d.shortPath()):
		d.fail(name, `Run "session-absorb install --force", which backs it up`, "%s is another program", short)
	default:
		d.check(name, program)
	}
}

func (d *doctor) checkPath() {
	problems := d.pathProblems()
	if len(problems) == 0 {
		problems = d.loginShellProblems()
	}
	d.check("PATH", `"sa" runs it`, problems...)
}

func (d *doctor) checkStore() {
	data, err := store.OpenReadOnly(d.env.DataDir())
	if err == nil {
		defer data.Close()
		err = data.Check()
	}
	switch {
	case err != nil:
		d.fail("store", "Until that is done, no alias or handoff can be saved", "%v", err)
	case data.Warning != "":
		d.fail("store", "Otherwise the next command starts a new one", "%s", data.Warning)
	default:
		d.check("store", d.env.Tilde(data.Path))
	}
}

func (d *doctor) checkSetup(cli provider.Installable) {
	if len(d.Sources) == 0 && !d.present(cli) {
		folder := d.env.Tilde(cli.ConfigDir())
		d.check("setup", fmt.Sprintf("not on this machine: no %s, and no %s on PATH", folder, cli.CLI().Program))
		return
	}
	d.checkSkills(cli)
	d.checkHooks(cli)
	d.checkServer(cli)
}

func (d *doctor) checkSkills(cli provider.Installable) {
	files := d.skillFiles(cli)
	if pluggable, ok := cli.(provider.Pluggable); ok {
		if plugin := pluggable.Plugin(d.program); cli.CLI().PluginByDefault || exists(plugin.Path) {
			files = append(files, plugin)
		}
	}
	var problems []provider.Problem
	var yours, missing int
	for _, file := range files {
		switch found, err := d.inspect(file); {
		case err != nil:
			problems = append(problems, d.problem("Make it a file that you can read", "%v", err))
		case found == stale:
			problems = append(problems, d.problem(reinstall,
				"%s is stale: another release or location of session-absorb wrote it", d.env.Tilde(file.Path)))
		case found == edited || found == foreign || found == absent && d.conflictingCommand(file) != "":
			yours++
		case found == absent:
			missing++
		}
	}
	if missing > 0 {
		problems = append(problems,
			d.problem(reinstall, "missing from %s: %s", d.env.Tilde(cli.ConfigDir()), termtext.Count(missing, "skill")))
	}
	well := fmt.Sprintf("%d up to date", len(files)-yours)
	if yours > 0 {
		well += fmt.Sprintf(", and %d that you wrote or edited", yours)
	}
	d.check("skills", well, problems...)
}

func (d *doctor) checkHooks(cli provider.Installable) {
	hookable, ok := cli.(provider.Hookable)
	if !ok {
		return
	}
	path, hooks := hookable.HookSettings()
	shown := d.env.Tilde(path)
	data, _ := os.ReadFile(path)
	doc, err := settings.ParseJSON(data, false)
	if err != nil {
		d.fail("hooks", `Correct the file, then run "session-absorb install"`, "%s cannot be parsed: %v", shown, err)
		return
	}
	var problems []provider.Problem
	for _, hook := range hooks {
		var fault string
		switch found := findHooks(doc, hook.Name, isOurHook); {
		case len(found) == 0:
			fault = "is missing from " + shown
		case len(found) > 1:
			fault = "is in " + shown + " more than once, so each command would run twice"
		case found[0].command != d.hookCommand(cli.CLI().Source, hook.Event):
			fault = "in " + shown + " is stale: it runs " + found[0].command
		default:
			continue
		}
		problems = append(problems, d.problem(reinstall, "the %s hook %s", hook.Name, fault))
	}
	if auditor, ok := cli.(provider.HookAuditor); ok {
		problems = append(problems, auditor.AuditHooks(isOurHook)...)
	}
	d.check("hooks", "in "+shown, problems...)
}

func (d *doctor) checkServer(cli provider.Installable) {
	entry := d.mcpEntry(cli)
	data, _ := os.ReadFile(entry.Path)
	registered, _ := settings.HasTable(data, entry.Table, entry.Name)
	if doc, err := settings.ParseJSON(data, true); err == nil {
		registered = doc.Len("/"+entry.Table+"/"+entry.Name) > 0
	}
	switch {
	case registered:
		d.check("MCP server", "in "+d.env.Tilde(entry.Path))
	case d.MCP:
		d.fail("MCP server", `Run "session-absorb install --mcp"`, "it is not in %s", d.env.Tilde(entry.Path))
	}
}
