// Package provider is the boundary between the neutral session model and each
// coding-agent CLI. Nothing outside this folder knows a vendor's field or tool
// name.
//
// A CLI value describes an agent, and New makes a Provider of it: a Store finds its
// sessions, and one function reads each through a Reader. A package that needs more embeds
// the Base that New returns. docs/adding-an-agent.md has a whole example.
//
// Further abilities are separate interfaces, found by type assertion. Package all lists the
// providers, and package providertest holds the suite that each must pass. Providers are
// safe for concurrent use, do no I/O when constructed and never alter a transcript.
package provider

import (
	"context"
	"time"

	"session-absorb/absorb/session"
)

// Ref is a session found on disk and not yet opened.
type Ref struct {
	session.Key
	Path string
	// Size and ModTime cover the transcript and its sidecars. A file that was restored
	// may hold messages that are later than its ModTime.
	Size    int64
	ModTime time.Time
	// Stamp changes whenever anything does that Header or Read depends on: a subagent's
	// file, a fork's parent, or an edit that keeps the size and the modification time.
	// Equal Refs give equal results, so a cache compares them and nothing else. For Read,
	// that holds once they have been through ContentStamper.
	Stamp uint64
	// Store says which of a CLI's Stores holds the session.
	Store int
	// Superseded marks a transcript whose id a more current one has too.
	Superseded bool
}

// Provider finds and reads one CLI's sessions.
type Provider interface {
	CLI() CLI
	// Scan lists each session once, opening as little as it can. A missing store
	// is not an error. With an error, the sessions that were found still count.
	Scan() ([]Ref, error)
	// Locate finds a session by its whole id, faster than Scan.
	Locate(id string) (Ref, bool)
	// Header reads what a list needs. The result is cached until the Ref changes.
	Header(Ref) (session.Header, error)
	// Read rebuilds the conversation. A damaged record is skipped with a warning.
	Read(Ref) (*session.Session, error)
	// Caller reports whether this process runs inside the CLI, and in which
	// session if the CLI says.
	Caller() (id string, inside bool)
}

// CopyScanner also finds the transcripts that Scan passes over.
type CopyScanner interface {
	// ScanWithCopies is Scan, with a Superseded Ref for each further transcript of an
	// id. Such a copy may hold turns that the current one lacks, and Read takes its Ref.
	ScanWithCopies() ([]Ref, error)
}

// BulkCoverer is a CLI or a Store whose scan leaves out files that no header depends on, such as those
// of subagents, since looking at them all would hold up every list.
type BulkCoverer interface {
	// CoverBulk makes a Ref cover those files too.
	CoverBulk(*Ref)
}

// ContentStamper serves a cache of what Read returns. A scan's stamps need follow only what a
// header is made from: not a BulkCoverer's bulk, nor every row of a database.
type ContentStamper interface {
	// WithContentStamps returns a whole scan's refs with stamps that follow all that Read looks at.
	WithContentStamps(refs []Ref) ([]Ref, error)
}

// Annotator adds what a CLI keeps outside its transcripts, and so cannot be
// cached: live state, and titles that are stored apart. State arrives as Idle.
// With an error, the headers are still usable.
type Annotator interface {
	Annotate(headers []*session.Header) error
}

// Launcher gives the command lines that open the CLI. They run in the
// session's folder. A prompt may be empty. A result is nil if the CLI cannot do that.
type Launcher interface {
	Start(prompt string) []string
	Resume(h session.Header) []string
	Continue(h session.Header, prompt string) []string
	Fork(h session.Header, prompt string) []string
}

// ForkCopier is a CLI that has no command to fork. Launcher.Fork opens the copy that this saves.
type ForkCopier interface {
	CopyForFork(ctx context.Context, h session.Header) (id string, err error)
}

// Questioner asks a throwaway fork of a session, which cannot write files and
// is gone afterwards, also when ctx ends first. The provider's Env must already
// be free of session variables.
type Questioner interface {
	Question(ctx context.Context, h session.Header, question string) (string, error)
}

// Renamer sets a session's title through the CLI itself. That is slow, so
// callers run it in a detached process.
type Renamer interface {
	Rename(ctx context.Context, id, title string) error
}
