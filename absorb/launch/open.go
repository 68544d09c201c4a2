package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"session-absorb/absorb/host"
)

const (
	// startTimeout leaves time for a terminal's cold start.
	startTimeout = 20 * time.Second
	// consentTimeout leaves time to read macOS's dialog, within the two minutes that an agent gives a command.
	consentTimeout = 110 * time.Second
)

var errNotStarted = errors.New("it did not run the command that it was given")

// open asks the terminal for a window, and waits until the plan has started there.
func (t terminal) open(ctx context.Context, env host.Env, p Plan) (where string, err error) {
	folder, err := env.MakeTempDir()
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	p.Title = plainTitle(cmp.Or(p.Title, filepath.Base(p.Argv[0])))
	s, err := newStarter(folder, env, p)
	if err != nil {
		return "", err
	}
	defer s.withdraw()

	// A pipe would break under a terminal that outlives this process.
	output, err := os.Create(filepath.Join(folder, "output"))
	if err != nil {
		return "", err
	}
	defer func() { _ = output.Close() }()
	cmd, err := env.Command(context.WithoutCancel(ctx), t.argv(window{env, p.Title, s.argv})...)
	if err != nil {
		return "", err
	}
	cmd.Stdout = output
	cmd.Stderr = output
	cmd.SysProcAttr = host.Detached()
	if err := cmd.Start(); err != nil {
		return "", err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()

	ctx, cancel := context.WithTimeout(ctx, t.timeout())
	defer cancel()
	return t.await(ctx, s, exited, output.Name())
}

func (t terminal) timeout() time.Duration {
	if t.asksConsent {
		return consentTimeout
	}
	return startTimeout
}

// await waits for the starter to run. Some terminals' commands exit before their
// window is up; others last as long as it does.
func (t terminal) await(ctx context.Context, s starter, exited <-chan error, output string) (where string, err error) {
	for started := s.started; started != nil || t.printsPlace && exited != nil; {
		select {
		case err := <-started:
			if err != nil {
				return "", err
			}
			started = nil
		case err := <-exited:
			switch {
			case err == nil:
				exited = nil
			case started == nil || s.startsSoon():
				return t.place, nil
			default:
				return "", errors.New(cmp.Or(lastLine(output), err.Error()))
			}
		case <-ctx.Done():
			if started == nil {
				return t.place, nil
			}
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				return "", errNotStarted
			}
			return "", ctx.Err()
		}
	}
	if t.printsPlace {
		return strings.TrimSpace(t.place + " " + lastLine(output)), nil
	}
	return t.place, nil
}

// A starter is a command that runs the plan, once.
type starter struct {
	argv     []string
	started  <-chan error // receives when the command has the plan
	withdraw func()       // after this the command runs nothing
}

// startsSoon decides a race: a terminal that ran the plan may exit with the
// plan's own failure before the news of its start has arrived.
func (s starter) startsSoon() bool {
	select {
	case err := <-s.started:
		return err == nil
	case <-time.After(50 * time.Millisecond):
		return false
	}
}

// lastLine returns the last thing that a terminal's command said.
func lastLine(path string) string {
	said, _ := os.ReadFile(path) // without it, the exit status is reported
	text := strings.TrimSpace(string(said))
	return strings.TrimFunc(fmt.Sprintf("%.300s", text[strings.LastIndexByte(text, '\n')+1:]), unicode.IsControl)
}

// plainTitle drops what some terminal would act on: tmux expands #, Windows
// Terminal splits at a semicolon, and a leading dash reads as a flag.
func plainTitle(title string) string {
	words := strings.FieldsFunc(title, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.So) && !strings.ContainsRune("-_.,:/[]", r)
	})
	return cmp.Or(strings.TrimSpace(fmt.Sprintf("%.40s", strings.TrimLeft(strings.Join(words, " "), "- "))), "session")
}
