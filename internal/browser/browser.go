// Package browser drives tabs through chromedp, the same way whether the browser is
// the user's own (through the extension), one that Errand starts, or one at a DevTools address.
package browser

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

const detachLimit = 500 * time.Millisecond

// Browser is a connection to a browser.
type Browser struct {
	root    context.Context
	session *chromedp.Browser
	// extension is nil unless the connection is relayed.
	extension *Extension
	current   func(context.Context) (string, error)
	release   func()

	mu   sync.Mutex
	tabs map[target.ID]*Tab
}

// allocate connects. The connection belongs to no task's context, so that a stopped task can still detach.
func allocate(allocator context.Context, cancelAllocator context.CancelFunc) (*Browser, error) {
	// The root ends with the allocator.
	root, _ := chromedp.NewContext(allocator)
	state := chromedp.FromContext(root)
	session, err := state.Allocator.Allocate(root, chromedp.WithBrowserLogf(func(format string, args ...any) {
		slog.Debug(fmt.Sprintf(format, args...))
	}))
	if err != nil {
		cancelAllocator()
		return nil, err
	}
	state.Browser = session
	b := &Browser{root: root, session: session, tabs: map[target.ID]*Tab{}, release: cancelAllocator}
	created := cdp.Events(root, session, target.TargetCreated)
	go func() {
		for event, err := range created {
			if err == nil {
				b.noticeTab(event.TargetInfo)
			}
		}
	}()
	if _, err := cdp.Call(root, session, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true}); err != nil {
		b.release()
		return nil, explain(err)
	}
	return b, nil
}

func (b *Browser) noticeTab(info *target.Info) {
	b.mu.Lock()
	opener := b.tabs[info.OpenerID]
	b.mu.Unlock()
	if opener != nil && info.Type == "page" {
		opener.activity.update(func(s *state) { s.opened = append(s.opened, string(info.TargetID)) })
	}
}

// CurrentTab returns the id of the tab that the user sees.
func (b *Browser) CurrentTab(ctx context.Context) (string, error) { return b.current(ctx) }

// Close detaches from every tab and leaves them open. A browser that Errand started ends.
func (b *Browser) Close() {
	detached := make(chan struct{})
	go func() {
		defer close(detached)
		b.mu.Lock()
		tabs := b.tabs
		b.tabs = nil
		b.mu.Unlock()
		for _, tab := range tabs {
			tab.detach()
		}
	}()
	select {
	case <-detached:
	case <-time.After(detachLimit):
	}
	b.release()
}

// transportAllocator hands chromedp a connection that is already open.
type transportAllocator struct{ transport chromedp.Transport }

func (a transportAllocator) Allocate(ctx context.Context, options ...chromedp.BrowserOption) (*chromedp.Browser, error) {
	return chromedp.NewBrowserTransport(ctx, a.transport, options...)
}
func (transportAllocator) Wait()          {}
func (transportAllocator) Attaches() bool { return true }

func over(transport chromedp.Transport) (*Browser, error) {
	ctx, cancel := chromedp.NewAllocatorContext(context.Background(), transportAllocator{transport})
	return allocate(ctx, cancel)
}

// IsUsersOwn reports whether this is the user's everyday browser, with their signed-in tabs.
func (b *Browser) IsUsersOwn() bool { return b.extension != nil }
