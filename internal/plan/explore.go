package plan

import (
	"context"
	"slices"
	"strings"

	"errand/internal/find"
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
	// Tabs stand together, away from their panes. A pane is named after its tab, or is in the same place among its kind.
	tabs := slices.DeleteFunc(slices.Clone(all.Elements), func(e *page.Element) bool { return e.Role != "tab" || e.Is(protocol.Hidden) })
	var panes []*page.Scope
	for _, e := range all.Elements {
		if pane := e.Within("tabpanel"); pane != nil && !slices.Contains(panes, pane) {
			panes = append(panes, pane)
		}
	}
	pane := hidden.Within("tabpanel")
	for i, tab := range tabs {
		if pane != nil && (tab.Name == pane.Name || len(panes) == len(tabs) && panes[i] == pane) && isShut(tab) {
			add(tab, step.Click)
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
		case isShut(e) && e.Role != "menuitem", !e.IsControl() && len(e.Name) < 60 && holds(all, e, first, hidden):
			add(e, step.Click)
		case (e.Role == "menuitem" || e.Role == "link") && holds(all, e, first, hidden):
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
	return moves
}

func isShut(e *page.Element) bool {
	return (e.Role == "tab" || e.Is(protocol.Collapsed)) && !e.IsField() && !e.Is(protocol.Hidden|protocol.Selected|protocol.Expanded|protocol.Disabled|protocol.Submits) && !isWeighty(e)
}

// Unopened lists the tabs, sections and menus whose content may not be in the document until they are opened.
// Of the menus that each row has, only that of the row which the open goal names is listed.
func (p *Plan) Unopened(ctx context.Context, index *find.Index) (moves []step.Step) {
	g := p.grounding(ctx, index)
	if p.goals[0].decided != nil || p.goals[0].intent == command {
		return nil
	}
	s := g.situate(g.resolved(p.goals[0]))
	for _, m := range index.Mentions(s.words, func(e *page.Element) bool { return isShut(e) || isButton(e) && isToggler(e) }) {
		isMenu := isButton(m.Element) && isToggler(m.Element) && !m.Is(protocol.Expanded|protocol.Submits) && !isWeighty(m.Element) && m.Href == ""
		if !isShut(m.Element) && !isMenu || m.Within("banner", "navigation", "contentinfo") != nil && m.Role != "tab" {
			continue
		}
		// An icon that is no menu is one of an editor's tools.
		if !isMenu && m.Role == "button" && m.Box[2] < 2*m.Box[3] {
			continue
		}
		if m.HasTwin {
			around := m.Around()
			if !s.hasDue(func(i int) bool { return s.covers(around, i) }) || s.hasDue(func(i int) bool { return s.marks[i].isName && s.marks[i].part == subject && !s.covers(around, i) }) {
				continue
			}
		}
		move := step.Step{Action: step.Click, Target: step.Target{Ref: m.Ref}}
		if m.Role == "menuitem" {
			move.Action = step.Hover
		}
		moves = append(moves, move)
	}
	return moves
}

func isToggler(e *page.Element) bool {
	return len(e.Name) < 40 && strings.ContainsAny(e.Name, "▾▼▿⌄⋮⋯") || words.Class("toggler").Occurs(words.OfMarkup(e.Title()+" "+e.Hint))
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
