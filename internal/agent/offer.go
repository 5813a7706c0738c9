package agent

import (
	"slices"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/internal/page"
	"errand/internal/plan"
	"errand/internal/playbook"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/tool"
)

const (
	// maxTools is the most that are offered besides ask and finish.
	maxTools     = 6
	maxProposals = 5
	maxAddresses = 3
)

// coreTools are those that the system prompt describes. pick is one too, and always has its place.
var coreTools = []step.Action{step.Click, step.Type, step.Find, step.Select}

// spareTools fill the places that the core and the playbook leave.
var spareTools = []step.Action{step.Hover, step.Press, step.Open, step.Back, step.Scroll}

// situation is what decides a turn's offer.
type situation struct {
	// controls are those that the prompt shows, and isCut is set if it leaves anything out.
	controls  []*page.Element
	isCut     bool
	proposals []plan.Proposal
	addresses []string
	playbook  *playbook.Playbook
	// isPicked is set when the model asked for the playbook itself.
	isPicked bool
	// withdrawn steps were tried to no avail.
	withdrawn []step.Step
	hide      func(string) string
	// mayBeDone is unset while a request for action has had none.
	mayBeDone bool
	// mustAct is set while the planner is sure that there is a step to take, and none has been tried.
	mustAct bool
	// mustStop leaves the model nothing but its report.
	mustStop bool
	// mayView is set where the model takes images.
	mayView bool
}

// offer is what a model may do in one turn. It holds only what is really there, so nothing invented can be written.
type offer struct {
	forms []form
	// choices are the numbered steps: the planner's, then those whose tool had no place.
	choices   []choice
	playbooks []string
}

type choice struct {
	plan.Proposal
	isPlanned bool
}

func (s situation) offer() (o offer) {
	statuses := []string{"failed"}
	if s.mayBeDone && !s.mustStop {
		statuses = []string{"done", "failed"}
	}
	finish := form{finishTool, []param{{name: "status", choices: statuses}, {name: "answer", maxLength: 500}}}
	if s.mustStop {
		return offer{forms: []form{finish}}
	}
	for _, action := range s.toolsByNeed() {
		if !o.has(action) && len(o.tools()) < maxTools-1 {
			o.forms = append(o.forms, s.formsOf(action)...)
		}
	}
	for _, proposal := range s.proposals {
		if len(o.choices) < maxProposals && !s.isWithdrawn(proposal.Step) {
			o.choices = append(o.choices, choice{proposal, true})
		}
	}
	for _, move := range s.moves() {
		if !o.has(move.Step.Action) && !s.isWithdrawn(move.Step) && !slices.ContainsFunc(o.choices, func(c choice) bool { return c.Step == move.Step }) {
			o.choices = append(o.choices, choice{Proposal: move})
		}
	}
	var picks []string
	for i := range o.choices {
		picks = append(picks, strconv.Itoa(i+1))
	}
	for _, p := range playbook.BuiltIn() {
		if p != s.playbook && !s.mustAct && !s.isWithdrawn(step.Step{Action: pickTool, Value: p.Name}) {
			o.playbooks = append(o.playbooks, p.Name)
		}
	}
	if picks = append(picks, o.playbooks...); len(picks) > 0 {
		o.forms = slices.Insert(o.forms, 0, form{pickTool, []param{{name: "choice", choices: picks}}})
	}
	if !s.mustAct || len(o.forms) == 0 {
		o.forms = append(o.forms, form{askTool, []param{{name: "question", maxLength: 200}}}, finish)
	}
	return o
}

// toolsByNeed lets a playbook displace core tools only if the model asked for it, since a preselection may be wrong.
func (s situation) toolsByNeed() []step.Action {
	switch {
	case s.playbook == nil:
		return slices.Concat(coreTools, spareTools)
	case s.isPicked:
		return slices.Concat(s.playbook.Tools, coreTools, spareTools)
	}
	// Hover goes first, as no numbered step can stand in for it.
	return slices.Concat(coreTools, spareTools[:1], s.playbook.Tools, spareTools)
}

// moves are the usual steps that need no writing, and so no tool's place.
func (s situation) moves() (moves []plan.Proposal) {
	var typedIn *page.Element
	for _, e := range s.controls {
		if e.IsTypable() && e.Type != "textarea" && e.Type != "editor" && (e.Value != "" && (typedIn == nil || e.Is(protocol.Focused))) {
			typedIn = e
		}
	}
	if typedIn != nil {
		moves = append(moves, plan.Proposal{Step: step.Step{Action: step.Press, Value: "Enter", Target: step.Target{Ref: typedIn.Ref}}, Element: typedIn})
	}
	for _, address := range s.addresses {
		moves = append(moves, plan.Proposal{Step: step.Step{Action: step.Open, Value: address}})
	}
	if s.playbook != nil && slices.Contains(s.playbook.Tools, step.ReadTables) {
		moves = append(moves, plan.Proposal{Step: step.Step{Action: step.ReadTables}})
	}
	if s.isCut {
		moves = append(moves, plan.Proposal{Step: step.Step{Action: step.Scroll, Value: "down"}})
	}
	moves = append(moves, plan.Proposal{Step: step.Step{Action: step.Back}})
	if s.mayView {
		moves = append(moves, plan.Proposal{Step: step.Step{Action: step.Screenshot}})
	}
	return moves
}

func (o offer) has(action step.Action) bool { return slices.Contains(o.tools(), action) }

func (o offer) tools() (names []step.Action) {
	for _, f := range o.forms {
		names = append(names, f.tool)
	}
	return slices.Compact(names)
}

func (p param) schema() *jsonschema.Schema {
	switch {
	case len(p.refs) > 0:
		return tool.Enum(p.refs...)
	case len(p.choices) > 0:
		return tool.Enum(p.choices...)
	}
	return &jsonschema.Schema{Type: "string", MaxLength: &p.maxLength}
}

func (o offer) schema() *jsonschema.Schema {
	var calls []*jsonschema.Schema
	for _, f := range o.forms {
		names, properties := []string{"tool"}, []*jsonschema.Schema{tool.Enum(f.tool)}
		for _, p := range f.params {
			names, properties = append(names, p.name), append(properties, p.schema())
		}
		calls = append(calls, tool.Object(names, properties...))
	}
	// A few words before the choice: a constraint alone lowers a small model's accuracy.
	return tool.Object([]string{"why", "step"}, param{maxLength: 120}.schema(), &jsonschema.Schema{AnyOf: calls})
}
