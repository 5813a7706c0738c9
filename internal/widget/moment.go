package widget

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/words"
)

var (
	nativeFormats = map[string]string{"date": time.DateOnly, "time": "15:04", "datetime-local": "2006-01-02T15:04", "month": "2006-01"}
	clockPattern  = regexp.MustCompile(`(?i)(?:\b|t)(\d{1,2})(?:[:.h](\d\d)(?::(\d\d))?\s*(?:([ap])\.?m\.?)?|\s*([ap])\.?m\.?)$`)
	dayEnding     = regexp.MustCompile(`^(\d+)(st|nd|rd|th|er)$`)
)

// monthOf returns the month that a word names in English or in the page's language, or 0.
func monthOf(word string, locale protocol.Locale) time.Month {
	for month := time.January; month <= time.December && len(word) >= 3; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), word) || (len(locale.Months) == 12 && strings.HasPrefix(words.Fold(locale.Months[month-1]), word)) {
			return month
		}
	}
	return 0
}

// ParseDate reads a date in ordinary spellings. 03/04/2027 is read in the browser's own order,
// as it would be if typed into the field; 03.04.2027 is day first everywhere.
func ParseDate(text string, locale protocol.Locale, now time.Time) (time.Time, bool) {
	if days, ok := map[string]int{"today": 0, "tomorrow": 1, "yesterday": -1}[words.Fold(text)]; ok {
		return time.Date(now.Year(), now.Month(), now.Day()+days, 0, 0, 0, 0, time.UTC), true
	}
	var numbers []string
	var month time.Month
	for _, word := range words.Split(text) {
		word = dayEnding.ReplaceAllString(word, "$1")
		if _, err := strconv.Atoi(word); err == nil {
			numbers = append(numbers, word)
		} else if named := monthOf(word, locale); named != 0 && month == 0 {
			month = named
		} else if !slices.Contains([]string{"the", "of", "on", "de", "mon", "tue", "wed", "thu", "fri", "sat", "sun"}, word[:min(3, len(word))]) {
			return time.Time{}, false
		}
	}
	layouts := []string{"2006 1 2", "1 2 2006", "2 1 2006", "1 2 06", "2 1 06"}
	if locale.DayFirst || strings.Count(text, ".") >= 2 {
		layouts = []string{"2006 1 2", "2 1 2006", "1 2 2006", "2 1 06", "1 2 06"}
	}
	if month != 0 {
		if len(numbers) == 1 && len(numbers[0]) <= 2 {
			numbers = append(numbers, strconv.Itoa(now.Year()))
		}
		layouts, numbers = []string{"2 2006 January", "2006 2 January"}, append(numbers, month.String())
	}
	for _, layout := range layouts {
		if date, err := time.Parse(layout, strings.Join(numbers, " ")); err == nil {
			return date, true
		}
	}
	return time.Time{}, false
}

// cutClock takes a time of day off the end of a text.
func cutClock(text string) (rest string, clock time.Duration, ok bool) {
	text = strings.NewReplacer("noon", "12:00", "midnight", "0:00").Replace(strings.ToLower(strings.TrimSpace(text)))
	parts := clockPattern.FindStringSubmatch(text)
	if parts == nil {
		return text, 0, false
	}
	hour, _ := strconv.Atoi(parts[1])
	minute, _ := strconv.Atoi(parts[2])
	second, _ := strconv.Atoi(parts[3])
	half := parts[4] + parts[5]
	ok = hour < 24 && minute < 60 && second < 60 && (half == "" || hour <= 12)
	if half != "" {
		hour = hour%12 + 12*strings.Count(half, "p")
	}
	rest = strings.TrimSuffix(strings.TrimSpace(strings.TrimSuffix(text, parts[0])), "at")
	return rest, time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute + time.Duration(second)*time.Second, ok
}

// IsTime reports whether a text is a time of day and no more.
func IsTime(text string) bool {
	rest, _, ok := cutClock(text)
	return ok && rest == ""
}

// nativeValue writes a date or time as an input of that type wants it.
func nativeValue(kind, text string, locale protocol.Locale, now time.Time) (string, bool) {
	format := nativeFormats[kind]
	if _, err := time.Parse(format, text); text == "" || (err == nil && kind != "time") {
		return text, true
	}
	var clock time.Duration
	hasClock := true
	switch kind {
	case "time", "datetime-local":
		if text, clock, hasClock = cutClock(text); clock%time.Minute != 0 {
			format += ":05"
		}
	case "month":
		text, locale.DayFirst = "1 "+text, true
	}
	date, hasDate := ParseDate(text, locale, now)
	return date.Add(clock).Format(format), hasClock && (hasDate || (kind == "time" && text == ""))
}

func (h Hands) setNativeMoment(ctx context.Context, e *page.Element, text string) error {
	locale, err := h.Locale(ctx)
	if err != nil {
		return err
	}
	value, ok := nativeValue(e.Type, text, locale, time.Now())
	if !ok {
		return page.Fail(e, protocol.Unsuited, "%q is not a %s. Write it like %s", text, e.Type, time.Date(2027, 3, 14, 15, 30, 0, 0, time.UTC).Format(nativeFormats[e.Type]))
	}
	return h.Assign(ctx, e, value)
}

func (h Hands) date(ctx context.Context, text string) (time.Time, bool) {
	locale, err := h.Locale(ctx)
	date, ok := ParseDate(text, locale, time.Now())
	return date, ok && err == nil
}

var statedFormat = regexp.MustCompile(`(?i)\b(dd[./-]mm[./-]yy(yy)?|mm[./-]dd[./-]yy(yy)?|yyyy[./-]mm[./-]dd)\b`)

// inStatedFormat writes a date as a text field's label or placeholder asks. What already has that form is left as it is.
func (h Hands) inStatedFormat(ctx context.Context, e *page.Element, text string) string {
	format := statedFormat.FindString(e.Name + " " + e.Label + " " + e.Shown)
	layout := strings.NewReplacer("yyyy", "2006", "yy", "06", "mm", "01", "dd", "02").Replace(strings.ToLower(format))
	if _, err := time.Parse(layout, text); format == "" || err == nil {
		return text
	}
	if date, isDate := h.date(ctx, text); isDate {
		return date.Format(layout)
	}
	return text
}
