package absorb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"session-absorb/absorb/host"
	"session-absorb/absorb/launch"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// ResumePlan says how to carry a session on in its own CLI and folder.
func (l *Library) ResumePlan(e Entry) (launch.Plan, error) {
	resume := func(cli provider.Launcher) []string { return cli.Resume(e.Header) }
	plan := launch.Plan{Dir: cmp.Or(e.Cwd, l.Env.Dir), Title: e.Name()}
	refusal := fmt.Sprintf(`has no command that reopens this session. Open it from its own history, `+
		`or carry the work on with "sa launch %s --to CLI"`, e.Name())
	plan, err := l.plan(e.Source, plan, refusal, resume)
	if err == nil && e.Cwd == "" {
		l.Warnf("%s does not record its folder, so it is opened in this one", e.Name())
	}
	return plan, err
}

// CanResume reports whether a session's CLI has a command that reopens it.
func (l *Library) CanResume(e Entry) bool {
	p, _ := l.providers.Named(e.Source) // an unknown CLI is no Launcher
	launcher, isLauncher := p.(provider.Launcher)
	return isLauncher && launcher.Resume(e.Header) != nil
}

// ContinuePlan is ResumePlan with a first prompt. It fails if the CLI cannot take one.
func (l *Library) ContinuePlan(e Entry, prompt string) (launch.Plan, error) {
	resume := func(cli provider.Launcher) []string { return cli.Continue(e.Header, prompt) }
	return l.plan(e.Source, launch.Plan{Dir: e.Cwd, Title: e.Name()}, "cannot be resumed on a prompt", resume)
}

// CanFork reports whether a session's CLI has a fork of its own.
func (l *Library) CanFork(e Entry) bool {
	p, _ := l.providers.Named(e.Source)
	launcher, ok := p.(provider.Launcher)
	return ok && launcher.Fork(e.Header, "") != nil
}

// ForkPlan says how to open the CLI's own fork of a session. The prompt may be empty.
// Where the CLI has no command for that, the fork is saved now.
func (l *Library) ForkPlan(ctx context.Context, e Entry, prompt string) (launch.Plan, error) {
	fork := func(cli provider.Launcher) []string {
		if argv := cli.Fork(e.Header, prompt); argv != nil {
			return argv
		}
		return cli.Fork(e.Header, "")
	}
	refusal := "has no command that forks a session. " + l.briefAdvice(e.Source, e.Name())
	plan, err := l.plan(e.Source, launch.Plan{Dir: e.Cwd, Title: e.Name() + " fork"}, refusal, fork)
	if copier, copies := l.detachedProvider(e.Source).(provider.ForkCopier); copies && err == nil {
		if l.DryRun() {
			e.ID = "ID-OF-THE-FORK"
		} else if e.ID, err = copier.CopyForFork(ctx, e.Header); err != nil {
			return launch.Plan{}, err
		}
		plan, err = l.plan(e.Source, plan, refusal, fork)
	}
	if err == nil && !strings.Contains(strings.Join(plan.Argv, " "), prompt) {
		l.Warnf("%s cannot open a fork with a question on this system. Type it in the new session",
			l.CLI(e.Source).Name)
	}
	return plan, err
}

// StartPlan says how to open a new session of a CLI in dir.
func (l *Library) StartPlan(source session.Source, dir, prompt string) (launch.Plan, error) {
	start := func(cli provider.Launcher) []string { return cli.Start(prompt) }
	refusal := "cannot be started on a prompt. " + l.briefAdvice(source, "SESSION")
	return l.plan(source, launch.Plan{Dir: dir, Title: string(source)}, refusal, start)
}

// briefAdvice says how a CLI that takes no history or fork can be given a session's context.
func (l *Library) briefAdvice(source session.Source, name string) string {
	if cli := l.CLI(source); cli.FirstPrompt != nil {
		return fmt.Sprintf(`Start it on a brief with "sa launch %s --to %s"`, name, cli.Source)
	}
	return fmt.Sprintf(`Open it yourself, and have it read the file that "sa brief %s" writes`, name)
}

// plan completes a plan that has its folder and title. refusal follows the CLI's name in
// the error, if it has no such command.
func (l *Library) plan(
	source session.Source, plan launch.Plan, refusal string, argv func(provider.Launcher) []string,
) (launch.Plan, error) {
	p, err := l.providers.Named(source)
	if err != nil {
		return launch.Plan{}, err
	}
	if launcher, ok := p.(provider.Launcher); ok {
		plan.Argv = argv(launcher)
	}
	if plan.Argv == nil {
		return launch.Plan{}, errors.New(p.CLI().Name + " " + refusal)
	}
	if err := l.requireInstalled(p.CLI()); err != nil {
		return launch.Plan{}, err
	}
	if err := host.RequireFolder(plan.Dir); err != nil {
		return launch.Plan{}, fmt.Errorf(`%w, so the session cannot be opened there. `+
			`Move it to one that exists with "sa transfer --target-cwd"`, err)
	}
	plan.Unset = l.SessionVars()
	return plan, nil
}

// requireInstalled fails if a CLI cannot be run. A dry run only warns.
func (l *Library) requireInstalled(cli provider.CLI) error {
	_, err := l.Env.LookPath(cli.Program)
	if err != nil && !l.DryRun() {
		return fmt.Errorf("%w. Install %s, or choose another CLI", err, cli.Name)
	}
	l.warn(err)
	return nil
}
