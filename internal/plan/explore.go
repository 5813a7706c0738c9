package plan

import (
	"slices"
	"strconv"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

// Openers lists the moves that may bring a folded-away element into view, likeliest first. all is a snapshot that includes it.
func Openers(all *page.Snapshot, hidden *page.Element) (moves []step.Step) {
	add := func(e *page.Element, action step.Action) {
		moves = append(moves, step.Step{Action: action, Target: step.Target{Ref: e.Ref}})
	}
	// What opens a section or a menu stands just before it.
	for _, e := range slices.Backward(all.Elements[:hidden.Index]) {
		if e.Is(protocol.Hidden) {
			continue
		}
		if e.Role == "menuitem" || e.Role == "link" && !e.Is(protocol.Collapsed) {
			add(e, step.Hover)
		} else if e.Is(protocol.Collapsed) || e.Role == "clickable" || !e.IsControl() {
			add(e, step.Click)
		}
		break
	}
	// Tabs stand together, away from their panes.
	for _, e := range all.Elements {
		if e.Role == "tab" && !e.Is(protocol.Hidden|protocol.Selected|protocol.Disabled) {
			add(e, step.Click)
		}
	}
	return moves
}

// NextPage returns the click that turns to a list's next page, if there is one. A form's own Next button is not that.
func NextPage(index *find.Index) (step.Step, bool) {
	result := index.ByWords("next", find.Link|find.Button)
	if result.Verdict < find.Tied {
		return step.Step{}, false
	}
	next := result.Best()
	// A pager has page numbers beside it, or says what it is.
	isPager := slices.ContainsFunc(index.Elements[max(0, next.Index-2):min(len(index.Elements), next.Index+3)], func(e *page.Element) bool {
		_, err := strconv.Atoi(e.Name)
		return err == nil
	}) || words.Class("pager").Occurs(words.OfMarkup(next.Name+" "+next.Hint+" "+next.In.Hint+" "+next.In.Name))
	return step.Step{Action: step.Click, Target: step.Target{Ref: next.Ref}}, isPager && !next.Is(protocol.Submits|protocol.Disabled)
}
