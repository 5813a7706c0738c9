package agent

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"
)

// clock ends a task that has worked for too long. It stands still while the user is being asked.
type clock struct {
	mu       sync.Mutex
	timer    *time.Timer
	deadline time.Time
	pausedAt time.Time
	// waits counts the open questions. A page's dialog can add one to a step's own.
	waits int
}

// startClock returns a context that ends with the task's time. stop returns an error if it ran out.
func (r *run) startClock(ctx context.Context) (timed context.Context, stop func() error) {
	limit := cmp.Or(r.MaxTime, DefaultMaxTime)
	timed, cancel := context.WithCancel(ctx)
	r.clock = &clock{timer: time.AfterFunc(limit, cancel), deadline: time.Now().Add(limit)}
	g := r.Session.Guard
	ask := g.Ask
	if ask != nil {
		g.Ask = func(ctx context.Context, text string, choices []string) (int, error) {
			defer r.clock.pause()()
			return ask(ctx, text, choices)
		}
	}
	return timed, func() (err error) {
		if timed.Err() != nil && ctx.Err() == nil {
			err = fmt.Errorf("the task reached its limit of time (%s) before it was done", limit)
		}
		g.Ask = ask
		r.clock.timer.Stop()
		cancel()
		return err
	}
}

func (c *clock) pause() (resume func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waits++; c.waits == 1 {
		c.timer.Stop()
		c.pausedAt = time.Now()
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.waits--; c.waits == 0 {
			c.deadline = c.deadline.Add(time.Since(c.pausedAt))
			c.timer.Reset(time.Until(c.deadline))
		}
	}
}
