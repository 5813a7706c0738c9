package page

import (
	"context"
	"errors"
	"time"

	"errand/internal/browser"
)

const (
	// restMoment is about two frames without a change.
	restMoment = 30 * time.Millisecond
	restLimit  = 300 * time.Millisecond
	// recheck bounds a wait for changes in child frames and styles, which the top document does not report.
	recheck = 250 * time.Millisecond
)

// callUnlessLeaving gives up on a call once the tab starts to navigate: Chrome would hold it until the next page commits.
func (p *Page) callUnlessLeaving(ctx context.Context, since browser.Counts, frame *browser.Frame, method string, arg, result any) (left bool, err error) {
	staying, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		defer cancel()
		p.Tab.AwaitNavigation(staying, since)
	}()
	err = p.Tab.Call(staying, frame, method, arg, result)
	if err != nil && (unlessLeft(err) == nil || errors.Is(err, context.Canceled)) {
		return true, ctx.Err()
	}
	return false, err
}

func (p *Page) quiet(ctx context.Context, moment, limit time.Duration) error {
	_, err := p.callUnlessLeaving(ctx, p.Tab.Counts(), nil, "quiet", map[string]int64{"moment": moment.Milliseconds(), "limit": limit.Milliseconds()}, nil)
	return err
}

// Settle waits for what an action set off: changes to the document, requests, and a navigation.
func (p *Page) Settle(ctx context.Context, since browser.Counts) error {
	for range 3 {
		if err := p.quiet(ctx, restMoment, restLimit); err != nil {
			return err
		}
		now := p.Tab.Counts()
		if now == since {
			break
		}
		since = now
		if err := errors.Join(p.Tab.AwaitRequests(ctx), unlessLeft(p.Tab.AwaitLoad(ctx))); err != nil {
			return err
		}
	}
	return nil
}

// AwaitChange waits until the page differs from the last snapshot, and reports whether it does.
func (p *Page) AwaitChange(ctx context.Context, limit time.Duration) (changed bool, err error) {
	left, err := p.callUnlessLeaving(ctx, p.Tab.Counts(), p.focus, "change", limit.Milliseconds(), &changed)
	if left {
		p.focus = nil
	}
	return changed || left, err
}

// Await takes a snapshot after each change until found accepts one, and reports whether it did within the limit.
func (p *Page) Await(ctx context.Context, limit time.Duration, found func(*Snapshot) bool) (bool, error) {
	deadline := time.Now().Add(limit)
	for {
		snapshot, err := p.Snapshot(ctx)
		if err != nil {
			return false, err
		}
		if found(snapshot) {
			return true, nil
		}
		left := time.Until(deadline)
		if left <= 0 {
			return false, nil
		}
		if _, err := p.AwaitChange(ctx, min(left, recheck)); err != nil {
			return false, err
		}
		if err := p.quiet(ctx, restMoment/2, restMoment); err != nil {
			return false, err
		}
	}
}
