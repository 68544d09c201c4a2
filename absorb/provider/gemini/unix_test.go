//go:build unix

package gemini

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func TestOddFilesAreSkipped(t *testing.T) {
	p := chat(t, user("u", "one"))
	at := func(name string) string { return filepath.Join(p.Home, "tmp", name) }
	err := errors.Join(
		os.Remove(at("shop/"+marker)),
		syscall.Mkfifo(at("shop/"+marker), 0o600),
		syscall.Mkfifo(at("fifo"), 0o600),
		syscall.Mkfifo(
			at("shop/chats/session-fifo.jsonl"),
			0o600,
		),
		os.Mkdir(at("shop/chats/session-folder.jsonl"), 0o700),
		os.Symlink(
			"session-loop.jsonl",
			at("shop/chats/session-loop.jsonl"),
		),
		os.Mkdir(at("piped"), 0o700),
		syscall.Mkfifo(at("piped/chats"), 0o600),
	)
	if err != nil {
		t.Fatal(err)
	}
	if refs, err := p.Scan(); len(refs) != 1 || err != nil {
		t.Errorf("Scan = %v, %v", refs, err)
	}
	wantOutline(t, read(t, p), "user: one")
}

func TestAReadOnlyStore(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root writes anywhere")
	}
	p := chat(t, user("u", "one"))
	chats := filepath.Join(p.Env.Home, filepath.Dir(testFile))
	if err := os.Chmod(chats, 0o500); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.Chmod(chats, 0o700) }()
	s := read(t, p)
	if _, err := p.Import(t.Context(), s, ""); !errors.Is(err, os.ErrPermission) {
		t.Errorf("Import = %v, want a permission error", err)
	}
}

// withCLI puts a script in the place of the CLI, and returns its TMPDIR.
func withCLI(t *testing.T, p *Provider, script string) string {
	t.Helper()
	path := write(t, t.TempDir(), program, "#!/bin/sh", script)
	tmp := t.TempDir()
	if err := os.Chmod(path, 0o700); err != nil {
		t.Fatal(err)
	}
	p.Env.Vars = append(p.Env.Vars, "PATH="+filepath.Dir(path)+":/usr/bin:/bin", "TMPDIR="+tmp)
	return tmp
}

func TestQuestion(t *testing.T) {
	for name, test := range map[string]struct{ script, want string }{
		"answer": {`cd "$GEMINI_CLI_HOME/.gemini" && grep -q deny policies/* &&
			grep -q selectedType settings.json && ! grep -q hooks settings.json &&
			[ ! -e tmp ] && mkdir tmp && [ -f "$3" ] && echo "{\"response\": \"$(cat oauth_creds.json) $(cat)\"}"`,
			"signed in Question: /why"},
		"failure": {"echo 'Quota exceeded' >&2; exit 1", "Quota exceeded"},
		"silence": {"echo '{}'", "no answer"},
		"timeout": {"exec sleep 60", context.DeadlineExceeded.Error()},
	} {
		t.Run(name, func(t *testing.T) {
			p := chat(t, user("u", "one"))
			tmp := withCLI(t, p, test.script)
			write(t, p.Home, "settings.json", `{"security":{"auth":{"selectedType":"x"}},"hooks":{}} // mine`)
			credentials := write(t, p.Home, "oauth_creds.json", "signed in")
			wait := time.Minute
			if name == "timeout" {
				wait = 100 * time.Millisecond
			}
			ctx, cancel := context.WithTimeout(t.Context(), wait)
			defer cancel()
			answer, err := p.Question(ctx, read(t, p).Header, "/why")
			if (err == nil) != (name == "answer") || err == nil && answer != test.want ||
				err != nil && !strings.Contains(err.Error(), test.want) {
				t.Errorf("Question = %q, %v, want %q", answer, err, test.want)
			}
			left, _ := list(tmp)
			providertest.Equal(t, "left behind", []any{len(left), smallFile(credentials)}, []any{0, "signed in"})
		})
	}
}

func TestLaunching(t *testing.T) {
	const prompt = `-x 'it' "$(touch x)"`
	p := chat(t)
	h := session.Header{Key: session.Key{ID: testID}, Path: "/a b/session.jsonl"}
	withCLI(t, p, `printf '[%s]' "$@"`)
	for want, argv := range map[string][]string{
		"[--prompt-interactive=" + prompt + "]":                                       p.Start(prompt),
		"[--resume][" + testID + "]":                                                  p.Resume(h),
		"[--session-file][" + h.Path + "]":                                            p.Fork(h, ""),
		"[--session-file][" + h.Path + "][--prompt=" + prompt + "][--resume][latest]": p.Fork(h, prompt),
	} {
		cmd, err := p.Env.Command(t.Context(), argv...)
		if err != nil {
			t.Fatal(err)
		}
		out, err := cmd.Output()
		providertest.Equal(t, "arguments", []any{string(out), err}, []any{want, nil})
	}
}
