package plan

import (
	"context"
	"slices"

	"errand/internal/find"
	"errand/internal/guard"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

const maxProposals = 5

// grounding matches one goal with one look at the page.
type grounding struct {
	*Plan
	ctx      context.Context
	index    *find.Index
	searched map[searchKey]find.Result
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

// firstSure tries readings in order. If none is sure, it pools their proposals.
func firstSure(readings ...func() Decision) (pooled Decision) {
	for _, reading := range readings {
		decision := reading()
		if decision.Sure {
			return decision
		}
		if pooled.Tied = pooled.Tied || decision.Tied; decision.Tied {
			pooled.Proposals = append(decision.Proposals, pooled.Proposals...)
		} else {
			pooled.Proposals = append(pooled.Proposals, decision.Proposals...)
		}
	}
	pooled.Proposals = pooled.Proposals[:min(len(pooled.Proposals), maxProposals)]
	return pooled
}

func (g *grounding) ground(open goal) Decision {
	reading := func(read func(goal) Decision) func() Decision { return func() Decision { return read(open) } }
	merged, target, list, values := reading(g.merged), reading(g.target), reading(g.list), reading(g.values)
	switch {
	case open.decided != nil:
		return g.decided(*open.decided)
	case open.implied && open.intent == search:
		return firstSure(reading(g.formButton), reading(g.buttonBeside), reading(g.enterKey))
	case open.implied:
		return firstSure(reading(g.formButton), target, reading(g.enterKey))
	}
	switch open.intent {
	case enter, blank:
		return values()
	case fill:
		return firstSure(values, reading(g.namedControl))
	case choose, check:
		return firstSure(merged, reading(g.literal), values, target, list)
	case uncheck:
		return firstSure(target, list)
	case search:
		return firstSure(reading(g.locate), reading(g.siteSearch))
	case submit, named:
		return firstSure(merged, reading(g.literal), reading(g.withValues), target, reading(g.formButton), list)
	case command:
		return firstSure(reading(g.command), reading(g.namedControl))
	case copying:
		return firstSure(reading(g.carry), reading(g.namedControl))
	}
	return firstSure(merged, reading(g.literal), reading(g.key), target, reading(g.byQuotedName), list)
}

// propose turns a search into steps of one action.
func propose(result find.Result, action step.Action, value string) Decision {
	decision := Decision{Sure: result.Verdict == find.Sure, Tied: result.Verdict == find.Tied}
	for _, match := range result.Matches[:min(len(result.Matches), maxProposals)] {
		if decision.Sure && len(decision.Proposals) == 0 || match.Probability > 0.02 && (match.IsControl() || decision.Tied) {
			decision.Proposals = append(decision.Proposals, stepOn(match.Element, action, value))
		}
	}
	return decision
}

func stepOn(e *page.Element, action step.Action, value string) Proposal {
	orType := action == step.Type && e.IsTypable()
	switch {
	case action == step.Check && !e.IsToggle():
		action = step.Click
	case action == step.Type && (e.Type == "select" || e.Is(protocol.Suggests) && !guard.IsSearchBox(e)):
		action = step.Select
	case action == step.Select && e.IsTypable() && !e.Is(protocol.Suggests):
		action = step.Type
	}
	return Proposal{Step: step.Step{Action: action, Target: step.Target{Ref: e.Ref}, Value: value}, Element: e, OrType: orType && action == step.Select}
}

func actionFor(open goal) (step.Action, find.Kind) {
	switch open.intent {
	case uncheck:
		return step.Uncheck, find.Toggle
	case check, choose, named:
		return step.Check, find.Any &^ find.Valued
	}
	return step.Click, find.Any
}

// target reads the whole goal as the description of one element.
func (g *grounding) target(open goal) Decision {
	action, kinds := actionFor(open)
	text := g.text(open)
	if open.isAboutIt() && (open.intent == click || open.intent == visit) {
		text = g.subject
	}
	result := g.search(text, kinds, true)
	// "Add it to the basket" on a page of many products.
	if result.Verdict == find.Tied && g.subject != "" && (words.Class("pronoun").Occurs(words.Split(text)) || open.body.Prefix("possessive") > 0) {
		if narrowed := g.search(text+" for "+g.subject, kinds, false); narrowed.Verdict == find.Sure {
			result = narrowed
		}
	}
	// A box that merely mentions an option among others is not that option.
	if result.Verdict == find.Sure && result.Best().Role == "clickable" && open.intent == choose && result.Matches[0].Fit() < 0.9 {
		result.Verdict = find.Unsure
	}
	// In "Home and Garden", two links that each explain one word are two targets.
	if items := parts(open.body); result.Verdict == find.Sure && len(items) > 1 {
		first, second := g.search(items[0].In(g.request), kinds, false), g.search(items[1].In(g.request), kinds, false)
		if first.Verdict == find.Sure && second.Verdict == find.Sure && first.Best() != second.Best() && first.Best().IsControl() && second.Best().IsControl() {
			return Decision{}
		}
	}
	// Text is clicked only when the user says so: a heading that reads "Save" saves nothing.
	if result.Verdict == find.Sure && !result.Best().IsControl() && open.intent != click {
		result.Verdict = find.Unsure
	}
	return propose(result, action, "")
}

// namedControl takes a goal such as "change password" for a button or link, if that is what one is called.
func (g *grounding) namedControl(open goal) Decision {
	result := g.search("the "+g.text(open), find.Button|find.Link, true)
	return propose(result, step.Click, "")
}

func (g *grounding) byQuotedName(open goal) Decision {
	if result := g.search("the "+open.quotedName(), find.Any&^find.Valued, false); result.Verdict == find.Sure && result.Best().Title() == open.quotedName() {
		return propose(result, step.Click, "")
	}
	return Decision{}
}

// literal is sure only of a control that has the goal's very words as its name.
func (g *grounding) literal(open goal) Decision {
	action, kinds := actionFor(open)
	for _, text := range []string{g.text(open), open.body.In(g.request)} {
		if result := g.search(text, kinds, false); result.IsLiteral() && result.Verdict == find.Sure && result.Best().IsControl() {
			return propose(result, action, "")
		}
		if open.intent == named || open.intent == submit {
			break
		}
	}
	return Decision{}
}

// merged undoes a cut through a name, such as "Save and continue".
func (g *grounding) merged(open goal) Decision {
	if len(g.goals) < 2 || len(open.verb) == 0 {
		return Decision{}
	}
	next := slices.Concat(g.goals[1].verb, g.goals[1].body)
	if len(next) == 0 || next[0].Start <= open.verb[0].Start {
		return Decision{}
	}
	open.body = slices.Concat(open.body, next)
	if open.intent == named || open.intent == submit {
		open.verb, open.body = nil, slices.Concat(open.verb, open.body)
	}
	return g.literal(open).merging()
}

// list reads "A, B and C" as one goal each.
func (g *grounding) list(open goal) Decision {
	items := parts(open.body)
	if len(items) < 2 {
		return Decision{}
	}
	var goals []goal
	for _, item := range items {
		goals = append(goals, goal{intent: open.intent, verb: open.verb, body: item})
	}
	return g.expand(goals)
}

// expand grounds the first of the goals that an open goal has turned out to be.
func (g *grounding) expand(goals []goal) Decision {
	inner, plan := *g, *g.Plan
	plan.goals, inner.Plan = goals[:1], &plan
	decision := inner.ground(goals[0])
	g.err = inner.err
	return decision.followedBy(goals[1:]...)
}

func (d Decision) followedBy(goals ...goal) Decision {
	for i := range d.Proposals {
		d.Proposals[i].rest = slices.Concat(d.Proposals[i].rest, goals)
	}
	return d
}

func (g *grounding) key(open goal) Decision {
	name := slices.DeleteFunc(slices.Clone(open.body), func(t step.Token) bool { return t.Text == "the" || t.Text == "key" }).In(g.request)
	if _, err := page.ParseKey(name); err != nil || open.verb.Prefix("verb.key") == 0 || len(name) == 1 {
		return Decision{}
	}
	return sure(Proposal{Step: step.Step{Action: step.Press, Value: name}})
}

func (g *grounding) command(open goal) Decision {
	if parsed, ok := step.Parse(g.text(open)); ok {
		// Of text, "highlight" means what dragging the mouse over it does.
		if parsed.Action == step.Highlight && words.Class("textual").Occurs(words.Split(parsed.Target.Words)) {
			parsed.Action = step.SelectText
		}
		return g.decided(parsed.Step)
	}
	return Decision{}
}

// decided finds the element of a step that needs no more reading.
func (g *grounding) decided(s step.Step) Decision {
	if e := g.index.ByRef(s.Target.Ref); e != nil {
		return sure(Proposal{Step: s, Element: e, OrType: s.Action == step.Select && e.IsTypable()})
	}
	if s.Action == step.Type || s.Action == step.Select {
		return propose(g.search(s.Target.Words, find.Valued, true), s.Action, s.Value)
	}
	s.Target.Ref = 0
	return sure(Proposal{Step: s})
}
