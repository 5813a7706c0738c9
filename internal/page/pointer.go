package page

import (
	"context"
	"errors"
	"time"

	"errand/internal/browser"
	"errand/internal/protocol"
)

const (
	clickTries = 3
	// clearLimit is how long a spinner, a fade or a disabled state may last before it is reported.
	clearLimit = 400 * time.Millisecond
	dragSteps  = 4
)

// locate gives a reachable point on e in its own frame, then in each frame around it.
// method is "aim", or "arm" before a click.
func (p *Page) locate(ctx context.Context, e *Element, method string) (points []protocol.Point, err error) {
	deadline := time.Now().Add(clearLimit)
	for {
		var point protocol.Point
		if err = p.Tab.Call(ctx, e.frame, method, e.target(), &point); err == nil {
			points, err = p.outward(ctx, e.frame, point)
		}
		if blocked, ok := errors.AsType[*browser.Blocked](err); !ok || blocked.Obstacle == protocol.Gone || time.Now().After(deadline) {
			return points, err
		}
		if err := p.quiet(ctx, clearLimit/8, 0); err != nil {
			return nil, err
		}
	}
}

func (p *Page) outward(ctx context.Context, frame *browser.Frame, point protocol.Point) ([]protocol.Point, error) {
	points := []protocol.Point{point}
	for ; frame != nil; frame = frame.Parent {
		owner, inner := frame.Owner, point
		owner.Point = &inner
		if err := p.Tab.Call(ctx, frame.Parent, "throughFrame", owner, &point); err != nil {
			return nil, err
		}
		points = append(points, point)
	}
	return points, nil
}

// Click clicks an element, and reports whether the page changed at once. button is "left" or "right".
func (p *Page) Click(ctx context.Context, e *Element, button string, clicks int) (changed bool, err error) {
	err = p.act(ctx, e, func(e *Element) error {
		for range clickTries {
			points, err := p.locate(ctx, e, "arm")
			if err != nil {
				return err
			}
			landing, err := p.press(ctx, e.frame, points, button, clicks)
			if changed = landing.Changed; err != nil || landing.Reached {
				return err
			}
		}
		return Fail(e, protocol.Covered, "something that keeps moving over it")
	})
	return changed, err
}

func (p *Page) press(ctx context.Context, frame *browser.Frame, points []protocol.Point, button string, clicks int) (protocol.Landing, error) {
	before, landing := p.Tab.Counts(), protocol.Landing{Reached: true, Changed: true}
	for count := 1; count <= clicks; count++ {
		for _, kind := range []string{"press", "release"} {
			if err := p.Tab.Mouse(ctx, frame, points, protocol.Mouse{Kind: kind, Button: button, Clicks: count}); err != nil {
				return landing, unlessLeft(err)
			}
		}
	}
	_, err := p.callUnlessLeaving(ctx, before, frame, "landing", nil, &landing)
	return landing, err
}

// unlessLeft drops the errors that mean that an input event took the page away. Such an event must not be repeated.
func unlessLeft(err error) error {
	if errors.Is(err, browser.ErrNavigated) || errors.Is(err, browser.ErrClosed) {
		return nil
	}
	return err
}

// Hover moves the pointer onto an element.
func (p *Page) Hover(ctx context.Context, e *Element) error {
	return p.act(ctx, e, func(e *Element) error {
		points, err := p.locate(ctx, e, "aim")
		if err != nil {
			return err
		}
		return p.Tab.Mouse(ctx, e.frame, points, protocol.Mouse{Kind: "move", Button: "none"})
	})
}

// Drag drags one element onto another in the same frame, and reports whether the page changed.
func (p *Page) Drag(ctx context.Context, e, onto *Element) (changed bool, err error) {
	if e.document != onto.document {
		return false, Fail(e, protocol.Unsuited, "it is in another frame than %s", onto.Brief())
	}
	mouse := func(kind string, point protocol.Point) error {
		points, err := p.outward(ctx, e.frame, point)
		if err != nil {
			return err
		}
		return p.Tab.Mouse(ctx, e.frame, points, protocol.Mouse{Kind: kind, Button: "left", Clicks: 1})
	}
	gesture := func(e *Element) error {
		points, err := p.locate(ctx, e, "aim")
		if err != nil {
			return err
		}
		from := points[0]
		if err := mouse("press", from); err != nil {
			return err
		}
		// Asked only now, since bringing the place of the drop into view may scroll the source away.
		var to protocol.Point
		err = errors.Join(mouse("move", protocol.Point{X: from.X + 5, Y: from.Y + 5}), p.Tab.Call(ctx, e.frame, "centre", onto.target(), &to))
		for step := 1; step <= dragSteps+1 && err == nil; step++ {
			part := min(1, float64(step)/dragSteps)
			err = mouse("move", protocol.Point{X: from.X + (to.X-from.X)*part, Y: from.Y + (to.Y-from.Y)*part})
		}
		if err != nil {
			to = from
		}
		return errors.Join(err, mouse("release", to))
	}
	if err := p.Tab.Dragging(ctx, func() error { return p.act(ctx, e, gesture) }); err != nil {
		return false, err
	}
	return p.AwaitChange(ctx, clearLimit)
}
