package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/creack/pty"
	"github.com/tidwall/gjson"
)

func (b *bench) pickerJobs() []job {
	var alias string // of a session that the first frame shows
	first := func(ctx context.Context) error {
		_, output, err := b.runCall(ctx, call{argv: sa("list", "--limit", "1", "--json"), want: []string{"alias_code"}})
		alias = gjson.GetBytes(output, "0.alias_code").Str
		return err
	}
	picking := func(name string, limit time.Duration, use func(*screen) (time.Duration, error)) job {
		// Leaving without a choice is status 1.
		c := call{argv: sa(), talk: atScreen(use), want: []string{"Filter"}, status: 1}
		return job{name: "Picker: " + name, call: c, first: first, target: target{wait: limit}}
	}
	return []job{
		picking("the first frame", 50*time.Millisecond, func(s *screen) (time.Duration, error) { return s.await(alias) }),
		picking("a keystroke", 16*time.Millisecond, func(s *screen) (time.Duration, error) {
			if _, err := s.await(alias); err != nil {
				return 0, err
			}
			s.settle()
			if err := s.press("é"); err != nil { // a letter that only this key can have drawn
				return 0, err
			}
			return s.await("é")
		}),
	}
}

// A screen is the user's end of a terminal.
type screen struct {
	keyboard *os.File
	drawn    chan []byte
	all      []byte
	seen     int       // how much of all came before the last key
	since    time.Time // of the start, or the last key
}

// atScreen starts a program in a terminal, uses it and leaves with Ctrl-C.
func atScreen(use func(*screen) (time.Duration, error)) talk {
	return func(cmd *exec.Cmd) ([]byte, time.Duration, error) {
		cmd.Stderr = nil
		s := &screen{drawn: make(chan []byte, 1024), since: time.Now()}
		var err error
		if s.keyboard, err = pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 140}); err != nil {
			return nil, 0, err
		}
		go s.read()
		wait, err := use(s)
		err = errors.Join(err, s.press("\x03"))
		for s.next(10 * time.Second) {
		}
		return s.all, wait, errors.Join(err, s.keyboard.Close())
	}
}

func (s *screen) read() {
	defer close(s.drawn)
	for buffer := make([]byte, 64<<10); ; {
		size, err := s.keyboard.Read(buffer)
		if err != nil {
			return
		}
		s.drawn <- bytes.Clone(buffer[:size])
	}
}

// next reports whether more was drawn within the limit.
func (s *screen) next(limit time.Duration) bool {
	select {
	case more, open := <-s.drawn:
		s.all = append(s.all, more...)
		return open
	case <-time.After(limit):
		return false
	}
}

// settle waits until the picker has stopped loading.
func (s *screen) settle() {
	for s.next(500 * time.Millisecond) {
	}
}

func (s *screen) press(key string) error {
	s.seen, s.since = len(s.all), time.Now()
	_, err := s.keyboard.WriteString(key)
	return err
}

// await returns how long it took for text to be drawn.
func (s *screen) await(text string) (time.Duration, error) {
	for !bytes.Contains(s.all[s.seen:], []byte(text)) {
		if !s.next(30 * time.Second) {
			return 0, fmt.Errorf("drew %.300q, without %q", s.all[s.seen:], text)
		}
	}
	return time.Since(s.since), nil
}
