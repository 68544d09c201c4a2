package provider

import (
	"context"

	"session-absorb/absorb/session"
)

// Importer writes a session that the CLI lists and resumes.
type Importer interface {
	// Accepts says what the CLI takes, as it is set up for work in cwd.
	Accepts(cwd string) Accepts
	// Import saves s under a new id, whole or not at all. With a scratch folder
	// it writes there instead, and touches nothing of the CLI's.
	//
	// s is already masked and cut to size. Its Cwd exists, its first turn is the
	// user's, each is the user's or the model's and none is empty, every call has a result,
	// and no time lies in the future. Call ids are unique, and ids and names match
	// [A-Za-z0-9_-]{1,64}. Two turns in a row may have the same role. Texts and outputs
	// must be written as they are: session.RestoreCopy reads the marks in them.
	Import(ctx context.Context, s *session.Session, scratch string) (Imported, error)
}

// Accepts says what an Importer's CLI can be given.
type Accepts struct {
	// Characters is the default budget: well inside the default model's context.
	Characters int
	// StructuredCalls is false where tool calls default to prose.
	StructuredCalls bool
	PromptImages    bool
	ResultImages    bool
	Images          ImageLimits
}

// ImageLimits are those of a hosted API. One image past them is reported to make it
// refuse every later request of the session.
type ImageLimits struct {
	// Formats are named as package image names them.
	Formats []string
	// StillOnly rules out animated GIFs.
	StillOnly bool
	// Side bounds the width and the height in pixels, and SideAmongMany does so once a
	// request holds more than 20 images. Zero is no limit.
	Side, SideAmongMany int
}

// Imported is a session that was just written.
type Imported struct {
	ID   string
	Path string
	// NeedsRename is set when the CLI lists the session only after Renamer ran.
	NeedsRename bool
}
