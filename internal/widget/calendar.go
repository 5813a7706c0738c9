package widget

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/words"
)

// maxMonthTurns is fifty years.
const maxMonthTurns = 600

// calendar is the month that an open date picker shows.
type calendar struct {
	// month counts from the year 0.
	month int
	days  []*page.Element
	// head is what stands above the days: the caption and the buttons that turn the month.
	head []*page.Element
}

func readCalendar(s *page.Snapshot, opened popup, locale protocol.Locale) (calendar, bool) {
	dayOf := func(e *page.Element) int {
		day, _ := strconv.Atoi(e.Name)
		shown, _ := strconv.Atoi(e.Shown)
		return max(day, shown)
	}
	for first, e := range s.Elements {
		if dayOf(e) != 1 || first+27 >= len(s.Elements) {
			continue
		}
		// Days of the months before and after are outside the run that starts at 1. Week numbers may interrupt it.
		var c calendar
		for _, cell := range s.Elements[first:min(len(s.Elements), first+40)] {
			if dayOf(cell) == len(c.days)+1 {
				c.days = append(c.days, cell)
			}
		}
		if len(c.days) < 28 {
			continue
		}
		var year, month int
		for _, above := range slices.Backward(s.Elements[max(0, first-25):first]) {
			if above.Ref == opened.field.Ref {
				break
			}
			c.head = append(c.head, above)
			for _, word := range words.Split(above.Name + " " + above.Value) {
				if n, err := strconv.Atoi(word); err == nil && len(word) == 4 && year == 0 && dayOf(above) > 31 == (above.Name == word) {
					year = n
				} else if named := monthOf(word, locale); named != 0 && month == 0 && above.Shown == "" {
					month = int(named)
				}
			}
		}
		if c.month = year*12 + month - 1; year != 0 && month != 0 {
			return c, true
		}
	}
	return calendar{}, false
}

func (h Hands) pickDay(ctx context.Context, opened popup, date time.Time) (isCalendar bool, err error) {
	locale, err := h.Locale(ctx)
	if err != nil {
		return false, err
	}
	shown := calendar{month: -1}
	turned := func(limit time.Duration) (bool, error) {
		return h.Await(ctx, limit, func(s *page.Snapshot) bool {
			now, ok := readCalendar(s, opened, locale)
			if ok = ok && now.month != shown.month; ok {
				shown = now
			}
			return ok
		})
	}
	if ok, err := turned(popupLimit); !ok {
		return false, err
	}
	wanted := date.Year()*12 + int(date.Month()) - 1
	for turns := 0; shown.month != wanted; turns++ {
		button := h.turner(shown, wanted > shown.month)
		ok := button != nil && turns < maxMonthTurns
		if ok {
			if _, err = h.Click(ctx, button, "left", 1); err == nil {
				ok, err = turned(updateLimit)
			}
		}
		if err != nil {
			return true, err
		}
		if !ok {
			return true, page.Fail(opened.field, protocol.Unsuited, "its calendar does not turn to %s", date.Format("January 2006"))
		}
	}
	if _, err := h.Click(ctx, shown.days[min(date.Day(), len(shown.days))-1], "left", 1); err != nil {
		return true, err
	}
	held, err := h.Await(ctx, updateLimit, func(s *page.Snapshot) bool {
		now := s.Successor(opened.field)
		return now == nil || slices.ContainsFunc(words.Split(now.Value+" "+now.Name), func(word string) bool { return strings.TrimLeft(word, "0") == strconv.Itoa(date.Day()) })
	})
	if err == nil && !held {
		err = page.Fail(opened.field, protocol.NotHeld, "it does not show %s", date.Format("2 January 2006"))
	}
	return true, err
}

func (h Hands) turner(c calendar, forwards bool) *page.Element {
	query := "previous month"
	if forwards {
		query = "next month"
	}
	for _, match := range find.NewIndex(h.Last, h.Embedder).ByWords(query, find.Button|find.Link|find.Text).Matches {
		if match.Index < c.days[len(c.days)-1].Index+10 && match.Index >= c.head[len(c.head)-1].Index && !strings.Contains(match.Name, "20") {
			return match.Element
		}
	}
	return nil
}
