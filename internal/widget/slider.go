package widget

import (
	"context"
	"strconv"
	"strings"

	"errand/internal/page"
	"errand/internal/protocol"
)

const maxSliderKeys = 2000

func (h Hands) slide(ctx context.Context, e *page.Element, text string) error {
	wanted, err := strconv.ParseFloat(strings.Trim(text, "%$€£ "), 64)
	if err != nil {
		return page.Fail(e, protocol.Unsuited, "%q is not a number", text)
	}
	at, err := h.Range(ctx, e)
	if err != nil {
		return err
	}
	if wanted < at.Min || wanted > at.Max {
		return page.Fail(e, protocol.Unsuited, "it runs from %v to %v", at.Min, at.Max)
	}
	if e.Type == "range" {
		return h.Assign(ctx, e, strconv.FormatFloat(wanted, 'f', -1, 64))
	}
	// Arrow keys move any accessible slider by exactly one step, whatever its geometry.
	key, rising := "ArrowLeft", wanted > at.Now
	if rising {
		key = "ArrowRight"
	}
	for presses := 0; at.Now != wanted; presses++ {
		before := at.Now
		if err := h.Press(ctx, e, key); err != nil {
			return err
		}
		if at, err = h.Range(ctx, e); err != nil {
			return err
		}
		if at.Now != wanted && (at.Now == before || (wanted > at.Now) != rising || presses == maxSliderKeys) {
			return page.Fail(e, protocol.NotHeld, "it stops at %v", at.Now)
		}
	}
	return nil
}
