package hooks

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"session-absorb/absorb/host"
	"session-absorb/absorb/termtext"
)

// QuietVar lists the kinds of notice that the user has turned off.
const QuietVar = "SESSION_ABSORB_QUIET"

// The kinds of notice, as the user names them.
const (
	compactions = "compaction"
	limits      = "limit"
	usage       = "usage"
	edits       = "edit"
	handoffs    = "handoff"
	everyKind   = "all"
)

// quietKinds takes the names in any letter case, and in the plural.
func quietKinds(env host.Env) []string {
	kinds := strings.FieldsFunc(strings.ToLower(env.Get(QuietVar)), func(r rune) bool { return !unicode.IsLetter(r) })
	for i, kind := range kinds {
		kinds[i] = strings.TrimSuffix(kind, "s")
	}
	return kinds
}

// CheckQuiet fails if QuietVar names something that is no kind of notice.
func CheckQuiet(env host.Env) error {
	known := []string{compactions, limits, usage, edits, handoffs, everyKind}
	for _, kind := range quietKinds(env) {
		if !slices.Contains(known, kind) {
			return fmt.Errorf("%s names %q, which is not %s", QuietVar, kind, termtext.Alternatives(known))
		}
	}
	return nil
}

func (h *hook) isQuiet(kind string) bool {
	kinds := quietKinds(h.lib.Env)
	return slices.Contains(kinds, kind) || slices.Contains(kinds, everyKind)
}

// unlessQuiet silences a source whose kind of notice is turned off.
func (h *hook) unlessQuiet(kind string, source noticeSource) noticeSource {
	if h.isQuiet(kind) {
		return func() (notice, error) { return notice{}, nil }
	}
	return source
}
