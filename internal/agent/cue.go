package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/find"
	"errand/internal/landmark"
	"errand/internal/page"
	"errand/internal/plan"
	"errand/internal/playbook"
	"errand/internal/step"
	"errand/internal/tool"
	"errand/internal/view"
	"errand/internal/words"
)

const (
	// nameLimit is how long a target's old name is waited for after a click, before a new name is considered.
	nameLimit = 150 * time.Millisecond
	// targetLimit is how long a playbook's target may take to appear.
	targetLimit = 3 * time.Second
	maxNearest  = 3
)

// doubt is a playbook's target that no one element clearly is. Nothing was done.
type doubt struct{ nearest []*page.Element }

func (*doubt) Error() string { return "no one element clearly fits" }

// perform does one step of a playbook.
func (r *run) perform(ctx context.Context, c playbook.Cue, number int) error {
	switch {
	case c.Action == step.Open:
		return r.open(ctx, c.Value)
	case c.Action == step.FillForm:
		_, err := r.fillPages(ctx, c.Command)
		return err
	case c.Action == step.Select && c.Value == "":
		// An empty cell leaves the choice as it is.
		return nil
	case slices.ContainsFunc(c.Named, func(value string) bool { return words.Fold(value) == "" }):
		return errors.New("an input that names the step's target is empty")
	}
	s := c.Step
	err := r.aim(ctx, c, &s.Target, c.Mark)
	if err == nil && c.OntoMark != nil {
		err = r.aim(ctx, c, &s.Onto, c.OntoMark)
	}
	if unsure, ok := errors.AsType[*doubt](err); ok {
		return r.handOver(ctx, c, number, unsure.nearest[:min(len(unsure.nearest), maxNearest)])
	}
	if err != nil {
		return err
	}
	return r.do(ctx, s, byPlaybook)
}

// aim gives a target the number of its element.
func (r *run) aim(ctx context.Context, c playbook.Cue, target *step.Target, mark *landmark.Landmark) (err error) {
	var e *page.Element
	if mark != nil {
		e, err = r.findAgain(ctx, *mark, len(c.Named) == 0 || mark.Row != "")
	} else if target.IsSet() {
		e, err = r.findWritten(ctx, c)
	}
	if e != nil && err == nil {
		*target = step.Target{Ref: e.Ref}
	}
	return err
}

// findWritten finds a target that was written by hand, as a direct command would.
func (r *run) findWritten(ctx context.Context, c playbook.Cue) (*page.Element, error) {
	e, err := r.Session.Resolve(ctx, c.Step)
	if unresolved, ok := errors.AsType[*tool.Unresolved](err); ok {
		unsure := &doubt{}
		for _, match := range unresolved.Matches {
			unsure.nearest = append(unsure.nearest, match.Element)
		}
		return nil, unsure
	}
	if e == nil || err != nil {
		return nil, err
	}
	// Search forgives a misspelling, but Hansen's row is not Hanson's.
	if slices.ContainsFunc(c.Named, func(value string) bool { return !landmark.Mentions(e, value) }) ||
		c.Loose && !find.NewIndex(e.Snapshot(), nil).ByWords(c.Target.Words, find.Any).IsLiteral() {
		return nil, &doubt{[]*page.Element{e}}
	}
	return e, nil
}

// findAgain finds a recorded target by its name or, if it may have a new one, by its markup and meaning.
func (r *run) findAgain(ctx context.Context, mark landmark.Landmark, mayBeRenamed bool) (*page.Element, error) {
	// What a click brings up may come on a timer, and until then a control of the old view could pass for it.
	renameFrom := time.Now()
	if r.lastAction == step.Click || r.lastAction == step.Press {
		renameFrom = renameFrom.Add(nameLimit)
	}
	for deadline := time.Now().Add(targetLimit); ; {
		index, err := r.Session.See(ctx)
		if err != nil {
			return nil, err
		}
		nearest, until := mark.Named(index.Snapshot), deadline
		switch {
		case len(nearest) == 1:
			return nearest[0], nil
		case len(nearest) > 1:
			until = renameFrom
		case mayBeRenamed && !time.Now().Before(renameFrom):
			var sure *page.Element
			if sure, nearest, err = mark.Renamed(ctx, index.Snapshot, r.Session.Embedder); sure != nil || err != nil {
				return sure, err
			}
		}
		if !time.Now().Before(until) {
			return nil, &doubt{nearest}
		}
		if _, err := r.awaitPage(ctx, nameLimit); err != nil {
			return nil, err
		}
	}
}

// handOver lets the user pick the element, do the step, or give it to the model.
func (r *run) handOver(ctx context.Context, c playbook.Cue, number int, nearest []*page.Element) error {
	g, s := r.Session.Guard, c.Step
	var choices []string
	for i, e := range nearest {
		choices = append(choices, g.Secrets.Hide(fmt.Sprintf("%d. %s", i+1, view.Name(e))))
	}
	question := g.Secrets.Hide(fmt.Sprintf("I am not sure which element is %s.", cmp.Or(s.Target.Words, s.Onto.Words)))
	stop := question + " The step was not done."
	if r.replay.BeforeSend == nil {
		stop += fmt.Sprintf(" Edit the playbook, or do the step and go on with --from %d.", number+1)
	}
	if len(choices) > 0 {
		stop += " Nearest:\n" + strings.Join(choices, "\n")
	}
	if g.Ask == nil || g.Yes {
		return needsUser(stop)
	}
	if s.Action == step.Drag {
		choices, nearest = nil, nil
	}
	const byHand, byModel = "I have done this step myself", "Let the model do this step"
	if choices = append(choices, byHand); r.Model != nil {
		choices = append(choices, byModel)
	}
	// The user may submit while the question is open.
	if r.replay.BeforeSend != nil {
		if err := r.replay.BeforeSend(); err != nil {
			return err
		}
	}
	choice, err := g.Ask(ctx, fmt.Sprintf("Step %d: %s. %s", number, r.replay.Steps[number-1].Text, question), append(choices, "Stop here"))
	switch {
	case err != nil || choice < 0 || choice >= len(choices):
		return cmp.Or[error](err, needsUser(stop))
	case choice < len(nearest):
		s.Target = step.Target{Ref: nearest[choice].Ref}
		return r.do(ctx, s, byPlaybook)
	case choices[choice] == byHand:
		r.last, r.lastAction, r.written = tool.Result{}, "", nil
		return nil
	}
	request, whole := r.request, r.plan
	defer func() { r.request, r.plan = request, whole }()
	r.request, r.plan = s.String(), plan.Read(s.String())
	r.chat.hear(g, r.request)
	_, err = r.consult(ctx, "")
	return err
}
