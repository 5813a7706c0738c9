// Package plan carries out plain requests without a chat model. It reads a request into goals, and
// scores the steps that the page allows against the next open goal. It solves no puzzles, and says when it is unsure.
package plan

import (
	"context"
	"slices"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/step"
)

const maxProposals = 5

// Plan is what remains of a request.
type Plan struct {
	request string
	// asked are the request's parts as they were read, and goals what is left of them.
	asked, goals []goal
	memory
}

// Proposal is a step for the open goal.
type Proposal struct {
	Step    step.Step
	Element *page.Element
	// OrType is set where text was to be typed, and a suggestion is picked only if the field offers it.
	OrType   bool
	Features Features
	// rest takes the goal's place once the step is done.
	rest     []goal
	progress progress
	// merged is set when the step also meets the next goal, as in "Save and continue".
	merged, isQuery bool
	// onlyUnfolds is set for a step that leaves the goal as it is.
	onlyUnfolds bool
}

// Decision is the planner's best steps, best first.
type Decision struct {
	Proposals []Proposal
	// Sure is set when the first may be taken without asking anyone.
	Sure bool
	// Tied is set when several steps fit equally.
	Tied bool
	// Met is set when the goal needs no step.
	Met bool
	// IsDetour is set when the steps only look for the goal elsewhere.
	IsDetour bool
	// Others are the steps for the form's other fields, which may be taken in any order.
	Others []Proposal
	// rivals are the first steps of the readings that lost, and instead the goals that a met one turned out to be.
	rivals  []Proposal
	instead []goal
}

// Found reports whether the goal's target is on the page, so that waiting or looking further will not help.
func (d Decision) Found() bool { return d.Sure || d.Tied || d.Met }

func sure(p Proposal) Decision { return Decision{Proposals: []Proposal{p}, Sure: true} }

func (d *Decision) add(proposals ...Proposal) {
	for _, p := range proposals {
		if len(d.Proposals) < maxProposals && !slices.ContainsFunc(d.Proposals, func(other Proposal) bool { return other.Step == p.Step }) {
			d.Proposals = append(d.Proposals, p)
		}
	}
}

func (d Decision) target() *page.Element {
	if len(d.Proposals) == 0 {
		return nil
	}
	return d.Proposals[0].Element
}

func (d Decision) followedBy(goals ...goal) Decision {
	d.Proposals = slices.Clone(d.Proposals)
	for i := range d.Proposals {
		d.Proposals[i].rest = slices.Concat(d.Proposals[i].rest, goals)
	}
	d.instead = slices.Concat(d.instead, goals)
	return d
}

func (d Decision) merging() Decision {
	for i := range d.Proposals {
		d.Proposals[i].merged = true
	}
	return d
}

// Read makes a plan of a request.
func Read(request string) *Plan {
	p := &Plan{request: request}
	p.begin(readGoals(step.Tokenize(request)))
	return p
}

func (p *Plan) begin(goals []goal) {
	for i := range goals {
		goals[i].number = i
	}
	p.asked, p.goals = goals, slices.Clone(goals)
}

// Done reports whether every goal is met.
func (p *Plan) Done() bool { return len(p.goals) == 0 }

// Goal is the open goal, in the user's words.
func (p *Plan) Goal() string {
	if open := p.goals[0]; open.decided == nil && open.sending == neverSends {
		return open.text()
	}
	return p.asked[p.goals[0].number].text()
}

// Item is one part of a request.
type Item struct {
	Text string
	Done bool
}

// Checklist is the request's parts, in the user's words.
func (p *Plan) Checklist() (items []Item) {
	for _, part := range p.asked {
		items = append(items, Item{part.text(), !slices.ContainsFunc(p.goals, func(g goal) bool { return g.number == part.number })})
	}
	return items
}

// Opening returns the first step if it opens an address, which needs no look at the page.
func (p *Plan) Opening() (Proposal, bool) {
	if p.Done() {
		return Proposal{}, false
	}
	g := p.goals[0]
	if g.intent == visit && len(g.body) == 1 && step.Address(g.body[0].Text) != "" {
		return Proposal{Step: step.Step{Action: step.Open, Value: step.Address(g.body[0].Text)}}, true
	}
	return Proposal{}, false
}

func (p *Plan) grounding(ctx context.Context, index *find.Index) *grounding {
	return &grounding{Plan: p, ctx: ctx, index: index, searched: map[searchKey]find.Result{}}
}

// Next scores the steps that the page allows against the open goal. Goals that need no step are closed on the way,
// and where that ends the plan, the decision is Met.
func (p *Plan) Next(ctx context.Context, index *find.Index) (Decision, error) {
	for !p.Done() {
		decision, err := p.Peek(ctx, index)
		if err != nil || !decision.Met {
			return decision, err
		}
		p.replaceOpen(decision.instead, false)
	}
	return Decision{Met: true}, nil
}

// Peek is Next for a page that the task is not on, and leaves the plan as it is.
func (p *Plan) Peek(ctx context.Context, index *find.Index) (Decision, error) {
	if opening, ok := p.Opening(); ok {
		return sure(opening), nil
	}
	g := p.grounding(ctx, index)
	decision := g.ground()
	return decision, g.err
}

// Detours lists the harmless moves by which to look for the open goal on other pages, likeliest first.
func (p *Plan) Detours(ctx context.Context, index *find.Index) ([]Proposal, error) {
	open := p.goals[0]
	if open.decided != nil || open.isDetail || open.intent == command || open.intent == search && open.verb.Prefix("verb.locate") == 0 {
		return nil, nil
	}
	g := p.grounding(ctx, index)
	moves := g.situate(g.resolved(open)).detours()
	return moves, g.err
}

// AsksOnlyForAnAct reports whether the open goal is met by the click or key itself, as in "click Next", and not by its outcome, as in "save it".
func (p *Plan) AsksOnlyForAnAct() bool {
	return p.goals[0].intent == click || p.goals[0].intent == command || p.goals[0].intent == choose
}

// Advance records that a proposal's step was done.
func (p *Plan) Advance(done Proposal) {
	if done.onlyUnfolds {
		p.unfolded = done.Step.Target.Ref
		return
	}
	open := p.goals[0]
	if at := slices.IndexFunc(p.goals, func(g goal) bool { return g.decided != nil && g.decided.Step == done.Step }); at > 0 {
		p.goals = slices.Delete(slices.Clone(p.goals), at, at+1)
	} else {
		p.replaceOpen(done.rest, done.merged)
	}
	p.remember(open, done)
}

func (p *Plan) replaceOpen(rest []goal, merged bool) {
	replaced := p.goals[int(flag(merged))]
	rest = slices.Clone(rest)
	for i := range rest {
		rest[i].number = replaced.number
	}
	p.goals = slices.Concat(rest, p.goals[1+int(flag(merged)):])
}

// Skip closes the open part of the request, which someone else has met.
func (p *Plan) Skip() {
	number := p.goals[0].number
	p.goals = slices.DeleteFunc(slices.Clone(p.goals), func(g goal) bool { return g.number == number })
}
