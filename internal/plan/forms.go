package plan

import (
	"slices"

	"errand/internal/find"
	"errand/internal/guard"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

// withValues reads "log in with user ada and password x": fill the fields, then send their form.
func (g *grounding) withValues(open goal) Decision {
	if len(open.verb) == 0 {
		return g.values(goal{intent: fill, body: open.body})
	}
	for i := range open.body {
		n := open.body[i:].Prefix("link.with")
		if n == 0 || i+n == len(open.body) {
			continue
		}
		head := goal{intent: open.intent, verb: open.verb, body: open.body[:i], implied: true}
		if decision := g.values(goal{intent: fill, body: open.body[i+n:]}); decision.Sure {
			return decision.followedBy(head)
		}
		// The form may be behind a link of the same name. "Delete the row with…" must not become a bare Delete.
		if opener := g.target(head); opener.Sure && !open.opened && len(parts(open.body[i+n:])) > 1 && opener.Proposals[0].Element.Role == "link" {
			open.opened = true
			return opener.followedBy(open)
		}
	}
	return Decision{}
}

// formButton sends the form that was last filled, or the only one, when the goal asks for no more than that.
func (g *grounding) formButton(open goal) Decision {
	if !open.implied && (open.intent != submit || slices.ContainsFunc(words.Split(open.body.In(g.request)), func(word string) bool {
		return !words.Filler.Has(word) && !words.Class("form").Has(word)
	})) {
		return Decision{}
	}
	var form *page.Scope
	if field := g.lastField(); field != nil {
		form = field.Within("form", "search")
	}
	var buttons []*page.Element
	for _, e := range g.index.Elements {
		if e.Is(protocol.Submits) && (e.Within("form", "search") == form || g.field == nil && e.Within("search") == nil) {
			buttons = append(buttons, e)
		}
	}
	if len(buttons) > 1 {
		for _, match := range g.search(g.text(open), find.Button, false).Matches {
			if slices.Contains(buttons, match.Element) && match.Probability > 0.3 {
				return sure(stepOn(match.Element, step.Click, ""))
			}
		}
	}
	decision := Decision{Sure: len(buttons) == 1, Tied: len(buttons) > 1}
	for _, button := range buttons {
		decision.Proposals = append(decision.Proposals, stepOn(button, step.Click, ""))
	}
	return decision
}

func (g *grounding) lastField() *page.Element {
	if g.field == nil {
		return nil
	}
	return g.index.Successor(g.field)
}

// buttonBeside sends a search box that has no form.
func (g *grounding) buttonBeside(goal) Decision {
	if box, button := g.lastField(), g.search("search", find.Button, false); box != nil && button.Verdict == find.Sure && button.Best().Index == box.Index+1 {
		return propose(button, step.Click, "")
	}
	return Decision{}
}

func (g *grounding) enterKey(goal) Decision {
	if field := g.lastField(); field != nil && field.IsTypable() && field.Type != "textarea" {
		return sure(stepOn(field, step.Press, "Enter"))
	}
	return Decision{}
}

// siteSearch types the query into the site's own search box, and sends it.
func (g *grounding) siteSearch(open goal) Decision {
	query := open.body[open.body.Prefix("here"):]
	for i := range query {
		if i > 0 && query[i:].Prefix("here") == len(query)-i {
			query = query[:i]
			break
		}
	}
	if len(query) == 0 {
		return g.target(open)
	}
	var boxes []*page.Element
	for _, e := range g.index.Elements {
		if guard.IsSearchBox(e) {
			boxes = append(boxes, e)
		}
	}
	button := g.search("search", find.Button|find.Link, false)
	if len(boxes) == 0 && button.Verdict == find.Sure {
		// A Search button sends the field before it, or else opens one.
		if at := button.Best().Index; at > 0 && g.index.Elements[at-1].IsTypable() {
			boxes = append(boxes, g.index.Elements[at-1])
		} else if !open.opened {
			open.opened = true
			return propose(button, step.Click, "").followedBy(open)
		}
	}
	if len(boxes) == 0 {
		return Decision{}
	}
	// A list's own box is likelier meant than the one in the site's header.
	box := boxes[max(0, slices.IndexFunc(boxes, func(e *page.Element) bool { return e.Within("main", "dialog") != nil }))]
	typing := Proposal{Step: step.Step{Action: step.Type, Target: step.Target{Ref: box.Ref}, Value: g.value(query)}, Element: box}
	return sure(typing).followedBy(goal{intent: search, verb: open.verb[:1], implied: true})
}
