package provider

import (
	"slices"
	"strings"

	"session-absorb/absorb/host"
	"session-absorb/absorb/internal/running"
	"session-absorb/absorb/session"
)

// Base is the Provider that a CLI value describes. It is also a Launcher, an Annotator,
// a CopyScanner and a ContentStamper. A package embeds it to add an ability or replace a method.
type Base struct {
	Env  host.Env
	Home string // the CLI's folder

	cli *CLI
	// tables holds the tools of this CLI, and after Register those of all the others.
	tables    []Tools
	databases databases
}

// New returns the provider of a CLI's sessions in env.
func New(cli *CLI, env host.Env) *Base {
	return &Base{Env: env, Home: cli.Home.Path(env), cli: cli, tables: []Tools{cli.Tools}}
}

// Register lets each provider understand the others' tools, since the calls in a
// transferred copy keep the names that they had in their origin.
func Register(providers ...Provider) []Provider {
	tables := Registry(providers).toolTables()
	for _, p := range providers {
		if b, ok := p.(interface{ learnTools([]Tools) }); ok {
			b.learnTools(tables)
		}
	}
	return providers
}

func (b *Base) learnTools(tables []Tools) { b.tables = append(b.tables, tables...) }

// CLI implements Provider.
func (b *Base) CLI() CLI { return *b.cli }

// Scan implements Provider.
func (b *Base) Scan() ([]Ref, error) {
	refs, err := b.ScanWithCopies()
	return slices.DeleteFunc(refs, func(ref Ref) bool { return ref.Superseded }), err
}

// ScanWithCopies implements CopyScanner.
func (b *Base) ScanWithCopies() ([]Ref, error) { return b.cli.Store.Find(b, "") }

// WithContentStamps implements ContentStamper.
func (b *Base) WithContentStamps(refs []Ref) ([]Ref, error) {
	refs = slices.Clone(refs)
	for i := range refs {
		b.CoverBulk(&refs[i])
	}
	if store, ok := b.cli.Store.(RowStore); ok {
		return refs, store.StampContent(b, refs)
	}
	return refs, nil
}

// CoverBulk implements BulkCoverer, for a Store that does.
func (b *Base) CoverBulk(ref *Ref) {
	if store, ok := b.cli.Store.(BulkCoverer); ok {
		store.CoverBulk(ref)
	}
}

// Locate implements Provider.
func (b *Base) Locate(id string) (Ref, bool) {
	if !IsName(id) {
		return Ref{}, false
	}
	refs, _ := b.cli.Store.Find(b, id) // Scan reports what cannot be listed
	for _, ref := range refs {
		if ref.ID == id && !ref.Superseded {
			return ref, true
		}
	}
	return Ref{}, false
}

// Header implements Provider.
func (b *Base) Header(ref Ref) (session.Header, error) {
	if b.cli.HeaderFromEnds {
		return b.headerFromEnds(ref)
	}
	h, _, err := b.headerIn(ref, Window{})
	return h, err
}

// headerIn reads a header from a window, and reports whether that left anything out.
func (b *Base) headerIn(ref Ref, window Window) (h session.Header, partial bool, err error) {
	r := b.NewReader(ref)
	r.HeaderOnly = true
	r.Window = window
	s, err := b.read(r)
	if err != nil {
		return session.Header{}, false, err
	}
	return s.Header, r.Partial, s.Close()
}

// Read implements Provider.
func (b *Base) Read(ref Ref) (*session.Session, error) { return b.read(b.NewReader(ref)) }

func (b *Base) read(r *Reader) (*session.Session, error) {
	if err := b.cli.Store.Fill(r); err != nil {
		_ = r.Close()
		return nil, err
	}
	return r.finish()
}

// Files lists every file that Read takes text from, or is nil if that is not known.
// A search rules sessions out by them.
func (b *Base) Files(ref Ref) []string {
	store := b.cli.Store
	if stores, ok := store.(Stores); ok {
		store = stores[ref.Store]
	}
	if files, ok := store.(interface{ FilesOf(Ref) []string }); ok {
		return files.FilesOf(ref)
	}
	return nil
}

// Caller implements Provider.
func (b *Base) Caller() (id string, inside bool) {
	id = b.variable(b.cli.IDVar)
	return id, id != "" || b.variable(b.cli.InsideVar) != ""
}

func (b *Base) variable(name string) string {
	if name == "" {
		return ""
	}
	return b.Env.Get(name)
}

// Annotate implements Annotator, going by the processes that are running.
func (b *Base) Annotate(headers []*session.Header) error {
	running.Mark(headers, b.cli.Program, b.Env.Now())
	return nil
}

// Start implements Launcher.
func (b *Base) Start(prompt string) []string { return b.command([]string{}, session.Header{}, prompt) }

// Resume implements Launcher.
func (b *Base) Resume(h session.Header) []string { return b.command(b.cli.Resume, h, "") }

// Continue implements Launcher. It is Resume with a prompt.
func (b *Base) Continue(h session.Header, prompt string) []string {
	if b.cli.Resume == nil || b.cli.ResumePrompt == nil {
		return nil
	}
	return b.fill(slices.Concat(b.cli.Resume, b.cli.ResumePrompt), h, prompt)
}

// Fork implements Launcher.
func (b *Base) Fork(h session.Header, prompt string) []string {
	return b.command(b.cli.Fork, h, prompt)
}

func (b *Base) command(args []string, h session.Header, prompt string) []string {
	if args == nil || prompt != "" && b.cli.FirstPrompt == nil {
		return nil
	}
	if prompt != "" {
		args = slices.Concat(args, b.cli.FirstPrompt)
	}
	return b.fill(args, h, prompt)
}

func (b *Base) fill(args []string, h session.Header, prompt string) []string {
	placeholders := strings.NewReplacer(ID, h.ID, Path, h.Path, PromptText, prompt)
	argv := []string{b.cli.Program}
	for _, arg := range args {
		argv = append(argv, placeholders.Replace(arg))
	}
	return argv
}
