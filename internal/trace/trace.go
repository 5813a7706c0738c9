// Package trace keeps a record of each task for the user to open: its steps, who decided them, and what a model was told.
package trace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"errand/internal/playbook"
	"errand/internal/protocol"
	"errand/internal/store"
)

const (
	maxTraces = 200
	maxDays   = 30
)

// Last stands for the newest trace's number.
const Last int64 = 0

// Trace is the record of one task.
type Trace struct {
	ID      int64     `json:"id"`
	Request string    `json:"request"`
	Started time.Time `json:"started"`
	// Millis is how long the task took.
	Millis  int64            `json:"ms"`
	Sites   []string         `json:"sites"`
	Outcome protocol.Outcome `json:"outcome"`
	Entries []Entry          `json:"entries,omitempty"`
	// Take is what a successful task did, in the form that a playbook is made from.
	Take *playbook.Take `json:"take,omitempty"`
}

// Entry is a step, or else an exchange with a model.
type Entry struct {
	// At is in milliseconds since the task began, and Millis is how long a step took.
	At     int64                `json:"at_ms"`
	Millis int64                `json:"ms,omitempty"`
	Step   *protocol.StepReport `json:"step,omitempty"`
	Prompt string               `json:"prompt,omitempty"`
	Reply  string               `json:"reply,omitempty"`
	// Context is how much of the model's window the exchange took.
	Context *protocol.Usage `json:"context,omitempty"`
}

func prune(ctx context.Context, s *store.Store) error {
	return s.PruneTraces(ctx, time.Now().AddDate(0, 0, -maxDays), maxTraces)
}

// List returns the traces without their entries, newest first.
func List(ctx context.Context, s *store.Store) ([]Trace, error) {
	if err := prune(ctx, s); err != nil {
		return nil, err
	}
	stored, err := s.Traces(ctx)
	traces := make([]Trace, len(stored))
	for i := 0; i < len(stored) && err == nil; i++ {
		traces[i], err = decode(stored[i])
		traces[i].Take = nil
	}
	return traces, err
}

// Load returns a whole trace, by its number or Last.
func Load(ctx context.Context, s *store.Store, id int64) (Trace, error) {
	if err := prune(ctx, s); err != nil {
		return Trace{}, err
	}
	stored, err := s.Trace(ctx, id)
	switch {
	case errors.Is(err, store.ErrNoTrace) && id == Last:
		return Trace{}, errors.New("there are no traces: each task leaves one")
	case errors.Is(err, store.ErrNoTrace):
		return Trace{}, fmt.Errorf("there is no trace %d: the last %d are kept, for %d days", id, maxTraces, maxDays)
	case err != nil:
		return Trace{}, err
	}
	return decode(stored)
}

// Draft writes the playbook that repeats a traced task.
func Draft(ctx context.Context, s *store.Store, id int64, name string) ([]byte, error) {
	loaded, err := Load(ctx, s, id)
	switch {
	case err != nil:
		return nil, err
	case loaded.Outcome.Status != protocol.StatusDone:
		return nil, fmt.Errorf("the task of trace %d was not done, so it cannot be saved. `errand trace` lists the others", loaded.ID)
	case loaded.Take == nil:
		return nil, fmt.Errorf("trace %d has no steps to save: its task only read the page, or was a playbook's replay", loaded.ID)
	}
	return playbook.Draft(name, loaded.Request, *loaded.Take)
}

func decode(stored store.Trace) (trace Trace, err error) {
	if err = json.Unmarshal(stored.Summary, &trace); err == nil && stored.Entries != nil {
		err = json.Unmarshal(stored.Entries, &trace.Entries)
	}
	if trace.ID = stored.ID; err != nil {
		err = fmt.Errorf("trace %d is damaged (%w): `errand trace clear` removes it", stored.ID, err)
	}
	return trace, err
}
