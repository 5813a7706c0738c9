package plan

import (
	"slices"
	"strings"
	"unicode"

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
	{Class: "verb.other", Value: named}, {Class: "verb.command", Value: command},
}

// goal is one thing that the request asks for.
type goal struct {
	intent intent
	// verb and body are spans of the request.
	verb, body step.Tokens
	// decided is set for a goal that an earlier reading has already made a step of.
	decided *step.Step
	// implied marks the submit that follows from "log in with…" or "search for…".
	implied bool
	// opened is set once a control was clicked to bring up this goal's fields.
	opened bool
}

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

// readGoals cuts a request wherever a separator, "and" or "then" is followed by a verb.
func readGoals(tokens step.Tokens) (goals []goal) {
	for len(tokens) > 0 {
		if _, length := verbAt(pastCourtesy(tokens)); length > 0 {
			tokens = pastCourtesy(tokens)
		}
		found, length := verbAt(tokens)
		end := length
		for end < len(tokens) && (end == 0 || !startsClause(tokens[end:])) {
			end++
		}
		// "Expand the sections to find X" is about X.
		if at := purposeIn(tokens[:end]); at > 0 && (found == browse || found == click || found == visit) {
			tokens = tokens[at+1:]
			continue
		}
		g := goal{intent: found, verb: tokens[:length], body: trimmed(tokens[length:end])}
		// In "click One, then Two", the second clause borrows the first one's verb.
		if length == 0 && len(goals) > 0 {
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
	if tokens.Prefix("sequence") > 0 {
		return true
	}
	if (!tokens[0].IsSeparator() || tokens[0].Text == ":" || tokens[0].Text == "=") && tokens.Prefix("link.and") == 0 {
		return false
	}
	_, length := verbAt(pastCourtesy(tokens))
	return length > 0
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

var doubts = []words.Entry[string]{
	{Class: "doubt.condition", Value: "a condition"}, {Class: "doubt.refusal", Value: "a negation"}, {Class: "doubt.negation", Value: "a negation"},
	{Class: "doubt.choice", Value: "a choice"}, {Class: "doubt.comparison", Value: "a comparison"}, {Class: "doubt.quantity", Value: "a rule for several things"},
}

// doubtIn names what in a goal needs reasoning, or is "". isName tells words that are part of a control's name.
func doubtIn(g goal, isName func(step.Tokens) bool) (doubt string, at step.Tokens) {
	if len(g.verb) == 0 && g.body.Prefix("doubt.question") > 0 && !isName(g.body) {
		return "a question", g.body
	}
	// Text to be typed or searched for may say anything, short of a condition or a "don't".
	relevant := doubts
	if slices.Contains([]intent{enter, fill, search}, g.intent) {
		relevant = doubts[:2]
	}
	for i, token := range g.body {
		// "The folder or file named X" is one thing.
		if g.quotedName() != "" && g.body[i:].Prefix("doubt.choice") > 0 {
			continue
		}
		for _, entry := range relevant {
			n := g.body[i:].Prefix(entry.Class)
			if n == 0 {
				continue
			}
			// "Select All" and "Most read" are names, but "If" begins a sentence.
			isTitled := unicode.IsUpper([]rune(token.Text)[0]) && entry.Class != "doubt.condition" && entry.Class != "doubt.refusal" && (len(g.verb) > 0 || i > 0) && (i == 0 || !g.body[i-1].IsSeparator())
			if !isTitled && !isName(g.body[i:min(len(g.body), i+n+1)]) && !isName(g.body[max(0, i-1):i+n]) {
				return entry.Value, g.body[i : i+n]
			}
		}
	}
	return "", nil
}
