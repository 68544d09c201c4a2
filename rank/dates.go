package rank

import (
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// period is a stretch of time that a query names.
type period struct{ from, to time.Time }

// nearness is 1 where first..last meets the period. It fades afterwards, because
// things are still talked about for some days, and is 0 before.
func (p period) nearness(first, last time.Time) float64 {
	if last.Before(p.from) {
		return 0
	}
	if first.Before(p.to) {
		return 1
	}
	return 0.6 * max(0, 1-float64(first.Sub(p.to))/float64(14*day))
}

func (q *Query) nearness(first, last time.Time) (best float64) {
	for _, p := range q.periods {
		best = max(best, p.nearness(first, last))
	}
	return best
}

// findPeriods returns the dates that text names, and where it names them.
func findPeriods(text string, now time.Time) (periods []period, places []Span) {
	var words []string
	var spans []Span
	for start, end := nextWord(text, 0); start < end; start, end = nextWord(text, end) {
		words = append(words, strings.ToLower(text[start:end]))
		spans = append(spans, Span{start, end})
	}
	count := len(words)
	words = append(words, "", "", "") // so that readers can look ahead
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	for i := 0; i < count && len(places) < maxTerms; i++ {
		previous := ""
		if i > 0 {
			previous = words[i-1]
		}
		found, used := relativeDate(previous, words[i:], today)
		if used == 0 {
			found, used = calendarDate(previous, words[i:], today)
		}
		if used > 0 {
			periods = append(periods, found...)
			places = append(places, Span{spans[i].Start, spans[i+used-1].End})
			i += used - 1
		}
	}
	return periods, places
}

// relativeDate reads "yesterday", "last week", "on Monday" or "3 days ago" from
// the start of words, and says how many it used.
func relativeDate(previous string, words []string, today time.Time) ([]period, int) {
	switch first := words[0]; {
	case first == "today":
		return unitsAgo("day", 0, today), 1
	case first == "yesterday":
		return unitsAgo("day", 1, today), 1
	case first == "last" && words[1] == "night":
		return unitsAgo("day", 1, today), 2
	case first == "this" && (words[1] == "morning" || words[1] == "afternoon"):
		return unitsAgo("day", 0, today), 2
	case first == "this", first == "last":
		back := 0
		if first == "last" {
			back = 1
		}
		if found := unitsAgo(words[1], back, today); found != nil {
			return found, 2
		}
	case words[2] == "ago" && amount(first) > 0:
		if found := unitsAgo(strings.TrimSuffix(words[1], "s"), amount(first), today); found != nil {
			return found, 3
		}
	case previous == "on", previous == "last":
		for back := 1; back <= 7; back++ {
			if strings.EqualFold(today.AddDate(0, 0, -back).Weekday().String(), first) {
				return unitsAgo("day", back, today), 1
			}
		}
	}
	return nil, 0
}

func amount(word string) int {
	for i, name := range strings.Fields("one two three four five six seven eight nine ten") {
		if word == name || word == "a" {
			return i + 1
		}
	}
	return number(word, 1, 999)
}

// unitsAgo returns a calendar day, week, month or year, or nil for another unit.
func unitsAgo(unit string, n int, today time.Time) []period {
	switch unit {
	case "day":
		return []period{{today.AddDate(0, 0, -n), today.AddDate(0, 0, 1-n)}}
	case "week":
		monday := today.AddDate(0, 0, -(int(today.Weekday())+6)%7-7*n)
		return []period{{monday, monday.AddDate(0, 0, 7)}}
	case "month":
		first := today.AddDate(0, 0, 1-today.Day()).AddDate(0, -n, 0)
		return []period{{first, first.AddDate(0, 1, 0)}}
	case "year":
		return onCalendar(today.Year()-n, 0, 0, today)
	}
	return nil
}

// calendarDate reads "2026-03-08", "8 March 2026", "March 8th", "in March" or "in 2026".
func calendarDate(previous string, words []string, today time.Time) ([]period, int) {
	introduced := strings.Contains(" in during of since from last early mid late around ", " "+previous+" ")
	if year := yearOf(words[0]); year > 0 {
		month := number(words[1], 1, 12)
		date := dayOf(words[2])
		if month > 0 && date > 0 {
			return onCalendar(year, month, date, today), 3
		}
		if introduced {
			return onCalendar(year, 0, 0, today), 1
		}
		return nil, 0
	}
	month := monthOf(words[0])
	date := dayOf(words[1])
	used := 2
	switch {
	case month == 0 && words[1] == "of":
		month = monthOf(words[2])
		date = dayOf(words[0])
		used = 3
	case month == 0:
		month = monthOf(words[1])
		date = dayOf(words[0])
	case date == 0:
		used = 1
	}
	year := yearOf(words[used])
	if month == 0 || date == 0 && (used > 1 || year == 0 && !introduced) {
		return nil, 0
	}
	if year > 0 {
		return onCalendar(year, month, date, today), used + 1
	}
	var everyYear []period
	for back := range 10 {
		everyYear = append(everyYear, onCalendar(today.Year()-back, month, date, today)...)
	}
	return everyYear, used
}

// onCalendar returns a year, a month of it, or a day of that.
func onCalendar(year, month, date int, today time.Time) []period {
	from := time.Date(year, time.Month(max(month, 1)), max(date, 1), 0, 0, 0, 0, today.Location())
	switch {
	case date > 0 && from.Day() != date:
		return nil // the month is shorter
	case month == 0:
		return []period{{from, from.AddDate(1, 0, 0)}}
	case date == 0:
		return []period{{from, from.AddDate(0, 1, 0)}}
	}
	return []period{{from, from.AddDate(0, 0, 1)}}
}

func monthOf(word string) int {
	for month := time.January; month <= time.December; month++ {
		if name := strings.ToLower(month.String()); word == name || word == name[:3] {
			return int(month)
		}
	}
	return 0
}

func yearOf(word string) int { return number(word, 1990, 2099) }

func dayOf(word string) int { return number(strings.TrimRight(word, "stndrh"), 1, 31) }

// number returns 0 for anything but a number in the range.
func number(word string, least, most int) int {
	if n, err := strconv.Atoi(word); err == nil && n >= least && n <= most {
		return n
	}
	return 0
}
