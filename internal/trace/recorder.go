package trace

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"errand/internal/guard"
	"errand/internal/playbook"
	"errand/internal/protocol"
	"errand/internal/store"
	"errand/internal/words"
)

const (
	// maxText is in characters, and above the prompt of any on-device model.
	maxText = 40_000
	// maxPrompts is the bytes of prompts that a trace keeps. The latest are kept, as they show why a task ended.
	maxPrompts = 400_000
)

// Recorder gathers a task's trace in memory. All text given to it must have its secrets hidden. It is safe for concurrent use.
type Recorder struct {
	mu    sync.Mutex
	trace Trace
	// usage was reported before the exchange that it belongs to.
	usage *protocol.Usage
}

// Begin starts the trace of a request.
func Begin(request string) *Recorder {
	return &Recorder{trace: Trace{Request: request, Started: time.Now(), Sites: []string{}}}
}

func (r *Recorder) elapsed() int64 { return time.Since(r.trace.Started).Milliseconds() }

// Add records a step's start or end, or a model's use of its window. Other events leave no trace.
func (r *Recorder) Add(event protocol.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var last *Entry
	if count := len(r.trace.Entries); count > 0 {
		last = &r.trace.Entries[count-1]
	}
	switch {
	case event.Context != nil && last != nil && last.Step == nil && last.Context == nil:
		last.Context = new(*event.Context)
	case event.Context != nil:
		r.usage = new(*event.Context)
	case event.Step == nil:
	case last != nil && last.Step != nil && last.Step.Number == event.Step.Number && last.Step.State == protocol.StepRunning:
		last.Step, last.Millis = new(*event.Step), r.elapsed()-last.At
	default:
		r.trace.Entries = append(r.trace.Entries, Entry{At: r.elapsed(), Step: new(*event.Step)})
	}
}

// Exchange records what a model was told, and what it answered.
func (r *Recorder) Exchange(prompt, reply string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.trace.Entries = append(r.trace.Entries, Entry{At: r.elapsed(), Prompt: prompt, Reply: reply, Context: r.usage})
	r.usage = nil
}

// Visit records that the task saw the page at an address, so that the trace can be forgotten by site. Only the site is kept.
func (r *Recorder) Visit(address string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if site := guard.SiteOf(address); site != "" && !slices.Contains(r.trace.Sites, site) {
		r.trace.Sites = append(r.trace.Sites, site)
	}
}

// Keep adds the task's steps, as a playbook would repeat them.
func (r *Recorder) Keep(take *playbook.Take) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.trace.Take = take
}

// Redact rewrites all text recorded so far. Some values only prove secret late, when they are typed into a password field.
func (r *Recorder) Redact(hide func(string) string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.rewrite(hide)
}

func (r *Recorder) rewrite(change func(string) string) {
	r.trace.Request, r.trace.Outcome.Answer = change(r.trace.Request), change(r.trace.Outcome.Answer)
	for i := range r.trace.Entries {
		entry := &r.trace.Entries[i]
		if entry.Prompt, entry.Reply = change(entry.Prompt), change(entry.Reply); entry.Step != nil {
			entry.Step.Text, entry.Step.Note = change(entry.Step.Text), change(entry.Step.Note)
		}
	}
}

// Save stores the trace, even of a task whose context was cancelled, and erases those past the limits.
func (r *Recorder) Save(ctx context.Context, s *store.Store, outcome protocol.Outcome) (id int64, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.trace.Outcome, r.trace.Millis = outcome, r.elapsed()
	r.shorten()
	summary := r.trace
	summary.Entries = nil
	stored := store.Trace{Started: r.trace.Started}
	if stored.Summary, err = json.Marshal(summary); err != nil {
		return 0, err
	}
	if stored.Entries, err = json.Marshal(r.trace.Entries); err != nil {
		return 0, err
	}
	ctx = context.WithoutCancel(ctx)
	if id, err = s.AddTrace(ctx, stored, r.trace.Sites); err != nil {
		return 0, err
	}
	return id, prune(ctx, s)
}

func (r *Recorder) shorten() {
	r.rewrite(func(text string) string { return words.Clip(text, maxText) })
	size := 0
	for i, entry := range slices.Backward(r.trace.Entries) {
		if size += len(entry.Prompt); size > maxPrompts && entry.Prompt != "" {
			r.trace.Entries[i].Prompt = "(left out of this long trace)"
		}
	}
}
