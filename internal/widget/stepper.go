package widget

import (
	"context"

	"errand/internal/page"
	"errand/internal/protocol"
)

const maxStepperClicks = 200

// stepTo brings a number to a value by its minus and plus buttons.
func (h Hands) stepTo(ctx context.Context, e *page.Element, text string) error {
	wanted, err := number(text)
	if err != nil {
		return page.Fail(e, protocol.Unsuited, "%q is not a number", text)
	}
	at, _ := number(e.Value)
	isRising := wanted > at
	for clicks := 0; at != wanted; clicks++ {
		less, button := e.Snapshot().Steppers(e)
		if !isRising {
			button = less
		}
		if button == nil || (wanted > at) != isRising || clicks == maxStepperClicks {
			return page.Fail(e, protocol.NotHeld, "it stops at %v", at)
		}
		if _, err := h.Click(ctx, button, "left", 1); err != nil {
			return err
		}
		moved, err := h.Await(ctx, updateLimit, func(s *page.Snapshot) bool {
			now := s.Successor(e)
			if now == nil || now.Value == e.Value {
				return false
			}
			e = now
			return true
		})
		if err != nil {
			return err
		}
		if !moved {
			return page.Fail(e, protocol.NotHeld, "it stops at %v", at)
		}
		at, _ = number(e.Value)
	}
	return nil
}
