package digest

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A page is sections of items, of which those with the lowest rank are kept
// when not all fit.
type page struct{ sections []*section }

type section struct {
	heading string
	// noun names one item in the list of what was left out.
	noun  string
	items []*item
	shown bool
}

type item struct {
	text    string
	longer  string // replaces text if there is room left
	rank    float64
	noun    string
	section *section
	shown   bool
}

func (p *page) section(heading, noun string) *section {
	s := &section{heading: "## " + heading + "\n", noun: noun}
	p.sections = append(p.sections, s)
	return s
}

func (s *section) add(rank float64, text string) *item {
	added := &item{text: text + "\n", rank: rank, noun: s.noun, section: s}
	s.items = append(s.items, added)
	return added
}

func (s *section) quote(rank float64, quote Quote) *item {
	longer := quote.String() + "\n"
	quote.Text = cmp.Or(quote.short, quote.Text)
	added := s.add(rank, quote.String())
	if added.longer = longer; quote.prompt {
		added.noun = "prompt"
	}
	return added
}

// fit chooses the items that fit room characters.
func (p *page) fit(room int) {
	var items []*item
	for _, s := range p.sections {
		items = append(items, s.items...)
	}
	slices.SortStableFunc(items, func(a, b *item) int { return cmp.Compare(a.rank, b.rank) })
	lengthened := false
	for _, it := range items {
		if it.rank > minorRank && !lengthened {
			room, lengthened = lengthen(items, room), true
		}
		size := utf8.RuneCountInString(it.text)
		if !it.section.shown {
			size += 1 + utf8.RuneCountInString(it.section.heading)
		}
		if size <= room {
			it.shown, it.section.shown, room = true, true, room-size
		}
	}
	lengthen(items, room)
}

// minorRank is where items begin to matter less than the whole of the user's words.
const minorRank = 40

func lengthen(items []*item, room int) int {
	for _, it := range items {
		if extra := utf8.RuneCountInString(it.longer) - utf8.RuneCountInString(it.text); it.shown && extra > 0 && extra <= room {
			it.text, room = it.longer, room-extra
		}
	}
	return room
}

// count returns how many items with a noun are shown, and how many are not.
func (p *page) count(noun string) (shown, cut int) {
	for _, s := range p.sections {
		for _, it := range s.items {
			if it.noun == noun && it.shown {
				shown++
			} else if it.noun == noun {
				cut++
			}
		}
	}
	return shown, cut
}

func (p *page) String() string {
	var text strings.Builder
	for _, s := range p.sections {
		if s.shown {
			text.WriteString("\n" + s.heading)
		}
		for _, it := range s.items {
			if it.shown {
				text.WriteString(it.text)
			}
		}
	}
	return text.String()
}
