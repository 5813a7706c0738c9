package agent

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/tool"
)

const (
	maxTools   = 6
	maxOptions = 60
	finishTool = "finish"
	askTool    = "ask"
)

// offer is what a model may do in one turn. Its enums hold only what is really there, so nothing invented can be written.
type offer struct {
	controls  []*page.Element
	addresses []string
	// withdrawn steps were tried to no avail.
	withdrawn []step.Step
	isCut     bool
	isFound   bool
	// mayBeDone is unset while a request for action has had none.
	mayBeDone bool
	// mustAct is set while the planner is sure that there is a step to take, and none has been tried.
	mustAct bool
}

func text(maxLength int) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", MaxLength: &maxLength}
}

func call(name step.Action, names []string, properties ...*jsonschema.Schema) *jsonschema.Schema {
	return tool.Object(append([]string{"tool"}, names...), append([]*jsonschema.Schema{tool.Enum(string(name))}, properties...)...)
}

func (o offer) refs(action step.Action, suits func(*page.Element) bool) (refs []int) {
	for _, e := range o.controls {
		isWithdrawn := slices.ContainsFunc(o.withdrawn, func(s step.Step) bool { return s.Action == action && s.Target.Ref == e.Ref })
		if suits(e) && !e.Is(protocol.Disabled) && !isWithdrawn {
			refs = append(refs, e.Ref)
		}
	}
	return refs
}

func (o offer) schema() *jsonschema.Schema {
	var calls []*jsonschema.Schema
	tools := 0
	add := func(action step.Action, applies bool, variants ...*jsonschema.Schema) {
		isWithdrawn := slices.ContainsFunc(o.withdrawn, func(s step.Step) bool { return s.Action == action && !s.Target.IsSet() })
		if applies && !isWithdrawn && tools < maxTools {
			calls, tools = append(calls, variants...), tools+1
		}
	}
	clickable := o.refs(step.Click, func(e *page.Element) bool { return !e.IsTypable() && e.Type != "select" })
	add(step.Click, len(clickable) > 0, call(step.Click, []string{"ref"}, tool.Enum(clickable...)))
	typable := o.refs(step.Type, func(e *page.Element) bool { return find.KindOf(e)&(find.Field|find.Slider) != 0 })
	add(step.Type, len(typable) > 0, call(step.Type, []string{"ref", "text"}, tool.Enum(typable...), text(400)))
	var selects []*jsonschema.Schema
	for _, e := range o.controls {
		if option := text(100); len(o.refs(step.Select, func(other *page.Element) bool { return other == e && find.KindOf(e)&find.Choice != 0 })) > 0 {
			if len(e.Options) > 0 && len(e.Options) <= maxOptions {
				option = tool.Enum(slices.Compact(slices.Sorted(slices.Values(e.Options)))...)
			}
			selects = append(selects, call(step.Select, []string{"ref", "option"}, tool.Enum(e.Ref), option))
		}
	}
	add(step.Select, len(selects) > 0, selects...)
	add(step.Open, len(o.addresses) > 0, call(step.Open, []string{"url"}, tool.Enum(o.addresses...)))
	add(step.Find, o.isCut, call(step.Find, []string{"query"}, text(80)))
	add(step.Look, o.isFound, call(step.Look, nil))
	add(step.Scroll, o.isCut, call(step.Scroll, []string{"direction"}, tool.Enum("down", "up")))
	statuses := tool.Enum("failed")
	if o.mayBeDone {
		statuses = tool.Enum("done", "failed")
	}
	if !o.mustAct || len(calls) == 0 {
		calls = append(calls, call(askTool, []string{"question"}, text(200)), call(finishTool, []string{"status", "answer"}, statuses, text(500)))
	}
	// A few words before the choice: a constraint alone lowers a small model's accuracy.
	return tool.Object([]string{"why", "step"}, text(100), &jsonschema.Schema{AnyOf: calls})
}

// readReply returns the arguments of the step in a reply, "tool" among them.
// Text around the JSON is passed over, and the schema is checked here since servers skip what they do not support.
func readReply(reply string, schema *jsonschema.Schema) (map[string]any, error) {
	resolved, err := schema.Properties["step"].Resolve(nil)
	if err != nil {
		return nil, err
	}
	problem := errors.New(`the reply was not JSON of the form {"why": "...", "step": {"tool": ...}}`)
	for rest := reply; strings.Contains(rest, "{"); rest = rest[1:] {
		rest = rest[strings.Index(rest, "{"):]
		var parsed struct{ Step map[string]any }
		if json.NewDecoder(strings.NewReader(rest)).Decode(&parsed) != nil || parsed.Step == nil {
			continue
		}
		if resolved.Validate(parsed.Step) == nil {
			return parsed.Step, nil
		}
		problem = errors.New("the reply named a tool, an element or an option that is not on offer")
	}
	return nil, problem
}
