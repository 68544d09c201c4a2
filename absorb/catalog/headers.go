package catalog

import (
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// clockSkew is how far ahead of this machine's clock a message's time may be.
const clockSkew = 5 * time.Minute

// Scan is what one CLI has on disk.
type Scan struct {
	Provider provider.Provider
	// Refs include the superseded copies of a session.
	Refs []provider.Ref
	// Complete is false if some of the store could not be listed.
	Complete bool
}

// Cached is a transcript's header, masked. Unlike an Entry, it holds nothing from
// outside the transcript.
type Cached struct {
	Ref    provider.Ref
	Header session.Header
}

// Scan lists the transcripts of one CLI, or of all for "".
func (c *Catalog) Scan(source session.Source) []Scan {
	var scans []Scan
	for _, p := range c.providers {
		if source != "" && source != p.CLI().Source {
			continue
		}
		list := p.Scan
		if scanner, ok := p.(provider.CopyScanner); ok {
			list = scanner.ScanWithCopies
		}
		refs, err := list()
		c.warn(err)
		scans = append(scans, Scan{Provider: p, Refs: refs, Complete: err == nil})
	}
	return scans
}

// Headers returns the header of every scanned transcript, and leaves exactly those in
// the cache. One that cannot be read is left out with a warning.
func (c *Catalog) Headers(scans []Scan) []*Cached {
	var all []*Cached
	for _, scan := range scans {
		headers := c.headersOf(scan)
		for i := range headers {
			all = append(all, &headers[i])
		}
	}
	return all
}

func (c *Catalog) headersOf(scan Scan) []Cached {
	if c.masker == nil {
		return c.readHeaders(scan.Provider, scan.Refs)
	}
	file := c.cacheOf(scan.Provider.CLI())
	cached, isCurrent := file.load()
	headers, uncached := dropChanged(cached, scan.Refs)
	fresh := c.readHeaders(scan.Provider, uncached)
	isCurrent = isCurrent && len(headers) == len(cached) && len(fresh) == 0
	headers = append(headers, fresh...)
	if !isCurrent {
		c.removeStrayFiles()
		_ = file.save(headers) // without the cache, the next command is only slower
	}
	return headers
}

// dropChanged keeps the headers whose Ref is among refs, and also returns the refs that have none.
func dropChanged(cached []Cached, refs []provider.Ref) (kept []Cached, uncached []provider.Ref) {
	wanted := make(map[provider.Ref]bool, len(refs))
	for _, ref := range refs {
		wanted[comparableRef(ref)] = true
	}
	kept = slices.DeleteFunc(cached, func(h Cached) bool { return !wanted[h.Ref] })
	if len(kept) == len(wanted) {
		return kept, nil
	}
	for i := range kept {
		delete(wanted, kept[i].Ref)
	}
	for ref := range wanted {
		uncached = append(uncached, ref)
	}
	return kept, uncached
}

// comparableRef drops the time zone, which would make equal times differ under ==.
func comparableRef(ref provider.Ref) provider.Ref {
	ref.ModTime = ref.ModTime.UTC()
	return ref
}

func (c *Catalog) readHeaders(p provider.Provider, refs []provider.Ref) []Cached {
	headers := make([]Cached, len(refs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, ref := range refs {
		group.Go(func() error {
			header, err := c.readHeader(p, ref)
			c.warn(err)
			headers[i] = header
			return nil
		})
	}
	_ = group.Wait()
	return slices.DeleteFunc(headers, func(h Cached) bool { return h.Ref.ID == "" })
}

// readHeader reads a transcript's header, without the cache.
func (c *Catalog) readHeader(p provider.Provider, ref provider.Ref) (Cached, error) {
	h, err := p.Header(ref)
	if err != nil {
		return Cached{}, err
	}
	h.Title = c.line(h.Title, MaxTitle)
	h.Branch = c.line(h.Branch, MaxTitle)
	h.Model = c.line(h.Model, MaxTitle)
	h.StopDetail = c.line(h.StopDetail, MaxTitle)
	return Cached{Ref: comparableRef(ref), Header: h}, nil
}

// locate reads one session's header without a scan.
func (c *Catalog) locate(key session.Key) (*Cached, error) {
	p, err := c.providers.Named(key.Source)
	if err != nil {
		return nil, err
	}
	ref, found := p.Locate(key.ID)
	if !found {
		return nil, NotFound(`%s has no transcript of session %s: it was deleted, or nothing has been said `+
			`in it yet. Run "sa list" to see the sessions`, p.CLI().Name, key.ID)
	}
	header, err := c.readHeader(p, ref)
	return &header, err
}

// lastActive is the time of the last message. If a wrong clock put that in the
// future, it is the latest time of the session's that can be true.
func (h *Cached) lastActive(now time.Time) time.Time {
	latest := now.Add(clockSkew)
	for _, at := range [...]time.Time{h.Header.UpdatedAt, h.Ref.ModTime, h.Header.CreatedAt} {
		if !at.After(latest) {
			return at
		}
	}
	return time.Time{}
}
