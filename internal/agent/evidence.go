package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"errand/internal/browser"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/tool"
	"errand/internal/view"
)

const (
	// effectLimit is how long a page may take to react at all.
	effectLimit  = 1500 * time.Millisecond
	verdictLimit = 150 * time.Millisecond
	// holdTime catches a field that a framework redraws from its old state a moment later.
	holdTime = 350 * time.Millisecond
)

// written is a field as it was right after a step set it.
type written struct {
	field *page.Element
	value string
	at    time.Time
}

func (r *run) record(s step.Step, result tool.Result) {
	r.last = result
	if tool.Named(s.Action).Reads {
		return
	}
	r.lastAction = s.Action
	if !slices.Contains([]step.Action{step.Type, step.Select, step.Check, step.Uncheck}, s.Action) {
		// After a click or a key, the page is free to clear its form.
		r.written = nil
		return
	}
	r.hasWritten = true
	if now := r.Session.Latest().Successor(result.Element); now != nil && now.IsField() {
		value := now.Value
		if s.Action == step.Type && result.Element.Value == now.Value && now.Type == "text" && now.IsTypable() {
			// It reads as it did before the step: either it had the value already, or it has lost it again.
			value = s.Value
		}
		r.written = append(slices.DeleteFunc(r.written, func(w written) bool { return w.field.Ref == now.Ref }), written{now, value, time.Now()})
	}
}

// readBack checks that the values written last are still in their fields.
func (r *run) readBack(ctx context.Context) error {
	if len(r.written) == 0 {
		return nil
	}
	current, err := r.Session.Current(ctx)
	if err != nil {
		return err
	}
	var lost error
	_, err = current.Await(ctx, holdTime-time.Since(r.written[len(r.written)-1].at), func(s *page.Snapshot) bool {
		for _, w := range r.written {
			if now := s.Successor(w.field); now != nil && now.Value != w.value && !now.Holds(w.value) {
				lost = page.Fail(now, protocol.NotHeld, "it shows %q", now.Value)
			}
		}
		return lost != nil
	})
	return errors.Join(err, lost)
}

// evidence is nil when the page bears out that the task is done.
func (r *run) evidence(ctx context.Context) error {
	isSend := r.lastAction == step.Click || r.lastAction == step.Press
	if isSend && !r.last.HadEffect && (r.last.Element == nil || !r.last.Element.IsField() || r.lastAction == step.Press) {
		if err := r.awaitEffect(ctx); err != nil {
			return err
		}
	}
	// A form that is still there after it was sent may be about to object.
	if e := r.last.Element; isSend && r.last.HadEffect && r.last.PageError == "" && e != nil && e.Is(protocol.Submits) && !r.last.Moved && r.Session.Latest().ByRef(e.Ref) != nil {
		if _, err := r.awaitVerdict(ctx, verdictLimit); err != nil {
			return err
		}
	}
	if r.last.PageError != "" {
		return fmt.Errorf("the page says: %s", r.last.PageError)
	}
	if field := r.refusedField(); field != nil {
		return notSent(field)
	}
	return r.readBack(ctx)
}

func (r *run) awaitEffect(ctx context.Context) error {
	// A page may end without a word. That counts only if all that was asked for has been seen to happen.
	maySayNothing, limit := r.askedForTheAct || r.hasWritten, effectLimit
	if maySayNothing {
		limit = holdTime
	}
	changed, err := r.awaitVerdict(ctx, limit)
	if err == nil && !changed && !maySayNothing {
		return fmt.Errorf("the last step (%s) changed nothing on the page", r.last.Description)
	}
	return err
}

// awaitVerdict waits for the page's answer to the last step, and notes an error in it.
func (r *run) awaitVerdict(ctx context.Context, limit time.Duration) (changed bool, err error) {
	before := r.Session.Latest()
	if changed, err = r.awaitPage(ctx, limit); errors.Is(err, browser.ErrClosed) {
		return true, nil
	}
	if err == nil {
		_, err = r.Session.See(ctx)
		r.last.PageError = view.Compare(before, r.Session.Latest()).Error()
	}
	return changed, err
}

// awaitPage waits for the page to change or to open a tab, and reports whether it did.
func (r *run) awaitPage(ctx context.Context, limit time.Duration) (bool, error) {
	current, err := r.Session.Current(ctx)
	if err != nil {
		return false, err
	}
	before := current.Tab.Counts()
	changed, err := current.AwaitChange(ctx, limit)
	if err == nil && changed {
		err = current.Settle(ctx, before)
	}
	if err != nil {
		return false, err
	}
	moved, err := r.Session.FollowNewTabs(ctx)
	return changed || moved, err
}
