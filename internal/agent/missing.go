package agent

import (
	"context"
	"fmt"
	"strings"

	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
)

// refusedField returns the field that kept the last step from sending its form, or nil.
func (r *run) refusedField() *page.Element {
	now := r.Session.Latest()
	if r.last.Element == nil || !r.last.Element.Is(protocol.Submits) || r.lastAction != step.Click && r.lastAction != step.Press {
		return nil
	}
	button := now.ByRef(r.last.Element.Ref)
	for _, field := range now.Elements {
		if button != nil && field.Is(protocol.Invalid) && field.Within("form") == button.Within("form") {
			return field
		}
	}
	return nil
}

func notSent(field *page.Element) error {
	return fmt.Errorf("the form was not sent: the page does not accept %s", field.Brief())
}

// supplyMissing asks for each required value that the request left out, and sends the form again.
func (r *run) supplyMissing(ctx context.Context, send step.Step) error {
	for field := r.refusedField(); field != nil; field = r.refusedField() {
		if r.AskText == nil || !field.IsTypable() || field.Value != "" {
			return notSent(field)
		}
		answer, err := r.askText(ctx, fmt.Sprintf("The form needs %q. What should it be?", strings.TrimRight(field.Title(), ":* ")))
		if err == nil {
			err = r.do(ctx, step.Step{Action: step.Type, Target: step.Target{Ref: field.Ref}, Value: answer}, byUser)
		}
		if err == nil {
			err = r.do(ctx, send, byPlanner)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
