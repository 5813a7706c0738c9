package agent

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"errand/internal/guard"
	"errand/internal/page"
	"errand/internal/playbook"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/tool"
)

// Replay is one run of a playbook.
type Replay struct {
	*playbook.Playbook
	Values playbook.Values
	// From is the step to begin with, counted from 1. 0 is the beginning.
	From int
	// Open is an address to load first. Otherwise, in the user's own browser, the playbook's start is loaded if the tab is elsewhere.
	Open string
	// BeforeSend is called before each step that may submit something, once it is approved. Its error stops the step.
	BeforeSend func() error

	// isLast is set during the last step that acts.
	isLast bool
}

// Replay follows a playbook. It asks no model, unless the user hands a step over to one.
func (a *Agent) Replay(ctx context.Context, replay Replay) protocol.Outcome {
	r := a.newRun("run the playbook " + replay.Name)
	return r.carryOut(ctx, func(ctx context.Context) (string, error) {
		r.understand()
		values := playbook.Values{}
		maps.Copy(values, replay.Defaults)
		maps.Copy(values, replay.Values)
		replay.Values = values
		return r.play(ctx, &replay)
	})
}

// length is how many steps the playbook adds to a task's limit.
func (p *Replay) length() int {
	if p == nil {
		return 0
	}
	return len(p.Steps) + 1
}

// announce calls BeforeSend where a step may submit something. The last step counts, however harmless it looks.
func (p *Replay) announce(s step.Step, snapshot *page.Snapshot) error {
	if p == nil || p.BeforeSend == nil || tool.Named(s.Action).Reads || !p.isLast && guard.IsHarmless(s, snapshot.ByRef(s.Target.Ref), snapshot) {
		return nil
	}
	return p.BeforeSend()
}

// offerPlaybook offers the saved playbook that matches the request, and replays it if the user agrees.
func (r *run) offerPlaybook(ctx context.Context) (answer string, taken bool, err error) {
	if r.Playbooks == "" {
		return "", false, nil
	}
	// The task can be done without the playbooks that cannot be read.
	library, _, _ := r.Playbooks.List()
	p, values := library.Match(ctx, r.Session.Embedder, r.request)
	if p == nil {
		return "", false, nil
	}
	g := r.Session.Guard
	if g.Ask == nil || g.Yes {
		r.Report(protocol.Event{Hint: fmt.Sprintf("A saved playbook may do this: `errand playbook run %s`", p.Name)})
		return "", false, nil
	}
	question := "Use your playbook " + p.Name
	for i, name := range slices.Sorted(maps.Keys(values)) {
		if p.IsSecret(name) {
			g.Secrets.Add(values[name])
		}
		question += fmt.Sprintf("%s %s %q", map[bool]string{true: " with", false: ","}[i == 0], name, g.Secrets.Hide(values[name]))
	}
	if choice, err := g.Ask(ctx, question+"?", []string{"Use the playbook", "No, work it out"}); err != nil || choice != 0 {
		return "", err != nil, err
	}
	replay := &Replay{Playbook: p, Values: playbook.Values{}}
	maps.Copy(replay.Values, values)
	if answer, err = r.play(ctx, replay); err == nil {
		for !r.plan.Done() {
			r.plan.Skip()
		}
	}
	return answer, true, err
}

func (r *run) play(ctx context.Context, replay *Replay) (answer string, err error) {
	r.replay, r.askedForTheAct = replay, true
	if replay.From < 0 || replay.From > len(replay.Steps)+1 {
		return "", fmt.Errorf("there is no step %d: the playbook has %d", replay.From, len(replay.Steps))
	}
	if err := r.gatherInputs(ctx); err != nil {
		return "", err
	}
	cues, err := replay.Bind(ctx, replay.Values)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return "", err
	}
	if err := r.goToStart(ctx); err != nil {
		return "", err
	}
	for i := max(replay.From-1, 0); i < len(cues); i++ {
		c, rest := cues[i], cues[i+1:]
		replay.isLast = !slices.ContainsFunc(rest, func(later playbook.Cue) bool {
			return !tool.Named(later.Action).Reads && later.Action != step.Scroll
		})
		if err = r.perform(ctx, c, i+1); err == nil {
			err = r.heedPage(ctx, c, rest)
		}
		if err != nil {
			return "", fmt.Errorf("step %d of %s (%s): %w", i+1, replay.Name, replay.Steps[i].Text, err)
		}
	}
	last := cues[len(cues)-1].Step
	if tool.Named(last.Action).Reads {
		return r.last.Text, r.readBack(ctx)
	}
	return r.last.Notes, r.evidence(ctx)
}

// gatherInputs asks for the values that were not given, before anything is done.
func (r *run) gatherInputs(ctx context.Context) error {
	p, g := r.replay, r.Session.Guard
	missing := slices.DeleteFunc(slices.Clone(p.Inputs), func(name string) bool { _, isGiven := p.Values[name]; return isGiven })
	if len(missing) > 0 && r.AskText == nil {
		return needsUser(fmt.Sprintf("Nothing was done: the playbook %s needs a value for %s. Pass --set %s=VALUE", p.Name, strings.Join(missing, ", "), missing[0]))
	}
	for _, name := range missing {
		question := fmt.Sprintf("What is the value of %s?", name)
		resume := r.clock.pause()
		value, err := r.AskText(ctx, question, p.IsSecret(name))
		if resume(); err != nil || value == "" {
			return cmp.Or[error](err, needsUser(question))
		}
		p.Values[name] = value
	}
	for name, value := range p.Values {
		if len(value) > maxRequest {
			return fmt.Errorf("a value may have at most %d bytes; that of %s has %d", maxRequest, name, len(value))
		}
		// A default came with the file, and is not the user's word.
		if value != p.Defaults[name] {
			g.Hear(value)
		}
		if playbook.DetectCards(&g.Secrets, value); p.IsSecret(name) {
			g.Secrets.Add(value)
		}
	}
	return nil
}

func (r *run) goToStart(ctx context.Context) error {
	p := r.replay
	address := p.Open
	if address == "" && p.Start != "" && p.From <= 1 && !p.Opens() {
		// A page that cannot be read is not the start.
		_, _ = r.Session.See(ctx)
		here, _, _ := strings.Cut(r.Session.Latest().URL, "?")
		start, _, _ := strings.Cut(step.Address(p.Start), "?")
		if here != start && (r.Session.Browser.IsUsersOwn() || here == "" || here == "about:blank") {
			address = p.Start
		}
	}
	if address == "" {
		return nil
	}
	return r.open(ctx, address)
}

// open treats a playbook's address as a link: its site must be allowed, and one that looks like an action is asked about.
func (r *run) open(ctx context.Context, written string) error {
	g, address := r.Session.Guard, step.Address(written)
	if err := g.Site(ctx, address); err != nil {
		return err
	}
	link := &page.Element{Item: protocol.Item{Role: "link", Href: address}}
	if address == "about:blank" || guard.IsHarmless(step.Step{Action: step.Click}, link, r.Session.Latest()) {
		g.Know(address)
	}
	return r.do(ctx, step.Step{Action: step.Open, Value: written}, byPlaybook)
}

// heedPage stops at a form that the page refused, unless that is what the next step expects.
func (r *run) heedPage(ctx context.Context, c playbook.Cue, rest []playbook.Cue) error {
	e := r.last.Element
	if len(rest) == 0 || c.Action != step.Press && (c.Action != step.Click || e == nil || e.Role != "button") {
		return nil
	}
	if next := rest[0]; next.Action == step.Expect && strings.Contains(strings.ToLower(r.last.PageError), strings.ToLower(next.Value)) {
		return nil
	}
	if r.last.PageError != "" {
		return fmt.Errorf("the page says: %s", r.last.PageError)
	}
	if field := r.refusedField(); field != nil {
		return notSent(field)
	}
	return nil
}
