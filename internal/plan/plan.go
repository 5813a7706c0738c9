// Package plan carries out plain requests without a chat model. It reads a request into goals, and
// scores the steps that the page allows against the next open goal. It solves no puzzles, and says when it is unsure.
package plan

import (
	"context"
	"slices"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

const maxProposals = 5

// Plan is what remains of a request.
type Plan struct {
	request string
	// asked are the request's parts as they were read, and goals what is left of them.
	asked, goals []goal
	memory
}

// memory is what later goals, and later requests, may refer to.
type memory struct {
	// subject is what "it" stands for, and searchedFor the query whose results are in view.
	subject     step.Tokens
	searchedFor []words.Word
	// field is the one last filled, and pressed the control last clicked.
	field, pressed *page.Element
	// written has the numbers of the fields that this request has filled.
	written []int
	// isUnsent is set from the filling of a field to the sending of its form.
	isUnsent bool
	// hasTravelled is set once this request has followed a link.
	hasTravelled bool
	// route has the words of the places that earlier goals asked for, while the task is still there.
	route []words.Word
	// listing is the page on which an ordinal was last counted.
	listing string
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

func (p *Plan) remember(open goal, done Proposal) {
	e := done.Element
	// After "star Dune", "it" is Dune.
	if at := slices.IndexFunc(open.body, func(t step.Token) bool { return isName(t, false) }); at >= 0 && open.intent == named && e != nil && !e.IsField() && open.sending == neverSends {
		from, to := newWording(open).nameRun(len(open.verb) + at)
		p.subject, p.route = open.body[from-len(open.verb):min(len(open.body), to-len(open.verb))], nil
	}
	switch {
	case done.isQuery:
		p.subject, p.searchedFor = quoted(done.Step.Value), words.Analyse(words.Split(done.Step.Value))
		p.field, p.isUnsent = e, true
	case e == nil || done.Step.Action == step.Press:
		p.isUnsent = p.isUnsent && done.Step.Value != "Enter"
	case e.IsField() || e.IsToggle():
		p.field, p.isUnsent, p.written = e, true, append(slices.Clip(p.written), e.Ref)
	case e.Role == "button" || open.sending != neverSends:
		p.pressed, p.isUnsent = e, p.isUnsent && !e.Is(protocol.Submits) && open.sending == neverSends
	default:
		p.pressed, p.searchedFor = e, nil
		p.hasTravelled = p.hasTravelled || e.Role == "link"
		if isAsked := (open.intent == click || open.intent == visit || open.intent == search) && len(done.rest) == 0; isAsked {
			p.subject, p.route = quoted(e.Title()), words.Analyse(words.Split(words.Clip(e.Title(), 120)))
		} else if e.Role == "link" {
			p.route = nil
		}
	}
	if len(open.scope) > 1 && e != nil && e.Role != "link" {
		p.subject = open.scope[1:]
	}
	if e != nil && slices.ContainsFunc(open.body, func(t step.Token) bool { return words.Ordinal(t.Text) != 0 }) {
		p.listing = e.Origin
	}
}

func quoted(text string) step.Tokens { return step.Tokenize(`"` + step.Escape(text) + `"`) }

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
