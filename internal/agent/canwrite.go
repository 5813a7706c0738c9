package agent

import (
	"context"
	"slices"
	"strings"

	"errand/internal/model"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/tool"
)

// CanWrite reports whether a model with a window of so many tokens could take a step in its next reply, were it given
// the whole request on the session's current page. The step names its elements by number. No model is called, and nothing is done.
func CanWrite(ctx context.Context, session *tool.Session, request string, window int, s step.Step) (bool, error) {
	r := (&Agent{Session: session}).newRun(request)
	r.chooser = &chooser{Model: counter{window: window}}
	r.understand()
	if err := r.engage(ctx, ""); err != nil {
		return false, err
	}
	t, err := r.prepare(ctx, "")
	if err != nil {
		return false, err
	}
	_, o, err := r.compose(ctx, t)
	return err == nil && o.allows(s), err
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
