package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"
)

// A dashboard is a running "sa web" that has sent its first board.
type dashboard struct {
	url, version string
	board        []byte
	firstWait    time.Duration
}

func (b *bench) webJobs() []job {
	visit := func(name string, limit target, want string, use func(*dashboard) ([]byte, time.Duration, error)) job {
		return job{name: "`web`, " + name, first: b.listed, target: limit, call: call{argv: sa("web", "--no-open"), want: []string{want}, talk: visiting(use)}}
	}
	small := b.probes[0]
	start := visit("start, list and stop", target{}, small.ID, func(d *dashboard) ([]byte, time.Duration, error) { return d.board, d.firstWait, nil })
	idle := visit("idle with a page open", target{idle: 1, baseline: &start}, "unchanged", func(d *dashboard) ([]byte, time.Duration, error) {
		return d.watch(time.Duration(b.runs) * 3 * time.Second)
	})
	idle.cold = true
	jobs := []job{
		visit("the list", target{wait: 50 * time.Millisecond}, small.ID, func(d *dashboard) ([]byte, time.Duration, error) {
			time.Sleep(2 * time.Second) // so that the answer has to check the disk first
			_, wait, err := d.get(context.Background(), "board")
			return d.board, wait, err
		}),
		visit("a change shows", target{wait: 2 * time.Second}, small.ID, func(d *dashboard) ([]byte, time.Duration, error) {
			// Just after a check is the worst time for it.
			err := os.Chtimes(small.Path, time.Time{}, time.Now())
			_, wait, failure := d.get(context.Background(), "board?after="+d.version)
			return d.board, wait, cmp.Or(err, failure)
		}),
		start, idle,
	}
	for _, probe := range b.probes {
		if probe.Probe == b.probes[len(b.probes)-1].Probe {
			path := fmt.Sprintf("sessions/%s/%s", probe.Source, probe.ID)
			jobs = append(jobs, visit(fmt.Sprintf("open a session, %s, %s", probe.Source, sizeOf(probe)), target{wait: time.Second}, `"role"`, func(d *dashboard) ([]byte, time.Duration, error) {
				_, first, err := d.get(context.Background(), path)
				turns, second, failure := d.get(context.Background(), path+"/turns")
				return turns, first + second, cmp.Or(err, failure)
			}))
		}
	}
	return jobs
}

// visiting starts a dashboard, loads its board as a page does, uses it and stops it.
func visiting(use func(*dashboard) ([]byte, time.Duration, error)) talk {
	return func(cmd *exec.Cmd) ([]byte, time.Duration, error) {
		stdout, err := cmd.StdoutPipe()
		if err = cmp.Or(err, cmd.Start()); err != nil {
			return nil, 0, err
		}
		url, err := bufio.NewReader(stdout).ReadString('\n')
		if err != nil {
			return nil, 0, err
		}
		d := &dashboard{url: strings.TrimSpace(url)}
		if _, d.firstWait, err = d.get(context.Background(), "board"); err != nil {
			return nil, 0, err
		}
		output, wait, err := use(d)
		return output, wait, cmp.Or(err, cmd.Process.Signal(os.Interrupt))
	}
}

// errNoNews is the answer to a page that has waited long for a change.
var errNoNews = errors.New("the dashboard saw no change")

func (d *dashboard) get(ctx context.Context, path string) (body []byte, wait time.Duration, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.url+"api/"+path, nil)
	if err != nil {
		return nil, 0, err
	}
	start := time.Now()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, 0, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	switch version := response.Header.Get("Board-Version"); {
	case response.StatusCode == http.StatusNoContent:
		err = errNoNews
	case response.StatusCode != http.StatusOK:
		err = fmt.Errorf("%s: %s %s", path, response.Status, body)
	case version != "":
		d.version, d.board = version, body
	}
	return body, time.Since(start), err
}

// watch waits for changes as an open page does, of which there must be none.
func (d *dashboard) watch(length time.Duration) ([]byte, time.Duration, error) {
	ctx, cancel := context.WithTimeout(context.Background(), length)
	defer cancel()
	for {
		if _, _, err := d.get(ctx, "board?after="+d.version); ctx.Err() != nil {
			return []byte("unchanged"), 0, nil
		} else if !errors.Is(err, errNoNews) {
			return []byte("changed"), 0, err
		}
	}
}
