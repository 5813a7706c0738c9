package plan

import (
	"slices"

	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

// memory is what later goals, and later requests, may refer to.
type memory struct {
	// subject is what "it" stands for, and searchedFor the query whose results are in view.
	subject     step.Tokens
	searchedFor []words.Word
	// field is the one last filled, and pressed the control last clicked.
	field, pressed *page.Element
	// written has the numbers of the fields that this request has filled.
	written []int
	// unfolded is the number of what was last clicked without meeting a goal.
	unfolded int
	// isUnsent is set from the filling of a field to the sending of its form.
	isUnsent bool
	// hasTravelled is set once this request has followed a link.
	hasTravelled bool
	// route has the words of the places that earlier goals asked for, while the task is still there.
	route []words.Word
	// listing is the page on which an ordinal was last counted.
	listing string
}

func (p *Plan) remember(open goal, done Proposal) {
	e := done.Element
	// After "star Dune", "it" is Dune.
	if at := slices.IndexFunc(open.body, func(t step.Token) bool { return isName(t, false) }); at >= 0 && open.intent == named && e != nil && !e.IsField() && open.sending == neverSends {
		from, to := newWording(open).nameRun(len(open.verb) + at)
		p.subject, p.route = open.body[from-len(open.verb):min(len(open.body), to-len(open.verb))], nil
	}
	switch {
	case done.isQuery:
		p.subject, p.searchedFor = quoted(done.Step.Value), words.Analyse(words.Split(done.Step.Value))
		p.field, p.isUnsent = e, true
	case e == nil || done.Step.Action == step.Press:
		p.isUnsent = p.isUnsent && done.Step.Value != "Enter"
	case e.IsField() || e.IsToggle():
		p.field, p.isUnsent, p.written = e, true, append(slices.Clip(p.written), e.Ref)
	case e.Role == "button" || open.sending != neverSends:
		p.pressed, p.isUnsent = e, p.isUnsent && !e.Is(protocol.Submits) && open.sending == neverSends
	default:
		p.pressed, p.searchedFor = e, nil
		p.hasTravelled = p.hasTravelled || e.Role == "link"
		if isAsked := (open.intent == click || open.intent == visit || open.intent == search) && len(done.rest) == 0; isAsked {
			p.subject, p.route = quoted(e.Title()), words.Analyse(words.Split(words.Clip(e.Title(), 120)))
		} else if e.Role == "link" {
			p.route = nil
		}
	}
	if len(open.scope) > 1 && e != nil && e.Role != "link" {
		p.subject = open.scope[1:]
	}
	if e != nil && slices.ContainsFunc(open.body, func(t step.Token) bool { return words.Ordinal(t.Text) != 0 }) {
		p.listing = e.Origin
	}
}

func quoted(text string) step.Tokens { return step.Tokenize(`"` + step.Escape(text) + `"`) }
