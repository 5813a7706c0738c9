package plan

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"errand/internal/page"
	"errand/internal/step"
	"errand/internal/words"
)

// Doubt says what in the request needs a model's reasoning, or is "". It is asked before anything is done.
// snapshot may be nil.
func (p *Plan) Doubt(snapshot *page.Snapshot) string {
	isName := func(tokens step.Tokens) bool {
		phrase := " " + words.Fold(tokens.String()) + " "
		return snapshot != nil && slices.ContainsFunc(snapshot.Elements, func(e *page.Element) bool {
			name := " " + words.Fold(e.Title()+" "+strings.Join(e.Options, " ")) + " "
			return e.IsControl() && (name == phrase || (len(tokens) > 1 && strings.Contains(name, phrase)))
		})
	}
	for _, g := range p.goals {
		g.body = slices.Concat(g.body, g.scope)
		if doubt, at := doubtIn(g, isName); doubt != "" {
			return fmt.Sprintf("%s (%q)", doubt, words.Clip(at.String(), 60))
		}
	}
	if strings.HasSuffix(p.request, "?") && step.Tokenize(p.request).Prefix("courtesy") < 2 && (p.Done() || len(p.goals[len(p.goals)-1].verb) == 0 && p.goals[len(p.goals)-1].decided == nil) {
		return "a question"
	}
	return ""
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
		if g.body[i:].Prefix("lead.words", "lead.name") > 0 {
			relevant = doubts[:2]
		}
		if g.body[i:].Prefix("whole") > 0 || i > 0 && g.body[i-1:].Prefix("whole") > 0 {
			continue
		}
		// "The folder or file named X" is one thing.
		if g.quotedName() != "" && g.body[i:].Prefix("doubt.choice") > 0 {
			continue
		}
		isSuperlative := len(token.Text) > 5 && strings.HasSuffix(token.Text, "est") && i > 0 && g.body[i-1].Text == "the" && !words.Class("not.superlative").Has(token.Text)
		if isSuperlative && len(relevant) > 2 && token.Text == strings.ToLower(token.Text) && !token.Quoted && !isName(g.body[i:i+1]) && !isName(g.body[i:min(len(g.body), i+2)]) {
			return "a comparison", g.body[i : i+1]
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
