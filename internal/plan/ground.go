package plan

import (
	"context"
	"strings"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
)

// grounding matches a plan with one look at the page.
type grounding struct {
	*Plan
	ctx      context.Context
	index    *find.Index
	searched map[searchKey]find.Result
	twins    map[page.Looks][]*page.Element
	// err is the first failure of the embedder. Searches go on by words alone after it.
	err error
}

type searchKey struct {
	text      string
	kinds     find.Kind
	byMeaning bool
}

func (g *grounding) search(text string, kinds find.Kind, byMeaning bool) find.Result {
	key := searchKey{text, kinds, byMeaning && g.err == nil}
	result, known := g.searched[key]
	if !known && key.byMeaning {
		result, g.err = g.index.Search(g.ctx, text, kinds)
	} else if !known {
		result = g.index.ByWords(text, kinds)
	}
	g.searched[key] = result
	return result
}

// twinsOf is Snapshot.Twins for any number of elements, at the cost of one pass.
func (g *grounding) twinsOf(e *page.Element) []*page.Element {
	if g.twins == nil {
		g.twins = map[page.Looks][]*page.Element{}
		for _, other := range g.index.Elements {
			g.twins[other.Looks()] = append(g.twins[other.Looks()], other)
		}
	}
	return g.twins[e.Looks()]
}

// firstSure tries readings in order. If none is sure, it pools their proposals.
func firstSure(readings ...func() Decision) (pooled Decision) {
	for _, reading := range readings {
		decision := reading()
		if decision.Sure || decision.Met {
			return decision
		}
		if decision.Tied && !pooled.Tied {
			decision, pooled = pooled, decision
		}
		pooled.add(decision.Proposals...)
	}
	return pooled
}

// groundAlone grounds the first of some goals as if they were the plan.
func (g *grounding) groundAlone(goals []goal) Decision {
	inner, plan := *g, *g.Plan
	plan.goals, inner.Plan = goals, &plan
	decision := inner.ground()
	g.err = inner.err
	return decision
}

// ground tries the readings that suit the open goal's verb, from the most literal to the one that leaves this page.
func (g *grounding) ground() Decision {
	if suggestion := g.ownSuggestion(); suggestion != nil {
		pick := stepOn(suggestion, step.Click, "")
		pick.onlyUnfolds = true
		return sure(pick)
	}
	open := g.goals[0]
	if open.decided != nil {
		return g.decided(*open.decided)
	}
	if open.returnsTo != "" {
		return Decision{Met: open.returnsTo == g.index.URL, Sure: true, Proposals: []Proposal{{Step: step.Step{Action: step.Open, Value: open.returnsTo}}}}
	}
	s := g.situate(g.resolved(open))
	switch {
	case open.sending != neverSends:
		return s.send()
	case open.isOptional:
		if way := s.target(); way.Sure && way.target().Role == "link" {
			return way
		}
		return Decision{Met: true}
	case open.isDetail:
		return s.values()
	}
	switch open.intent {
	case enter:
		return firstSure(s.suggestion, s.values, s.list, s.toward)
	case blank, fill:
		return firstSure(s.values, s.namedControl, s.toward)
	case choose, check:
		return firstSure(s.none, s.merged, s.literalChoice, s.values, s.literal, s.target, s.alike, s.list, s.toward)
	case uncheck:
		return firstSure(s.values, s.target, s.list, s.toward)
	case search:
		return firstSure(s.locate, s.values, s.siteSearch)
	case submit, named:
		return firstSure(s.merged, s.literal, s.values, s.byRow, s.target, s.formButton, s.list, s.withUnknownVerb)
	case command:
		return firstSure(s.command, s.namedControl)
	case copying:
		return firstSure(s.carry, s.copyInto, s.namedControl)
	case visit:
		return firstSure(s.merged, s.literal, s.arrived, s.byRow, s.target, s.byQuotedName, s.byPosition, s.toward, s.list, s.values)
	}
	return firstSure(s.merged, s.literal, s.key, s.focus, s.byRow, s.target, s.byQuotedName, s.fold, s.list, s.sendsByAnyName, s.approach, s.byPosition)
}

func (s *situation) toward() Decision { return firstSure(s.approach, s.byRowName) }

// arrived meets "go to X" where the way so far has accounted for all of X.
func (s *situation) arrived() Decision {
	return Decision{Met: len(s.open.tried) > 0 && s.open.query == nil && !s.hasDue(func(int) bool { return true })}
}

// withUnknownVerb pursues a goal whose first word is a verb that the lexicon lacks.
func (s *situation) withUnknownVerb() Decision {
	if open := s.open; len(open.verb) == 0 && len(open.body) > 1 && !open.body[0].Quoted {
		open.verb, open.body = open.body[:1], open.body[1:]
		return s.groundAlone([]goal{open})
	}
	if s.open.verb.Prefix("verb.narrow") > 0 {
		return firstSure(s.arrived, s.approach)
	}
	return firstSure(s.bySelection, s.byPosition, s.toward)
}

// ownSuggestion is the entry that a field has just offered for the very text typed into it. Many forms take only a picked one.
func (g *grounding) ownSuggestion() *page.Element {
	field := g.lastField()
	if field == nil || !g.isUnsent || !field.IsTypable() || !field.Is(protocol.Focused) || field.Value == "" || isSearchBox(field) {
		return nil
	}
	for _, e := range g.index.Elements[field.Index+1 : min(len(g.index.Elements), field.Index+maxLabelTokens)] {
		if (e.Role == "option" || e.Role == "clickable") && strings.EqualFold(e.Name, field.Value) && e.Ref != g.unfolded && g.field.Snapshot().ByRef(e.Ref) == nil && !isWeighty(e) {
			return e
		}
	}
	return nil
}

// decided finds the element of a step that needs no more reading.
func (g *grounding) decided(p Proposal) Decision {
	if p.Element == nil {
		return sure(p)
	}
	e := g.index.Successor(p.Element)
	if e == nil {
		// A field's name may take in its error message.
		return propose(g.search(p.Element.Title(), find.KindOf(p.Element), true), p.Step.Action, p.Step.Value)
	}
	p.Element, p.Step.Target.Ref = e, e.Ref
	return sure(p)
}
