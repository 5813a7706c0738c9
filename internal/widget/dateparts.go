package widget

import (
	"context"
	"slices"
	"strconv"
	"time"

	"errand/internal/page"
	"errand/internal/words"
)

// monthAmong finds a month in a list that spells it another way: by number, or in another language.
func (h Hands) monthAmong(ctx context.Context, options []string, value string) (int, error) {
	if len(options) != 12 && len(options) != 13 {
		return -1, nil
	}
	locale, err := h.Locale(ctx)
	number := func(text string) int {
		n, _ := strconv.Atoi(text)
		return max(n, int(monthOf(words.Fold(text), locale)))
	}
	if month, first := number(value), len(options)-12; month >= 1 && month <= 12 && number(options[first]) == 1 {
		return first + month - 1, err
	}
	return -1, err
}

// setDateParts puts a date into neighbouring day, month and year lists, told apart by their options alone.
func (h Hands) setDateParts(ctx context.Context, e *page.Element, value string) (isParts bool, err error) {
	date, isDate := h.date(ctx, value)
	if !isDate {
		return false, nil
	}
	snapshot, err := h.Snapshot(ctx)
	if err != nil {
		return true, err
	}
	lists := slices.DeleteFunc(slices.Clone(snapshot.Elements), func(other *page.Element) bool { return !other.IsField() })
	at := slices.IndexFunc(lists, func(other *page.Element) bool { return other.Ref == e.Ref })
	// Two dates may stand side by side, so the run of date lists is cut in threes from its start.
	start := at
	for start > 0 && partOf(lists[start-1]) >= 0 {
		start--
	}
	if start += (at - start) / 3 * 3; at < 0 || start+3 > len(lists) {
		return false, nil
	}
	var parts [3]*page.Element
	for _, list := range lists[start : start+3] {
		if part := partOf(list); part >= 0 {
			parts[part] = list
		}
	}
	if slices.Contains(parts[:], nil) {
		return false, nil
	}
	return true, h.chooseParts(ctx, parts, date)
}

// partOf is 0 for a list of years, 1 for months, 2 for days and otherwise -1. That is also the safe order to set them in.
func partOf(list *page.Element) int {
	count := len(list.Options)
	switch {
	case count > 1 && len(list.Options[count-1]) == 4 && list.Options[count-1] >= "1800" && list.Options[count-1] < "2200":
		return 0
	case count == 12 || count == 13:
		return 1
	case count >= 28 && count <= 32:
		return 2
	}
	return -1
}

func (h Hands) chooseParts(ctx context.Context, parts [3]*page.Element, date time.Time) error {
	if err := h.selectNative(ctx, parts[0], strconv.Itoa(date.Year())); err != nil {
		return err
	}
	if err := h.Choose(ctx, parts[1], len(parts[1].Options)-13+int(date.Month())); err != nil {
		return err
	}
	return h.selectNative(ctx, parts[2], strconv.Itoa(date.Day()))
}
