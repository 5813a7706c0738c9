package vault

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// periodLines counts "last week" until now, since people mean by it either the week before this or the past seven days.
//
//go:embed periods.txt
var periodLines string

type period struct {
	unit       string
	begin, end int
}

var namedPeriods = func() map[string]period {
	all := map[string]period{}
	for line := range strings.Lines(periodLines) {
		var p period
		definition, names, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if _, err := fmt.Sscan(definition, &p.unit, &p.begin, &p.end); err == nil {
			for name := range strings.SplitSeq(names, ", ") {
				all[name] = p
			}
		}
	}
	return all
}()

var (
	numberWords = strings.Fields("a one two three four five six seven eight nine ten")
	counted     = `(\d{1,3}|` + strings.Join(numberWords, "|") + `) (day|week|month|year)s?`
	unitsAgo    = regexp.MustCompile(`^` + counted + ` ago$`)
	lastUnits   = regexp.MustCompile(`^(?:last|past) ` + counted + `$`)
)

// startOf is the beginning of the day, week, month or year that lies some units before now's. Weeks begin on Monday.
func startOf(unit string, ago int, now time.Time) time.Time {
	year, month, day := now.Date()
	switch unit {
	case "year":
		year, month, day = year-ago, 1, 1
	case "month":
		month, day = month-time.Month(ago), 1
	case "week":
		day -= (int(now.Weekday())+6)%7 + 7*ago
	default:
		day -= ago
	}
	return time.Date(year, month, day, 0, 0, 0, 0, now.Location())
}

func periodNamed(name string, now time.Time) (period, bool) {
	count := func(word string) int {
		number, _ := strconv.Atoi(word)
		return cmp.Or(number, max(slices.Index(numberWords, word), 1))
	}
	if found := unitsAgo.FindStringSubmatch(name); found != nil {
		return period{found[2], count(found[1]), count(found[1]) - 1}, true
	}
	if found := lastUnits.FindStringSubmatch(name); found != nil {
		return period{found[2], count(found[1]), -1}, true
	}
	for ago := 1; ago <= 7; ago++ {
		if day := strings.ToLower(startOf("day", ago, now).Weekday().String()); name == "on "+day || name == "last "+day {
			return period{"day", ago, ago - 1}, true
		}
	}
	for ago := range 12 {
		if month := strings.ToLower(startOf("month", ago, now).Month().String()); name == "in "+month {
			return period{"month", ago, ago - 1}, true
		}
	}
	p, isKnown := namedPeriods[name]
	return p, isKnown
}

// spokenPeriod reads words such as "yesterday" or "in the last 3 days".
func spokenPeriod(text string, now time.Time) (from, to time.Time, ok bool) {
	name := strings.ToLower(text)
	name, isOpen := strings.CutPrefix(name, "since ")
	for _, lead := range []string{"", "from ", "in the ", "from the ", "during the ", "the "} {
		rest, hasLead := strings.CutPrefix(name, lead)
		if p, isKnown := periodNamed(rest, now); hasLead && isKnown {
			if p.end >= 0 && !isOpen {
				to = startOf(p.unit, p.end, now)
			}
			return startOf(p.unit, p.begin, now), to, true
		}
	}
	return from, to, false
}

// ParseDate reads 2026-03-14, 2026-03, 2026, a moment with its time, or words such as "yesterday".
// It returns the stretch of local time that they name, to being excluded.
func ParseDate(text string, now time.Time) (from, to time.Time, err error) {
	text = oneLine(text)
	for layout, unit := range map[string]string{"2006-1-2": "day", "2006/1/2": "day", "2006-1": "month", "2006": "year", time.RFC3339: "", "2006-1-2 15:04": "", "2006-1-2T15:04": ""} {
		if from, err = time.ParseInLocation(layout, text, now.Location()); err == nil && unit == "" {
			return from, from, nil
		} else if err == nil {
			return from, startOf(unit, -1, from), nil
		}
	}
	from, to, ok := spokenPeriod(text, now)
	if !ok {
		return from, to, fmt.Errorf("%q is not a date that Errand reads: write it like 2026-03-14, 2026-03 or yesterday", text)
	}
	return from, cmp.Or(to, now), nil
}
