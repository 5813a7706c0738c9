package widget

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"

	"errand/internal/page"
	"errand/internal/protocol"
)

const maxSliderKeys = 2000

func (h Hands) slide(ctx context.Context, e *page.Element, text string) error {
	wanted, err := number(text)
	if err != nil {
		return page.Fail(e, protocol.Unsuited, "%q is not a number", text)
	}
	at, err := h.position(ctx, e)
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
		if at, err = h.position(ctx, e); err != nil {
			return err
		}
		if at.Now != wanted && (at.Now == before || (wanted > at.Now) != rising || presses == maxSliderKeys) {
			return page.Fail(e, protocol.NotHeld, "it stops at %v", at.Now)
		}
	}
	return nil
}

// position reads a slider. One that does not state its value is read from the number shown beside it.
func (h Hands) position(ctx context.Context, e *page.Element) (protocol.Range, error) {
	at, err := h.Range(ctx, e)
	if !page.IsObstacle(err, protocol.Unsuited) {
		return at, err
	}
	snapshot, scanErr := h.Snapshot(ctx)
	if scanErr != nil {
		return at, scanErr
	}
	if now := snapshot.Successor(e); now != nil {
		for _, i := range []int{now.Index + 1, now.Index - 1} {
			if i < 0 || i >= len(snapshot.Elements) {
				continue
			}
			if shown, parseErr := number(cmp.Or(snapshot.Elements[i].Value, snapshot.Elements[i].Name)); parseErr == nil {
				return protocol.Range{Min: math.Inf(-1), Max: math.Inf(1), Now: shown}, nil
			}
		}
	}
	return at, err
}

func number(text string) (float64, error) {
	return strconv.ParseFloat(strings.Trim(text, "%$€£ "), 64)
}
