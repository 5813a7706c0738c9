package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/find"
	"errand/internal/model"
	"errand/internal/page"
	"errand/internal/playbook"
	"errand/internal/protocol"
	"errand/internal/view"
)

const (
	maxBadReplies = 3
	maxReply      = 16_000
	// shortlisted is how many of a search's best matches a large page's view is sure to hold.
	shortlisted = 12
)

// chooser is what a task remembers between its calls of the model.
type chooser struct {
	model.Model
	// margin is the tokens that are left unused because the model has refused a prompt that it counted as fitting.
	margin   int
	playbook *playbook.Playbook
	isPicked bool
	feedback string
	// found is the last step's query, and before the page as it was before that step.
	found  string
	before *page.Snapshot
	// badReplies and misses count those in a row.
	badReplies, misses int
	watch              watch
}

var errGoingNowhere = errors.New("I stopped because my steps were getting nowhere")

// leaveToModel gives the model the whole request.
func (r *run) leaveToModel(ctx context.Context) (string, error) {
	answer, err := r.consult(ctx, "")
	if err == nil {
		err = r.evidence(ctx)
	}
	return answer, err
}

// consult lets the model work on one goal, or with "" on the whole request, until that is met.
func (r *run) consult(ctx context.Context, goal string) (string, error) {
	if err := r.engage(ctx, goal); err != nil {
		return "", err
	}
	c, stepsBefore := r.chooser, r.outcome.Steps
	for c.badReplies < maxBadReplies {
		t, err := r.prepare(ctx, goal)
		if err != nil {
			return "", err
		}
		t.mayBeDone = r.outcome.Steps > stepsBefore || goal == "" && r.plan.Doubt(t.snapshot) != "" || goal != "" && len(t.proposals) == 0 && stepsBefore > 0
		prompt, o, err := r.compose(ctx, t)
		if err != nil {
			return "", err
		}
		text, err := r.generate(ctx, prompt, maxReply)
		if c.show(nil); isOverflow(err) {
			c.margin += c.Window() / 4
			c.reject(err)
			continue
		} else if err != nil {
			return "", err
		}
		call, err := o.read(text)
		switch {
		case t.mustStop:
			return "", r.stopped(call.Arguments)
		case err != nil:
			c.reject(err)
			continue
		}
		answer, isOver, err := r.obey(ctx, call, t, o)
		if err != nil || isOver {
			return answer, err
		}
		if len(call.Dropped) > 0 {
			c.feedback = "Ignored in your reply: " + strings.Join(call.Dropped, "; ") + ".\n" + c.feedback
		}
	}
	return "", fmt.Errorf("%s gave no usable step %d times in a row: %s", c.Name(), maxBadReplies, c.feedback)
}

// engage reaches the model, and preselects a playbook for the goal.
func (r *run) engage(ctx context.Context, goal string) error {
	if r.chooser == nil {
		chosen, err := r.Model(ctx)
		if err != nil {
			return err
		}
		if _, ok := chosen.(model.Viewer); ok {
			// Counting tells whether it takes images.
			if _, err := chosen.Count(ctx, protocol.Prompt{System: systemPrompt, User: "?"}); err != nil {
				return err
			}
		}
		r.chooser = &chooser{Model: chosen}
	}
	// Without the embedding model there is no preselection, and the model can still ask for a playbook.
	r.chooser.playbook, _ = playbook.BuiltIn().Nearest(ctx, r.Session.Embedder, cmp.Or(goal, r.request))
	r.chooser.isPicked, r.chooser.misses = false, 0
	r.chooser.watch.noteProgress()
	return nil
}

func (r *run) prepare(ctx context.Context, goal string) (turn, error) {
	c := r.chooser
	index, err := r.Session.See(ctx)
	if err != nil {
		return turn{}, err
	}
	// The model sees the page, so the user must have allowed the site even for a question.
	if err := r.Session.Guard.Site(ctx, index.URL); err != nil {
		return turn{}, err
	}
	r.visit()
	r.chat.notePage(statedOn(index.Snapshot))
	t := turn{
		chat: r.chat, request: r.request, goal: goal, checklist: r.plan.Checklist(), ledger: r.ledger, answers: r.answers, feedback: c.feedback, snapshot: index.Snapshot, index: index,
		situation: situation{
			addresses: r.chat.addresses[max(0, len(r.chat.addresses)-maxAddresses):], playbook: c.playbook, isPicked: c.isPicked,
			withdrawn: c.watch.withdrawn(), mustStop: c.watch.mustStop(), hide: r.Session.Guard.Secrets.Hide, mayView: r.mayView(index.Snapshot),
		},
	}
	if !r.plan.Done() && r.plan.Doubt(index.Snapshot) == "" {
		decision, err := r.plan.Next(ctx, index)
		if err != nil {
			return t, err
		}
		t.isTicked, t.mustAct = true, decision.Sure && c.before == nil && c.badReplies == 0
		if t.proposals, err = r.ranked(ctx, index, decision); err != nil {
			return t, err
		}
	}
	t.wanted, err = r.worthShowing(ctx, t, index)
	return t, err
}

// worthShowing is what a view that cannot hold the page must have, most needed first.
func (r *run) worthShowing(ctx context.Context, t turn, index *find.Index) ([]*page.Element, error) {
	var wanted []*page.Element
	add := func(elements ...*page.Element) {
		for _, e := range elements[:min(len(elements), shortlisted)] {
			// A proposal may come from an earlier look at the page.
			if e != nil && e.Snapshot() == index.Snapshot && !slices.Contains(wanted, e) {
				wanted = append(wanted, e)
			}
		}
	}
	addMatches := func(result find.Result, limit int) {
		for _, match := range result.Matches[:min(len(result.Matches), limit)] {
			add(match.Element)
		}
	}
	for _, proposal := range t.proposals {
		add(proposal.Element)
	}
	c := r.chooser
	result, err := index.Search(ctx, cmp.Or(c.found, t.goal, r.request), find.Any)
	addMatches(result, shortlisted)
	if best := result.Best(); best != nil && c.found != "" {
		// What is looked up is often the text that follows its label or heading.
		add(index.Elements[best.Index:min(len(index.Elements), best.Index+4)]...)
	}
	if c.before != nil && c.before.URL == index.URL {
		add(view.Compare(c.before, index.Snapshot).Added...)
	}
	for _, item := range t.checklist[:min(len(t.checklist), shortlisted)] {
		if !item.Done && len(t.checklist) > 1 {
			addMatches(index.ByWords(item.Text, find.Any), 3)
		}
	}
	return wanted, err
}

func (c *chooser) reject(reason error) {
	c.badReplies++
	// The count keeps the prompt from being the same, to which a greedy model would give the same reply.
	c.feedback = fmt.Sprintf("%v (try %d)", reason, c.badReplies)
}

// generate cuts off a reply that runs away. What came before the cut is still read.
func (r *run) generate(ctx context.Context, prompt protocol.Prompt, maxBytes int) (string, error) {
	r.outcome.ModelCalls++
	reply, err := model.Watch(ctx, r.chooser, prompt, maxBytes, func(delta string) { r.Report(protocol.Event{Thinking: delta}) })
	if err != nil {
		return "", err
	}
	// A back end may echo the prompt, whose examples are not its reply.
	if _, after, isEchoed := strings.Cut(reply.Text, prompt.User); isEchoed {
		reply.Text = after
	}
	r.recorder.Exchange(prompt.User, reply.Text)
	window := r.chooser.Window()
	r.Report(protocol.Event{Context: &protocol.Usage{Used: cmp.Or(reply.Tokens, min(window, model.Estimate(prompt))), Window: window}})
	return reply.Text, nil
}
