package rank

import (
	"fmt"
	"strings"
	"time"
)

// Since reads a starting time: an age (90m, 36h, 7d, 2w), an RFC 3339 time, or a
// date as a query may name it (2026-03-08, yesterday, last week, March).
func Since(text string, now time.Time) (time.Time, error) {
	from, _, err := Period(text, now)
	return from, err
}

// Period is Since with the end too: that of the day, week or month that is named, or else now.
func Period(text string, now time.Time) (from, to time.Time, err error) {
	text = strings.TrimSpace(text)
	if start, isOpen := strings.CutPrefix(strings.ToLower(text), "since "); isOpen {
		from, _, err = Period(start, now)
		return from, now, err
	}
	text = strings.TrimPrefix(strings.TrimPrefix(text, "in "), "on ")
	if at, err := time.Parse(time.RFC3339, strings.ToUpper(text)); err == nil {
		return at, now, nil
	}
	age := strings.ToLower(text)
	units := map[string]time.Duration{"m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day}
	for unit, length := range units {
		if count, ok := strings.CutSuffix(age, unit); ok && number(count, 1, 9999) > 0 {
			return now.Add(-time.Duration(number(count, 1, 9999)) * length), now, nil
		}
	}
	// A query has "in March" and "on Monday", where these words alone are no dates.
	for _, lead := range []string{"in ", "on "} {
		periods, places := findPeriods(lead+text, now)
		if len(places) != 1 || places[0] != (Span{len(lead), len(lead) + len(text)}) {
			continue
		}
		for _, p := range periods {
			if len(periods) == 1 || !p.from.After(now) {
				return p.from, p.to, nil
			}
		}
	}
	return from, to, fmt.Errorf("%.40q is not a time. Give an age such as 36h, 7d or 2w, "+
		"or a date such as 2026-03-08 or yesterday", text)
}
