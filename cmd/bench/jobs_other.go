package main

import "context"

// otherJobs have no target, and run on the smallest session only.
func (b *bench) otherJobs() []job {
	probe := b.probes[0]
	other := func(name, want string, args ...string) job {
		return job{name: name, call: call{argv: sa(args...), want: []string{want}}, first: b.listed}
	}
	copying := func(name string, c call) job { return job{name: name, call: c, first: b.listed, after: b.removeCopy} }
	return []job{
		other("`--version`", "version", "--version"),
		other("`show --turn all`", probe.ID, "show", probe.ID, "--turn", "all", "--json"),
		other("`init`", probe.ID, "init", "--session", probe.ID, "--json"),
		other("`brief`", "briefs", "brief", probe.ID, "--question", question(probe)),
		other("`launch --dry-run`", probe.ID, "launch", probe.ID, "--dry-run"),
		other("`resume --dry-run`", probe.ID, "resume", probe.ID, "--dry-run"),
		other("`fork-myself --dry-run`", probe.ID, "fork-myself", "--self", probe.ID, "--dry-run"),
		copying("`transfer --to gemini`", b.transferring(probe, "gemini")),
		copying("`switch`", call{argv: sa("switch", "codex", "--self", probe.ID, "--target-cwd", b.workspace, "--json"), want: []string{`"resume"`}}),
		other("`chat`", "1", "chat", "absorb"),
		other("`completion`", "complete", "completion", "bash"),
		other("`install --dry-run`", "skills", "install", "--dry-run"),
		// It rightly finds that nobody has trusted the hooks in Codex.
		{name: "`doctor`", call: call{argv: sa("doctor"), want: []string{"skills:", "transcripts:"}, status: 2}, first: b.installed},
	}
}

func (b *bench) installed(ctx context.Context) error {
	return b.do(ctx, call{argv: sa("install"), want: []string{"skills"}})
}
