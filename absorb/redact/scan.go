package redact

import (
	"strings"
	"sync"
)

// A span is a secret's byte range.
type span struct{ start, end int }

var none span

// A rule finds the secret that belongs to an occurrence of its anchor. Before it
// declines, it reads a bounded distance, which keeps the scan linear.
type rule struct {
	anchor  string // three bytes or more
	anyCase bool
	find    func(s string, at int) span
}

// lookahead is how much of a candidate is read to judge it.
const lookahead = 160

// A trigger table leads from any three bytes to the rules that may start there.
type triggers struct {
	slots [1 << slotBits]uint8 // indexes into rules; 0 is empty
	rules [][]rule
}

const slotBits = 14

// slot hashes the low three bytes of window, ignoring letter case.
func slot(window uint32) uint32 {
	return (window<<8 | 0x20202000) * 0x9E3779B1 >> (32 - slotBits)
}

var loadTriggers = sync.OnceValue(func() *triggers {
	t := &triggers{rules: make([][]rule, 1, 128)}
	for _, rules := range [][]rule{shapeRules(), placeRules(), nameRules()} {
		for _, r := range rules {
			index := &t.slots[slot(uint32(r.anchor[0])<<16|uint32(r.anchor[1])<<8|uint32(r.anchor[2]))]
			if *index == 0 {
				*index = uint8(len(t.rules))
				t.rules = append(t.rules, nil)
			}
			t.rules[*index] = append(t.rules[*index], r)
		}
	}
	return t
})

// next returns the first position at or after from where a rule may start.
func (t *triggers) next(s string, from int) (int, []rule) {
	if from+2 >= len(s) {
		return 0, nil
	}
	slots := &t.slots
	// Most text has no anchor, so pass it four places at a time.
	for ; from+8 <= len(s); from += 4 {
		b := s[from : from+8]
		x := uint64(b[0])<<56 | uint64(b[1])<<48 | uint64(b[2])<<40 | uint64(b[3])<<32 | uint64(b[4])<<24 | uint64(b[5])<<16 | uint64(b[6])<<8 | uint64(b[7])
		if slots[slot(uint32(x>>40))]|slots[slot(uint32(x>>32))]|slots[slot(uint32(x>>24))]|slots[slot(uint32(x>>16))] != 0 {
			break
		}
	}
	window := uint32(s[from])<<8 | uint32(s[from+1])
	for i, c := range []byte(s[from+2:]) {
		window = window<<8 | uint32(c)
		if index := slots[slot(window)]; index != 0 {
			return from + i, t.rules[index]
		}
	}
	return 0, nil
}

// hasAnchor reports whether any rule may start in s.
func hasAnchor(s string) bool {
	_, rules := loadTriggers().next(s, 0)
	return rules != nil
}

// longestPrefix is the most of a key that the one before it can run into.
const longestPrefix = 24

// firstSecret joins keys that overlap, or masking the first would take away the
// prefix by which the second is known.
func firstSecret(s string) span {
	secret := secretFrom(s, 0, len(s), 0)
	for secret != none {
		next := secretFrom(s, max(secret.start+1, secret.end-longestPrefix), secret.end, secret.end)
		if next == none || next.start >= secret.end {
			break
		}
		secret.end = next.end
	}
	return secret
}

// secretFrom returns the first secret whose anchor starts in s[from:to], and
// that ends after beyond.
func secretFrom(s string, from, to, beyond int) span {
	t, window := loadTriggers(), s[:min(len(s), to+2)]
	for at, rules := t.next(window, from); rules != nil; at, rules = t.next(window, at+1) {
		for i := range rules {
			r := &rules[i]
			if r.anyCase && hasPrefixFold(s[at:], r.anchor) || strings.HasPrefix(s[at:], r.anchor) {
				if secret := r.find(s, at); secret.end > max(secret.start, beyond) {
					return secret
				}
			}
		}
	}
	return none
}
