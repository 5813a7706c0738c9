package widget

import (
	"context"
	"strings"
	"time"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/words"
)

// maxListScrolls bounds the search of a list that draws only the rows in view.
const maxListScrolls = 60

func (h Hands) selectNative(ctx context.Context, e *page.Element, value string) error {
	now, err := h.Read(ctx, e)
	if err != nil {
		return err
	}
	index, err := find.Among(ctx, h.Embedder, now.Options, value)
	if err == nil && index < 0 {
		index, err = h.monthAmong(ctx, now.Options, value)
	}
	if err != nil {
		return err
	}
	if index < 0 {
		index = timeAmong(now.Options, value)
	}
	if index >= 0 {
		return h.Choose(ctx, now, index)
	}
	if isParts, err := h.setTimeParts(ctx, e, value); isParts {
		return err
	}
	if isParts, err := h.setDateParts(ctx, e, value); isParts {
		return err
	}
	return noSuchOption(e, value, now.Options)
}

func noSuchOption(e *page.Element, value string, options []string) error {
	if len(options) == 0 {
		return page.Fail(e, protocol.NotFound, "%s offered nothing to choose %q from", e.Brief(), value)
	}
	return page.Fail(e, protocol.NotFound, "%s has no one option that fits %q. It offers: %s", e.Brief(), value, words.Clip(strings.Join(options, ", "), 300))
}

// popup is what appeared since a field was opened.
type popup struct {
	field *page.Element
	known map[int]bool
}

func (h Hands) watch(ctx context.Context, field *page.Element) (popup, error) {
	before, err := h.Snapshot(ctx)
	if err != nil {
		return popup{}, err
	}
	p := popup{field, map[int]bool{}}
	for _, e := range before.Elements {
		p.known[e.Ref] = true
	}
	return p, nil
}

func (p popup) entries(s *page.Snapshot) (entries []*page.Element, names []string) {
	for _, e := range s.Elements {
		if (!p.known[e.Ref] || e.Role == "option") && !e.IsField() && e.Name != "" && e.Within("status", "alert") == nil {
			entries, names = append(entries, e), append(names, e.Name)
		}
	}
	return entries, names
}

// pick opens a custom list, autocomplete or calendar, and clicks the value in it.
func (h Hands) pick(ctx context.Context, field *page.Element, value string) error {
	list, err := h.watch(ctx, field)
	if err != nil {
		return err
	}
	if !field.Is(protocol.Expanded) {
		if _, err := h.Click(ctx, field, "left", 1); err != nil {
			return err
		}
	}
	if date, isDate := h.date(ctx, value); isDate && !field.Is(protocol.Suggests) {
		if isCalendar, err := h.pickDay(ctx, list, date); isCalendar || err != nil {
			return err
		}
	}
	option, names, err := h.findOption(ctx, list, value)
	if err != nil {
		return err
	}
	if option == nil {
		if field.IsTypable() && field.Value != value {
			_ = h.Type(ctx, field, field.Value)
		}
		return noSuchOption(field, value, names)
	}
	if _, err := h.Click(ctx, option, "left", 1); err != nil {
		return err
	}
	held, err := h.Await(ctx, updateLimit, func(s *page.Snapshot) bool { return shows(s, field, option, value) })
	if err == nil && !held {
		return page.Fail(field, protocol.NotHeld, "it does not show %q", option.Name)
	}
	return err
}

func (h Hands) findOption(ctx context.Context, list popup, value string) (option *page.Element, names []string, err error) {
	var entries []*page.Element
	await := func(limit time.Duration, enough func() bool) {
		if err != nil {
			return
		}
		var matchErr error
		if _, err = h.Await(ctx, limit, func(s *page.Snapshot) bool {
			entries, names = list.entries(s)
			var index int
			if index, matchErr = find.Among(ctx, h.Embedder, names, value); index >= 0 {
				option = entries[index]
			}
			return option != nil || matchErr != nil || enough()
		}); err == nil {
			err = matchErr
		}
	}
	never := func() bool { return false }
	box := list.field
	if !box.IsTypable() {
		await(popupLimit, func() bool { return len(entries) > 1 })
		// Some lists open with a filter box of their own.
		for _, e := range h.Last.Elements {
			if e.IsTypable() && !list.known[e.Ref] {
				box = e
			}
		}
	}
	if option == nil && err == nil && box.IsTypable() {
		// Typing "Paris, France" whole would match no suggestion by its start.
		typed, _, _ := strings.Cut(strings.ReplaceAll(value, find.Wildcard, ","), ",")
		err = h.Type(ctx, box, typed)
		await(popupLimit, never)
	}
	for scrolls := 0; option == nil && err == nil && len(entries) > 1 && scrolls < maxListScrolls; scrolls++ {
		var moved bool
		if moved, err = h.Scroll(ctx, entries[len(entries)/2], 1); !moved {
			break
		}
		await(60*time.Millisecond, never)
	}
	return option, names, err
}

// shows reports whether a field has taken an option: as its value, or as text in or beside it once the list has closed.
func shows(s *page.Snapshot, field, option *page.Element, value string) bool {
	now := s.Successor(field)
	if still := s.ByRef(option.Ref); still != nil && still.Is(protocol.Selected|protocol.Checked) {
		return true
	} else if now == nil {
		return still == nil
	} else if still != nil && now.IsTypable() && now.Value != option.Name {
		return false
	}
	texts := now.Value + " " + now.Name + " " + now.Shown
	for _, e := range s.Elements[max(0, now.Index-3):min(len(s.Elements), now.Index+3)] {
		if e.Ref != option.Ref {
			texts += " " + e.Name
		}
	}
	texts = words.Fold(texts)
	return strings.Contains(texts, words.Fold(value)) || strings.Contains(texts, words.Fold(option.Name)) ||
		(now.Value != field.Value && strings.Contains(words.Fold(option.Name), words.Fold(now.Value)) && now.Value != "")
}
