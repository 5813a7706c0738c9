package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"errand/internal/browser"
	"errand/internal/find"
	"errand/internal/guard"
	"errand/internal/plan"
	"errand/internal/playbook"
	"errand/internal/reply"
	"errand/internal/step"
	"errand/internal/tool"
	"errand/internal/words"
)

// maxMisses is how many look-ups in a row may find nothing. After that, a model begins to make things up.
const maxMisses = 2

// obey acts on a call that is on offer. isOver is set once the model's part is done.
func (r *run) obey(ctx context.Context, call reply.Call, t turn, o offer) (answer string, isOver bool, err error) {
	c := r.chooser
	text := func(name string) string {
		value, _ := call.Arguments[name].(string)
		return strings.TrimSpace(value)
	}
	var chosen choice
	switch step.Action(call.Tool) {
	case finishTool:
		return r.finish(t, text("status") == "done", text("answer"))
	case askTool:
		c.badReplies, c.feedback = 0, ""
		_, err := r.askText(ctx, cmp.Or(text("question"), "What should I do next?"))
		return "", false, err
	case pickTool:
		number, err := strconv.Atoi(text("choice"))
		if err != nil {
			c.badReplies, c.playbook, c.isPicked = 0, playbook.BuiltIn().Named(text("choice")), true
			c.feedback = c.watch.note(attempt{step: step.Step{Action: pickTool, Value: c.playbook.Name}, key: c.playbook.Name, passive: true})
			return "", false, nil
		}
		chosen = o.choices[number-1]
	default:
		if chosen, err = r.spelled(call, t); err != nil {
			c.reject(err)
			return "", false, nil
		}
	}
	if chosen.Step.Action == step.Screenshot && t.mayView {
		return "", false, r.showPage(ctx, chosen.Step, t)
	}
	metGoal, err := r.try(ctx, chosen, t)
	return "", metGoal && t.goal != "", err
}

func (r *run) finish(t turn, isDone bool, answer string) (string, bool, error) {
	if err := r.sources().vouchFor(answer); err != nil {
		r.chooser.reject(err)
		return "", false, nil
	}
	if !isDone {
		return "", true, errors.New(strings.TrimSpace("The model gave up. " + answer))
	}
	r.chooser.badReplies, r.chooser.feedback = 0, ""
	// The goal is closed already if its step was taken, and the page's complaint about it has been mended since.
	if !r.plan.Done() && r.plan.Goal() == t.goal {
		r.plan.Skip()
	}
	return answer, true, nil
}

// stopped is the end of a task that went in circles, with the model's report if it gave one.
func (r *run) stopped(arguments map[string]any) error {
	report, _ := arguments["answer"].(string)
	if strings.TrimSpace(report) == "" || r.sources().vouchFor(report) != nil {
		report = "The last: " + cmp.Or(strings.Join(r.ledger[max(0, len(r.ledger)-3):], "; "), "none")
	}
	return fmt.Errorf("%w. %s", errGoingNowhere, report)
}

// spelled is the step that a call writes out. If that is one of the planner's, it counts as picked.
func (r *run) spelled(call reply.Call, t turn) (choice, error) {
	s, err := tool.Named(step.Action(call.Tool)).Step(call.Arguments)
	if err == nil && (s.Action == step.Type || s.Action == step.Select) {
		s.Value, err = r.valueFor(t.snapshot.ByRef(s.Target.Ref), s)
	}
	if at := slices.IndexFunc(t.proposals, func(p plan.Proposal) bool {
		return isSameChoice(p.Step, s) && strings.EqualFold(p.Step.Value, s.Value)
	}); at >= 0 {
		return choice{t.proposals[at], true}, err
	}
	return choice{Proposal: plan.Proposal{Step: s}}, err
}

// try carries out the model's step. A failure that leaves the tab usable goes back to the model.
func (r *run) try(ctx context.Context, chosen choice, t turn) (metGoal bool, err error) {
	c, s, stepsBefore := r.chooser, chosen.Step, r.outcome.Steps
	if chosen.isPlanned {
		err = r.take(ctx, chosen.Proposal, c.Name())
	} else if err = r.do(ctx, s, c.Name()); err == nil {
		r.plan.Observe(ctx, t.index, s)
	}
	if ctx.Err() != nil || endsTask(err) {
		return false, cmp.Or(ctx.Err(), err)
	}
	c.badReplies, c.before, c.found, c.feedback = 0, t.snapshot, "", r.result()
	if err != nil {
		c.feedback = err.Error()
	}
	if err := r.countMisses(ctx, s, err); err != nil {
		return false, err
	}
	a := attempt{step: s, key: s.String(), failed: err != nil, passive: tool.Named(s.Action).Reads}
	if r.outcome.Steps > stepsBefore {
		a.key = r.ledger[len(r.ledger)-1]
	}
	if a.key += " at " + t.snapshot.URL; err == nil && !a.passive {
		a.idle = !r.last.HadEffect && !chosen.isPlanned
		a.advanced = chosen.isPlanned || r.last.HadEffect && s.Action == step.Scroll
	}
	c.feedback = strings.TrimSpace(c.watch.note(a) + "\n" + c.feedback)
	return chosen.isPlanned && err == nil, nil
}

func endsTask(err error) bool {
	_, isRefusal := errors.AsType[*guard.Refusal](err)
	_, isQuestion := errors.AsType[needsUser](err)
	return isRefusal || isQuestion || errors.Is(err, errStepLimit) || errors.Is(err, browser.ErrCancelled) || errors.Is(err, browser.ErrClosed)
}

// result is what came of the last step, without a new page's text, which the prompt shows anyway.
func (r *run) result() string {
	text := r.last.Text
	if strings.HasPrefix(text, "Now at: ") {
		text, _, _ = strings.Cut(text, "\n")
	}
	return strings.TrimSpace(r.last.Notes + "\n" + text)
}

// countMisses ends the task when look-ups keep finding nothing.
func (r *run) countMisses(ctx context.Context, s step.Step, failure error) error {
	c := r.chooser
	missed := failure != nil && tool.Named(s.Action).Reads
	if s.Action == step.Find && !missed {
		index, err := r.Session.See(ctx)
		if err != nil {
			return err
		}
		result, err := index.Search(ctx, s.Value, find.Any)
		if err != nil {
			return err
		}
		c.found, missed = s.Value, result.Verdict == find.Nothing
	}
	if c.misses++; !missed {
		c.misses = 0
	}
	if c.misses == maxMisses {
		return fmt.Errorf("I could not find it on this page. I last looked for %q", words.Clip(cmp.Or(s.Value, "a table"), 80))
	}
	return nil
}
