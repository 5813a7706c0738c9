package plan

import (
	"slices"
	"strings"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

// siteSearch types the query into the site's own search box, and sends it. A place that the goal names is gone to first.
func (s *situation) siteSearch() Decision {
	query, place := s.queryAndPlace()
	if len(query) == 0 {
		return s.target()
	}
	if len(place)+len(s.open.scope) > 0 {
		there := s.situate(goal{intent: visit, body: place, scope: s.open.scope, progress: s.open.progress})
		if way := there.approach(); there.hasDue(func(int) bool { return true }) && way.Sure {
			again := s.open
			again.progress = way.Proposals[0].progress
			way.Proposals = way.Proposals[:1]
			way.Proposals[0].rest = []goal{again}
			return way
		}
	}
	if box := s.searchBox(); box != nil {
		return sure(s.searching(box, value(query)))
	}
	// A Search button with no field before it opens one.
	if button := s.search("search", find.Button|find.Link, false); button.Verdict == find.Sure && !s.open.acted && !s.endsForm(button.Best()) {
		s.open.acted = true
		return propose(button, step.Click, "").followedBy(s.open)
	}
	return Decision{}
}

// queryAndPlace divides "the catalogue for Dune" and "Dune in Books". Words are a place only if the page knows them as one.
func (s *situation) queryAndPlace() (query, place step.Tokens) {
	from, to := s.body+s.open.body.Prefix("here"), s.scope
	if s.open.verb.Prefix("verb.locate") > 0 && to-from > 1 && s.tokens[from].Text == "the" {
		from++
	}
	isPlace := func(from, to int) bool {
		for i := from; i < to; i++ {
			isLinked := slices.ContainsFunc(s.mentions, func(m find.Mention) bool { return m.Role == "link" && m.Whole >= words.Alike && s.covers(m.Own, i) })
			if s.isDue[i] && !isLinked {
				return false
			}
		}
		return from < to
	}
	for i := from + 1; i < to; i++ {
		switch rest := s.tokens[i:to]; {
		case rest.Prefix("here") == len(rest):
			to = i
		case rest[0].Quoted:
		case rest[0].Text == "for" && strings.EqualFold(s.open.verb.String(), "search") && (isPlace(from, i) || rest[1:].String() != "" && (rest[1].Quoted || s.tokens[from:].Prefix("determiner") > 0)):
			place, from = s.tokens[from:i], i+1
		case rest.Prefix("place.within") > 0 && rest[0].Text != "of" && rest[0].Text != "for" && (isPlace(i+1, to) || s.tokens[i-1].Quoted && rest[1:].Prefix("determiner") > 0):
			place, to = rest[1:], i
		}
	}
	// In `books about "whales"` and "the user named Ada", the words before only say what is looked for.
	for i := from; i < to; i++ {
		if n := s.tokens[i:to].Prefix("lead.name", "lead.matching"); n > 0 && i+n < to && i > from {
			return s.tokens[i+n : to], slices.Concat(place, s.tokens[from:i])
		}
	}
	if to-from > 1 && s.tokens[to-1].Quoted && !slices.ContainsFunc(s.marks[from:to-1], func(m mark) bool { return m.isName }) {
		return s.tokens[to-1 : to], slices.Concat(place, s.tokens[from:to-1])
	}
	return s.tokens[from:to], place
}

func (g *grounding) searchBox() *page.Element {
	var boxes []*page.Element
	for _, e := range g.index.Elements {
		if isSearchBox(e) && !e.Is(protocol.Disabled) {
			boxes = append(boxes, e)
		}
	}
	if button := g.search("search", find.Button, false); len(boxes) == 0 && button.Verdict >= find.Tied {
		// A Search button sends the one field of its form, or the field before it.
		sent := slices.DeleteFunc(slices.Clone(g.index.Elements[:button.Best().Index]), func(e *page.Element) bool {
			return !e.IsTypable() || formOf(e) != formOf(button.Best()) || formOf(e) == nil && e.Index != button.Best().Index-1
		})
		if len(sent) == 1 {
			return sent[0]
		}
	}
	if len(boxes) == 0 {
		return nil
	}
	// A list's own box is likelier meant than the one in the site's header or menu.
	merit := func(e *page.Element) float64 {
		return flag(e.Within("main", "dialog") != nil) - 2*flag(e.Within("navigation") != nil && formOf(e) == nil) - flag(e.Is(protocol.Hidden))
	}
	best := boxes[0]
	for _, box := range boxes {
		if merit(box) > merit(best) {
			best = box
		}
	}
	return best
}

// searching types a query and sends it.
func (g *grounding) searching(box *page.Element, query string) Proposal {
	return Proposal{
		Step: step.Step{Action: step.Type, Target: step.Target{Ref: box.Ref}, Value: query}, Element: box, isQuery: true,
		rest: []goal{{intent: search, verb: step.Tokenize("search"), sending: sends}},
	}
}
