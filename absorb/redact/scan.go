package redact

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
	"sync"
)

// A span is a secret's byte range.
type span struct{ start, end int }

var none span

func (p span) in(s string) string { return s[p.start:p.end] }

// A rule finds the secret that belongs to an occurrence of its anchor. Before it
// declines, it reads a bounded distance, which keeps the scan linear.
type rule struct {
	anchor  string // three bytes or more, none of which JSON must escape
	anyCase bool
	find    func(s string, at int) span
	// trigger is where in the anchor the three bytes start that the scan looks for.
	trigger int
}

func (r *rule) startsAt(s string, i int) bool {
	if i < 0 || s[i]|0x20 != r.anchor[0]|0x20 {
		return false
	}
	if r.anyCase {
		return hasPrefixFold(s[i:], r.anchor)
	}
	return strings.HasPrefix(s[i:], r.anchor)
}

// lookahead is how much of a candidate is read to judge it.
const lookahead = 160

// A trigger table leads from any three bytes to the rules that may start there.
type triggers struct {
	slots [1 << slotBits]uint8 // indexes into rules; 0 is empty
	rules [][]rule
}

const slotBits = 16

// foldCase is set in every byte before it is hashed, so that letter case is ignored.
const foldCase = 0x2020202020202020

// slot hashes the low three bytes of window. The factor's low byte is zero, which drops the fourth.
func slot(window uint64) uint32 {
	return uint32(window) * 0x3779B100 >> (32 - slotBits)
}

var loadTriggers = sync.OnceValue(func() *triggers {
	t := &triggers{rules: make([][]rule, 1, 256)}
	for _, rules := range [][]rule{shapeRules(), placeRules(), neighbourRules(), commandRules(), nameRules()} {
		for _, r := range rules {
			r.trigger = rarestPart(r.anchor)
			part := r.anchor[r.trigger:]
			index := &t.slots[slot(uint64(part[0])<<16|uint64(part[1])<<8|uint64(part[2])|foldCase)]
			if *index == 0 {
				*index = uint8(len(t.rules))
				t.rules = append(t.rules, nil)
			}
			t.rules[*index] = append(t.rules[*index], r)
		}
	}
	return t
})

// rarestPart returns where the three bytes of an anchor start that text holds least often.
func rarestPart(anchor string) (start int) {
	const commonFirst = " etaoinrsclu.dp(mf_gh/b-yvwkxq"
	best := -1
	for i := range len(anchor) - 2 {
		rarity := 0
		for _, c := range []byte(anchor[i : i+3]) {
			if classes[c] == upper {
				c |= 0x20
			}
			rarity += indexFrom(commonFirst, 0, c)
		}
		if rarity > best {
			best = rarity
			start = i
		}
	}
	return start
}

// next returns the first position at or after from where a rule's trigger may start.
func (t *triggers) next(s string, from int) (int, []rule) {
	slots := &t.slots
	// Most text has no anchor, so pass it six places at a time.
	for ; from+8 <= len(s); from += 6 {
		x := binary.BigEndian.Uint64([]byte(s[from:from+8])) | foldCase
		first := slots[slot(x>>40)] | slots[slot(x>>32)] | slots[slot(x>>24)]
		second := slots[slot(x>>16)] | slots[slot(x>>8)] | slots[slot(x)]
		if first|second != 0 {
			break
		}
	}
	if from+2 >= len(s) {
		return 0, nil
	}
	window := uint64(s[from])<<8 | uint64(s[from+1])
	for i, c := range []byte(s[from+2:]) {
		window = window<<8 | uint64(c)
		if index := slots[slot(window|foldCase)]; index != 0 {
			return from + i, t.rules[index]
		}
	}
	return 0, nil
}

// nextAnchor returns the position of the next anchor's trigger, or len(s).
func nextAnchor(s string, from int) int {
	t := loadTriggers()
	for at, rules := t.next(s, from); rules != nil; at, rules = t.next(s, at+1) {
		for i := range rules {
			if rules[i].startsAt(s, at-rules[i].trigger) {
				return at
			}
		}
	}
	return len(s)
}

// longestPrefix is the most of a key that the one before it can run into.
const longestPrefix = 24

// findSecrets returns the secrets in s, in order and apart.
func findSecrets(s string) []span { return secretsAnchoredIn(s, span{0, len(s)}) }

// secretsAnchoredIn returns the secrets of the anchors in one part of s.
func secretsAnchoredIn(s string, part span) []span {
	var found []span
	var last span
	t := loadTriggers()
	window := s[:part.end]
	for at, rules := t.next(window, part.start); rules != nil; at, rules = t.next(window, at+1) {
		if last.start < at && at < last.end-longestPrefix {
			at = last.end - longestPrefix - 1 // a long secret is read once
			continue
		}
		for i := range rules {
			r := &rules[i]
			if start := at - r.trigger; r.startsAt(s, start) {
				if value := r.find(s, start); value.end > value.start {
					found = append(found, value)
					if value.end > last.end {
						last = value
					}
				}
			}
		}
	}
	return joinOverlaps(found)
}

func joinOverlaps(spans []span) []span {
	if len(spans) < 2 {
		return spans
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	joined := spans[:0]
	for _, next := range spans {
		if last := len(joined) - 1; last >= 0 && next.start < joined[last].end {
			joined[last].end = max(joined[last].end, next.end)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}
