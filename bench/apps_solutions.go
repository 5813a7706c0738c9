package main

import (
	"context"
	"errors"
	"fmt"
)

// replays sums up the reference solutions.
type replays struct{ tasks, solved, steps, listed int }

// benchSolutions proves that each task can be done, and that its check tells done from not done.
func benchSolutions(ctx context.Context, l *lab) error {
	var all replays
	err := l.eachAppTask(ctx, func(v visit) (bool, error) {
		err := all.replay(ctx, v)
		fmt.Printf("%-36s %s\n", v, verdict(err == nil))
		if all.tasks++; err == nil {
			all.solved++
		} else {
			fmt.Println("   ", err)
		}
		return err == nil, ctx.Err()
	})
	fmt.Printf("solved %s; steps whose element Errand lists %s\n", percent(all.solved, all.tasks), percent(all.listed, all.steps))
	if err == nil && all.solved < all.tasks {
		return errors.New("some reference solutions do not hold")
	}
	return err
}

func (r *replays) replay(ctx context.Context, v visit) error {
	if unmet, err := v.unmet(ctx); err != nil {
		return err
	} else if unmet == "" {
		return errors.New("the task counts as done before its first step")
	}
	for _, reference := range v.Solution {
		located, err := v.locate(ctx, reference)
		if err == nil {
			r.beforeStep(v, located)
			err = v.perform(ctx, located)
		}
		if err != nil {
			return fmt.Errorf("%v: %w", reference, err)
		}
	}
	unmet, err := v.unmet(ctx)
	if err == nil && unmet != "" {
		return errors.New(unmet)
	}
	return err
}

// beforeStep scores a step while the page is as the agent would find it.
func (r *replays) beforeStep(v visit, right locatedStep) {
	if r.steps++; right.isUnlisted() {
		fmt.Printf("%v: Errand lists no element for %v, which is done through the DOM\n", v, right.reference)
	} else {
		r.listed++
	}
}
