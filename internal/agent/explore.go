package agent

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"errand/internal/find"
	"errand/internal/guard"
	"errand/internal/page"
	"errand/internal/plan"
	"errand/internal/protocol"
	"errand/internal/step"
)

const (
	// maxMoves bounds the unfolding that one goal may take on one page.
	maxMoves = 8
	// unfoldLimit is how long a section or menu may take to open.
	unfoldLimit = 450 * time.Millisecond
)

// unfold looks for a goal's target where the page has put it out of view: behind a tab, a folded section
// or a menu. If it is nowhere, the decision stands.
func (r *run) unfold(ctx context.Context, decision plan.Decision) (plan.Decision, error) {
	var tried []step.Step
	untried := func(moves []step.Step) []step.Step {
		return slices.DeleteFunc(moves, func(s step.Step) bool { return slices.Contains(tried, s) })
	}
	for range maxMoves {
		folded, moves, err := r.foldedAway(ctx)
		if err != nil {
			return decision, err
		}
		index, err := r.Session.See(ctx)
		if err != nil {
			return decision, err
		}
		// The tab that is in view has been looked at.
		for _, e := range index.Elements {
			if e.Role == "tab" && e.Is(protocol.Selected) {
				tried = append(tried, step.Step{Action: step.Click, Target: step.Target{Ref: e.Ref}})
			}
		}
		if moves = untried(moves); len(moves) == 0 && folded.Element != nil {
			if decision = r.byAddress(folded, decision); decision.Sure {
				return decision, nil
			}
		}
		if len(moves) == 0 {
			moves = untried(r.plan.Unopened(ctx, index))
		}
		if len(moves) == 0 {
			return decision, nil
		}
		tried = append(tried, moves[0])
		err = r.do(ctx, moves[0], byPlanner)
		if _, isFailure := errors.AsType[*page.Failure](err); err != nil && !isFailure {
			return decision, err
		}
		// What has shown itself already need not be waited for.
		limit := unfoldLimit
		if r.last.HadEffect && moves[0].Action == step.Click && folded.Element == nil {
			limit = 0
		}
		if decision, err = r.decideWithin(ctx, limit); err != nil || decision.Found() {
			return decision, err
		}
	}
	return decision, nil
}

// foldedAway returns the step that the planner would take if all were in view, and the moves that may show its element.
func (r *run) foldedAway(ctx context.Context) (plan.Proposal, []step.Step, error) {
	current, err := r.Session.Current(ctx)
	if err != nil {
		return plan.Proposal{}, nil, err
	}
	all, err := current.SnapshotWithHidden(ctx)
	if err != nil || !slices.ContainsFunc(all.Elements, func(e *page.Element) bool { return e.Is(protocol.Hidden) }) {
		return plan.Proposal{}, nil, err
	}
	folded, err := r.plan.Peek(ctx, find.NewIndex(all, r.Session.Embedder))
	if err != nil || !folded.Found() || len(folded.Proposals) == 0 {
		return plan.Proposal{}, nil, err
	}
	best := folded.Proposals[0]
	if best.Element == nil || !best.Element.Is(protocol.Hidden) {
		return plan.Proposal{}, nil, nil
	}
	return best, plan.Openers(all, best.Element), nil
}

// byAddress follows a plain link of this site whose menu will not open.
func (r *run) byAddress(folded plan.Proposal, decision plan.Decision) plan.Decision {
	link := folded.Element
	if link.Role != "link" || strings.Contains(link.Href, "#") || guard.SiteOf(link.Href) != guard.SiteOf(link.Origin) || !guard.IsHarmless(folded.Step, link, link.Snapshot()) {
		return decision
	}
	folded.Step = step.Step{Action: step.Open, Value: link.Href}
	return plan.Decision{Proposals: []plan.Proposal{folded}, Sure: true}
}

// detour takes the planner's likeliest move to another page: a search, the next page of a list, a section of the site.
func (r *run) detour(ctx context.Context, decision plan.Decision) (plan.Decision, error) {
	index, err := r.Session.See(ctx)
	if err != nil {
		return decision, err
	}
	moves, err := r.plan.Detours(ctx, index)
	if len(moves) == 0 {
		return decision, err
	}
	return plan.Decision{Proposals: moves, Sure: true, IsDetour: true}, err
}

// excursion is where the planner left the user's page to look for a goal.
type excursion struct{ goal, from string }

// keepTrack notes where a search began, and returns the tab there when it has found nothing.
func (r *run) keepTrack(ctx context.Context, search *excursion, decision plan.Decision) (plan.Decision, error) {
	here := r.Session.Latest().URL
	// Once a form has been touched, its page is where the user wants to be.
	isFilling := r.last.Element != nil && (r.last.Element.IsField() || r.last.Element.IsToggle()) && !guard.IsSearchBox(r.last.Element)
	if search.goal != r.plan.Goal() || isFilling {
		*search = excursion{goal: r.plan.Goal()}
	}
	if decision.IsDetour && search.from == "" {
		search.from = here
	}
	if decision.Found() || search.from == "" || search.from == here {
		return decision, nil
	}
	from := search.from
	search.from = ""
	if err := r.do(ctx, step.Step{Action: step.Open, Value: from}, byPlanner); err != nil {
		return decision, err
	}
	index, err := r.Session.See(ctx)
	if err != nil {
		return decision, err
	}
	decision, err = r.plan.Peek(ctx, index)
	return plan.Decision{Proposals: decision.Proposals}, err
}

// ranked is the planner's best steps, with the moves that may bring the goal into view.
func (r *run) ranked(ctx context.Context, index *find.Index, decision plan.Decision) ([]plan.Proposal, error) {
	var openers []step.Step
	if !decision.Found() {
		var err error
		if _, openers, err = r.foldedAway(ctx); err != nil {
			return nil, err
		}
	}
	return r.plan.Ranked(ctx, index, decision, openers)
}
