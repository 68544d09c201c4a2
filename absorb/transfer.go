package absorb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/digest"
	"session-absorb/absorb/host"
	"session-absorb/absorb/launch"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/absorb/transfer"
)

// CallStyle is how tool calls are written in a transferred history.
type CallStyle string

// The styles of tool call. The zero value is the target's default.
const (
	StructuredCalls CallStyle = "structured"
	ProseCalls      CallStyle = "text"
)

// TransferOptions say where a session goes, and how.
type TransferOptions struct {
	// To is a CLI, or Markdown.
	To session.Source
	// Cwd is the folder to carry on in. By default it is the session's own.
	Cwd   string
	Calls CallStyle
	// Budget is in characters. Zero is what suits the target.
	Budget int
}

// Transferred is the outcome of a transfer.
type Transferred struct {
	session.Key
	Alias string `json:"alias_code"`
	Cwd   string `json:"cwd"`
	Path  string `json:"path"`
	// Resume is the command line that carries on, and Plan runs it.
	Resume string          `json:"resume"`
	Plan   launch.Plan     `json:"-"`
	From   catalog.Related `json:"from"`
	DryRun bool            `json:"dry_run,omitempty"`
	transfer.Report
}

// Transfer copies a session to a CLI that can then resume it, whole or not at all.
func (l *Library) Transfer(ctx context.Context, e Entry, options TransferOptions) (Transferred, error) {
	options.Cwd = cmp.Or(options.Cwd, e.Cwd)
	return l.transfer(ctx, options, func() (Entry, *session.Session, error) {
		s, err := l.ReadTurns(e)
		return e, s, err
	})
}

// TransferExport is Transfer for an export. Nothing in the export chooses a
// folder: by default the work goes on in the current one.
func (l *Library) TransferExport(ctx context.Context, export io.Reader, options TransferOptions) (Transferred, error) {
	options.Cwd = cmp.Or(options.Cwd, l.Env.Dir)
	return l.transfer(ctx, options, func() (Entry, *session.Session, error) {
		s, err := transfer.Parse(export)
		if err != nil {
			return Entry{}, nil, fmt.Errorf("cannot use the file: %w", err)
		}
		if len(s.Turns) == 0 {
			return Entry{}, nil, errors.New("the exported session is empty, so there is nothing to transfer")
		}
		s.Source = session.Source(l.Line(string(s.Source), 20))
		s.ID = l.Line(s.ID, 80)
		s.Title = l.Line(s.Title, catalog.MaxTitle)
		return Entry{Header: s.Header}, s, nil
	})
}

// Export writes a session as versioned JSON Lines, for TransferExport.
func (l *Library) Export(w io.Writer, e Entry) error {
	s, err := l.ReadTurns(e)
	if err != nil {
		return err
	}
	return transfer.Export(w, s, l.Masker)
}

// sourceReader opens what is transferred. It runs only once the options are known to be good.
type sourceReader func() (Entry, *session.Session, error)

func (l *Library) transfer(ctx context.Context, options TransferOptions, read sourceReader) (Transferred, error) {
	importer, err := l.importer(options.To)
	if err != nil {
		return Transferred{}, err
	}
	accepts, err := options.check(importer.Accepts(options.Cwd))
	if err != nil {
		return Transferred{}, err
	}
	e, s, err := read()
	if err != nil {
		return Transferred{}, err
	}
	if page, ok := importer.(*markdownPage); ok {
		page.digest = l.DigestOf(ctx, e, s, 0).Markdown()
	}
	fitted, report := transfer.Fit(s, transfer.Options{
		Accepts:  accepts,
		Unmarked: options.To == Markdown,
		Masker:   l.Masker,
		Cwd:      options.Cwd,
		Now:      l.Env.Now(),
		Origin:   l.CLI(e.Source).Name + " session " + e.Name(),
		Digest:   func(turns, budget int) string { return l.digestOfStart(e, s, turns, budget) },
	})
	if err := s.Close(); err != nil {
		return Transferred{}, err
	}
	imported, err := l.write(ctx, importer, fitted)
	if err != nil {
		return Transferred{}, err
	}
	done := Transferred{
		Key:    session.Key{Source: options.To, ID: imported.ID},
		Cwd:    options.Cwd,
		Path:   imported.Path,
		From:   catalog.Related{Key: e.Key, Alias: e.Alias},
		DryRun: l.DryRun(),
		Report: report,
	}
	if options.To != Markdown {
		err = l.registerTransfer(&done, fitted.Title, imported.NeedsRename)
	}
	return done, err
}

// check validates the options, and applies them to what the target takes by default.
func (o TransferOptions) check(accepts provider.Accepts) (provider.Accepts, error) {
	accepts.Characters = cmp.Or(o.Budget, accepts.Characters)
	if accepts.Characters < transfer.MinBudget {
		return accepts, fmt.Errorf("a budget of %d characters is too small for a history. Give at least %d",
			o.Budget, transfer.MinBudget)
	}
	if o.Calls != "" && o.To != Markdown {
		accepts.StructuredCalls = o.Calls == StructuredCalls
	}
	if err := host.RequireFolder(o.Cwd); err != nil {
		return accepts, fmt.Errorf("%w. Name the folder to carry on in with --target-cwd", err)
	}
	return accepts, nil
}

// write saves a session in the target's store or, in a dry run, in a temporary folder.
func (l *Library) write(ctx context.Context, to provider.Importer, s *session.Session) (provider.Imported, error) {
	var scratch string
	var err error
	if l.DryRun() {
		if scratch, err = l.Env.MakeTempDir(); err != nil {
			return provider.Imported{}, err
		}
	}
	imported, err := to.Import(ctx, s, scratch)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		err = fmt.Errorf(`%w. Inside an agent's sandbox, type the command yourself after "!"`, err)
	}
	if err != nil {
		_ = os.RemoveAll(scratch) // it does nothing with ""
	}
	return imported, err
}

func (l *Library) importer(to session.Source) (provider.Importer, error) {
	if to == Markdown {
		return &markdownPage{}, nil
	}
	p, err := l.providers.Named(to)
	if err != nil {
		return nil, err
	}
	importer, ok := l.detachedProvider(p.CLI().Source).(provider.Importer)
	if !ok {
		return nil, fmt.Errorf(`%s cannot be given a history. %s. "sa transfer SESSION --to markdown" `+
			`writes all of it as a file`, p.CLI().Name, l.briefAdvice(to, "SESSION"))
	}
	return importer, l.requireInstalled(p.CLI())
}

// digestOfStart digests a session as it stood after its first turns.
func (l *Library) digestOfStart(e Entry, s *session.Session, turns, budget int) string {
	start := session.Session{Header: s.Header, Turns: s.Turns[:turns]}
	start.ForeignTurns = min(s.ForeignTurns, turns)
	start.Stop = ""
	start.StopDetail = ""
	start.State = session.Idle
	start.Shell = slices.DeleteFunc(slices.Clone(s.Shell), func(run session.ShellRun) bool { return run.After > turns })
	isLater := func(a session.Absorbed) bool { return a.After > turns }
	start.Absorbed = slices.DeleteFunc(slices.Clone(s.Absorbed), isLater)
	start.Rewound = slices.DeleteFunc(slices.Clone(s.Rewound), func(r session.Rewind) bool { return r.After > turns })
	return digest.Build(&start, l.digestOptions(e, digest.Options{Budget: budget})).Markdown(l.label(e))
}

// registerTransfer gives a new session its alias, and says how to resume it. The session
// stands even if the store cannot be written.
func (l *Library) registerTransfer(done *Transferred, title string, needsRename bool) (err error) {
	if !done.DryRun {
		if done.Alias, err = l.Catalog.RegisterCopy(done.Key, done.Cwd, done.From.Key); err != nil {
			l.Warnf("the new session has no alias: %v", err)
		}
		if needsRename {
			l.RetitleLater(done.Key, title)
		}
	}
	done.Plan, err = l.ResumePlan(Entry{
		Header: session.Header{Key: done.Key, Cwd: done.Cwd, Path: done.Path}, Alias: done.Alias,
	})
	done.Resume = done.Plan.CommandLine()
	return err
}
