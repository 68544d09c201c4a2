package absorb

import (
	"fmt"
	"strings"

	"session-absorb/absorb/launch"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// ResumePlan says how to carry a session on in its own CLI and folder.
func (l *Library) ResumePlan(e Entry) (launch.Plan, error) {
	return l.plan(e.Source, e.Cwd, e.Name(), func(cli provider.Launcher) []string { return cli.Resume(e.Header) })
}

// ForkPlan says how to open the CLI's own fork of a session. The prompt may be empty.
func (l *Library) ForkPlan(e Entry, prompt string) (launch.Plan, error) {
	plan, err := l.plan(e.Source, e.Cwd, e.Name()+" fork", func(cli provider.Launcher) []string { return cli.Fork(e.Header, prompt) })
	if err == nil && !strings.Contains(strings.Join(plan.Argv, " "), prompt) {
		l.Warnf("%s cannot open a fork with a question on this system. Type it in the new session", l.CLI(e.Source).Name)
	}
	return plan, err
}

// StartPlan says how to open a new session of a CLI in dir.
func (l *Library) StartPlan(source session.Source, dir, prompt string) (launch.Plan, error) {
	return l.plan(source, dir, string(source), func(cli provider.Launcher) []string { return cli.Start(prompt) })
}

func (l *Library) plan(source session.Source, dir, title string, argv func(provider.Launcher) []string) (launch.Plan, error) {
	p, err := l.installed(source)
	if err != nil {
		return launch.Plan{}, err
	}
	launcher, ok := p.(provider.Launcher)
	if !ok {
		return launch.Plan{}, fmt.Errorf("%s cannot be opened from here. Start it yourself", p.CLI().Name)
	}
	if err := RequireFolder(dir); err != nil {
		return launch.Plan{}, fmt.Errorf(`%w, so the session cannot be opened there. Move it to one that exists with "sa transfer --target-cwd"`, err)
	}
	return launch.Plan{Argv: argv(launcher), Dir: dir, Title: title, Unset: l.SessionVars()}, nil
}

// installed returns a CLI that can be run. A dry run only warns if it cannot.
func (l *Library) installed(source session.Source) (provider.Provider, error) {
	p, err := l.Provider(source)
	if err != nil {
		return nil, err
	}
	if _, err := l.Env.LookPath(p.CLI().Program); err != nil {
		if !l.DryRun() {
			return nil, fmt.Errorf("%w. Install %s, or choose another CLI", err, p.CLI().Name)
		}
		l.warn(err)
	}
	return p, nil
}
