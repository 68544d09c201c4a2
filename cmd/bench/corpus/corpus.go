// Package corpus writes a synthetic store of sessions, in the shapes that the agents write
// today: with their prompt records and duplicates, subagents, compaction and chained rollouts.
//
// [Write] fills a home folder and returns what a correct reader must find there.
// [Grow] adds to a session, as a running CLI would. The same Options and home
// give the same transcripts.
package corpus

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"session-absorb/absorb/session"
)

// Options say what to write.
type Options struct {
	Seed uint64
	// Sessions is the number of ordinary sessions, and Bytes roughly their total
	// size. Most are small and a few are large; none is under about 10 KB.
	Sessions int
	Bytes    int64
	// Probes adds a session of each of these sizes for each CLI.
	Probes []int64
	// Sources limits the CLIs; nil means all.
	Sources []session.Source
	// Now is when the newest session ended. The others lie in the 28 days before.
	Now time.Time
}

// Needle is a phrase that occurs only in the sessions marked HasNeedle.
const Needle = "wombat sextant recalibration"

// A Store lists the top-level sessions in a home folder, probes first.
type Store struct {
	Sessions []Session
}

// A Session is one written session and the facts about it.
type Session struct {
	session.Key
	Cwd   string
	Path  string // its latest file, or its database
	Bytes int64  // of all its records, subagents aside
	Probe int64  // the size that was asked for; 0 for an ordinary session

	Title       string
	Prompts     int
	Calls       int
	Subagents   int
	Compactions int
	Rewinds     int
	LastPrompt  string
	LastEdited  string
	HasNeedle   bool
}

// A format is one CLI's way of keeping sessions.
type format interface {
	// create starts a session, and sets its ID and Path.
	create(d *draft) (transcript, error)
	// reopen continues one.
	reopen(d *draft) (transcript, error)
	// close writes whatever the CLI keeps beside its transcripts.
	close() error
}

// A cli is a format and how much of a store it takes up.
type cli struct {
	source session.Source
	share  int
	open   func(home string) (format, error)
}

var clis = [...]cli{
	{"claude", 8, openClaude},
	{"codex", 5, openCodex},
	{"gemini", 1, openGemini},
	{"opencode", 1, openOpenCode},
	{"copilot", 1, openCopilot},
	{"pi", 1, openPi},
	{"qwen", 1, openQwen},
	{"cline", 1, openCline},
	{"cursor", 1, openCursor},
	{"antigravity", 1, openAntigravity},
	{"kiro", 1, openKiro},
}

// Write fills home, which must hold no store yet.
func Write(home string, options Options) (store *Store, err error) {
	if options.Sessions < 0 || options.Bytes < 0 {
		return nil, errors.New("the number and size of sessions cannot be negative")
	}
	for _, folder := range Folders() {
		if _, err := os.Lstat(filepath.Join(home, folder)); err == nil {
			return nil, fmt.Errorf("%s already holds sessions. Choose an empty folder", home)
		}
	}
	if options.Now.IsZero() {
		options.Now = time.Now()
	}
	formats := map[session.Source]format{}
	defer func() {
		for _, f := range formats {
			err = errors.Join(err, f.close())
		}
	}()
	chosen, err := choose(options.Sources)
	if err != nil {
		return nil, err
	}
	for _, c := range chosen {
		f, err := c.open(home)
		if err != nil {
			return nil, err
		}
		formats[c.source] = f
	}
	store = &Store{}
	for _, d := range plan(home, options, chosen) {
		if err := os.MkdirAll(d.Cwd, 0o700); err != nil {
			return nil, err
		}
		t, err := formats[d.Source].create(d)
		if err != nil {
			return nil, err
		}
		d.converse(t)
		if err := t.close(); err != nil {
			return nil, err
		}
		store.Sessions = append(store.Sessions, d.Session)
	}
	return store, nil
}

// Sources lists the CLIs whose sessions can be written.
func Sources() []session.Source {
	var sources []session.Source
	for _, c := range clis {
		sources = append(sources, c.source)
	}
	return sources
}

// Folders names the places below a home folder that hold sessions.
func Folders() []string {
	return []string{
		".claude/projects", ".claude/sessions",
		".codex/sessions", ".codex/archived_sessions", ".codex/session_index.jsonl",
		".codex/state_5.sqlite", ".codex/state_5.sqlite-wal",
		".gemini/tmp", ".gemini/projects.json",
		".local/share/opencode/opencode.db", ".local/share/opencode/opencode.db-wal", ".local/share/opencode/storage",
		".copilot/session-state", ".pi/agent/sessions", ".qwen/projects",
		".cline/data/sessions", ".gemini/antigravity-cli", ".kiro/sessions",
		".cursor/projects", cursorDatabase, cursorDatabase + "-wal",
	}
}

// Grow adds a prompt and its reply to a session in home. It needs only the
// session's Key, Cwd and Path. Different sessions may grow at once.
func Grow(home string, s *Session, prompt string) error {
	chosen, err := choose([]session.Source{s.Source})
	if err != nil {
		return err
	}
	f, err := chosen[0].open(home)
	if err != nil {
		return err
	}
	d := &draft{Session: *s, clock: time.Now(), text: newText(rand.Uint64(), 0)}
	t, err := f.reopen(d)
	if err != nil {
		return errors.Join(err, f.close())
	}
	d.ask(t, prompt)
	t.reply("Noted.")
	err = errors.Join(t.close(), f.close())
	*s = d.Session
	return err
}

func choose(sources []session.Source) (chosen []cli, err error) {
	if sources == nil {
		return clis[:], nil
	}
	for _, source := range sources {
		i := slices.IndexFunc(clis[:], func(c cli) bool { return c.source == source })
		if i < 0 {
			return nil, fmt.Errorf("cannot write sessions of %q", source)
		}
		chosen = append(chosen, clis[i])
	}
	return chosen, nil
}

// plan decides each session's CLI, project, size and age.
func plan(home string, options Options, chosen []cli) (drafts []*draft) {
	random := rand.New(rand.NewPCG(options.Seed, 0))
	add := func(source session.Source, project int, size int64, age time.Duration) *draft {
		d := &draft{size: size, text: newText(options.Seed, uint64(len(drafts)+1))}
		d.Source = source
		d.Cwd = filepath.Join(home, "work", projectName(project))
		d.Title = d.text.title()
		d.end = options.Now.Add(-age).UTC()
		d.clock = d.end.Add(-d.length())
		drafts = append(drafts, d)
		return d
	}
	for _, size := range options.Probes {
		for _, c := range chosen {
			// Probes are old, so that no command takes one for the latest session.
			add(c.source, 0, size, 24*time.Hour+time.Duration(len(drafts))*time.Minute).Probe = size
		}
	}

	weights := make([]float64, options.Sessions)
	total := 0.0
	for i := range weights {
		weights[i] = math.Exp(0.9 * random.NormFloat64())
		total += weights[i]
	}
	turns := takeTurns(chosen)
	const needles = 5
	for i, weight := range weights {
		project := int(math.Pow(random.Float64(), 2) * math.Sqrt(float64(options.Sessions)))
		if i < len(chosen) {
			project = 0
		}
		age := 28 * 24 * time.Hour / time.Duration(options.Sessions) * time.Duration(i)
		d := add(turns[i%len(turns)], project, int64(weight/total*float64(options.Bytes)), age)
		d.HasNeedle = i < needles
	}
	return drafts
}

// takeTurns deals the CLIs out by their shares, each of them early.
func takeTurns(chosen []cli) (turns []session.Source) {
	for round := range clis[0].share {
		for _, c := range chosen {
			if round < c.share {
				turns = append(turns, c.source)
			}
		}
	}
	return turns
}
