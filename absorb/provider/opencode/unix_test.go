//go:build unix

package opencode

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

// withCLI puts a script in the place of the CLI.
func withCLI(t *testing.T, p *Provider, script string) {
	t.Helper()
	p.Env.Vars = append(
		p.Env.Vars,
		"PATH="+filepath.Dir(write(t, t.TempDir(), program, "#!/bin/sh\n"+script))+":/usr/bin:/bin",
	)
}

func TestOddFilesAreSkipped(t *testing.T) {
	p := New(host.At(providertest.Home(t, "testdata/legacy-home")))
	at := func(name string) string { return filepath.Join(p.Home, "storage", name) }
	err := errors.Join(
		syscall.Mkfifo(filepath.Join(p.Home, mainDatabase), 0o600),
		syscall.Mkfifo(at("session/fifo"), 0o600),
		os.Symlink("loop", at("session/loop")),
		syscall.Mkfifo(at("message/"+legacyID+"/msg_fifo.json"), 0o600),
	)
	if err != nil {
		t.Fatal(err)
	}
	wantScan(t, p, 1, "not a regular file")
	read := providertest.Read(t, p, legacyID)
	providertest.Equal(t, "turns and warnings", []int{len(read.Turns), len(read.Warnings)}, []int{3, 1})
}

func TestAReadOnlyStore(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root writes anywhere")
	}
	s := sessionStore(t)
	s.add(prompt, text("one"))
	if err := errors.Join(s.db.Close(), os.Chmod(s.Home, 0o500)); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.Chmod(s.Home, 0o700) }()
	if _, err := s.Import(t.Context(), s.wantOutline("user: one"), ""); err == nil {
		t.Error("the import succeeded")
	}
}

func TestImportHasTheCLIMakeTheDatabase(t *testing.T) {
	made := New(host.At(providertest.Home(t, "testdata/home"))).Home
	p := New(host.At(t.TempDir()))
	if _, err := p.Import(t.Context(), moved(p.Env.Home), ""); !errors.Is(err, host.ErrNotInstalled) {
		t.Errorf("Import = %v, want ErrNotInstalled", err)
	}
	withCLI(t, p, `mkdir -p ~/.local/share && cp -R '`+made+`' ~/.local/share/`)
	(&fixture{Provider: p, t: t}).imported(moved(p.Env.Home))
	wantScan(t, p, 6, "")
}

func TestUnknownTablesAreLeftToTheCLI(t *testing.T) {
	for _, change := range []string{
		"ALTER TABLE session DROP COLUMN path", "ALTER TABLE part ADD COLUMN sequence NOT NULL",
	} {
		s := sessionStore(t)
		cwd := host.Real(t.TempDir())
		s.exec(change)
		withCLI(t, s.Provider, `echo "$2" >> calls; grep -q '"text": "two"' "$3" && [ ! -e broken ]`)
		s.imported(moved(cwd))
		write(t, cwd, "broken", "")
		if _, err := s.Import(t.Context(), moved(cwd), ""); err == nil {
			t.Error("a failed import succeeded")
		}
		calls, _ := os.ReadFile(filepath.Join(cwd, "calls"))
		providertest.Equal(
			t,
			change,
			[]string{string(calls), s.value("SELECT count(*) FROM session")},
			[]string{"import\nimport\nsession\n", "1"},
		)
	}
}

func TestQuestion(t *testing.T) {
	for name, test := range map[string]struct{ script, want string }{
		"answer": {`echo '{"type":"text","part":{"messageID":"a","text":"Let me see."}}'; echo noise
			echo "{\"type\":\"text\",\"part\":{\"messageID\":\"b\",\"text\":\"$(cat)\"}}"`, "Why?"},
		"failure": {`echo '{"type":"error","error":{"data":{"message":"Quota exceeded"}}}'`, "Quota exceeded"},
		"silence": {"true", "no answer"},
		"timeout": {"exec sleep 60", context.DeadlineExceeded.Error()},
	} {
		t.Run(name, func(t *testing.T) {
			s := sampleStore(t, host.At(t.TempDir()))
			withCLI(t, s.Provider, test.script)
			const rows = "SELECT (SELECT count(*) FROM session) || ' ' || (SELECT count(*) FROM message) || ' ' || " +
				"count(*) FROM part"
			before := s.value(rows)
			wait := time.Minute
			if name == "timeout" {
				wait = time.Second
			}
			ctx, cancel := context.WithTimeout(t.Context(), wait)
			defer cancel()
			answer, err := s.Question(
				ctx,
				session.Header{Key: session.Key{ID: fixID}, Path: s.path, Cwd: s.Env.Home},
				"Why?",
			)
			if (err == nil) != (name == "answer") || err == nil && answer != test.want ||
				err != nil && !strings.Contains(err.Error(), test.want) {
				t.Errorf("Question = %q, %v, want %q", answer, err, test.want)
			}
			providertest.Equal(t, "rows", s.value(rows), before)
		})
	}
}
