package form

import (
	"cmp"
	"context"
	"slices"

	"errand/internal/page"
	"errand/internal/protocol"
)

// Undo puts back what a fill replaced, except in fields that have changed since. It returns how many it restored.
func (fl *Filler) Undo(ctx context.Context, report *Report) (count int, err error) {
	forms, err := read(ctx, fl.Page)
	if err != nil {
		return 0, err
	}
	since := fl.Tab.Counts()
	for _, form := range forms {
		var restores []page.Assignment
		for _, f := range slices.Backward(form.Fields) {
			if !report.wrote(form, f) || !f.isNative() {
				continue
			}
			before := report.changes[f.id].before
			at := slices.IndexFunc(f.choices, func(c choice) bool { return cmp.Or(c.text, "on") == before || c.text == before })
			switch {
			case f.radios == nil:
				restores = append(restores, page.Assignment{Element: f.Element, Text: before, Number: max(0, at)})
			case at >= 0 && before != "":
				restores = append(restores, page.Assignment{Element: f.radios[at], Number: 1})
			default:
				restores = append(restores, page.Assignment{Element: f.radios[slices.IndexFunc(f.radios, func(e *page.Element) bool { return e.Is(protocol.Checked) })]})
			}
		}
		if err := fl.AssignAll(ctx, restores); err != nil {
			return 0, err
		}
	}
	if err := fl.Settle(ctx, since); err != nil {
		return 0, err
	}
	forms, err = read(ctx, fl.Page)
	for _, form := range forms {
		for _, f := range form.Fields {
			if change, ok := report.changes[f.id]; ok && form.Origin == report.Origin && f.Value == change.before {
				count++
			}
		}
	}
	return count, err
}
