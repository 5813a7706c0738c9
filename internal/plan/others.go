package plan

import (
	"context"
	"slices"
	"strings"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
)

// Ranked is the best steps of all kinds, for a model or the user to choose among. openers may bring the goal into view.
func (p *Plan) Ranked(ctx context.Context, index *find.Index, decision Decision, openers []step.Step) ([]Proposal, error) {
	if decision.Met {
		return nil, nil
	}
	var ranked Decision
	for _, opener := range openers[:min(len(openers), 2)] {
		ranked.add(Proposal{Step: opener, Element: index.ByRef(opener.Target.Ref), onlyUnfolds: true})
	}
	ranked.add(slices.Concat(decision.Proposals[:min(len(decision.Proposals), 2+int(3*flag(decision.Tied)))], decision.Others)...)
	g := p.grounding(ctx, index)
	var moves []Proposal
	if open := p.goals[0]; open.decided != nil {
		for _, later := range p.goals {
			if later.decided != nil && index.ByRef(later.decided.Step.Target.Ref) != nil {
				ranked.add(*later.decided)
			}
		}
	} else if open.sending == neverSends && len(decision.Others) == 0 {
		moves = g.situate(g.resolved(open)).approach().Proposals
	} else if field := g.lastField(); field != nil && field.IsTypable() && !isProse(field) && len(decision.Proposals) > 0 && decision.target().Is(protocol.Submits) {
		byKey := decision.Proposals[0]
		byKey.Step, byKey.Element = stepOn(field, step.Press, "Enter").Step, field
		ranked.add(byKey)
	}
	detours, err := p.Detours(ctx, index)
	ranked.add(slices.Concat(moves[:min(len(moves), 2)], detours[:min(len(detours), 3)], decision.Proposals, decision.rivals, moves, detours)...)
	return ranked.Proposals, err
}

// Does reports whether a step on an element, which may be nil, has the proposal's effect.
func (p Proposal) Does(s step.Step, e *page.Element) bool {
	if e == nil || p.Element == nil {
		return p.Step.Action == s.Action && p.Step.Value == s.Value
	}
	writes := func(s step.Step) bool { return s.Action == step.Type || s.Action == step.Select }
	own, other := p.Step.Value, s.Value
	if writes(s) && isDate(own) && isDate(other) {
		own, other = isoDate(own), isoDate(other)
	}
	isSame := p.Element.Ref == e.Ref || find.Equivalent(p.Element, e)
	return isSame && writes(p.Step) == writes(s) && (p.Step.Action == step.Press) == (s.Action == step.Press) && strings.EqualFold(own, other)
}

// Observe keeps the plan in step with a move that someone else chose. index is the page before the move.
func (p *Plan) Observe(ctx context.Context, index *find.Index, done step.Step) {
	e := index.ByRef(done.Target.Ref)
	if p.Done() || e == nil || done.Action == step.Hover {
		return
	}
	open := p.goals[0]
	p.goals = slices.DeleteFunc(slices.Clone(p.goals), func(g goal) bool { return g.decided != nil && g.decided.Step.Target.Ref == e.Ref })
	if open.decided == nil && open.sending == neverSends && !e.IsField() && !e.IsToggle() {
		g := p.grounding(ctx, index)
		s := g.situate(g.resolved(open))
		var gained []int
		acted := false
		if at := slices.IndexFunc(s.mentions, func(m find.Mention) bool { return m.Element == e }); at >= 0 {
			gained, _ = s.describeGain(s.mentions[at], s.withRow(s.mentions[at], false), &Features{})
			acted = s.namesVerb(s.mentions[at]) || s.opensForm(e)
		}
		p.goals[0].progress = s.advanced(e, gained, acted)
	}
	p.remember(open, Proposal{Step: done, Element: e, isQuery: done.Action == step.Type && isSearchBox(e), rest: p.goals})
	// A query that was typed has yet to be sent.
	if done.Action == step.Type && isSearchBox(e) {
		p.goals = slices.Insert(p.goals, 0, goal{intent: search, verb: step.Tokenize("search"), sending: sends, number: open.number})
	}
}
