package tool

import (
	"context"

	"errand/internal/page"
	"errand/internal/step"
)

// Resolve returns the element that Do would act on for a step, and does nothing to it.
func (s *Session) Resolve(ctx context.Context, st step.Step) (*page.Element, error) {
	kinds := Named(st.Action).kinds
	if kinds == 0 {
		return nil, nil
	}
	return (&call{Session: s, Step: st}).element(ctx, st.Target, kinds)
}
