package catalog

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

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
	Ref    *provider.Ref
	Header *session.Header

	lastActive time.Time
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
		all = append(all, c.headersOf(scan)...)
	}
	return all
}

func (c *Catalog) headersOf(scan Scan) []*Cached {
	useCache := c.masker != nil
	file := c.cacheOf(scan.Provider.CLI())
	var rows []cacheRow
	isCurrent := true
	if useCache {
		rows, isCurrent = file.load()
	}
	headers, uncached := matchRows(rows, scan.Refs, c.env.Now())
	fresh := c.readHeaders(scan.Provider, uncached)
	isCurrent = isCurrent && len(headers) == len(rows) && len(fresh) == 0
	headers = append(headers, fresh...)
	if useCache && !isCurrent {
		c.removeStrayFiles()
		_ = file.save(headers) // without the cache, the next command is only slower
	}
	return headers
}

// matchRows returns the headers that rows have of refs, and the refs that they lack.
func matchRows(rows []cacheRow, refs []provider.Ref, now time.Time) (headers []*Cached, uncached []*provider.Ref) {
	byRef := make(map[uint64]*session.Header, len(rows))
	for i := range rows {
		byRef[rows[i].Ref] = &rows[i].Header
	}
	for i := range refs {
		ref := &refs[i]
		if header := byRef[fingerprint(ref)]; header != nil {
			headers = append(headers, newCached(ref, header, now))
		} else {
			uncached = append(uncached, ref)
		}
	}
	return headers, uncached
}

func newCached(ref *provider.Ref, header *session.Header, now time.Time) *Cached {
	header.Key = ref.Key
	header.Path = cmp.Or(header.Path, ref.Path)
	return &Cached{Ref: ref, Header: header, lastActive: lastActive(ref, header, now)}
}

func (c *Catalog) readHeaders(p provider.Provider, refs []*provider.Ref) []*Cached {
	headers := make([]*Cached, len(refs))
	var next atomic.Int64
	var workers sync.WaitGroup
	// A goroutine for each header would have to grow its stack each time.
	for range min(runtime.GOMAXPROCS(0), len(refs)) {
		workers.Go(func() {
			for i := int(next.Add(1) - 1); i < len(refs); i = int(next.Add(1) - 1) {
				header, err := c.readHeader(p, *refs[i])
				c.warn(err)
				headers[i] = header
			}
		})
	}
	workers.Wait()
	return slices.DeleteFunc(headers, func(h *Cached) bool { return h == nil })
}

// readHeader reads a transcript's header, without the cache.
func (c *Catalog) readHeader(p provider.Provider, ref provider.Ref) (*Cached, error) {
	h, err := p.Header(ref)
	if err != nil {
		return nil, err
	}
	h.Title = c.line(h.Title, MaxTitle)
	h.Branch = c.line(h.Branch, MaxTitle)
	h.Model = c.line(h.Model, MaxTitle)
	h.StopDetail = c.line(h.StopDetail, MaxTitle)
	return newCached(&ref, &h, c.env.Now()), nil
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
	return c.readHeader(p, ref)
}

// lastActive is the time of the last message. If a wrong clock put that in the
// future, it is the latest time of the session's that can be true.
func lastActive(ref *provider.Ref, h *session.Header, now time.Time) time.Time {
	latest := now.Add(clockSkew)
	for _, at := range [...]time.Time{h.UpdatedAt, ref.ModTime, h.CreatedAt} {
		if !at.After(latest) {
			return at
		}
	}
	return time.Time{}
}
