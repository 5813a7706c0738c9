package browser

import (
	"context"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
)

const (
	// startLimit is how long a requested navigation may take to start. Some never do, such as mailto: links.
	startLimit = 500 * time.Millisecond
	parseLimit = 20 * time.Second
	// loadGrace is how long images and adverts may hold up a page that is already parsed.
	loadGrace = time.Second
	// requestLimit keeps a long poll from holding up every step.
	requestLimit = 3 * time.Second
	popupLimit   = time.Second
)

// state is what a tab's events have said so far.
type state struct {
	mainFrame cdp.FrameID
	// busyUntil is when to stop waiting for the navigation under way. It is zero when there is none.
	busyUntil   time.Time
	navigations int
	requests    map[network.RequestID]time.Time
	sent        int
	dialogOpen  bool
	// windowsAsked counts calls to open a window, and opened lists the tabs that came of them.
	windowsAsked int
	opened       []string
	fileInput    cdp.BackendNodeID
	drag         *input.DragData
	ended        error
}

// activity lets callers wait for a state, without polling.
type activity struct {
	mu      sync.Mutex
	state   state
	changed chan struct{}
}

func newActivity() *activity {
	return &activity{changed: make(chan struct{}), state: state{requests: map[network.RequestID]time.Time{}}}
}

func (a *activity) update(change func(*state)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	change(&a.state)
	close(a.changed)
	a.changed = make(chan struct{})
}

func look[T any](a *activity, at func(*state) T) T {
	a.mu.Lock()
	defer a.mu.Unlock()
	return at(&a.state)
}

// wait returns once the time that deadline gives has passed. It asks again after every event.
func (a *activity) wait(ctx context.Context, deadline func(*state) time.Time) error {
	for {
		a.mu.Lock()
		left, changed, ended := time.Until(deadline(&a.state)), a.changed, a.state.ended
		a.mu.Unlock()
		if left <= 0 || ended != nil {
			return ctx.Err()
		}
		select {
		case <-changed:
		case <-time.After(left):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// waitFor returns once done holds or the limit has passed.
func (a *activity) waitFor(ctx context.Context, limit time.Duration, done func(*state) bool) error {
	deadline := time.Now().Add(limit)
	return a.wait(ctx, func(s *state) time.Time {
		if done(s) {
			return time.Time{}
		}
		return deadline
	})
}

func (s *state) apply(event any) {
	switch event := event.(type) {
	case *page.EventFrameRequestedNavigation:
		if event.FrameID == s.mainFrame && event.Disposition == page.ClientNavigationDispositionCurrentTab {
			s.navigations++
			s.busyUntil = time.Now().Add(startLimit)
		}
	case *page.EventFrameStartedLoading:
		if event.FrameID == s.mainFrame {
			s.navigations++
			s.busyUntil = time.Now().Add(parseLimit)
		}
	case *page.EventDomContentEventFired:
		s.busyUntil = time.Now().Add(loadGrace)
	case *page.EventFrameStoppedLoading:
		if event.FrameID == s.mainFrame {
			s.busyUntil = time.Time{}
		}
	case *page.EventFrameNavigated:
		if event.Frame.ParentID == "" {
			s.mainFrame = event.Frame.ID
			clear(s.requests)
			// A page restored from the back/forward cache fires no load events.
			if event.Type == page.NavigationTypeBackForwardCacheRestore {
				s.busyUntil = time.Time{}
			}
		}
	case *page.EventWindowOpen:
		s.windowsAsked++
	case *page.EventJavascriptDialogOpening:
		s.dialogOpen = true
	case *page.EventJavascriptDialogClosed:
		s.dialogOpen = false
	case *page.EventFileChooserOpened:
		s.fileInput = event.BackendNodeID
	case *input.EventDragIntercepted:
		s.drag = event.Data
	case *network.EventRequestWillBeSent:
		if event.Type == network.ResourceTypeXHR || event.Type == network.ResourceTypeFetch || (event.Type == network.ResourceTypeDocument && event.FrameID != s.mainFrame) {
			s.requests[event.RequestID] = time.Now().Add(requestLimit)
			s.sent++
		}
	case *network.EventLoadingFinished:
		delete(s.requests, event.RequestID)
	case *network.EventLoadingFailed:
		delete(s.requests, event.RequestID)
	case *inspector.EventTargetCrashed:
		s.ended = ErrCrashed
	case *inspector.EventTargetReloadedAfterCrash:
		s.ended = nil
	case *inspector.EventDetached:
		if s.ended = ErrClosed; event.Reason == "canceled_by_user" {
			s.ended = ErrCancelled
		}
	}
}

// Counts says how much has happened in a tab. Two of them differ if anything happened between.
type Counts struct {
	Navigations, Requests, Windows int
}

func (s *state) counts() Counts { return Counts{s.navigations, s.sent, s.windowsAsked} }

// Counts returns what has happened so far.
func (t *Tab) Counts() Counts { return look(t.activity, (*state).counts) }

// AwaitNavigation returns when a navigation starts or a window opens after since, or when ctx ends.
func (t *Tab) AwaitNavigation(ctx context.Context, since Counts) {
	_ = t.activity.waitFor(ctx, time.Hour, func(s *state) bool {
		return s.navigations != since.Navigations || s.windowsAsked != since.Windows
	})
}

// AwaitLoad waits for the navigation under way, if there is one.
func (t *Tab) AwaitLoad(ctx context.Context) error {
	if script, ok := t.driver().(*scripting); ok {
		return script.request(ctx, nil, "loaded", nil, nil)
	}
	return t.activity.wait(ctx, func(s *state) time.Time { return s.busyUntil })
}

// AwaitRequests waits for the page's own requests that are now in flight.
func (t *Tab) AwaitRequests(ctx context.Context) error {
	limit := time.Now().Add(requestLimit)
	return t.activity.wait(ctx, func(s *state) (last time.Time) {
		for _, deadline := range s.requests {
			if deadline.After(last) && !deadline.After(limit) {
				last = deadline
			}
		}
		return last
	})
}

// TakeOpened returns the ids of the tabs that this one has opened since the last call.
func (t *Tab) TakeOpened(ctx context.Context) (ids []string) {
	_ = t.activity.waitFor(ctx, popupLimit, func(s *state) bool { return t.windowsTaken+len(s.opened) >= s.windowsAsked })
	t.activity.update(func(s *state) { ids, s.opened, t.windowsTaken = s.opened, nil, s.windowsAsked })
	return ids
}

// IsLoading reports whether a navigation is under way.
func (t *Tab) IsLoading() bool {
	return look(t.activity, func(s *state) bool { return time.Now().Before(s.busyUntil) })
}

// Ended says why the debugger no longer has the tab, or is nil.
func (t *Tab) Ended() error { return look(t.activity, func(s *state) error { return s.ended }) }
