package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/plan"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/view"
)

const (
	// patience is how long a goal's target may take to appear.
	patience    = 2 * time.Second
	modelAdvice = "A chat model can take this on: turn on Gemini Nano or name a local server, in the panel's settings or with --model"
)

// follow works through the plan. The model gets only what the planner is unsure of.
func (r *run) follow(ctx context.Context) (answer string, err error) {
	var snapshot *page.Snapshot
	opening, opens := r.plan.Opening()
	if !opens {
		index, err := r.Session.See(ctx)
		if err != nil {
			return "", err
		}
		snapshot = index.Snapshot
	}
	doubt := r.plan.Doubt(snapshot)
	switch {
	case r.Model == nil && doubt != "":
		return "", needsUser(fmt.Sprintf("Nothing was done: the request has %s, which the planner does not reason about. %s", doubt, modelAdvice))
	case r.plan.Done():
		return "", needsUser("The request names nothing to do")
	case opens && (doubt == "" || r.Model != nil):
		if err := r.take(ctx, opening, byPlanner); err != nil {
			return "", err
		}
	}
	if r.Model != nil && (doubt != "" || r.EveryStep) && !r.plan.Done() {
		return r.leaveToModel(ctx)
	}
	var search excursion
	for !r.plan.Done() {
		if answer, err = r.nextGoal(ctx, &search); err != nil {
			return "", err
		}
	}
	return answer, r.evidence(ctx)
}

func (r *run) nextGoal(ctx context.Context, search *excursion) (answer string, err error) {
	decision, err := r.decide(ctx)
	if err == nil && !decision.Met {
		decision, err = r.keepTrack(ctx, search, decision)
	}
	switch {
	case err != nil:
		return "", err
	case decision.Met:
		return "", nil
	case decision.Sure:
		return "", r.take(ctx, decision.Proposals[0], byPlanner)
	case r.Model != nil:
		return r.consult(ctx, r.plan.Goal())
	}
	return "", r.offer(ctx, decision)
}

// decide asks the planner. A target that is not in view is looked for, on this page and then on others, and last waited for.
func (r *run) decide(ctx context.Context) (plan.Decision, error) {
	wait := func(limit time.Duration) func(context.Context, plan.Decision) (plan.Decision, error) {
		return func(ctx context.Context, _ plan.Decision) (plan.Decision, error) { return r.decideWithin(ctx, limit) }
	}
	limit := patience
	if r.outcome.Steps == 0 {
		limit /= 4
	}
	// What a click brings up on the same page may come on a timer. A page that has just loaded is there.
	brief := limit
	if r.lastAction == "" || r.last.Moved {
		brief = 0
	}
	// A menu opens only once the pointer has rested on it.
	first := time.Duration(0)
	if r.lastAction == step.Hover {
		first = unfoldLimit
	}
	decision, err := r.decideWithin(ctx, first)
	// A pop-up may be an advert, so the tab that was meant gets all its time first.
	if brief /= 2; r.Session.HasOtherTabs() {
		brief = limit
	}
	for _, look := range []func(context.Context, plan.Decision) (plan.Decision, error){r.unfold, wait(brief), r.elsewhere, r.detour, wait(limit - brief), r.elsewhere} {
		if err == nil && !decision.Found() {
			decision, err = look(ctx, decision)
		}
	}
	return decision, err
}

// decideWithin asks the planner again after each change to the page, for a time.
func (r *run) decideWithin(ctx context.Context, limit time.Duration) (plan.Decision, error) {
	for deadline := time.Now().Add(limit); ; {
		index, err := r.Session.See(ctx)
		if err != nil {
			return plan.Decision{}, err
		}
		decision, err := r.plan.Next(ctx, index)
		if err != nil || decision.Found() || !time.Now().Before(deadline) {
			return decision, err
		}
		if changed, err := r.awaitPage(ctx, time.Until(deadline)); err != nil || !changed {
			return decision, err
		}
	}
}

// elsewhere looks for the goal in the task's other tabs, such as a sign-in pop-up. If it is in none, the decision stands.
func (r *run) elsewhere(ctx context.Context, decision plan.Decision) (plan.Decision, error) {
	_, err := r.Session.TryOtherTabs(ctx, func(index *find.Index) bool {
		there, err := r.plan.Peek(ctx, index)
		if err == nil && there.Sure && !there.Met {
			decision = there
		}
		return decision.Sure
	})
	return decision, err
}

func (r *run) take(ctx context.Context, proposal plan.Proposal, decider string) error {
	err := r.do(ctx, proposal.Step, decider)
	if proposal.OrType && page.IsObstacle(err, protocol.NotFound) {
		proposal.Step.Action = step.Type
		err = r.do(ctx, proposal.Step, decider)
	}
	if err == nil && decider == byPlanner {
		err = r.supplyMissing(ctx, proposal.Step)
	}
	if err != nil {
		return err
	}
	r.askedForTheAct = r.plan.AsksOnlyForAnAct()
	r.plan.Advance(proposal)
	// Going on past a refusal could act on the wrong page, or send half a form.
	if r.last.PageError != "" && (r.lastAction == step.Click || r.lastAction == step.Press) && r.last.Element != nil && r.last.Element.Role == "button" {
		return fmt.Errorf("the page says: %s", r.last.PageError)
	}
	return nil
}

func describe(proposal plan.Proposal) string {
	s := proposal.Step
	if proposal.Element != nil {
		s.Target = step.Target{Words: view.Name(proposal.Element)}
	}
	return s.String()
}

// offer lets the user pick among the planner's best steps.
func (r *run) offer(ctx context.Context, decision plan.Decision) error {
	g := r.Session.Guard
	goal := r.plan.Goal()
	if len(decision.Proposals) == 0 {
		return fmt.Errorf("I could not find how to %q on this page. %s", goal, modelAdvice)
	}
	var choices []string
	for _, proposal := range decision.Proposals {
		choices = append(choices, g.Secrets.Hide(describe(proposal)))
	}
	question := g.Secrets.Hide(fmt.Sprintf("I am not sure how to %q.", goal))
	if g.Ask == nil {
		return needsUser(question + " The nearest steps:\n" + strings.Join(choices, "\n"))
	}
	choice, err := g.Ask(ctx, question+" Is it one of these?", append(choices, "None of these"))
	if err != nil {
		return err
	}
	if choice < 0 || choice >= len(choices) {
		return errors.New(question + " " + modelAdvice)
	}
	return r.take(ctx, decision.Proposals[choice], byUser)
}
