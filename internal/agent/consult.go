package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/find"
	"errand/internal/model"
	"errand/internal/page"
	"errand/internal/plan"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/tool"
)

const (
	maxBadReplies = 3
	// maxBlank stops a constrained model that spins on whitespace. The Prompt API has no limit on output.
	maxBlank = 80
	maxReply = 16_000
	// shortlisted is how many of the best matches a large page's view is sure to hold.
	shortlisted = 12
)

// chooser is what a task remembers between its calls of the model.
type chooser struct {
	model.Model
	// room is the size of prompt, in bytes, that is believed to fit.
	room       int
	feedback   string
	found      string
	badReplies int
	tried      map[step.Step]int
	withdrawn  []step.Step
}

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
	if r.chooser == nil {
		chosen, err := r.Model(ctx)
		if err != nil {
			return "", err
		}
		r.chooser = &chooser{Model: chosen, room: (chosen.Window() - replyTokens) * bytesPerToken, tried: map[step.Step]int{}}
	}
	c, stepsBefore := r.chooser, r.outcome.Steps
	for c.badReplies < maxBadReplies {
		t, o, err := r.prepare(ctx, goal)
		if err != nil {
			return "", err
		}
		o.mayBeDone = r.outcome.Steps > stepsBefore || goal == "" && r.plan.Doubt(t.snapshot) != "" || goal != "" && len(t.proposals) == 0 && stepsBefore > 0
		arguments, err := r.choose(ctx, t, o)
		if err != nil {
			return "", err
		}
		if arguments == nil {
			continue
		}
		switch said := fmt.Sprint(cmp.Or(arguments["answer"], arguments["question"])); {
		case arguments["tool"] == askTool:
			return "", needsUser(cmp.Or(said, "The model needs to know more"))
		case arguments["status"] == "failed":
			return "", errors.New(strings.TrimSpace("The model gave up. " + said))
		case arguments["status"] == "done":
			if goal != "" {
				r.plan.Skip()
			}
			return said, nil
		}
		if metGoal, err := r.obey(ctx, arguments, t); err != nil || (metGoal && goal != "") {
			return "", err
		}
	}
	return "", fmt.Errorf("%s gave no usable step %d times in a row: %s", c.Name(), maxBadReplies, c.feedback)
}

func (r *run) prepare(ctx context.Context, goal string) (turn, offer, error) {
	c := r.chooser
	index, err := r.Session.See(ctx)
	if err != nil {
		return turn{}, offer{}, err
	}
	// The model sees the page, so the user must have allowed the site even for a question.
	if err := r.Session.Guard.Site(ctx, index.URL); err != nil {
		return turn{}, offer{}, err
	}
	t := turn{request: r.request, goal: goal, ledger: r.ledger, feedback: c.feedback, snapshot: index.Snapshot}
	o := offer{addresses: r.chat.addresses, withdrawn: c.withdrawn, isFound: c.found != ""}
	if !r.plan.Done() && r.plan.Doubt(index.Snapshot) == "" {
		decision, err := r.plan.Next(ctx, index)
		if err != nil {
			return t, offer{}, err
		}
		t.proposals, o.mustAct = decision.Proposals, decision.Sure && len(c.tried) == 0
	}
	for _, proposal := range t.proposals {
		if proposal.Element != nil {
			t.wanted = append(t.wanted, proposal.Element)
		}
	}
	result, err := index.Search(ctx, cmp.Or(c.found, goal, r.request), find.Any)
	for _, match := range result.Matches[:min(len(result.Matches), shortlisted)] {
		t.wanted = append(t.wanted, match.Element)
	}
	return t, o, err
}

// choose asks the model for one step. It returns nil after a reply that must be asked for again.
func (r *run) choose(ctx context.Context, t turn, o offer) (map[string]any, error) {
	c := r.chooser
	user, shown, err := t.write(c.room)
	if err != nil {
		return nil, err
	}
	o.controls, o.isCut = shown, strings.Contains(user, "(Left out:")
	schema := o.schema()
	prompt := protocol.Prompt{System: systemPrompt, User: r.Session.Guard.Secrets.Hide(user), MaxTokens: replyTokens}
	if prompt.Schema, err = json.Marshal(schema); err != nil {
		return nil, err
	}
	r.outcome.ModelCalls++
	reply, err := r.generate(ctx, prompt)
	if fault, ok := errors.AsType[*protocol.Fault](err); ok && fault.Code == protocol.CodeOverflow {
		c.room, c.feedback = (len(prompt.System)+len(prompt.User))*2/3, fault.Message
		c.badReplies++
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	used := cmp.Or(reply.Tokens, (len(prompt.System)+len(prompt.User)+len(reply.Text))/bytesPerToken)
	r.Report(protocol.Event{Context: &protocol.Usage{Used: used, Window: c.Window()}})
	arguments, err := readReply(reply.Text, schema)
	if err != nil {
		c.reject(err)
	}
	return arguments, nil
}

func (c *chooser) reject(reason error) {
	c.badReplies++
	// The count keeps the prompt from being the same, to which a greedy model would give the same reply.
	c.feedback = fmt.Sprintf("%v (try %d)", reason, c.badReplies)
}

// generate cuts off a reply that runs away. What came before the cut is still read.
func (r *run) generate(ctx context.Context, prompt protocol.Prompt) (protocol.Reply, error) {
	errRunaway := errors.New("runaway reply")
	watched, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var streamed string
	reply, err := r.chooser.Generate(watched, prompt, func(delta string) {
		if watched.Err() != nil {
			return
		}
		if streamed += delta; len(streamed) > maxReply || len(streamed)-len(strings.TrimRight(streamed, " \t\r\n")) > maxBlank {
			cancel(errRunaway)
		}
		r.Report(protocol.Event{Thinking: delta})
	})
	if err != nil && errors.Is(context.Cause(watched), errRunaway) {
		return protocol.Reply{Text: streamed}, nil
	}
	return reply, err
}

// obey carries out the model's step. A failure that leaves the tab usable goes back to the model.
func (r *run) obey(ctx context.Context, arguments map[string]any, t turn) (metGoal bool, err error) {
	c := r.chooser
	s, err := tool.Named(step.Action(fmt.Sprint(arguments["tool"]))).Step(arguments)
	if err == nil && s.Action == step.Type {
		s.Value, err = r.valueFor(t.snapshot.ByRef(s.Target.Ref), s.Value, t.snapshot)
	}
	if err != nil {
		c.reject(err)
		return false, nil
	}
	err = r.do(ctx, s, c.Name())
	_, isFailure := errors.AsType[*page.Failure](err)
	if err != nil && !isFailure {
		return false, err
	}
	c.badReplies, c.feedback, c.found = 0, strings.TrimSpace(r.last.Notes+"\n"+r.last.Text), ""
	switch {
	case isFailure:
		c.feedback = err.Error()
	case s.Action == step.Find:
		c.found = s.Value
	case s.Action == step.Look:
		c.feedback = ""
	}
	if c.tried[s]++; c.tried[s] >= 3 || isFailure && c.tried[s] >= 2 || !isFailure && !r.last.HadEffect && !tool.Named(s.Action).Reads {
		c.withdrawn = append(c.withdrawn, s)
	}
	at := slices.IndexFunc(t.proposals, func(p plan.Proposal) bool {
		return p.Step.Target.Ref == s.Target.Ref && strings.EqualFold(p.Step.Value, s.Value)
	})
	if isFailure || at < 0 {
		return false, nil
	}
	r.plan.Advance(t.proposals[at])
	return true, nil
}

// valueFor is the text that really goes into a field. A secret goes only into a field for secrets.
func (r *run) valueFor(field *page.Element, typed string, snapshot *page.Snapshot) (string, error) {
	secrets := &r.Session.Guard.Secrets
	value, err := copied(typed, secrets.Hide(r.request), snapshot.Text())
	value, hasSecret := secrets.Reveal(value)
	if hasSecret && !field.Is(protocol.Secret) {
		return "", fmt.Errorf("a secret may not be typed into %s", field.Brief())
	}
	return value, err
}
