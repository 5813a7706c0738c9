package plan

import (
	"slices"

	"errand/internal/step"
	"errand/internal/words"
)

// After lets the request refer to the one before it, which may be nil: "now the second one", "the same for Emma", "again".
func (p *Plan) After(previous *Plan) {
	if previous == nil || len(previous.asked) == 0 {
		return
	}
	p.memory = previous.memory
	p.hasTravelled, p.route, p.written = false, nil, nil
	if len(p.asked) == 0 {
		return
	}
	first, earlier := p.asked[0], previous.asked
	body := pastCourtesy(slices.Concat(first.verb, first.body))
	if len(body) == 0 {
		body = first.body
	}
	again := body.Prefix("again")
	var goals []goal
	switch {
	case again > 0 && again == len(body):
		goals = slices.Clone(earlier)
	case again > 0:
		rest := body[again:]
		goals = withName(earlier, rest[rest.Prefix("link.with"):])
	case len(first.verb) == 0 || body[len(body)-1].Text == "one":
		if goals = withOrdinal(earlier, first); goals != nil && p.listing != "" {
			goals = slices.Insert(goals, 0, goal{intent: visit, verb: step.Tokenize("go back to"), body: step.Tokenize("the list"), returnsTo: p.listing})
		}
	}
	if goals != nil {
		p.begin(slices.Concat(goals, p.asked[1:]))
	}
}

func isOrdinal(token step.Token) bool { return !token.Quoted && words.Ordinal(token.Text) != 0 }

// withOrdinal repeats the earlier goals from the one that counted, with the new position.
func withOrdinal(earlier []goal, now goal) []goal {
	position := slices.IndexFunc(now.body, isOrdinal)
	if position < 0 || position < len(now.body)-2 || now.body[position+1:].Prefix("kind.entry") != len(now.body)-position-1 {
		return nil
	}
	for i, g := range slices.Backward(earlier) {
		if at := slices.IndexFunc(g.body, isOrdinal); at >= 0 {
			g.body = slices.Concat(g.body[:at], now.body[position:position+1], g.body[at+1:])
			if len(now.verb) > 0 && now.intent != g.intent && (now.intent > visit || now.intent == named) {
				return nil
			}
			if len(now.verb) > 0 {
				return []goal{g}
			}
			return append([]goal{g}, earlier[i+1:]...)
		}
	}
	return nil
}

// withName repeats the earlier goals with another name in place of their first.
func withName(earlier []goal, name step.Tokens) []goal {
	for i, g := range earlier {
		w := newWording(g)
		from, to := w.body, w.scope
		if at := slices.IndexFunc(w.marks[:w.scope], func(m mark) bool { return m.isName && m.part == subject }); at >= 0 {
			from, to = w.nameRun(at)
		} else if g.intent != search {
			continue
		}
		goals := slices.Clone(earlier)
		goals[i].body = slices.Concat(w.tokens[w.body:from], name, w.tokens[to:w.scope])
		return goals
	}
	return nil
}

// resolved puts in for "it" what that stands for, and for "their" whose it is.
func (g *grounding) resolved(open goal) goal {
	length := open.body.Prefix("pronoun")
	isObject := length > 0 && (length == len(open.body) || open.body[length:].Prefix("lead") > 0 || open.verb.Prefix("verb.edit") > 0)
	switch {
	case len(g.subject) == 0 || open.sending != neverSends || open.intent == submit || open.intent == enter || g.isUnsent && !isSearchBox(g.field):
	case isObject && g.route != nil && g.searchedFor == nil && open.intent != click && open.intent != visit:
		// The thing is open, so the page is about it whatever its heading says.
		open.body = slices.Concat(g.subject, open.body[length:])
		open.trail = slices.Concat(open.trail, words.Analyse(words.Split(g.subject.String())))
	case isObject:
		open.body = slices.Concat(g.subject, open.body[length:])
	case len(open.scope) == 0 && slices.ContainsFunc(open.body, func(t step.Token) bool { return !t.Quoted && words.Class("possessive").Has(t.Text) }):
		open.scope = slices.Concat(step.Tokenize("for"), g.subject)
		open.trail = slices.Concat(open.trail, g.route)
	}
	return open
}
