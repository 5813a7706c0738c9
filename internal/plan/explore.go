package plan

import (
	"slices"
	"strings"

	"errand/internal/guard"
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
	// Tabs stand together, away from their panes.
	addTabs := func() {
		for _, e := range all.Elements {
			if e.Role == "tab" && !e.Is(protocol.Hidden|protocol.Selected|protocol.Expanded|protocol.Disabled) && !isWeighty(e) {
				add(e, step.Click)
			}
		}
	}
	// A link to a pane's own id is that pane's tab.
	for scope := range hidden.Scopes() {
		id, _, _ := strings.Cut(scope.Hint, " ")
		for _, e := range all.Elements {
			if id != "" && strings.HasSuffix(e.Href, "#"+id) && !e.Is(protocol.Hidden|protocol.Selected|protocol.Expanded) && !isWeighty(e) && !showsAny(all, scope) {
				add(e, step.Click)
			}
		}
	}
	// What opens a section or a menu stands just before it, in the same box.
	first := hidden.Index
	for first > 0 && all.Elements[first-1].Is(protocol.Hidden) {
		first--
	}
	for _, e := range slices.Backward(all.Elements[max(0, first-2):first]) {
		if e.Is(protocol.Hidden) || isWeighty(e) {
			break
		}
		click := step.Step{Action: step.Click}
		switch {
		case e.Is(protocol.Collapsed), !e.IsControl() && len(e.Name) < 60 && holds(all, e, first, hidden):
			add(e, step.Click)
		case e.Role == "menuitem" || e.Role == "link":
			if add(e, step.Hover); guard.IsHarmless(click, e, all) && (e.Href == "" || e.Href[len(e.Href)-1] == '#') {
				add(e, step.Click)
			}
		case e.Role == "clickable" && holds(all, e, first, hidden), e.Role == "button" && !e.Is(protocol.Submits) && (guard.IsHarmless(click, e, all) || isToggler(e)):
			add(e, step.Click)
		}
		if e.IsControl() {
			break
		}
	}
	addTabs()
	return moves
}

func isToggler(e *page.Element) bool {
	return words.Class("toggler").Occurs(words.OfMarkup(e.Title() + " " + e.Hint))
}

func showsAny(all *page.Snapshot, scope *page.Scope) bool {
	return slices.ContainsFunc(all.Elements, func(e *page.Element) bool {
		return !e.Is(protocol.Hidden) && slices.Contains(slices.Collect(e.Scopes()), scope)
	})
}

// holds reports whether a hidden element is in the smallest box around a control and the hidden run that follows it.
// A script's clickable that does not hold what it would open may do anything.
func holds(all *page.Snapshot, control *page.Element, first int, hidden *page.Element) bool {
	depth := all.Elements[first].Join
	return first == control.Index+1 && depth >= control.Join-1 && !slices.ContainsFunc(all.Elements[first+1:hidden.Index+1], func(e *page.Element) bool { return e.Join < depth })
}
