// Package activity is what the hooks note of the sessions that ran lately: where each
// works, on what request, and which files it changed. With that, a hook learns of other
// sessions at a cost that grows neither with the store nor with their transcripts.
//
// It lies in the cache, and losing it loses only notices. It holds no words of any session,
// which would outlive their transcript. Each session writes files of its own, so there is
// no lock, and one that cannot be parsed counts as empty.
package activity

import (
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
)

// Only the last active sessions are kept, and for as long as the longest limit lasts.
const (
	maxSessions = 40
	maxAge      = 8 * 24 * time.Hour
)

const (
	sessionSuffix = ".session"
	editsSuffix   = ".edits"
)

// Log is the folder of these notes.
type Log struct {
	dir string
	now time.Time
	// list returns the sessions' files as they first were, the last active first.
	list func() []files
}

// In returns the Log of env, for one hook call.
func In(env host.Env) Log {
	dir := filepath.Join(env.CacheDir(), "activity")
	return Log{dir: dir, now: env.Now(), list: sync.OnceValue(func() []files { return listFiles(dir) })}
}

// Session is what is noted of one session.
type Session struct {
	Key       session.Key
	StartedAt time.Time
	// Project, Transcript and Request are as of the last prompt.
	Project, Transcript string
	Request             Request

	// OwesGreeting is set until the model has been told what the user was at the start.
	OwesGreeting bool
	// IsSwitched is set if its work was with another session when the user last typed in it.
	IsSwitched bool
	// LastHandoff is the id of the newest handoff that it need not be told of.
	LastHandoff *int64
	// Searched is how many bytes of its transcript have been searched for a compaction.
	Searched int64
	// Summary is the id of the turn after which it was last reminded.
	Summary string
}

// Request says where to find a prompt in its session's transcript.
type Request struct {
	Hash uint64
	// Offset is the size that the transcript had when the prompt was typed.
	Offset int64
}

// Hash stands in for a text that only needs to be recognised. That of a blank one is 0.
func Hash(text string) uint64 {
	text = strings.TrimSpace(text)
	if text == "" {
		return 0
	}
	return xxhash.Sum64String(text)
}

// pathOf is without a suffix.
func (l Log) pathOf(key session.Key) string {
	return filepath.Join(l.dir, url.QueryEscape(string(key.Source)+"-"+key.ID))
}

// Session returns what is noted of a session, which may be only its key.
func (l Log) Session(key session.Key) Session {
	s := readSession(l.pathOf(key))
	s.Key = key
	return s
}

func readSession(path string) (s Session) {
	if data, err := os.ReadFile(path + sessionSuffix); err == nil {
		_ = json.Unmarshal(data, &s)
	}
	return s
}

// Save notes a session, and that it is active now.
func (l Log) Save(s Session) error {
	data, _ := json.Marshal(s) // it is plain data
	return l.write(l.pathOf(s.Key)+sessionSuffix, os.O_TRUNC, data)
}

func (l Log) write(path string, mode int, data []byte) error {
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return cmp.Or(err, file.Close())
}

// Others returns up to limit of the other sessions that were prompted in a project, the last active first.
func (l Log) Others(self session.Key, project string, limit int) []Session {
	var others []Session
	for _, f := range l.list() {
		if len(others) == limit {
			break
		}
		if s := readSession(f.path); s.Project == project && s.Key != self {
			others = append(others, s)
		}
	}
	return others
}

// files are those of one session.
type files struct {
	path     string // without a suffix
	activeAt time.Time
	hasEdits bool
}

func listFiles(dir string) []files {
	entries, _ := os.ReadDir(dir) // none has been noted yet
	var all []files
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			continue
		}
		suffix := filepath.Ext(entry.Name())
		path := filepath.Join(dir, strings.TrimSuffix(entry.Name(), suffix))
		at := slices.IndexFunc(all, func(f files) bool { return f.path == path })
		if at < 0 {
			at = len(all)
			all = append(all, files{path: path})
		}
		all[at].hasEdits = all[at].hasEdits || suffix == editsSuffix
		if info.ModTime().After(all[at].activeAt) {
			all[at].activeAt = info.ModTime()
		}
	}
	slices.SortFunc(all, func(a, b files) int { return b.activeAt.Compare(a.activeAt) })
	return all
}

// Prune deletes the notes of sessions that are too old or too many.
func (l Log) Prune() {
	for i, f := range l.list() {
		if i >= maxSessions || l.now.Sub(f.activeAt) > maxAge {
			_ = os.Remove(f.path + sessionSuffix) // either may be missing
			_ = os.Remove(f.path + editsSuffix)
		}
	}
}
