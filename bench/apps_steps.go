package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"errand/e2e/rig"
	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/step"
	"errand/internal/tool"
)

// pickNode gives the first match that holds the text, and a visible one if there is any.
const pickNode = `(({css, text}) => {
	const matches = [...document.querySelectorAll(css)].filter(node => (node.textContent || node.value || "").replace(/\s+/g, " ").includes(text));
	return matches.find(node => node.checkVisibility({visibilityProperty: true})) ?? matches[0];
})(%s)`

// awaitTransitions lets a tab or dialog finish fading in, as a person would before the next step.
const awaitTransitions = `(async () => {
	for (let round = 0; round < 20 && document.getAnimations().some(animation => animation instanceof CSSTransition); round++) {
		await new Promise(resolve => setTimeout(resolve, 50));
	}
})()`

// actOnNode stands in for a step whose element Errand does not list.
const actOnNode = `((node, {action, value}) => {
	const fire = (...types) => types.forEach(type => node.dispatchEvent(new Event(type, {bubbles: true})));
	const fill = text => { node[node.isContentEditable ? "textContent" : "value"] = text; fire("input", "change") };
	({
		click: () => node.click(),
		check: () => node.checked || node.click(),
		uncheck: () => node.checked && node.click(),
		hover: () => fire("mouseover", "mouseenter"),
		press: () => node.focus(),
		type: () => fill(value),
		select: () => fill([...node.options].find(option => option.label === value).value),
	})[action]();
})(%s, %s)`

// referenceStep is a step of a solution, with its target as a selector.
type referenceStep struct {
	Action step.Action `json:"action"`
	CSS    string      `json:"css"`
	Text   string      `json:"text"`
	Value  string      `json:"value"`
}

// String gives the step as JSON, which is also how the page's scripts take it.
func (r referenceStep) String() string {
	encoded, _ := json.Marshal(r)
	return string(encoded)
}

// locatedStep is a reference step as Errand would take it on the page in index.
type locatedStep struct {
	step.Step
	reference referenceStep
	index     *find.Index
	// element is nil for a step with no target, and where Errand does not list the target.
	element *page.Element
}

func (s locatedStep) isUnlisted() bool { return s.reference.CSS != "" && s.element == nil }

// locate waits for a step's target, and finds it among the elements that Errand lists.
func (v visit) locate(ctx context.Context, reference referenceStep) (located locatedStep, err error) {
	located = locatedStep{Step: step.Step{Action: reference.Action, Value: reference.Value}, reference: reference}
	var wanted int64
	if reference.CSS != "" {
		if err := rig.Eventually(func() error { wanted, err = v.backendNodeID(ctx, reference); return err }); err != nil {
			return located, err
		}
	}
	if _, err := rig.Eval[any](v.tab, awaitTransitions); err != nil {
		return located, err
	}
	if located.index, err = v.session.See(ctx); err != nil || wanted == 0 {
		return located, err
	}
	current, err := v.session.Current(ctx)
	if err != nil {
		return located, err
	}
	if at := slices.IndexFunc(located.index.Elements, func(e *page.Element) bool {
		id, _ := current.BackendNodeID(ctx, e)
		return id == wanted
	}); at >= 0 {
		located.element = located.index.Elements[at]
		located.Target.Ref = located.element.Ref
	}
	return located, nil
}

func (v visit) backendNodeID(ctx context.Context, reference referenceStep) (int64, error) {
	found, err := cdp.Call(ctx, v.tab.Session(), runtime.Evaluate, runtime.EvaluateParams{Expression: fmt.Sprintf(pickNode, reference)})
	if err != nil {
		return 0, err
	}
	if found.ExceptionDetails != nil || found.Result.ObjectID == "" {
		return 0, errors.New("nothing on the page matches")
	}
	described, err := cdp.Call(ctx, v.tab.Session(), dom.DescribeNode, dom.DescribeNodeParams{ObjectID: found.Result.ObjectID})
	if err != nil {
		return 0, err
	}
	return int64(described.Node.BackendNodeID), nil
}

func (v visit) perform(ctx context.Context, s locatedStep) error {
	if s.isUnlisted() {
		current, err := v.session.Current(ctx)
		if err != nil {
			return err
		}
		before := current.Tab.Counts()
		if _, err := rig.Eval[any](v.tab, fmt.Sprintf(actOnNode, fmt.Sprintf(pickNode, s.reference), s.reference)); err != nil {
			return err
		}
		// A key still has to be pressed, now that its target has the focus.
		if s.Action != step.Press {
			return current.Settle(ctx, before)
		}
	}
	_, err := v.session.Do(ctx, s.Step, tool.Options{ByUser: true, Settle: true})
	return err
}
