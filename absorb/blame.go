package absorb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/index"
	"session-absorb/absorb/session"
)

const (
	maxRequest = 300 // characters of a prompt that blame quotes
	maxPath    = 4096
)

// Blamed is what one request did to a file. It is masked and safe to print.
type Blamed struct {
	session.Key
	Alias string `json:"alias_code"`
	Title string `json:"title"`
	// Change has the path that the file had then.
	session.Change
	// Turn and Time are those of the request's last edit.
	Turn  int       `json:"turn"`
	Time  time.Time `json:"time"`
	Edits int       `json:"edits"`
	// Request is the prompt behind the change, and RequestTurn is 0 if there was none.
	Request     string `json:"request"`
	RequestTurn int    `json:"request_turn"`
	// Following is the prompt before it, where Request is only a few words such as "go on".
	Following string `json:"following,omitempty"`
	// ByUser marks a command that the user ran with "!".
	ByUser bool `json:"by_user,omitempty"`
	// Rewound marks an edit on a branch that was abandoned. It may still be on disk.
	Rewound bool `json:"rewound,omitempty"`
	// Attempted marks an edit of which the transcript does not record whether it worked.
	Attempted bool `json:"attempted,omitempty"`

	source editSource
}

// Name is what to type for the session.
func (b Blamed) Name() string { return cmp.Or(b.Alias, b.ID) }

// Blame returns the changes that sessions made to a file, the latest first. It
// follows renames, and counts the same file in every worktree of its repository.
// The file need not exist any more. If no session changed a file at that very path, a
// relative one also stands for the project's files whose paths end in it.
func (l *Library) Blame(ctx context.Context, path string) ([]Blamed, error) {
	if strings.TrimSpace(path) == "" {
		return nil, errors.New("the path is empty. Name the file whose changes you want to see")
	}
	if len(path) > maxPath {
		return nil, fmt.Errorf("the path is %d bytes long, and the limit is %d. Name one file", len(path), maxPath)
	}
	typed := path
	path = host.Real(l.Env.Abs(path))
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder. Name a file in it", l.Env.Tilde(path))
	}
	x := l.index(l.Catalog.Scan(""))
	names := l.fileNames(ctx, path)
	var edits []Blamed
	for name := range names.baseNames() {
		found, err := l.editsNamed(ctx, x, name)
		if err != nil {
			return nil, err
		}
		edits = append(edits, found...)
		if host.IsGone(path) && !slices.ContainsFunc(edits, names.concerns) {
			names.addEndingIn(typed, edits, l.Catalog.Project(l.Env.Dir))
		}
		names.followRenames(edits)
	}
	edits = slices.DeleteFunc(edits, func(b Blamed) bool { return !names.concerns(b) })
	blamed := groupByRequest(dropCopies(edits))
	keys := make([]session.Key, len(blamed))
	for i, b := range blamed {
		keys[i] = b.Key
	}
	entries := l.entriesWithAliases(x.Transcripts, keys)
	for i := range blamed {
		b := &blamed[i]
		b.Alias = entries[b.Key].Alias
		b.Title = entries[b.Key].Title
		b.Request = l.Line(b.Request, maxRequest)
		b.Following = l.Line(b.Following, maxRequest)
		b.Path = l.Line(b.Path, maxPath)
		b.From = l.Line(b.From, maxPath)
	}
	return blamed, nil
}

// editsNamed returns every change to a file of this name, in any folder.
func (l *Library) editsNamed(ctx context.Context, x index.Index, name string) ([]Blamed, error) {
	transcripts, err := x.Changing(ctx, name)
	if err != nil {
		return nil, err
	}
	var edits []Blamed
	for _, t := range transcripts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s, err := t.Provider.Read(*t.Ref)
		if err != nil {
			l.Warnf("session %s was left out: %v", t.ID, err)
			continue
		}
		edits = append(edits, editsIn(s, *t.Ref, name)...)
		l.warn(s.Close())
	}
	return edits, nil
}
