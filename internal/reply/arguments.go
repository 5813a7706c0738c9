package reply

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// maxDropped keeps the notes short however long the model rambles.
const maxDropped = 8

func (r *reader) drop(note string) {
	if len(r.call.Dropped) < maxDropped && !slices.Contains(r.call.Dropped, note) {
		r.call.Dropped = append(r.call.Dropped, note)
	}
}

// tool finds an offered tool, whatever module the model put before its name. It is nil for any other name.
func (r *reader) tool(name string) *Tool {
	name = name[strings.LastIndexByte(name, '.')+1:]
	if at := slices.IndexFunc(r.tools, func(t Tool) bool { return t.Name != "" && strings.EqualFold(t.Name, name) }); at >= 0 {
		return &r.tools[at]
	}
	return nil
}

func (r *reader) toolNames() string {
	var names []string
	for _, tool := range r.tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, ", ")
}

func (t *Tool) param(name string) *Param {
	for i := 0; t != nil && i < len(t.Params); i++ {
		if strings.EqualFold(t.Params[i].Name, name) {
			return &t.Params[i]
		}
	}
	return nil
}

func (t *Tool) signature() string {
	var names []string
	for _, param := range t.Params {
		names = append(names, param.Name)
	}
	return t.Name + " takes " + cmp.Or(strings.Join(names, ", "), "no arguments")
}

// take makes a written call the reply's own, or drops it if its tool is not on offer.
func (r *reader) take(call written) error {
	tool := r.tool(call.name)
	switch {
	case tool == nil:
		name := quoted(strings.TrimPrefix(call.name, "default_api."))
		r.unknown = cmp.Or(r.unknown, name)
		r.drop("a call of the unknown tool " + name)
		return nil
	case call.problem != nil:
		return unreadable(call.problem)
	case len(call.positional) > len(tool.Params):
		return fmt.Errorf("there were too many arguments: %s", tool.signature())
	}
	arguments := object{}
	for i, value := range call.positional {
		if err := tool.Params[i].set(arguments, value); err != nil {
			return err
		}
	}
	var strays []string
	for _, name := range slices.Sorted(maps.Keys(call.named)) {
		value := call.named[name]
		if param := tool.param(name); param != nil {
			if err := param.set(arguments, value); err != nil {
				return err
			}
		} else if why, isText := value.(string); isText && slices.Contains(whyKeys, name) {
			call.why = cmp.Or(call.why, why)
		} else if value != nil {
			strays = append(strays, name)
		}
	}
	for _, name := range strays {
		// Beside a missing argument, a stray one is most likely its misnamed value.
		if len(arguments) < len(tool.Params) {
			return fmt.Errorf("there is no argument called %s: %s", quoted(name), tool.signature())
		}
		r.drop("the unknown argument " + quoted(name))
	}
	r.call.Tool, r.call.Arguments, r.call.Why = tool.Name, arguments, call.why
	return nil
}

func (p Param) set(arguments object, value any) error {
	if value == nil {
		return nil
	}
	if _, isSet := arguments[p.Name]; isSet {
		return fmt.Errorf("the argument %s was given twice: give it once", p.Name)
	}
	cast, wanted := p.cast(value)
	if cast == nil {
		return fmt.Errorf("the argument %s must be %s", p.Name, wanted)
	}
	arguments[p.Name] = cast
	return nil
}

// cast gives a value the parameter's type, or else says what is wanted.
func (p Param) cast(value any) (cast any, wanted string) {
	// A view shows an element's number as [12], and models copy that.
	if list, isList := value.([]any); isList && len(list) == 1 {
		value = list[0]
	}
	text, isText := textOf(value)
	switch p.Type {
	case "boolean":
		if truth, err := strconv.ParseBool(strings.TrimSpace(text)); err == nil {
			return truth, ""
		}
		return nil, "true or false"
	case "integer", "number":
		number, err := strconv.ParseFloat(strings.Trim(text, "[] "), 64)
		if err != nil || math.IsInf(number, 0) || math.IsNaN(number) {
			return nil, "a number"
		}
		if p.Type == "integer" && number != math.Trunc(number) {
			return nil, "a whole number"
		}
		return number, ""
	}
	// An unquoted word may be a variable of the model's, which is not to be typed.
	if word, isBare := value.(bare); !isText || (isBare && !isLiteral(word)) {
		return nil, "text in quotes"
	}
	return text, ""
}

func isLiteral(word bare) bool {
	return strings.ContainsAny(string(word[:1]), "0123456789+-.") || strings.EqualFold(string(word), "true") || strings.EqualFold(string(word), "false")
}
