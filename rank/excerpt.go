package rank

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Span is a range of bytes in a text.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

const ellipsis = "…"

// Excerpt returns the part of text, of at most size bytes and an ellipsis at each
// cut, that holds most of the query, and the places to highlight in it, in order
// and apart. Mask secrets first: one that is cut in half is not recognised.
func (q *Query) Excerpt(text string, size int) (string, []Span) {
	text = strings.TrimSpace(text)
	marks := q.marks(text)
	from := 0
	to := len(text)
	if len(text) > size {
		from, to = window(text, q.densest(marks, size*3/4), size)
	}
	excerpt := text[from:to]
	shift := -from
	if from > 0 {
		excerpt = ellipsis + excerpt
		shift += len(ellipsis)
	}
	if to < len(text) {
		excerpt += ellipsis
	}
	var highlights []Span
	for _, mark := range marks {
		span := Span{max(mark.Start, from) + shift, min(mark.End, to) + shift}
		switch last := len(highlights) - 1; {
		case span.Start >= span.End:
		case last >= 0 && span.Start <= highlights[last].End:
			highlights[last].End = max(highlights[last].End, span.End)
		default:
			highlights = append(highlights, span)
		}
	}
	return excerpt, highlights
}

// marks lists what to highlight, in order. A phrase's words count only within it.
func (q *Query) marks(text string) []occurrence {
	marks := slices.DeleteFunc(q.occurrences(text), func(o occurrence) bool { return o.terms&^q.quoted == 0 })
	for _, span := range q.phraseSpans(text) {
		marks = append(marks, occurrence{span, q.quoted})
	}
	slices.SortStableFunc(marks, func(a, b occurrence) int { return cmp.Compare(a.Start, b.Start) })
	return marks
}

// densest returns the first stretch of about size bytes with the most distinct terms.
func (q *Query) densest(marks []occurrence, size int) (best Span) {
	most := 0
	for i, first := range marks {
		terms := first.terms
		end := first.End
		for _, mark := range marks[i+1 : min(i+1+maxTerms, len(marks))] {
			if mark.End-first.Start > size {
				break
			}
			if mark.terms&^terms != 0 {
				terms |= mark.terms
				end = max(end, mark.End)
			}
		}
		worth := terms.Count() + 2*(terms&q.subject).Count() + 2*(terms&q.quoted).Count()
		if worth > most {
			most = worth
			best = Span{first.Start, end}
		}
	}
	return best
}

// window widens core to size bytes, mostly with what follows, and cuts between words.
func window(text string, core Span, size int) (from, to int) {
	const longWord = 24
	from = max(0, min(core.Start-max(size-(core.End-core.Start), 0)/3, len(text)-size))
	to = from + size
	if i := strings.IndexAny(text[from:min(from+longWord, max(from, core.Start))], " \n"); from > 0 && i >= 0 {
		from += i
	}
	if tail := min(max(to-longWord, core.End, from), to); to < len(text) {
		if i := strings.LastIndexAny(text[tail:to], " \n"); i >= 0 {
			to = tail + i
		}
	}
	for from < to && !utf8.RuneStart(text[from]) {
		from++
	}
	for to > from && to < len(text) && !utf8.RuneStart(text[to]) {
		to--
	}
	from = to - len(strings.TrimLeftFunc(text[from:to], unicode.IsSpace))
	return from, from + len(strings.TrimRightFunc(text[from:to], unicode.IsSpace))
}
