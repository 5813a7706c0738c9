package agent

import (
	"fmt"
	"slices"
	"strings"

	"errand/internal/reply"
	"errand/internal/step"
	"errand/internal/words"
)

// read returns the call in a reply, or one correction for the model.
// It checks the call against the offer, since not every back end holds a model to its schema.
func (o offer) read(text string) (reply.Call, error) {
	var tools []reply.Tool
	for _, f := range slices.CompactFunc(slices.Clone(o.forms), func(a, b form) bool { return a.tool == b.tool }) {
		declared := reply.Tool{Name: string(f.tool)}
		for _, p := range f.params {
			kind := "string"
			if len(p.refs) > 0 {
				kind = "integer"
			}
			declared.Params = append(declared.Params, reply.Param{Name: p.name, Type: kind})
		}
		tools = append(tools, declared)
	}
	call, err := reply.Read(text, tools)
	if err == nil {
		err = o.check(step.Action(call.Tool), call.Arguments)
	}
	return call, err
}

// check narrows a tool's forms one argument at a time, and gives each choice its own spelling.
func (o offer) check(name step.Action, arguments map[string]any) error {
	forms := slices.DeleteFunc(slices.Clone(o.forms), func(f form) bool { return f.tool != name })
	if len(forms) == 0 {
		return fmt.Errorf("%s is not on offer", name)
	}
	for i, first := range forms[0].params {
		given := arguments[first.name]
		if given == nil {
			return fmt.Errorf("%s needs the argument %s", name, first.name)
		}
		var allowed []string
		forms = slices.DeleteFunc(forms, func(f form) bool {
			value, fits := f.params[i].take(given)
			if allowed = append(allowed, f.params[i].allowed()...); fits {
				arguments[first.name] = value
			}
			return !fits
		})
		if len(forms) == 0 {
			return fmt.Errorf("%s does not take the %s %s now: use one of %s", name, first.name, words.Clip(fmt.Sprint(given), 60), words.Clip(strings.Join(allowed, ", "), 160))
		}
	}
	return nil
}

func (p param) allowed() []string {
	allowed := slices.Clone(p.choices)
	for _, ref := range p.refs {
		allowed = append(allowed, fmt.Sprint(ref))
	}
	return allowed
}

func (p param) take(given any) (value any, fits bool) {
	if number, isNumber := given.(float64); isNumber {
		return given, slices.Contains(p.refs, int(number))
	}
	text, _ := given.(string)
	if p.maxLength > 0 || slices.Contains(p.choices, text) {
		return text, true
	}
	at := slices.IndexFunc(p.choices, func(choice string) bool { return strings.EqualFold(choice, strings.TrimSpace(text)) })
	if at < 0 {
		return nil, false
	}
	return p.choices[at], true
}
