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

// pastCourtesy skips punctuation and such words as "please" and "then", but not a "next" or "first" that is the whole point.
func pastCourtesy(tokens step.Tokens) step.Tokens {
	for len(tokens) > 0 {
		n := tokens.Prefix("courtesy")
		if tokens[0].IsSeparator() {
			n = 1
		}
		if n == 0 {
			break
		}
		tokens = tokens[n:]
	}
	return tokens
}

// readGoals reads a request's clauses, and joins those that only say where to the ones that act there.
func readGoals(tokens step.Tokens) (goals []goal) {
	var scope step.Tokens
	for _, g := range readClauses(tokens) {
		g = g.withoutPurpose()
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
	if at < 1 || all.Prefix("doubt.question", "doubt.condition", "own") > 0 || !slices.ContainsFunc(all[1:at], func(t step.Token) bool { return isName(t, false) }) {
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

// readClauses cuts a request wherever a separator, "and" or "then" is followed by a verb.
func readClauses(tokens step.Tokens) (goals []goal) {
	for len(tokens) > 0 {
		if _, length := verbAt(pastCourtesy(tokens)); length > 0 || tokens.Prefix("courtesy") > 1 && len(pastCourtesy(tokens)) > 1 {
			tokens = pastCourtesy(tokens)
		}
		found, length := verbAt(tokens)
		// In "Insert > Chart", Insert is a menu.
		if length < len(tokens) && pathSeparator.FindString(tokens[length].Text) == tokens[length].Text {
			found, length = named, 0
		}
		end := length
		for end < len(tokens) && (end == 0 || !startsClause(tokens[end:]) && !endsUnmarked(tokens, end, found, length)) {
			end++
		}
		// "Expand the sections to find X" is about X.
		if at := purposeIn(tokens[:end]); at > 0 && (found == browse || found == click || found == visit) {
			tokens = tokens[at+1:]
			continue
		}
		g := goal{intent: found, verb: tokens[:length], body: trimmed(tokens[length:end])}
		if strings.EqualFold(g.verb.String(), "use") && slices.ContainsFunc(g.body, func(t step.Token) bool { return t.Text == "as" }) {
			g.intent = enter
		}
		// In "delete the page: edit it, clear it and save", the steps do the deleting.
		if isHeadline(tokens[end:]) {
			g.intent, g.verb = visit, step.Tokenize("open")
		}
		// "Write a review" makes something, and "write hello in the box" only types.
		if g.verb.Prefix("verb.create") > 0 && g.body.Prefix("indefinite") > 0 && len(g.body) > 1 {
			g.intent = named
		}
		// In "click One, then Two", the second clause borrows the first one's verb.
		if length == 0 && len(goals) > 0 && !isUnknownVerb(g.body) {
			if last := goals[len(goals)-1]; last.intent != search && last.intent != named && last.intent != command {
				g.intent, g.verb = last.intent, last.verb
			}
		}
		if len(g.verb)+len(g.body) > 0 && (found != browse || end >= len(tokens)-1) {
			goals = append(goals, g)
		}
		for tokens = tokens[end:]; len(tokens) > 0 && (tokens[0].IsSeparator() || tokens.Prefix("link.and") > 0); {
			tokens = tokens[max(1, tokens.Prefix("link.and")):]
		}
	}
	return goals
}

func purposeIn(tokens step.Tokens) int {
	for i := range tokens {
		if tokens[i:].Prefix("purpose") > 0 {
			return i
		}
	}
	return 0
}

func startsClause(tokens step.Tokens) bool {
	if tokens.Prefix("sequence", "narrowed") > 0 {
		return true
	}
	// People drop the comma before a last "hit submit".
	if n := tokens.Prefix("verb.key"); n > 0 && n+tokens[n:].Prefix("verb.submit") == len(trimmed(tokens)) && len(trimmed(tokens)) > n {
		return true
	}
	if (!tokens[0].IsSeparator() || tokens[0].Text == ":" || tokens[0].Text == "=") && tokens.Prefix("link.and") == 0 {
		return false
	}
	rest := pastCourtesy(tokens)
	_, length := verbAt(rest)
	// In "Ada, return date 3 May" and "and review: good", the word is a label.
	isLabel := length < len(rest) && (rest[length].Text == ":" || rest[length:].Prefix("label.ending") > 0)
	return length > 0 && !isLabel
}

// endsUnmarked reports whether a clause ends where no known verb follows a comma or "and" to say so.
func endsUnmarked(tokens step.Tokens, at int, asked intent, verbLength int) bool {
	rest := tokens[at:]
	if asked == named && isHeadline(rest) {
		return true
	}
	// "On the Oak board set the quantity" needs no comma.
	if _, length := verbAt(rest); verbLength == 0 && at >= 2 && length > 0 && !isName(rest[0], false) && isName(tokens[at-1], false) && tokens.Prefix("place.within", "place.after") > 0 {
		return true
	}
	if rest[0].Text == ";" && rest[1:].Prefix("place.within", "place.after") > 0 {
		return true
	}
	return asked != enter && (rest[0].Text == "," || rest[0].Text == "." || rest.Prefix("link.and") > 0) && isUnknownVerb(pastCourtesy(rest))
}

// isHeadline reports whether a colon is followed by the steps that make up the clause before it.
func isHeadline(rest step.Tokens) bool {
	if len(rest) < 3 || rest[0].Text != ":" {
		return false
	}
	_, length := verbAt(rest[1:])
	return length > 0 && rest[1+length:].Prefix("pronoun", "determiner") > 0
}

// isUnknownVerb goes by what follows a word: "shred the draft", "ping him".
func isUnknownVerb(tokens step.Tokens) bool {
	return len(tokens) > 1 && !isName(tokens[0], false) && tokens.Prefix(words.Filler, "lead", "several", "doubt.negation") == 0 && tokens[1:].Prefix("determiner", "pronoun") > 0
}

// trimmed drops the punctuation and thanks around a clause.
func trimmed(tokens step.Tokens) step.Tokens {
	for len(tokens) > 0 && tokens[0].IsSeparator() {
		tokens = tokens[1:]
	}
	for cut := len(tokens) - 1; cut >= max(0, len(tokens)-5); cut-- {
		if tail := tokens[cut:]; len(tail) == 1 && (tail[0].IsSeparator() || tail.Prefix("link.and") > 0) || (cut > 0 && tail.Prefix("thanks") == len(tail)) {
			return trimmed(tokens[:cut])
		}
	}
	return tokens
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

// parts cuts a list at its commas and "and"s.
func parts(tokens step.Tokens) (list []step.Tokens) {
	start := 0
	for i := 0; i <= len(tokens); i++ {
		if i == len(tokens) || tokens[i:].Prefix("link.and") > 0 || (tokens[i].IsSeparator() && tokens[i].Text != ":" && tokens[i].Text != "=") {
			if i > start {
				list = append(list, tokens[start:i])
			}
			start = i + max(1, tokens[i:].Prefix("link.and"))
			i = start - 1
		}
	}
	return list
}
