package absorb

import (
	"container/heap"
	"time"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// refs finds the sessions of one CLI, or of all, in no order.
func (l *Library) refs(source session.Source) []*provider.Ref {
	return refsOf(l.scan(source, provider.Provider.Scan))
}

// judgingTime is how long the folders of other projects get to say where they lead.
// One may be on a network drive that no longer answers.
const judgingTime = 100 * time.Millisecond

// refsNear is refs, but may leave out the sessions that are neither in a project nor above it.
func (l *Library) refsNear(source session.Source, project *Project) []*provider.Ref {
	return refsOf(l.scan(source, func(p provider.Provider) ([]provider.Ref, error) {
		placer, ok := p.(provider.Placer)
		if !ok {
			return p.Scan()
		}
		judge, judged := newProject(project.Root, project.Git), make(chan *catalog.Places, 1)
		go func() { judged <- catalog.ReadPlaces(l.Env.CacheDir(), placer.Store(), judge.isNear) }()
		select {
		case <-time.After(judgingTime):
			return p.Scan()
		case places := <-judged:
			defer places.Learn(placer.Place)
			return placer.ScanExcept(places.IsElsewhere)
		}
	}))
}

func refsOf(scans []scan) []*provider.Ref {
	refs := make([]*provider.Ref, 0, countRefs(scans))
	for _, scan := range scans {
		for i := range scan.refs {
			refs = append(refs, &scan.refs[i])
		}
	}
	return refs
}

// scan is what one CLI has on disk.
type scan struct {
	provider provider.Provider
	refs     []provider.Ref
	isWhole  bool
}

func (l *Library) scan(source session.Source, find func(provider.Provider) ([]provider.Ref, error)) (scans []scan) {
	for _, p := range l.providers {
		if source == "" || source == p.CLI().Source {
			refs, err := find(p)
			l.warn(err)
			scans = append(scans, scan{p, refs, err == nil})
		}
	}
	return scans
}

func countRefs(scans []scan) (count int) {
	for _, scan := range scans {
		count += len(scan.refs)
	}
	return count
}

// queue hands out sessions, the last modified first. It is a heap, since a list
// needs only the first few of thousands.
type queue []*provider.Ref

// newQueue reorders refs, and keeps all of them.
func newQueue(refs []*provider.Ref) *queue {
	q := (*queue)(&refs)
	heap.Init(q)
	return q
}

func (q *queue) next() *provider.Ref { return (*q)[0] }

func (q *queue) take(most int) []provider.Ref {
	refs := make([]provider.Ref, min(most, q.Len()))
	for i := range refs {
		refs[i] = *heap.Pop(q).(*provider.Ref)
	}
	return refs
}

func (q *queue) Len() int      { return len(*q) }
func (q *queue) Swap(i, j int) { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *queue) Push(ref any)  { *q = append(*q, ref.(*provider.Ref)) }

func (q *queue) Pop() any {
	last := (*q)[q.Len()-1]
	*q = (*q)[:q.Len()-1]
	return last
}

func (q *queue) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	if order := a.ModTime.Compare(b.ModTime); order != 0 {
		return order > 0
	}
	return a.ID > b.ID
}
