package main

import (
	"context"
	"errors"
	"fmt"

	"errand/internal/agent"
	"errand/internal/plan"
)

// nanoWindow is Gemini Nano's, in tokens.
const nanoWindow = 9216

// replays sums up the reference solutions.
type replays struct {
	tasks, solved, steps, listed, writable, inFive, first int
	contests                                              []contest
}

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
	fmt.Printf("writable under the schema %s; among the planner's best five %s; its best %s\n", percent(all.writable, all.steps), percent(all.inFive, all.steps), percent(all.first, all.steps))
	if err == nil && *fit {
		// A reference solution shows which step is best, and not how good a step must be to be taken.
		err = fitting{"plan", plan.FeatureNames[:], []string{"nothing", "writes", "splits", "misfits"}, 0.08}.write(all.contests)
	}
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
	shadow, err := agent.NewShadow(ctx, v.session, v.Request, nanoWindow)
	if err != nil {
		return err
	}
	for _, reference := range v.Solution {
		located, err := v.locate(ctx, reference)
		if err == nil {
			err = r.rate(ctx, v, shadow, located)
		}
		if err == nil {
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

// rate scores a step while the page is as the agent would find it.
func (r *replays) rate(ctx context.Context, v visit, shadow agent.Shadow, right locatedStep) error {
	if r.steps++; right.isUnlisted() {
		fmt.Printf("%v: Errand lists no element for %v, which is done through the DOM\n", v, right.reference)
		return nil
	}
	rating, err := shadow.Follow(ctx, right.Step)
	count := func(holds bool) int { return map[bool]int{true: 1}[holds] }
	r.listed, r.writable, r.inFive, r.first = r.listed+1, r.writable+count(rating.IsWritable), r.inFive+count(rating.Rank >= 0), r.first+count(rating.Rank == 0)
	var c contest
	for i, p := range rating.Ranked {
		if p.Features != (plan.Features{}) {
			c.rivals, c.right = append(c.rivals, p.Features[:]), append(c.right, i == rating.Rank)
		}
	}
	if len(c.rivals) > 1 {
		r.contests = append(r.contests, c)
	}
	if *verbose && (rating.Rank < 0 || !rating.IsWritable) {
		fmt.Printf("  %s\n    wanted %v %v %q (writable: %v)\n", v.Request, right.Action, right.element, right.Value, rating.IsWritable)
		for _, p := range rating.Ranked {
			fmt.Printf("    ranked %v %v %q\n", p.Step.Action, p.Element, p.Step.Value)
		}
	}
	return err
}
