package tool

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/view"
)

const (
	// An endless list never says that a row is not in it, so the search for one is bounded.
	maxScreens = 200
	seekLimit  = 10 * time.Second
	// moreLimit is how long a list may take to load more once its end is in view.
	moreLimit = 1500 * time.Millisecond
)

var screensFor = map[string]float64{"down": 1, "up": -1, "bottom": page.ToTheEnd, "top": -page.ToTheEnd}

func (c *call) scroll(ctx context.Context) (err error) {
	if c.Value == "" && c.Target.IsSet() {
		if c.e == nil {
			if c.e, err = c.Seek(ctx, c.Target.Words); err != nil {
				return err
			}
		}
		c.result.Text = "In view: " + view.Line(c.e)
		return c.Reveal(ctx, c.e)
	}
	screens, ok := screensFor[cmp.Or(c.Value, "down")]
	if !ok {
		return fmt.Errorf("%q is not a direction: use down, up, top or bottom", c.Value)
	}
	if c.e == nil && c.Target.IsSet() {
		if c.e, err = c.paneNamed(ctx, c.Target.Words); err != nil {
			return err
		}
	}
	moved, err := c.Page.Scroll(ctx, c.e, screens)
	if c.result.HadEffect, c.result.Text = moved, "Scrolled."; !moved {
		c.result.Text = "It does not scroll any further that way."
	}
	return err
}

// paneNamed returns an element inside the pane that words describe, by the pane's own name or by what it holds.
func (c *call) paneNamed(ctx context.Context, text string) (*page.Element, error) {
	index, err := c.See(ctx)
	if err != nil {
		return nil, err
	}
	if e := index.InScope(text); e != nil {
		return e, nil
	}
	return c.element(ctx, c.Target, find.Any)
}

// Seek finds an element, scrolling every pane a screen at a time for as long as more appears.
func (s *Session) Seek(ctx context.Context, text string) (*page.Element, error) {
	deadline := time.Now().Add(seekLimit)
	for screens := 0; ; screens++ {
		index, err := s.See(ctx)
		if err != nil {
			return nil, err
		}
		result := index.ByWords(text, find.Any)
		if result.Verdict >= find.Tied {
			return result.Best(), nil
		}
		counts := s.current.Tab.Counts()
		more, err := s.current.ScrollPanes(ctx, 1)
		if err == nil && !more {
			more, err = s.current.AwaitChange(ctx, moreLimit)
		}
		if err == nil {
			err = s.current.Settle(ctx, counts)
		}
		if err != nil {
			return nil, err
		}
		if !more || screens == maxScreens || time.Now().After(deadline) {
			if result, err = index.Search(ctx, text, find.Any); err != nil || result.Verdict >= find.Tied {
				return result.Best(), err
			}
			return nil, fmt.Errorf("I could not find it in %d screens. %w", screens+1, &Unresolved{text, result})
		}
	}
}
