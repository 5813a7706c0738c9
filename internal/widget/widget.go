// Package widget puts a value into any kind of field, in as many moves as that takes, and reads it back.
package widget

import (
	"cmp"
	"context"
	"time"

	"errand/internal/embed"
	"errand/internal/page"
	"errand/internal/protocol"
)

const (
	// popupLimit is how long a list or calendar may take to open. Suggestions often wait for a pause in typing, then for a server.
	popupLimit = 2 * time.Second
	// updateLimit is how long a widget may take to show a choice.
	updateLimit = time.Second
)

// Hands work the widgets of one page.
type Hands struct {
	*page.Page
	Embedder *embed.Embedder
}

// Set puts a value into a field. With pick, a field that offers suggestions must end with one of them chosen.
func (h Hands) Set(ctx context.Context, e *page.Element, value string, pick bool) error {
	switch {
	case e.Is(protocol.Disabled):
		// The step before may be about to enable it.
		var now *page.Element
		enabled, err := h.Await(ctx, updateLimit/2, func(s *page.Snapshot) bool {
			now = s.Successor(e)
			return now != nil && !now.Is(protocol.Disabled)
		})
		if !enabled {
			return cmp.Or[error](err, page.Fail(e, protocol.IsDisabled, ""))
		}
		return h.Set(ctx, now, value, pick)
	case e.Type == "select":
		return h.selectNative(ctx, e, value)
	case e.Role == "spinbutton" && !e.IsTypable():
		return h.stepTo(ctx, e, value)
	case e.Role == "slider":
		return h.slide(ctx, e, value)
	case nativeFormats[e.Type] != "" && !e.Is(protocol.ReadOnly):
		return h.setNativeMoment(ctx, e, value)
	case e.Type == "color":
		return h.Assign(ctx, e, value)
	case e.IsTypable() && !pick:
		return h.Type(ctx, e, h.inStatedFormat(ctx, e, value))
	}
	return h.pick(ctx, e, value)
}

// Toggle brings a checkbox, radio button or switch to a state.
func (h Hands) Toggle(ctx context.Context, e *page.Element, on bool) error {
	now, err := h.Read(ctx, e)
	if err != nil || now.Is(protocol.Checked) == on {
		return err
	}
	if !on && e.Role == "radio" {
		return page.Fail(e, protocol.Unsuited, "a radio button is cleared by choosing another")
	}
	if _, err := h.Click(ctx, e, "left", 1); err != nil {
		return err
	}
	if now, err = h.Read(ctx, e); err == nil && now.Is(protocol.Checked) == on {
		return nil
	}
	// A filter's box may reload the page, and a finished to-do may leave its list.
	held, err := h.Await(ctx, updateLimit, func(s *page.Snapshot) bool {
		now := s.Successor(e)
		return now == nil || now.Is(protocol.Checked) == on
	})
	if err == nil && !held {
		return page.Fail(e, protocol.NotHeld, "it went back to how it was")
	}
	return err
}
