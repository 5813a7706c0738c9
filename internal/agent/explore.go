package agent

import (
	"context"
	"errors"
	"slices"
	"time"

	"errand/internal/find"
	"errand/internal/guard"
	"errand/internal/page"
	"errand/internal/plan"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/view"
)

const (
	// maxMoves bounds the looking that one goal may take.
	maxMoves = 8
	// unfoldLimit is how long a section or menu may take to open.
	unfoldLimit = 450 * time.Millisecond
)

// explore looks for a goal's target where the page has put it out of view: behind a tab, a folded section
// or a menu, or on a later page of a list. If it is nowhere, the decision stands.
func (r *run) explore(ctx context.Context, decision plan.Decision) (plan.Decision, error) {
	var tried []step.Step
	for range maxMoves {
		move, ok, err := r.nextMove(ctx, tried)
		if err != nil || !ok {
			return decision, err
		}
		before := r.Session.Latest()
		err = r.do(ctx, move, byPlanner)
		if _, isFailure := errors.AsType[*page.Failure](err); err != nil && !isFailure {
			return decision, err
		}
		if decision, err = r.decideWithin(ctx, unfoldLimit); err != nil || decision.Found() {
			return decision, err
		}
		index, err := r.Session.See(ctx)
		if err != nil {
			return decision, err
		}
		// A pager that turns may be used again.
		if next, isPager := plan.NextPage(index); !isPager || next != move || view.Compare(before, index.Snapshot).IsEmpty() {
			tried = append(tried, move)
		}
	}
	return decision, nil
}

func (r *run) nextMove(ctx context.Context, tried []step.Step) (move step.Step, ok bool, err error) {
	current, err := r.Session.Current(ctx)
	if err != nil {
		return move, false, err
	}
	all, err := current.SnapshotWithHidden(ctx)
	if err != nil {
		return move, false, err
	}
	folded, err := r.plan.Next(ctx, find.NewIndex(all, r.Session.Embedder))
	if err != nil {
		return move, false, err
	}
	var moves []step.Step
	if folded.Found() && folded.Proposals[0].Element != nil && folded.Proposals[0].Element.Is(protocol.Hidden) {
		moves = plan.Openers(all, folded.Proposals[0].Element)
	}
	index, err := r.Session.See(ctx)
	if err != nil {
		return move, false, err
	}
	// Turning the page would lose what has been typed.
	if next, isPager := plan.NextPage(index); isPager && !hasUnsavedInput(index.Snapshot) {
		moves = append(moves, next)
	}
	moves = slices.DeleteFunc(moves, func(s step.Step) bool { return slices.Contains(tried, s) })
	if len(moves) == 0 {
		return move, false, nil
	}
	return moves[0], true, nil
}

func hasUnsavedInput(snapshot *page.Snapshot) bool {
	return slices.ContainsFunc(snapshot.Elements, func(e *page.Element) bool { return e.IsTypable() && e.Value != "" && !guard.IsSearchBox(e) })
}
