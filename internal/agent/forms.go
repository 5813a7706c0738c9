package agent

import (
	"slices"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/tool"
)

// The tools that the loop answers itself.
const (
	pickTool   step.Action = "pick"
	askTool    step.Action = "ask"
	finishTool step.Action = "finish"
)

const maxOptions = 60

// form is one way to write a call. A tool has several where one argument depends on another.
type form struct {
	tool   step.Action
	params []param
}

// param is an element's number among refs, a text among choices, or else any text.
type param struct {
	name      string
	refs      []int
	choices   []string
	maxLength int
}

var keys = []string{"Enter", "Escape", "Tab", "Space", "Backspace", "Delete", "ArrowDown", "ArrowUp", "ArrowLeft", "ArrowRight"}

// formsOf returns the ways to call a tool on the page as it is shown. There are none if it has no use there.
func (s situation) formsOf(action step.Action) []form {
	one := func(applies bool, params ...param) []form {
		if !applies || slices.ContainsFunc(params, func(p param) bool { return len(p.refs)+len(p.choices)+p.maxLength == 0 }) {
			return nil
		}
		return []form{{action, params}}
	}
	ref := func(suits func(*page.Element) bool) param { return param{name: "ref", refs: s.refs(action, suits)} }
	anything := func(*page.Element) bool { return true }
	open := func(values ...string) []string {
		return slices.DeleteFunc(slices.Clone(values), func(value string) bool {
			return s.hide(value) != value || s.isWithdrawn(step.Step{Action: action, Value: value})
		})
	}
	switch action {
	case step.Click, step.DoubleClick, step.RightClick:
		return one(true, ref(func(e *page.Element) bool { return e.Type != "select" }))
	case step.Hover:
		return one(true, ref(func(e *page.Element) bool { return !e.IsField() }))
	case step.Type:
		return one(true, ref(func(e *page.Element) bool { return find.KindOf(e)&(find.Field|find.Slider) != 0 }), param{name: "text", maxLength: 400})
	case step.Select:
		var forms []form
		for _, e := range s.controls {
			if find.KindOf(e)&find.Choice == 0 {
				continue
			}
			option := param{name: "option", maxLength: 100}
			if len(e.Options) > 0 && len(e.Options) <= maxOptions {
				option = param{name: "option", choices: open(slices.Compact(slices.Sorted(slices.Values(e.Options)))...)}
			}
			forms = append(forms, one(true, ref(func(other *page.Element) bool { return other == e }), option)...)
		}
		return forms
	case step.Press:
		return one(true, ref(anything), param{name: "key", choices: keys})
	case step.Drag:
		return one(len(s.controls) > 1, ref(anything), param{name: "onto", refs: s.refs("", anything)})
	case step.Open:
		return one(true, param{name: "url", choices: open(s.addresses...)})
	case step.Find:
		return one(s.isCut && !slices.ContainsFunc(s.withdrawn, func(w step.Step) bool { return w.Action == action }), param{name: "query", maxLength: 80})
	case tool.SearchHistory:
		return one(true, param{name: "query", maxLength: 120})
	case step.Scroll:
		return one(true, param{name: "direction", choices: open("down", "up")})
	case step.SwitchTab:
		return one(true, param{name: "tab", choices: open("1", "2", "3", "4", "5", "6")})
	case step.Back, step.Forward, step.ReadTables, step.Tabs, step.CloseTab:
		return one(!s.isWithdrawn(step.Step{Action: action}))
	}
	return nil
}

func (s situation) refs(action step.Action, suits func(*page.Element) bool) (refs []int) {
	for _, e := range s.controls {
		if suits(e) && !e.Is(protocol.Disabled) && !s.isWithdrawn(step.Step{Action: action, Target: step.Target{Ref: e.Ref}}) {
			refs = append(refs, e.Ref)
		}
	}
	return refs
}

func (s situation) isWithdrawn(candidate step.Step) bool {
	return slices.ContainsFunc(s.withdrawn, func(w step.Step) bool { return isSameChoice(w, candidate) })
}

// isSameChoice compares steps as far as a schema can tell them apart: by element or, without one, by value.
func isSameChoice(a, b step.Step) bool {
	return asCalled(a.Action) == asCalled(b.Action) && a.Target == b.Target && (a.Target.IsSet() || a.Value == b.Value)
}

// asCalled is the tool by which a model does an action.
func asCalled(action step.Action) step.Action {
	if action == step.Check || action == step.Uncheck {
		return step.Click
	}
	return action
}
