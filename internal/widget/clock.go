package widget

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/page"
)

// timeAmong finds a time of day in a list that spells it another way, or is -1.
func timeAmong(options []string, value string) int {
	rest, wanted, ok := cutClock(value)
	return slices.IndexFunc(options, func(option string) bool {
		other, clock, isClock := cutClock(option)
		return ok && isClock && rest+other == "" && clock == wanted
	})
}

// setTimeParts puts a time into a list of hours, and the lists of minutes and of am and pm that follow it.
func (h Hands) setTimeParts(ctx context.Context, hours *page.Element, value string) (isParts bool, err error) {
	rest, clock, ok := cutClock(value)
	if !ok || rest != "" {
		return false, nil
	}
	var lists []*page.Element
	for _, e := range hours.Snapshot().Elements[hours.Index:] {
		if e.IsControl() && (e.Type != "select" || len(lists) == 3) {
			break
		} else if e.IsControl() {
			lists = append(lists, e)
		}
	}
	hour, half := int(clock/time.Hour), -1
	if len(lists) == 3 {
		half = slices.IndexFunc(lists[2].Options, func(option string) bool {
			return strings.EqualFold(strings.ReplaceAll(option, ".", ""), []string{"am", "pm"}[hour/12])
		})
	}
	if half >= 0 {
		hour = (hour+11)%12 + 1
	}
	numbered := func(list *page.Element, wanted int) int {
		return slices.IndexFunc(list.Options, func(option string) bool { n, err := strconv.Atoi(option); return err == nil && n == wanted })
	}
	if len(lists) < 2 || numbered(lists[0], hour) < 0 || numbered(lists[1], int(clock/time.Minute)%60) < 0 {
		return false, nil
	}
	for i, option := range []int{numbered(lists[0], hour), numbered(lists[1], int(clock/time.Minute)%60), half} {
		if err == nil && option >= 0 {
			err = h.Choose(ctx, lists[i], option)
		}
	}
	return true, err
}
