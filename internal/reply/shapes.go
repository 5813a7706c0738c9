package reply

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// written is a call as the model wrote it, before it is checked against the tools.
type written struct {
	name, why  string
	named      object
	positional []any
	// problem is why the arguments could not be read.
	problem error
}

// The keys under which models put each part of a call.
var (
	whyKeys      = []string{"why", "thought", "reason", "reasoning"}
	wrapperKeys  = []string{"step", "steps", "tool_call", "tool_calls", "function_call", "functionCall", "tool_code", "function", "action", "tool"}
	nameKeys     = []string{"tool", "tool_name", "function_name", "function", "action", "step", "name"}
	argumentKeys = []string{"arguments", "args", "parameters", "params", "input", "tool_input", "action_input"}
)

func isCallKey(key string) bool {
	return key == "why" || key == "arguments" || slices.Contains(wrapperKeys, key)
}

// firstText returns the first of the keys that holds text, and that text.
func firstText(members object, keys []string) (key, text string) {
	for _, key := range keys {
		if text, _ := textOf(members[key]); text != "" {
			return key, text
		}
	}
	return "", ""
}

// callsIn lists the calls in a JSON value. There are none in mere data.
func (r *reader) callsIn(value any, why string) (calls []written) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			calls = append(calls, r.callsIn(item, why)...)
		}
	case string:
		if head := readHead(value); head.name != "" {
			if call, _, err := head.call(); err == nil {
				call.why = why
				return []written{call}
			}
		}
	case object:
		_, own := firstText(value, whyKeys)
		why = cmp.Or(why, own)
		for _, key := range wrapperKeys {
			if calls = r.callsIn(value[key], why); len(calls) > 0 {
				return calls
			}
		}
		if call, isCall := r.callOf(value); isCall {
			call.why = why
			return []written{call}
		}
	}
	return calls
}

// callOf reads an object that names a tool, with the arguments beside the name or under a key of their own.
func (r *reader) callOf(members object) (call written, isCall bool) {
	nameKey, name := firstText(members, nameKeys)
	call = written{name: name, named: maps.Clone(members)}
	delete(call.named, nameKey)
	tool := r.tool(name)
	maps.DeleteFunc(call.named, func(key string, _ any) bool { return slices.Contains(whyKeys, key) && tool.param(key) == nil })
	if name == "" {
		// {"click": {"ref": 3}}
		for key, arguments := range call.named {
			if named, isObject := arguments.(object); isObject && len(call.named) == 1 && r.tool(key) != nil {
				return written{name: key, named: named}, true
			}
		}
		return call, false
	}
	for _, key := range argumentKeys {
		if arguments := members[key]; arguments != nil && tool.param(key) == nil {
			return withArguments(name, arguments), true
		}
	}
	// {"name": "Ada"} is data.
	return call, tool != nil || strings.HasPrefix(nameKey, "tool") || members["why"] != nil
}

func withArguments(name string, arguments any) written {
	switch arguments := arguments.(type) {
	case object:
		return written{name: name, named: arguments}
	case []any:
		return written{name: name, positional: arguments}
	case string:
		// OpenAI's form holds the arguments as JSON in a string. If that is broken, it must not pass for one value.
		if strings.HasPrefix(strings.TrimSpace(arguments), "{") {
			named, err := (&parser{text: arguments}).value()
			if err != nil {
				return written{name: name, problem: err}
			}
			return withArguments(name, named)
		}
	}
	return written{name: name, positional: []any{arguments}}
}

// head is a Python-style call up to its opening bracket. Its name is empty where the text is no call.
type head struct {
	name string
	// isQualified is set for default_api.NAME, which can only be a tool.
	isQualified, isPrinted bool
	rest                   string
}

func readHead(text string) head {
	inner, isPrinted := strings.CutPrefix(text, "print(")
	inner = strings.TrimLeft(inner, " \r\n")
	name := nameAt(inner)
	rest, isCall := strings.CutPrefix(inner[len(name):], "(")
	if !isCall {
		return head{}
	}
	return head{name: name, isQualified: strings.HasPrefix(name, "default_api."), isPrinted: isPrinted, rest: rest}
}

// call reads the arguments, and returns the text after them.
func (h head) call() (call written, rest string, err error) {
	call = written{name: h.name, named: object{}}
	p := &parser{text: h.rest}
	err = p.list(")", func() error {
		value, err := p.value()
		if key, isBare := value.(bare); isBare && (p.accept("=") || p.accept(":")) {
			call.named[string(key)], err = p.value()
		} else {
			call.positional = append(call.positional, value)
		}
		return err
	})
	if err == nil && h.isPrinted && !p.accept(")") {
		err = p.expected(")")
	}
	// click({"ref": 3})
	if len(call.positional) == 1 && len(call.named) == 0 {
		if named, isObject := call.positional[0].(object); isObject {
			call.named, call.positional = named, nil
		}
	}
	return call, p.text[p.at:], err
}
