package index

import (
	"slices"

	"session-absorb/absorb/session"
)

// candidate is a session that is being searched.
type candidate struct {
	Transcript
	outline
	postings []posting

	// file is set while the index can stand in for the transcript.
	file *passageFile
	// pairs is loaded from file for a query with a phrase.
	pairs pairFilter
	// broken is set once file has failed.
	broken bool

	// session and passages are set while the transcript is open.
	session  *session.Session
	passages *passages
	// lacksPhrase holds the scanned passages that have a phrase's words, but not the phrase.
	lacksPhrase map[int]bool
}

func (c *candidate) open() error {
	s, err := c.Provider.Read(*c.Ref)
	if err != nil {
		return err
	}
	c.session = s
	c.passages = passagesOf(s)
	return nil
}

func (c *candidate) close() {
	if c.session != nil {
		_ = c.session.Close() // a payload that failed to load has matched nothing
	}
	c.session = nil
	c.passages = nil
}

// load returns a passage, unless it is known to lack the query's phrases, whose pairs of words are given.
func (c *candidate) load(number int, pairs []uint64, r Request) (content, bool) {
	if c.file != nil {
		loaded, ok, err := c.loadFromIndex(number, pairs, r)
		if err == nil {
			return loaded, ok
		}
		c.file = nil
		c.broken = true
	}
	if c.lacksPhrase[number] {
		return content{}, false
	}
	if c.passages == nil && c.open() != nil {
		c.passages = new(passages) // it was deleted meanwhile
	}
	if number >= len(c.passages.list) {
		return content{}, false
	}
	return c.passages.list[number].load(r.passageMasker(), new(session.Reader)), true
}

// hasPhrases reports whether any passage has all of the query's phrases.
func (c *candidate) hasPhrases(pairs []uint64, r Request) bool {
	return slices.ContainsFunc(c.postings, func(p posting) bool {
		if !r.Query.Admits(p.terms) {
			return false
		}
		loaded, ok := c.load(int(p.number), pairs, r)
		return ok && r.Query.HasPhrases(loaded.Text)
	})
}

func (c *candidate) loadFromIndex(number int, pairs []uint64, r Request) (loaded content, ok bool, err error) {
	if len(pairs) > 0 && c.pairs == nil {
		c.pairs, err = c.file.pairs()
		if err != nil {
			return content{}, false, err
		}
	}
	if !c.pairs.mayHold(pairs, number) {
		return content{}, false, nil
	}
	stored, err := c.file.passage(number)
	if err != nil || stored.Output == nil {
		return stored.content, true, err
	}
	output, err := stored.Output.read(c.Path)
	stored.Text += clean(output, r.passageMasker())
	return stored.content, true, err
}
