package catalog

import (
	"maps"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
)

// handoverTime is how long a session may go on writing after its work has moved: the
// command's output, and the model's reply to it.
const handoverTime = time.Minute

// BriefPrompt opens the first prompt of a session that is started on a brief. The brief's path follows.
const BriefPrompt = "Read the brief at "

// IsBriefPrompt allows for the quotation marks that one CLI puts around a first prompt.
func IsBriefPrompt(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, `" `), BriefPrompt)
}

// IsOwnCommand is true of "/absorb here" and its kin, which ask for no work.
func IsOwnCommand(text string) bool { return session.AsksForNoWork(text) || IsBriefPrompt(text) }

// links tie sessions into threads.
type links struct {
	// bySession has the link of each session that follows another.
	bySession map[session.Key]store.Link
	// successors has, for a session, the links of those that carry its work on.
	successors map[session.Key][]store.Link
}

func (s *snapshot) loadLinks() links {
	l := links{bySession: map[session.Key]store.Link{}, successors: map[session.Key][]store.Link{}}
	for _, link := range fromStore(s.Catalog, (*store.Store).Links) {
		l.add(link)
	}
	// Without hooks nobody records a brief, but its prompt may still be the title.
	for _, h := range s.headers {
		if link, found := s.briefLink(h.Header.Key, h.Header.Title); found {
			l.add(link)
		}
	}
	for _, successors := range l.successors {
		slices.SortStableFunc(successors, func(a, b store.Link) int { return b.Time.Compare(a.Time) })
	}
	return l
}

func (l links) add(link store.Link) {
	if _, known := l.bySession[link.Session]; known {
		return
	}
	l.bySession[link.Session] = link
	if link.Kind != store.Cleared { // most people clear in order to start on something else
		l.successors[link.From] = append(l.successors[link.From], link)
	}
}

// ancestors returns the links by which a session's work came to it, the nearest first.
func (l links) ancestors(key session.Key, follows func(store.Link) bool) []store.Link {
	var chain []store.Link
	for {
		link, found := l.bySession[key]
		if !found || !follows(link) || slices.Contains(chain, link) {
			return chain
		}
		chain = append(chain, link)
		key = link.From
	}
}

func carriesWork(link store.Link) bool { return link.Kind != store.Cleared }

func isClear(link store.Link) bool {
	return link.Kind == store.Cleared || link.Kind == store.Reabsorbed
}

// continuation returns the live session of a session's thread, or nil if it is that itself.
func (s *snapshot) continuation(h *Cached) *Cached {
	return s.latestSuccessor(h.Header.Key, h, map[session.Key]bool{h.Header.Key: true})
}

// latestSuccessor follows the links from key, the newest first. h is key's header, or
// nil if its transcript is gone.
func (s *snapshot) latestSuccessor(key session.Key, h *Cached, visited map[session.Key]bool) *Cached {
	for _, link := range s.links().successors[key] {
		if visited[link.Session] {
			continue
		}
		visited[link.Session] = true
		next := s.header(link.Session)
		if further := s.latestSuccessor(link.Session, next, visited); further != nil {
			next = further
		}
		if next != nil && (h == nil || !s.hasDiverged(h, link, next)) {
			return next
		}
	}
	return nil
}

// hasDiverged reports that a session went on by itself after next took its work over.
// It then holds work that next lacks, and the two are threads of their own.
func (s *snapshot) hasDiverged(h *Cached, link store.Link, next *Cached) bool {
	lastActive := h.lastActive
	moved := link.Time
	if moved.IsZero() {
		moved = next.lastActive
	}
	if lastActive.After(moved.Add(handoverTime)) {
		return true
	}
	isInDoubt := lastActive.After(moved) && lastActive.After(next.lastActive)
	return isInDoubt && s.hasWorkSince(h, moved)
}

// isOwnPrompt reports a first prompt that says nothing of the work which it takes up.
func isOwnPrompt(text string) bool { return isChatCommand(text) || IsBriefPrompt(text) }

// threadTitle returns the title of the nearest earlier session of a thread that has a telling one, or "".
func (s *snapshot) threadTitle(key session.Key) string {
	for _, link := range s.links().ancestors(key, carriesWork) {
		h := s.header(link.From)
		if h == nil {
			continue
		}
		if title := s.describe([]*Cached{h})[0].Title; !isOwnPrompt(title) {
			return title
		}
	}
	return ""
}

// onePerThread drops each session whose continuation is among headers too, except keep.
func (s *snapshot) onePerThread(headers []*Cached, keep session.Key) []*Cached {
	if len(s.links().successors) == 0 {
		return headers
	}
	listed := make(map[session.Key]bool, len(headers))
	for _, h := range headers {
		listed[h.Header.Key] = true
	}
	return slices.DeleteFunc(slices.Clone(headers), func(h *Cached) bool {
		if h.Header.Key == keep || s.links().successors[h.Header.Key] == nil {
			return false
		}
		next := s.continuation(h)
		return next != nil && listed[next.Header.Key]
	})
}

// Thread returns a session and those whose work it carries on, the nearest first.
// Their transcripts may be gone.
func (c *Catalog) Thread(key session.Key) []session.Key {
	thread := []session.Key{key}
	for _, link := range c.newSnapshot(nil).links().ancestors(key, carriesWork) {
		thread = append(thread, link.From)
	}
	return thread
}

// Handovers returns, for each of entries that carries on another's work, the link by which it does.
func (c *Catalog) Handovers(entries []Entry) map[session.Key]store.Link {
	s := c.newSnapshot(nil)
	for i := range entries {
		s.headers = append(s.headers, &Cached{Ref: &entries[i].Ref, Header: &entries[i].Header})
	}
	links := s.links().bySession
	maps.DeleteFunc(links, func(_ session.Key, link store.Link) bool { return !carriesWork(link) })
	return links
}

// Origins tells which session each transferred one is a copy of.
func (c *Catalog) Origins() map[session.Key]session.Key {
	origins := map[session.Key]session.Key{}
	for _, record := range fromStore(c, (*store.Store).Transferred) {
		origins[record.Key] = record.Origin
	}
	return origins
}

// RecordClear saves that next took the place of previous in a tab, as after /clear.
func (c *Catalog) RecordClear(previous, next session.Key) error {
	return c.addLink(store.Link{Session: next, From: previous, Kind: store.Cleared, Time: c.env.Now()})
}

// RecordAbsorbed saves that the caller carries on the session that its tab cleared, if
// absorbed is that session. Absorbing any other starts a thread of its own.
func (c *Catalog) RecordAbsorbed(absorbed session.Key) error {
	caller, _ := c.Caller()
	if caller.ID == "" {
		return nil
	}
	chain := c.newSnapshot(nil).links().ancestors(caller, isClear)
	at := slices.IndexFunc(chain, func(link store.Link) bool { return link.From == absorbed })
	if at < 0 || chain[0].Kind == store.Reabsorbed {
		return nil
	}
	return c.addLink(store.Link{Session: caller, From: absorbed, Kind: store.Reabsorbed, Time: c.env.Now()})
}

// RecordBrief saves that a session carries on another, if prompt starts it on that one's brief.
func (c *Catalog) RecordBrief(key session.Key, prompt string) error {
	link, found := c.briefLink(key, prompt)
	if !found {
		return nil
	}
	return c.addLink(link)
}

// briefLink goes by the name of the brief's file: DATE-TIME-ALIAS-RANDOM.md, in UTC.
func (c *Catalog) briefLink(key session.Key, prompt string) (store.Link, bool) {
	rest, isBrief := strings.CutPrefix(strings.TrimLeft(prompt, `" `), BriefPrompt)
	if !isBrief {
		return store.Link{}, false
	}
	path, _, _ := strings.Cut(rest, ".md")
	parts := strings.Split(path[strings.LastIndexAny(path, `/\`)+1:], "-")
	if len(parts) != 4 {
		return store.Link{}, false
	}
	written, err := time.Parse("20060102150405", parts[0]+parts[1])
	sender, isKnown := c.byAlias(parts[2])
	if err != nil || !isKnown || sender.Key == key {
		return store.Link{}, false
	}
	return store.Link{Session: key, From: sender.Key, Kind: store.Briefed, Time: written.Add(time.Second)}, true
}

func (c *Catalog) addLink(link store.Link) error {
	if link.Session == link.From {
		return nil
	}
	data, err := c.store()
	if err != nil {
		return err
	}
	return data.AddLink(link)
}
