package plan

import (
	"slices"
	"strings"

	"errand/internal/step"
	"errand/internal/words"
)

// intent is what a clause's verb asks for.
type intent int

const (
	// named is a verb that the page's own controls are named after ("add", "log in"), or no verb at all.
	named intent = iota
	click
	visit
	enter
	fill
	choose
	check
	uncheck
	blank
	search
	submit
	copying
	browse
	// command is a clause that the step language reads, such as a scroll or a drag.
	command
)

var verbs = []words.Entry[intent]{
	{Class: "verb.click", Value: click}, {Class: "verb.visit", Value: visit}, {Class: "verb.type", Value: enter}, {Class: "verb.fill", Value: fill},
	{Class: "verb.select", Value: choose}, {Class: "verb.check", Value: check}, {Class: "verb.uncheck", Value: uncheck}, {Class: "verb.clear", Value: blank},
	{Class: "verb.search", Value: search}, {Class: "verb.submit", Value: submit}, {Class: "verb.copy", Value: copying}, {Class: "verb.browse", Value: browse},
	{Class: "verb.focus", Value: click}, {Class: "verb.other", Value: named}, {Class: "verb.command", Value: command},
}

// goal is one thing that the request asks for.
type goal struct {
	intent intent
	// verb and body are spans of the request.
	verb, body step.Tokens
	// scope says where, as in "under Billing, click Edit" or "find Ada and click Edit". It opens with a preposition.
	scope step.Tokens
	// number is the goal's place in the request. Those that one turns into keep it.
	number int
	// decided is set for a goal that an earlier reading has already made a step of.
	decided *Proposal
	// sending is set for the submit that follows from "log in with…" or "search for…".
	sending sendKind
	// returnsTo is the page that a follow-up must go back to.
	returnsTo string
	// isOnTheWay marks a menu that is only opened, and isDetail a value that waits for its form's next page.
	isOnTheWay, isDetail bool
	// isOptional marks a place that the user suggests, which the page need not have.
	isOptional bool
	// isLeftOver marks a clause that found no field when the others did.
	isLeftOver bool
	progress
}

func (g goal) text() string { return slices.Concat(g.verb, g.body, g.scope).String() }

func (g goal) isAboutIt() bool { return len(g.body) > 0 && g.body.Prefix("pronoun") == len(g.body) }

func verbAt(tokens step.Tokens) (found intent, length int) {
	for _, entry := range verbs {
		if n := tokens.Prefix(entry.Class); n > length {
			found, length = entry.Value, n
		}
	}
	return found, length
}

// readGoals reads a request's clauses, and joins those that only say where to the ones that act there.
func readGoals(tokens step.Tokens) (goals []goal) {
	var scope step.Tokens
	for _, g := range readClauses(tokens) {
		g = g.withoutPurpose().byItsMeans()
		last := len(goals) - 1
		switch {
		case last >= 0 && goals[last].topic() != nil && len(g.verb) > 0 && slices.ContainsFunc(g.body, refersBack):
			topic := goals[last].topic()
			joined, ok := g.about(topic)
			if !ok {
				joined.scope = slices.Concat(step.Tokenize("for"), topic)
			}
			g, goals = joined, goals[:last]
		case len(g.verb) == 0 && g.body.Prefix("place.within", "place.after", "place.near") > 0 && g.body[0].Text != "To" && len(parts(g.body)) == 1:
			if path := pathGoals(goal{intent: visit, verb: step.Tokenize("go to"), body: g.body[1:]}); len(path) > 1 {
				goals = append(goals, path...)
			} else {
				scope = g.body
			}
			continue
		case len(g.verb) == 0 && g.body.Prefix("using") > 0:
			g = goal{intent: visit, verb: step.Tokenize("open"), body: g.body[1:], isOptional: true}
		case last >= 0 && goals[last].verb.Prefix("verb.locate") > 0 && goals[last].intent == search && !(g.intent == search):
			if joined, ok := g.about(goals[last].body); ok {
				g, goals = joined, goals[:last]
			} else if g.intent == enter && g.body.Prefix("pronoun") > 0 {
				goals[last].intent = copying
			}
		}
		if scope != nil {
			g.scope, scope = scope, nil
		}
		goals = append(goals, pathGoals(g)...)
	}
	if scope != nil {
		goals = append(goals, goal{body: scope})
	}
	return goals
}

func refersBack(token step.Token) bool { return step.Tokens{token}.Prefix("pronoun", "possessive") > 0 }

// topic is what a statement is about, as in "Order 17 is a duplicate", which only gives the reason for what follows.
func (g goal) topic() step.Tokens {
	if len(g.verb) > 1 || len(g.verb) == 1 && (len(g.body) == 0 || !isNumber(g.body[0].Text)) {
		return nil
	}
	all := slices.Concat(g.verb, g.body)
	at := slices.IndexFunc(all, func(t step.Token) bool { return !t.Quoted && words.Class("finite").Has(t.Text) })
	if at < 1 || words.Class("doubt.condition").Occurs(words.Split(all.String())) || all.Prefix("doubt.question", "doubt.condition", "own") > 0 || !slices.ContainsFunc(all[1:at], func(t step.Token) bool { return isName(t, false) }) {
		return nil
	}
	// The capital of "Order 17" is only the sentence's.
	if isNumber(all[1].Text) {
		return slices.Concat(step.Tokenize(strings.ToLower(all[0].Text)), all[1:at])
	}
	return all[:at]
}

// about makes one goal of "find X" and this one, where this one is about X.
func (g goal) about(found step.Tokens) (goal, bool) {
	length := g.body.Prefix("pronoun")
	switch {
	case len(found) == 0:
	case g.intent == enter || g.intent == copying || slices.ContainsFunc(g.body, isOrdinal) || len(g.verb) == 0:
		return g, false
	case g.isAboutIt() || length > 0 && (g.body[length:].Prefix("lead") > 0 || g.verb.Prefix("verb.edit") > 0):
		g.body = slices.Concat(found, g.body[length:])
	case g.body.Prefix("lead") == 1 && len(g.body) > 1 && g.body[1:].Prefix("pronoun") > 0:
		g.body = slices.Concat(found, g.body[1+g.body[1:].Prefix("pronoun"):])
	case g.intent == named && g.body.Prefix("lead.detail", "lead.words") > 0 || g.intent == named && len(g.body) == 0:
		g.body = slices.Concat(found, g.body)
	case g.body.Prefix("possessive") > 0:
		return g, false
	default:
		g.scope = slices.Concat(step.Tokenize("for"), found)
	}
	return g, true
}

// withoutPurpose drops an ending such as "to delete it" from a click, which the click itself says.
func (g goal) withoutPurpose() goal {
	for i := 1; i < len(g.body)-1 && g.intent == click; i++ {
		if _, length := verbAt(g.body[i+1:]); g.body[i].Text == "to" && length > 0 && g.body[i+1].Text == strings.ToLower(g.body[i+1].Text) && g.body[i-1:].Prefix("kind.button", "kind.icon", "kind.link") > 0 {
			g.body = g.body[:i]
		}
	}
	return g
}

// byItsMeans reads "close it by clicking X" as the click, and "use the box to enter Y" as the entering.
func (g goal) byItsMeans() goal {
	for i := range g.body {
		rest := g.body[i:]
		if n := rest.Prefix("means"); n > 0 && n < len(rest) && g.intent != enter {
			return goal{intent: click, verb: step.Tokenize("click"), body: rest[n:]}
		}
		asked, length := verbAt(rest[1:])
		if i == 0 || rest[0].Text != "to" || length == 0 || !strings.EqualFold(g.verb.String(), "use") {
			continue
		}
		inner := goal{intent: asked, verb: rest[1 : 1+length], body: rest[1+length:]}
		if asked == enter || asked == choose {
			inner.body = slices.Concat(inner.body, step.Tokenize("in"), g.body[:i])
		}
		return inner
	}
	return g
}

// quotedName is the name in a goal such as: click the folder called "Reports". It is "" if other words narrow the target.
func (g goal) quotedName() string {
	last := len(g.body) - 1
	if last < 0 || !g.body[last].Quoted {
		return ""
	}
	for i, token := range g.body[:last] {
		if token.Quoted || token.Text != strings.ToLower(token.Text) || words.Ordinal(token.Text) != 0 ||
			g.body[i:].Prefix("place.within", "place.near", "place.after", "place.before", "weighty") > 0 {
			return ""
		}
	}
	return g.body[last].Text
}
