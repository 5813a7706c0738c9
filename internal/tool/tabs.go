package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/find"
	"errand/internal/guard"
	"errand/internal/page"
	"errand/internal/words"
)

// blankLimit is how long a new tab may stay blank before its page arrives.
const blankLimit = 5 * time.Second

func sameSite(a, b string) bool { return guard.SiteOf(a) == guard.SiteOf(b) }

// FollowNewTabs moves to a tab that was opened since the last step, and reports whether it did.
func (s *Session) FollowNewTabs(ctx context.Context) (bool, error) {
	before := s.current
	err := s.followNewTabs(ctx, nil)
	return s.current != before, err
}

// followNewTabs attaches to the tabs that the current one has opened, and moves to the one that was meant:
// the clicked link's own, else one on the same site, else where a link redirected to. The rest are pop-ups, which are only listed.
func (s *Session) followNewTabs(ctx context.Context, clicked *page.Element) error {
	opener := s.current
	ids := opener.Tab.TakeOpened(ctx)
	best, bestRank := opener, 0
	for _, id := range ids {
		child, err := s.attach(ctx, id)
		if err == nil {
			_, err = child.Await(ctx, blankLimit, func(now *page.Snapshot) bool { return now.URL != "about:blank" || len(now.Elements) > 0 })
		}
		if err != nil {
			// A download, or a page that closes itself.
			s.drop(child)
			continue
		}
		s.note("Tab %d opened: %s", len(s.pages), titleOf(child))
		rank := 0
		switch {
		case clicked != nil && child.Last.URL == clicked.Href:
			rank = 3
		case opener.Last != nil && sameSite(child.Last.URL, opener.Last.URL), child.Last.URL == "about:blank":
			rank = 2
		case clicked != nil && len(ids) == 1 && strings.HasPrefix(clicked.Href, "http"):
			rank = 1
		}
		if rank > bestRank {
			best, bestRank = child, rank
		}
	}
	if best == opener {
		return ctx.Err()
	}
	s.note("Working in tab %d now.", slices.Index(s.pages, best)+1)
	return s.moveTo(ctx, best)
}

// HasOtherTabs reports whether the task has opened any tab.
func (s *Session) HasOtherTabs() bool { return len(s.pages) > 1 }

// TryOtherTabs moves to the task's newest other tab that suits, and reports whether there was one.
func (s *Session) TryOtherTabs(ctx context.Context, suits func(*find.Index) bool) (bool, error) {
	for _, other := range slices.Backward(s.pages) {
		if other == s.current {
			continue
		}
		if snapshot, err := other.Snapshot(ctx); err == nil && suits(s.indexed(snapshot)) {
			return true, s.moveTo(ctx, other)
		}
	}
	return false, ctx.Err()
}

func (s *Session) moveTo(ctx context.Context, p *page.Page) error {
	s.current = p
	return p.Tab.Activate(ctx)
}

func (s *Session) drop(p *page.Page) {
	if s.pages = slices.DeleteFunc(s.pages, func(other *page.Page) bool { return other == p }); s.current == p {
		s.current = s.pages[len(s.pages)-1]
	}
}

func titleOf(p *page.Page) string {
	if p.Last == nil {
		return ""
	}
	return words.Clip(p.Last.Title, 80) + " (" + words.Clip(p.Last.URL, 100) + ")"
}

func (c *call) listTabs(ctx context.Context) error {
	_, err := c.lookAround(ctx)
	var list []string
	for i, p := range c.pages {
		if list = append(list, fmt.Sprintf("%d. %s", i+1, titleOf(p))); p == c.current {
			list[i] += " current"
		}
	}
	c.result.Text = strings.Join(list, "\n")
	return err
}

func (c *call) switchTab(ctx context.Context) error {
	if err := c.followNewTabs(ctx, nil); err != nil {
		return err
	}
	name := c.Value + c.Target.Words
	number, err := strconv.Atoi(name)
	if err != nil {
		number = 1 + slices.IndexFunc(c.pages, func(p *page.Page) bool { return strings.Contains(words.Fold(titleOf(p)), words.Fold(name)) })
	}
	if number < 1 || number > len(c.pages) {
		return fmt.Errorf("this task has no tab %q. It has its first tab and those opened from it: `tabs` lists them", name)
	}
	return c.moveTo(ctx, c.pages[number-1])
}

func (c *call) closeTab(ctx context.Context) error {
	if c.current == c.pages[0] && !c.options.ByUser {
		return errors.New("only a tab that this task opened can be closed")
	}
	closing := c.current
	if err := closing.Tab.Close(ctx); err != nil || len(c.pages) == 1 {
		return err
	}
	c.drop(closing)
	c.Page = c.current
	return c.moveTo(ctx, c.current)
}
