package record

import (
	"strings"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/view"
)

// causeLimit is how many milliseconds after a gesture a new page is taken for its effect, and not for an address that the user entered.
const causeLimit = 3000

// Act is a step that the user took.
type Act struct {
	step.Step
	// Element is nil for a step that has no target.
	Element  *page.Element
	document string
}

func (a Act) String() string {
	if a.Element != nil {
		a.Target.Words = view.Name(a.Element)
	}
	return a.Step.String()
}

type gesture struct {
	protocol.Gesture
	element *page.Element
}

func read(g protocol.Gesture) gesture {
	var e *page.Element
	if g.Scan != nil {
		e, g.Scan = page.InScan(g.Scan, g.Node), nil
	}
	return gesture{g, e}
}

// acts joins gestures into steps: the keys typed in a field, or the clicks that open a list and choose from it.
func acts(gestures []gesture) (all []Act) {
	var before gesture
	for _, g := range gestures {
		if g.element == nil && g.Node == before.Node && g.Document == before.Document {
			g.element = before.element
		}
		next, replaces := g.act(before, lastOf(all))
		if before = g; next.Action == "" {
			continue
		}
		// A click in a text field only moves the caret, unless it brings up something to click.
		if replaces || isCaret(lastOf(all)) && (next.Action != step.Click || isCaret(next) || next.Element.Is(protocol.Submits)) {
			all = all[:len(all)-1]
		}
		if next.document = g.Document; next.overwrites(lastOf(all)) {
			all = all[:len(all)-1]
		}
		all = append(all, next)
	}
	if isCaret(lastOf(all)) {
		all = all[:len(all)-1]
	}
	return all
}

func lastOf(all []Act) Act {
	if len(all) == 0 {
		return Act{}
	}
	return all[len(all)-1]
}

// overwrites reports whether an act leaves nothing of the one before: a later value in one field, or a double click's first half.
func (a Act) overwrites(last Act) bool {
	if a.Element == nil || last.Element == nil || a.Element.Node != last.Element.Node || a.document != last.document {
		return false
	}
	return a.Action == step.DoubleClick && last.Action == step.Click ||
		a.Action == last.Action && (a.Action == step.Type || a.Action == step.Select && !a.Element.Is(protocol.Multiple))
}

func isCaret(a Act) bool {
	return (a.Action == step.Click || a.Action == step.DoubleClick) && a.Element.IsTypable()
}

// act is the step that a gesture makes, if any, and whether it takes the place of the last one.
func (g gesture) act(before gesture, last Act) (next Act, replaces bool) {
	e := g.element
	of := func(action step.Action, value string, e *page.Element) Act {
		return Act{Step: step.Step{Action: action, Value: value}, Element: e}
	}
	switch {
	case g.Kind == "arrive" && before.Kind != "" && g.At-before.At > causeLimit && step.Address(g.Value) != "":
		return of(step.Open, g.Value, nil), false
	case g.Kind == "key":
		return of(step.Press, g.Value, e), false
	case g.Kind == "double" && last.Action == step.Click && last.Element.Role != "button":
		return of(step.DoubleClick, "", last.Element), true
	case e == nil:
		return Act{}, false
	case e.IsToggle():
		// A native box reports its new state, and a scripted one is seen before its click.
		if g.Checked || g.Kind == "click" && (!e.Is(protocol.Checked) || e.Role == "radio") {
			return of(step.Check, "", e), false
		}
		return of(step.Uncheck, "", e), false
	case g.Kind == "click" && find.KindOf(e) == find.Option && last.Element != nil && last.Element.IsField() && (last.Action == step.Click || last.Action == step.Type):
		return of(step.Select, e.Name, last.Element), true
	case g.Kind == "click":
		return of(step.Click, "", e), false
	case e.Type == "file":
		return of(step.Upload, "", e), false
	case e.Type == "select":
		return of(step.Select, g.Value[strings.LastIndex(g.Value, "\n")+1:], e), false
	}
	return of(step.Type, g.Value, e), false
}
