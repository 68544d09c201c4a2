package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ulikunitz/xz"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/all"
	"session-absorb/absorb/session"
)

// labelled is a session, with what a successor must and must not be told of it.
type labelled struct {
	Name      string
	Repo      string
	CLI       session.Source
	Facts     []label
	Stale     []label
	Questions []label

	*session.Session `json:"-"`
	examples         []example
}

// label is found in a text that matches Any, and none of Unless.
type label struct {
	Question    string
	Any, Unless []pattern
}

type pattern struct{ *regexp.Regexp }

func (p *pattern) UnmarshalText(text []byte) (err error) {
	p.Regexp, err = regexp.Compile("(?i)" + string(text))
	return err
}

// isIn takes text that plain has returned.
func (l label) isIn(text string) bool {
	matches := func(p pattern) bool { return p.MatchString(text) }
	return slices.ContainsFunc(l.Any, matches) && !slices.ContainsFunc(l.Unless, matches)
}

// plain drops the markup that labels ignore.
func plain(text string) string {
	text = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "*", "", "`", "").Replace(text)
	return strings.Join(strings.Fields(text), " ")
}

func load(folder, scratch string) ([]*labelled, error) {
	path := filepath.Join(folder, "facts.json")
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct{ Sessions []*labelled }
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(file.Sessions) == 0 {
		return nil, fmt.Errorf("%s lists no sessions", path)
	}
	providers := all.Providers(host.At(scratch))
	for _, s := range file.Sessions {
		if err := s.read(providers, folder, scratch); err != nil {
			return nil, fmt.Errorf("session %s: %w", s.Name, err)
		}
		s.examples = examplesOf(s)
	}
	return file.Sessions, nil
}

func (l *labelled) read(providers []provider.Provider, folder, scratch string) error {
	reader := slices.IndexFunc(providers, func(p provider.Provider) bool { return p.CLI().Source == l.CLI })
	if reader < 0 {
		return fmt.Errorf("no CLI is called %q", l.CLI)
	}
	path := filepath.Join(folder, l.Name+".jsonl")
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		packed := path + ".xz"
		path = filepath.Join(scratch, filepath.Base(path))
		if err := unpack(packed, path); err != nil {
			return err
		}
	}
	var err error
	l.Session, err = providers[reader].Read(provider.Ref{Key: session.Key{Source: l.CLI, ID: l.Name}, Path: path})
	return err
}

func unpack(from, to string) error {
	packed, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	reader, err := xz.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	text, err := io.ReadAll(reader)
	if err != nil {
		return err
	}
	return os.WriteFile(to, text, 0o600)
}
