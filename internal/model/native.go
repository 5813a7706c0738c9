package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"errand/internal/protocol"
)

const (
	idleLimit = 5 * time.Minute
	// turnLimit is how long a model must be idle before it makes way for that of another process.
	turnLimit = 2 * time.Second
	pollEvery = 100 * time.Millisecond
	// exitGrace is how long after a broken reply a crash may take to show.
	exitGrace = 300 * time.Millisecond
)

// Runner runs GGUF files with llama.cpp. Among all Runners on one folder, one model is in memory at a time.
type Runner struct {
	// IdleLimit is how long an unused model stays in memory.
	IdleLimit time.Duration
	dir       string
	// turn is held while the process is used, started or stopped.
	turn     chan struct{}
	running  *process
	lastUsed time.Time
}

// NewRunner keeps its locks and llama-server's log in a private folder.
func NewRunner(dir string) *Runner {
	return &Runner{dir: dir, IdleLimit: idleLimit, turn: make(chan struct{}, 1)}
}

// Open loads a file once its model is needed. It is loaded again after a crash or an idle spell.
func (r *Runner) Open(title, path string, options Options) Opener {
	return func(ctx context.Context) (Model, error) {
		n := &native{runner: r, title: title, path: path, options: options}
		return n, n.with(ctx, func(s *Server) error {
			n.window = s.Window()
			return nil
		})
	}
}

// Unload frees the model's memory, once a reply that is under way has ended.
func (r *Runner) Unload() {
	r.turn <- struct{}{}
	defer func() { <-r.turn }()
	r.stop()
}

func (r *Runner) stop() {
	if r.running != nil {
		r.running.stop()
		r.running = nil
	}
}

// queue is locked, shared, by each process that waits to load a model.
func (r *Runner) queue() *flock.Flock { return flock.New(filepath.Join(r.dir, "model.queue")) }

func (r *Runner) load(ctx context.Context, path string) error {
	if r.running != nil && r.running.path == path && !r.running.hasExited(0) {
		return nil
	}
	r.stop()
	queue, seat := r.queue(), flock.New(filepath.Join(r.dir, "model.lock"))
	_, err := queue.TryRLockContext(ctx, pollEvery)
	if err == nil {
		_, err = seat.TryLockContext(ctx, pollEvery)
	}
	if err = errors.Join(err, queue.Close()); err == nil {
		r.running, err = start(ctx, path, filepath.Join(r.dir, "llama-server.log"), seat)
	}
	if err != nil {
		return errors.Join(err, seat.Close())
	}
	go r.unloadWhenIdle(r.running)
	return nil
}

func (r *Runner) unloadWhenIdle(p *process) {
	for !p.hasExited(min(r.IdleLimit, turnLimit) / 4) {
		r.turn <- struct{}{}
		if idle := time.Since(r.lastUsed); r.running == p && (idle > r.IdleLimit || idle > turnLimit && r.isAwaited()) {
			r.stop()
		}
		<-r.turn
	}
}

func (r *Runner) isAwaited() bool {
	queue := r.queue()
	defer queue.Close()
	isFree, err := queue.TryLock()
	return err == nil && !isFree
}

// native is a GGUF file on a Runner.
type native struct {
	runner      *Runner
	title, path string
	options     Options
	window      int
}

func (n *native) with(ctx context.Context, work func(*Server) error) error {
	r := n.runner
	select {
	case r.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() {
		r.lastUsed = time.Now()
		<-r.turn
	}()
	if err := r.load(ctx, n.path); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("%s could not be loaded: %w", n.title, err))
	}
	server := *r.running.server
	server.model, server.options = n.title, n.options
	err := work(&server)
	if _, isRefusal := errors.AsType[*protocol.Fault](err); err != nil && !isRefusal && ctx.Err() == nil && r.running.hasExited(exitGrace) {
		return fmt.Errorf("%s stopped unexpectedly, perhaps for lack of memory. Try again and it restarts; if it recurs, see %s or choose a smaller model", n.title, r.running.log)
	}
	return err
}

func (n *native) Name() string { return n.title }

func (n *native) Window() int { return n.window }

func (n *native) Count(ctx context.Context, prompt protocol.Prompt) (tokens int, err error) {
	err = n.with(ctx, func(s *Server) (err error) {
		tokens, err = s.Count(ctx, prompt)
		return err
	})
	return tokens, err
}

func (n *native) Generate(ctx context.Context, prompt protocol.Prompt, onDelta func(string)) (reply protocol.Reply, err error) {
	err = n.with(ctx, func(s *Server) (err error) {
		reply, err = s.Generate(ctx, prompt, onDelta)
		return err
	})
	return reply, err
}
