// Package plan carries out plain requests without a chat model. It reads a request into goals, and
// scores the steps that the page allows against the next open goal. It solves no puzzles, and says when it is unsure.
package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/step"
	"errand/internal/words"
)

// Plan is what remains of a request.
type Plan struct {
	request string
	goals   []goal
	met     []string
	// subject is what "it" stands for, and field is the one last filled.
	subject string
	field   *page.Element
}

// Proposal is a step for the open goal.
type Proposal struct {
	Step    step.Step
	Element *page.Element
	// OrType is set where text was to be typed, and a suggestion is picked only if the field offers it.
	OrType bool
	// rest takes the goal's place once the step is done.
	rest []goal
	// merged is set when the step also meets the next goal, as in "Save and continue".
	merged bool
}

// Decision is the planner's best steps, best first.
type Decision struct {
	Proposals []Proposal
	// Sure is set when the first may be taken without asking anyone.
	Sure bool
	// Tied is set when several steps fit equally.
	Tied bool
}

// Found reports whether the goal's target is on the page, so that waiting or looking further will not help.
func (d Decision) Found() bool { return d.Sure || d.Tied }

func sure(p Proposal) Decision { return Decision{Proposals: []Proposal{p}, Sure: true} }

// Read makes a plan of a request.
func Read(request string) *Plan {
	p := &Plan{request: request}
	for _, g := range readGoals(step.Tokenize(request)) {
		// "Find X and click it" is one goal.
		if last := len(p.goals) - 1; last >= 0 && p.goals[last].intent == search && p.goals[last].verb.Prefix("verb.locate") > 0 && g.intent != named {
			switch found := p.goals[last].body; {
			case g.intent == enter && g.body.Prefix("pronoun") > 0:
				p.goals[last].intent = copying
			case len(found) == 0:
				p.goals = p.goals[:last]
			case g.isAboutIt():
				g.body, p.goals = found, p.goals[:last]
			}
		}
		p.goals = append(p.goals, g)
	}
	return p
}

func (g goal) isAboutIt() bool { return len(g.body) > 0 && g.body.Prefix("pronoun") == len(g.body) }

// Done reports whether every goal is met.
func (p *Plan) Done() bool { return len(p.goals) == 0 }

// Goal is the open goal, in the user's words.
func (p *Plan) Goal() string { return p.text(p.goals[0]) }

func (p *Plan) text(g goal) string {
	if g.decided != nil {
		return g.decided.String()
	}
	return strings.TrimSpace(g.verb.In(p.request) + " " + g.body.In(p.request))
}

// Doubt says what in the request needs a model's reasoning, or is "". It is asked before anything is done.
// snapshot may be nil.
func (p *Plan) Doubt(snapshot *page.Snapshot) string {
	isName := func(tokens step.Tokens) bool {
		phrase := " " + words.Fold(tokens.In(p.request)) + " "
		return snapshot != nil && slices.ContainsFunc(snapshot.Elements, func(e *page.Element) bool {
			name := " " + words.Fold(e.Title()+" "+strings.Join(e.Options, " ")) + " "
			return e.IsControl() && (name == phrase || (len(tokens) > 1 && strings.Contains(name, phrase)))
		})
	}
	for _, g := range p.goals {
		if doubt, at := doubtIn(g, isName); doubt != "" {
			return fmt.Sprintf("%s (%q)", doubt, words.Clip(at.In(p.request), 60))
		}
	}
	if strings.HasSuffix(p.request, "?") && (p.Done() || len(p.goals[len(p.goals)-1].verb) == 0) {
		return "a question"
	}
	return ""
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

// Next scores the steps that the page allows against the open goal.
func (p *Plan) Next(ctx context.Context, index *find.Index) (Decision, error) {
	if opening, ok := p.Opening(); ok {
		return sure(opening), nil
	}
	g := &grounding{Plan: p, ctx: ctx, index: index, searched: map[searchKey]find.Result{}}
	decision := g.ground(p.goals[0])
	return decision, g.err
}

// AsksOnlyForAnAct reports whether the open goal is met by the click or key itself, as in "click Next", and not by its outcome, as in "save it".
func (p *Plan) AsksOnlyForAnAct() bool {
	return p.goals[0].intent == click || p.goals[0].intent == command
}

// Advance records that a proposal's step was done.
func (p *Plan) Advance(done Proposal) {
	rest := p.goals[1:]
	if done.merged {
		rest = rest[1:]
	}
	if len(done.rest) == 0 {
		p.met = append(p.met, p.Goal())
	}
	p.goals = slices.Concat(done.rest, rest)
	switch e := done.Element; {
	case e == nil:
	case e.IsField() || e.IsToggle():
		p.field = e
	case e.Role == "link" || e.Role == "clickable" || done.Step.Action == step.Highlight:
		p.subject = e.Title()
	}
}

// Skip closes the open goal, which someone else has met.
func (p *Plan) Skip() { p.met, p.goals = append(p.met, p.Goal()), p.goals[1:] }

// Item is one part of a request.
type Item struct {
	Text string
	Done bool
}

// Checklist is the request's parts, in the user's words.
func (p *Plan) Checklist() (items []Item) {
	for _, text := range p.met {
		items = append(items, Item{text, true})
	}
	for _, g := range p.goals {
		items = append(items, Item{Text: p.text(g)})
	}
	return items
}

// After lets the request refer to the one before it, which may be nil.
func (p *Plan) After(previous *Plan) {
	if previous != nil {
		p.subject, p.field = previous.subject, previous.field
	}
}
