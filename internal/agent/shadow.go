package agent

import (
	"context"
	"slices"
	"strings"

	"errand/internal/model"
	"errand/internal/plan"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/tool"
)

// Shadow follows a request that someone else carries out, and rates their steps against what a model would be offered.
// No model is called, and nothing is done.
type Shadow struct{ run *run }

// NewShadow gives the whole request to a model with a window of so many tokens.
func NewShadow(ctx context.Context, session *tool.Session, request string, window int) (Shadow, error) {
	r := (&Agent{Session: session}).newRun(request)
	r.chooser = &chooser{Model: counter{window: window}}
	r.understand()
	return Shadow{r}, r.engage(ctx, "")
}

// Rating is what a model's next reply could make of a step.
type Rating struct {
	// IsWritable is set if the schema allows the step.
	IsWritable bool
	// Ranked are the planner's best steps, and Rank the step's place among them, or -1.
	Ranked []plan.Proposal
	Rank   int
}

// Follow rates a step that is about to be taken on the session's current page, and counts it as taken.
func (s Shadow) Follow(ctx context.Context, next step.Step) (Rating, error) {
	t, err := s.run.prepare(ctx, "")
	if err != nil {
		return Rating{}, err
	}
	_, o, err := s.run.compose(ctx, t)
	if err != nil {
		return Rating{}, err
	}
	rating := Rating{IsWritable: o.allows(next), Ranked: t.proposals}
	e := t.snapshot.ByRef(next.Target.Ref)
	rating.Rank = slices.IndexFunc(t.proposals, func(p plan.Proposal) bool { return p.Does(next, e) })
	if s.run.chooser.before = t.snapshot; rating.Rank >= 0 {
		rating.IsWritable = rating.IsWritable || slices.ContainsFunc(o.choices, func(c choice) bool { return c.Does(next, e) })
		s.run.plan.Advance(t.proposals[rating.Rank])
	} else {
		s.run.plan.Observe(ctx, t.index, next)
	}
	return rating, nil
}

// counter is the part of a model that writing a prompt needs.
type counter struct {
	model.Model
	window int
}

func (c counter) Window() int { return c.window }

func (counter) Count(_ context.Context, prompt protocol.Prompt) (int, error) {
	return model.Estimate(prompt), nil
}

func (o offer) allows(s step.Step) bool {
	// A key goes to the element that has the focus, if the step names none.
	isLoose := s.Action == step.Press && !s.Target.IsSet()
	if slices.ContainsFunc(o.choices, func(c choice) bool {
		return asCalled(c.Step.Action) == asCalled(s.Action) && (isLoose || c.Step.Target.Ref == s.Target.Ref) && strings.EqualFold(c.Step.Value, s.Value) && c.Step.Onto.Ref == s.Onto.Ref
	}) {
		return true
	}
	if isLoose {
		return o.has(step.Press) && slices.Contains(keys, s.Value)
	}
	return o.check(asCalled(s.Action), map[string]any{"ref": float64(s.Target.Ref), "onto": float64(s.Onto.Ref), tool.Named(s.Action).Param: s.Value}) == nil
}
