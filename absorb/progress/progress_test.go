package progress

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"session-absorb/absorb/redact"
	"session-absorb/absorb/redact/redacttest"
	"session-absorb/absorb/session"
)

// story makes a session in /p with a first prompt, and then a turn for each part.
func story(parts ...session.Turn) *session.Session {
	s := &session.Session{Header: session.Header{Cwd: filepath.FromSlash("/p")}}
	s.Turns = append([]session.Turn{prompt()}, parts...)
	for i := range s.Turns {
		s.Turns[i].Number = i + 1
	}
	return s
}

func prompt() session.Turn { return session.Turn{Role: session.User, Text: "Mend it."} }

func calling(call session.Call) session.Turn {
	return session.Turn{Role: session.Assistant, Calls: []session.Call{call}}
}

func command(script string, exit int, output string) session.Turn {
	call := session.Call{Kind: session.CommandTool, Subject: script, Exit: exit, Output: session.Inline(output)}
	call.Status = session.Succeeded
	if exit != 0 {
		call.Status = session.Failed
	}
	return calling(call)
}

func ok(script string) session.Turn { return command(script, 0, "") }

func unanswered(script string) session.Turn {
	return calling(session.Call{Kind: session.CommandTool, Subject: script, Status: session.Unanswered})
}

func changing(operation session.Operation, name string) session.Turn {
	change := session.Change{Path: filepath.Join("/p", name), Operation: operation}
	return calling(session.Call{Kind: session.EditTool, Status: session.Succeeded, Changes: []session.Change{change}})
}

func edit(name string) session.Turn { return changing(session.Modified, name) }

func commit() session.Turn { return command("git commit -am x", 0, "[main abc1234] x") }

func TestRevertedFilesAreNotChanged(t *testing.T) {
	for name, c := range map[string]struct {
		turns             []session.Turn
		changed, reverted string
	}{
		"restore":           {[]session.Turn{edit("a"), edit("b"), ok("git restore a")}, "b", "a"},
		"checkout":          {[]session.Turn{edit("a"), ok("git checkout -- a && go build")}, "", "a"},
		"a folder":          {[]session.Turn{edit("d/a"), edit("b"), ok("cd d && git checkout .")}, "b", "a"},
		"reset":             {[]session.Turn{edit("a"), ok("git add a"), ok("git reset --hard")}, "", "a"},
		"a new file stays":  {[]session.Turn{changing(session.Added, "a"), ok("git restore .")}, "a", ""},
		"staged edits stay": {[]session.Turn{edit("a"), ok("git add -A"), edit("a"), ok("git restore a")}, "a", ""},
		"commits stay": {
			[]session.Turn{edit("a"), commit(), edit("a"), edit("b"), ok("git checkout HEAD -- .")}, "a", "b",
		},
		"not in the commit": {
			[]session.Turn{edit("a"), edit("b"), ok("git add a && git commit -qm x"), ok("git restore .")}, "a", "b",
		},
		"only unstaged":    {[]session.Turn{edit("a"), ok("git restore --staged a")}, "a", ""},
		"it failed":        {[]session.Turn{edit("a"), command("git restore a", 128, "fatal: index.lock")}, "a", ""},
		"edited again":     {[]session.Turn{edit("a"), ok("git restore a"), edit("a")}, "a", ""},
		"another checkout": {[]session.Turn{edit("a"), ok("git -C /q reset --hard")}, "a", ""},
	} {
		p := Of(story(c.turns...), Options{})
		var changed, reverted string
		for _, file := range p.Files {
			changed += filepath.Base(file.Path)
		}
		for _, file := range p.Reverted {
			reverted += filepath.Base(file.Text)
		}
		if changed != c.changed || reverted != c.reverted {
			t.Errorf("%s: changed %q and reverted %q, want %q and %q", name, changed, reverted, c.changed, c.reverted)
		}
	}
}

func TestEveryRouteOfChangeMakesACheckStale(t *testing.T) {
	scripts := []string{"perl -pi -e s/a/b/ a.go", "git apply x.patch", "cargo fmt", "sed -i s/a/b/ *.go", "git restore a.go"}
	for _, script := range scripts {
		p := Of(story(edit("a.go"), ok("go test ./..."), ok(script)), Options{})
		if p.Checks[0].EditsAfter != 1 {
			t.Errorf("after %s: %+v", script, p.Checks)
		}
	}
	p := Of(story(ok("mise run fmt && mise run test")), Options{})
	if p.Checks[0].EditsAfter != 0 || !cmp.Equal(p.UnlistedEdits, []Mention{{2, "mise run fmt"}}) {
		t.Errorf("formatting before the check: %+v", p)
	}
}

func TestWhatIsACheck(t *testing.T) {
	for script, want := range map[string]bool{
		"mise run test": true, "mise exec -- go test ./...": true, "docker compose exec -T app pytest -x": true,
		"dotenv -e .env.ci -- npm test": true, "xvfb-run -a npx playwright test": true, "poe lint": true,
		"hatch run test:unit":         true,
		"nix develop -c cargo clippy": true, `docker run img sh -c 'make check'`: true,
		"bash scripts/run_tests.sh": true,
		"python manage.py test":     true, "python -m pytest": true, "node --test": true, "./test_cart.sh": true,
		"make": true,
		"for d in a b; do (cd $d && go vet); done": true, "pnpm --filter api build": true, "just ci": true,
		"grep -r test .": false, "cat build.go": false, "npm install jest": false, "pip install pytest": false,
		"npm ci":       false,
		"rm -rf build": false, "mkdir test": false, `git commit -m "make test pass"`: false, "which pytest": false,
		"vim tests/a_test.go": false, "go run ./cmd/build": false, "cd /tmp/try && go test": false,
		"ruff format .":                       false,
		"git stash && go test; git stash pop": false,
	} {
		if checks := Of(story(ok(script)), Options{}).Checks; len(checks) == 1 != want {
			t.Errorf("%s: %+v", script, checks)
		}
	}
}

func TestWhichFailuresCount(t *testing.T) {
	red := command("go test ./...", 1, "--- FAIL: TestRetry\nFAIL shop/worker")
	for name, c := range map[string]struct {
		turns []session.Turn
		want  int
	}{
		"it ends red":              {[]session.Turn{ok("go test ./..."), edit("a"), red}, 1},
		"edited and not run again": {[]session.Turn{red, edit("a")}, 1},
		"run again":                {[]session.Turn{red, edit("a"), ok("cd /p && go test ./... 2>&1")}, 0},
		"through a task runner":    {[]session.Turn{red, edit("a"), ok("mise run test")}, 0},
		"the failing test passes":  {[]session.Turn{red, edit("a"), ok("go test -run TestRetry ./worker")}, 0},
		"another test passes":      {[]session.Turn{red, edit("a"), ok("go test ./billing")}, 1},
		"only lint passes":         {[]session.Turn{red, edit("a"), ok("go vet ./..."), commit()}, 1},
		"another language passes":  {[]session.Turn{red, ok("npm test")}, 1},
		"another suite passes": {
			[]session.Turn{command("npm run test:e2e", 1, "1 failed"), ok("npm run test:unit")}, 1,
		},
		"the rerun never ended": {[]session.Turn{red, edit("a"), unanswered("go test ./...")}, 1},
		"the work moved on":     {[]session.Turn{red, edit("a"), prompt(), edit("b"), ok("go test ./billing")}, 0},
		"not installed": {
			[]session.Turn{command("golangci-lint run", 127, "command not found"), ok("mise run test")}, 0,
		},
		"no such task": {
			[]session.Turn{command("npm run lint", 1, `npm error Missing script: "lint"`)}, 0,
		},
		"a pipe hides the exit": {[]session.Turn{command("pytest | tail -3", 0, "== 2 failed, 5 passed ==")}, 1},
		"a pipe hides nothing":  {[]session.Turn{command("pytest | tail -3", 0, "== 0 failed, 5 passed ==")}, 0},
		"grep found no failure": {[]session.Turn{command("go test ./... | grep FAIL", 1, "")}, 0},
		"only the push failed": {
			[]session.Turn{command("go test && git commit -am x && git push", 1,
				"[main abc1234] x\nerror: failed to push")}, 0,
		},
		"a script with no verdict": {[]session.Turn{command("./test_cart.sh && echo fine", 1, "got 190")}, 1},
		"the failed part passes": {
			[]session.Turn{command("make lint && make test", 1, "a.go:1:2: unused"), edit("a"), ok("make lint")}, 0,
		},
		"the other part passes": {
			[]session.Turn{command("make lint && make test", 1, "--- FAIL: TestA"), edit("a"), ok("make lint")}, 1,
		},
		"another command failed": {[]session.Turn{command("./deploy prod", 3, "no route")}, 0},
		"CI is red":              {[]session.Turn{command("gh pr checks", 1, "lint\tfail\t17s\n")}, 1},
		"CI was red before a commit": {
			[]session.Turn{command("gh pr checks", 1, "lint\tfail\t17s\n"), edit("a"), commit()}, 0,
		},
	} {
		if p := Of(story(c.turns...), Options{}); p.FailingChecks() != c.want {
			t.Errorf("%s: %d fail, want %d: %+v", name, p.FailingChecks(), c.want, p.Checks)
		}
	}
}

func TestAnotherCommandsFailureIsShownWhileItIsNews(t *testing.T) {
	failure := command("./deploy prod", 3, "no route")
	if checks := Of(story(failure), Options{}).Checks; len(checks) != 1 || !checks[0].Incidental {
		t.Errorf("in the last request: %+v", checks)
	}
	if checks := Of(story(failure, ok("./deploy staging")), Options{}).Checks; len(checks) != 1 {
		t.Errorf("after another use of the program: %+v", checks)
	}
	for _, next := range []session.Turn{ok("./deploy prod"), ok("./deploy prod --retry"), prompt()} {
		if checks := Of(story(failure, next), Options{}).Checks; len(checks) != 0 {
			t.Errorf("after %+v: %+v", next, checks)
		}
	}
}

func TestGitIsReadFromOutput(t *testing.T) {
	recorded := func(branch string) session.Turn { return session.Turn{Role: session.Assistant, Branch: branch} }
	first := command(`git commit -m "One"`, 0, "[fix (root-commit) 1111111] One\n 1 file changed")
	for name, c := range map[string]struct {
		turns []session.Turn
		want  Git
	}{
		"a switch after the CLI's record": {
			[]session.Turn{recorded("main"), ok("git switch -q -c fix"), recorded("main")}, Git{Branch: "fix"}},
		"a switch outside the session": {
			[]session.Turn{command("git checkout fix", 0, "Switched to branch 'fix'"), recorded("main")},
			Git{Branch: "main"}},
		"a switch that failed": {
			[]session.Turn{recorded("main"), command("git checkout -b fix | cat", 0, "fatal: exists")},
			Git{Branch: "main"}},
		"a look into another checkout": {
			[]session.Turn{command("git status -sb", 0, "## fix...origin/fix"),
				command("git -C /q status", 0, "On branch main")},
			Git{Branch: "fix"}},
		"commit, push, commit": {
			[]session.Turn{first, command("git push -u origin fix", 0, " * [new branch]  fix -> fix"),
				ok("git commit -qam Two")},
			Git{Branch: "fix", Commits: []Commit{{"", "Two", 4}, {"1111111", "One", 2}}, CommitCount: 2,
				Push: &Push{"fix", 3}, Unpushed: 1}},
		"a refused push": {
			[]session.Turn{first, command("git push | tail", 0, " ! [rejected] fix -> fix (fetch first)")},
			Git{Branch: "fix", Commits: []Commit{{"1111111", "One", 2}}, CommitCount: 1, Unpushed: 1}},
		"a quiet commit and its log": {
			[]session.Turn{command("git commit -qm One && git log --oneline -2", 0,
				"2222222 (HEAD -> fix) One\n0000000 Old")},
			Git{Commits: []Commit{{"2222222", "One", 2}}, CommitCount: 1, Unpushed: 1}},
		"an amended commit": {
			[]session.Turn{first, command("git commit --amend --no-edit", 0, "[fix 3333333] One")},
			Git{Branch: "fix", Commits: []Commit{{"3333333", "One", 3}}, CommitCount: 1, Unpushed: 1}},
		"a commit that was not reached": {
			[]session.Turn{command("git add x && git commit -m x && git push", 1, "ignored")}, Git{},
		},
		"a commit taken back": {
			[]session.Turn{first, ok("git reset --soft HEAD~1")}, Git{Branch: "fix", Commits: []Commit{}},
		},
		"a commit by someone else": {
			[]session.Turn{command("git log --oneline", 0, "4444444 Theirs"),
				command("git log --oneline other", 0, "5555555 No")},
			Git{Head: &Commit{"4444444", "Theirs", 2}}},
		"text that only looks like a commit": {
			[]session.Turn{command("git show x:notes", 0, "[fix 1111111] One")}, Git{},
		},
		"a conflict": {
			[]session.Turn{command("git rebase main", 1, "Rebasing (1/2)\rCONFLICT (content): a")}, Git{ConflictAt: 2}},
		"a conflict given up": {
			[]session.Turn{command("git rebase main", 1, "CONFLICT (content): a"), ok("git rebase --abort")}, Git{}},
		"a stash": {
			[]session.Turn{command("git stash", 0, "Saved working directory and index state")}, Git{StashAt: 2},
		},
		"a pull request": {
			[]session.Turn{command(`gh pr create --title "Fix it"`, 0, "https://example.com/o/r/pull/7"),
				ok("gh pr merge --squash")},
			Git{PullRequests: []PullRequest{{"7", "https://example.com/o/r/pull/7", "Fix it", Merged, 3}}}},
	} {
		if diff := cmp.Diff(c.want, Of(story(c.turns...), Options{}).Git); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestOnlyTheLastRequestHasRunningCalls(t *testing.T) {
	p := Of(story(unanswered("npm run dev"), prompt(), ok("ls"), unanswered("git push")), Options{})
	if !cmp.Equal(p.Running, []Mention{{5, "git push"}}) || p.Git.Push != nil {
		t.Errorf("%+v", p)
	}
}

func TestOutcomesThatAreNotRecordedAreNotGuessed(t *testing.T) {
	s := story(edit("a"), ok("go test ./... && git commit -am x"))
	s.Turns[1].Calls[0].Status = session.Unknown
	s.Turns[2].Calls[0].Status = session.Unknown
	p := Of(s, Options{})
	if !p.OutcomesUnknown || len(p.Files) != 1 || p.Checks[0].Result != Unrecorded || p.Git.CommitCount != 0 {
		t.Errorf("%+v", p)
	}
}

func TestNoSecretSurvivesACut(t *testing.T) {
	for _, secret := range redacttest.Secrets() {
		for pad := 150; pad < maxLine; pad += 9 {
			text := strings.Repeat("x", pad) + " " + secret.Text
			s := story(command("git commit -m x", 0, "[main abc1234] "+text),
				command("make test # "+text, 1, "error "+text),
				unanswered(text), calling(session.Call{Detail: &session.Detail{Plan: text}}))
			out := fmt.Sprintf("%v", *Of(s, Options{Masker: redact.New()}))
			if leaks := redacttest.Leaks(out); len(leaks) > 0 {
				t.Fatalf("after %d characters: %v", pad, leaks)
			}
		}
	}
}

func FuzzOf(f *testing.F) {
	f.Add("git -C a commit --amend && git log; git push", "[b 1234567] c\n 1234567..89abcde b -> b", 0)
	f.Add("X=a; for i in $X; do mise run test | tee $i; done; gh pr merge; git reset HEAD~9", "FAIL", 1)
	f.Fuzz(func(t *testing.T, script, output string, exit int) {
		p := Of(story(edit("a"), command(script, exit, output), command(script, 0, output)), Options{})
		encoded, err := json.Marshal(p)
		if err != nil || p.Git.Unpushed < 0 ||
			strings.Contains(string(encoded), `\u001b`) && !strings.Contains(script+output, "u001b") {
			t.Errorf("%s: %v", encoded, err)
		}
	})
}

func TestAFileThatCameBackIsModified(t *testing.T) {
	path := filepath.Join("/p", "a.go")
	read := calling(session.Call{Kind: session.ReadTool, Status: session.Succeeded, Subject: path})
	for name, s := range map[string]*session.Session{
		"replaced by a new file": story(changing(session.Added, "b.go"), ok("rm a.go && mv b.go a.go")),
		"read afterwards":        story(ok("rm a.go"), ok("./generate"), read),
	} {
		if files := Of(s, Options{}).Files; len(files) != 1 || files[0].Operation != session.Modified {
			t.Errorf("%s: %+v", name, files)
		}
	}
}

func TestWorkThatLandedElsewhereIsNotGivenUp(t *testing.T) {
	mistyped := changing(session.Modified, "../q/b.go")
	mistyped.Calls[0].Status = session.Failed
	p := Of(story(edit("a.go"), changing(session.Added, "../other-checkout/a.go"), ok("git restore a.go"),
		mistyped, edit("b.go")), Options{})
	if len(p.Reverted)+len(p.FailedEdits) > 0 {
		t.Errorf("reverted %v, failed %v", p.Reverted, p.FailedEdits)
	}
}

func TestAPullRequestKeepsTheTurnOfItsAction(t *testing.T) {
	opened := command("gh pr create", 0, "https://example.com/o/r/pull/7")
	for want, later := range map[string]session.Turn{
		"opened t2":  ok("gh pr edit 7 --body x"),
		"merged t3":  command("gh pr view 7 --json state", 0, `{"state":"MERGED"}`),
		"opened t2 ": command("gh pr view 6 && gh pr view 7", 0, "MERGED\nOPEN"),
	} {
		request := Of(story(opened, later), Options{}).Git.PullRequests[0]
		if got := fmt.Sprintf("%s t%d", request.Action, request.Turn); got != strings.TrimSpace(want) {
			t.Errorf("after %s: %s", later.Calls[0].Subject, got)
		}
	}
}

func TestAVersionIsNoCheckAndGitsFilesAreNoEdits(t *testing.T) {
	checks := Of(story(ok("go test ./..."), ok("golangci-lint version"), ok("rm .git/index.lock")), Options{}).Checks
	if len(checks) != 1 || checks[0].EditsAfter != 0 {
		t.Errorf("%+v", checks)
	}
}

func TestALongRunningScriptKeepsItsEnd(t *testing.T) {
	script := "git commit -m '" + strings.Repeat("word ", 100) + "' && git push"
	text := Of(story(unanswered(script)), Options{}).Running[0].Text
	if !strings.HasPrefix(text, "git commit") || !strings.HasSuffix(text, "git push") || len(text) >= len(script) {
		t.Error(text)
	}
}
