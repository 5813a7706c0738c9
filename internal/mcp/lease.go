package mcp

import (
	"context"
	"errors"
	"time"

	"errand/internal/browser"
	"errand/internal/tool"
)

// idleLimit is how long the debugger, and so its bar, stays on the user's own browser after a call.
const idleLimit = 20 * time.Second

// Lease holds a browser for a session, and takes a new one when that was lost or given back.
type Lease struct {
	Session *tool.Session
	// Open binds Session to a browser, and returns what lets go of it.
	Open func(context.Context) (release func(), err error)
	// Eager opens the browser at once, and keeps each new page ready for the next call.
	Eager bool

	life context.Context
	// turn is a lock that a cancelled call can stop waiting for.
	turn    chan struct{}
	release func()
	idle    *time.Timer
}

func (l *Lease) begin(ctx context.Context) {
	l.life, l.turn = ctx, make(chan struct{}, 1)
	l.idle = time.AfterFunc(time.Hour, func() {
		if !l.Eager {
			l.end()
		}
	})
	if l.Eager {
		go l.keepWarm()
	}
}

// keepWarm reads each page as it arrives, while the client's model is still thinking.
func (l *Lease) keepWarm() {
	for l.life.Err() == nil {
		var next func(context.Context)
		if l.use(l.life, func() (err error) {
			next, err = l.Session.Warm(l.life)
			return err
		}) != nil {
			return
		}
		next(l.life)
	}
}

// confirmTab lets go of a tab that was taken ahead of need, if another is current by the first call.
func (l *Lease) confirmTab(ctx context.Context) {
	if !l.Eager {
		return
	}
	_ = l.use(ctx, func() error {
		if id, err := l.Session.Browser.CurrentTab(ctx); err == nil && l.Session.TabID != "" && id != l.Session.TabID {
			l.giveBack()
		}
		return nil
	})
}

func (l *Lease) use(ctx context.Context, work func() error) (err error) {
	select {
	case l.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-l.turn }()
	l.idle.Stop()
	defer l.idle.Reset(idleLimit)
	if l.release == nil {
		if l.release, err = l.Open(ctx); err != nil {
			return err
		}
	}
	err = work()
	for _, fatal := range []error{browser.ErrClosed, browser.ErrLost, browser.ErrCancelled, browser.ErrRestricted, browser.ErrBusy} {
		if errors.Is(err, fatal) {
			l.giveBack()
		}
	}
	return err
}

func (l *Lease) giveBack() {
	if l.release != nil {
		l.release()
		l.release = nil
	}
}

func (l *Lease) end() {
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
		l.giveBack()
	case <-time.After(time.Second):
		// A parked call holds the turn. The process is about to exit, which closes its connections.
	}
}
