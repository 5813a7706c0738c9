package plan

import (
	"regexp"
	"slices"
	"strings"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

// assignments lists every way in which a stretch of the goal may be a value for a field.
func (s *situation) assignments() (all []*assignment) {
	if !slices.ContainsFunc(s.index.Elements, func(e *page.Element) bool { return e.IsField() || e.IsToggle() }) {
		return nil
	}
	for from, to := range s.spansNaming(find.Valued) {
		all = append(all, s.around(s.labelAt(from, to, false))...)
	}
	if s.open.intent == blank {
		return all
	}
	if s.open.intent != enter {
		all = slices.Concat(all, s.toggles(), s.stars())
	}
	all = slices.Concat(all, s.quantities(), s.substitutions(), s.qualifiers())
	// A value with no label has nothing to tie it to a row.
	if !s.hasDue(func(token int) bool { return token >= s.scope }) {
		all = append(all, s.unlabelled()...)
	}
	return all
}

func (a *assignment) isExact() bool { return a.features[fQuoted] == 1 || a.features[fOption] == 1 }

func stepsOn(fields []*page.Element, action step.Action, value string) (steps []Proposal) {
	for _, e := range fields {
		steps = append(steps, stepOn(e, action, value))
	}
	return steps
}

var listItems = regexp.MustCompile(`\s*(?:,\s*and\b|,|;|\band\b)\s*`)

// assign puts a stretch into the field of a label, or is nil where that stretch can be no value.
func (s *situation) assign(l label, start, end int) *assignment {
	text, end, ok := s.valueAt(start, end)
	if !ok {
		return nil
	}
	a := &assignment{to: end, features: Features{fWrites: 1, fLabel: l.fit, fQuoted: flag(s.tokens[start].Quoted)}}
	action := step.Type
	if s.open.intent == choose || s.open.intent == check {
		action = step.Select
	}
	fields := l.fields
	if len(fields) > 1 {
		if a.steps = s.spread(l, text, action); a.steps != nil {
			return a
		}
		// The value may tell which of the fields is meant.
		if suited := slices.DeleteFunc(slices.Clone(fields), func(e *page.Element) bool { return suitability(e, text) <= 0 }); len(suited) > 0 {
			fields = suited
		}
	}
	// What is changed has a value already, unlike the spare rows beside it.
	if filled := slices.DeleteFunc(slices.Clone(fields), func(e *page.Element) bool { return e.Value == "" }); s.edits && len(filled) == 1 && filled[0].IsTwin(fields[0]) && filled[0].IsTypable() {
		fields = filled
	}
	fit := suitability(fields[0], text)
	if fields[0].Type == "select" && fit == partOfOption {
		text = fields[0].Options[slices.IndexFunc(fields[0].FoldedOptions(), func(option string) bool {
			return strings.Contains(option, " "+words.Fold(numeral(fields[0], text))+" ")
		})]
	}
	if a.features[fMisfits] = max(0, -fit); fields[0].Type == "select" {
		a.features[fOption] = max(0, fit)
	} else {
		a.features[fSuits] = max(0, fit)
	}
	// "Pick red" names no text field's content.
	if action == step.Select && find.KindOf(fields[0]) == find.Field && fit <= 0 {
		a.features[fMisfits] = 0.5
	}
	a.steps, a.rivals = s.writing(fields[0], action, text), stepsOn(fields[1:], action, text)
	return a
}

// spread gives several fields one value ("both fields"), a value each, or the parts of a person's name.
func (s *situation) spread(l label, text string, action step.Action) (steps []Proposal) {
	tokens := s.tokens[l.from:l.to]
	if len(tokens) == 0 {
		return personsName(l.fields, text)
	}
	if _, inner, isBracketed := strings.Cut(text, "["); isBracketed {
		text = strings.TrimSuffix(inner, "]")
	}
	isPlural := strings.HasSuffix(tokens[len(tokens)-1].Text, "s") && tokens[len(tokens)-1:].Prefix("kind.field", "kind.slider") > 0
	if items := listItems.Split(text, -1); isPlural && len(items) == len(l.fields) {
		for i, e := range slices.SortedFunc(slices.Values(l.fields), func(a, b *page.Element) int { return a.Index - b.Index }) {
			steps = append(steps, stepOn(e, action, items[i]))
		}
		return steps
	}
	if tokens.Prefix("several") > 0 {
		return stepsOn(l.fields, action, text)
	}
	return personsName(l.fields, text)
}

// writing is the steps that put a value into a field.
func (s *situation) writing(field *page.Element, action step.Action, text string) []Proposal {
	text = numeral(field, text)
	// Adding a line to a text keeps the text.
	if isProse(field) && field.Value != "" && s.open.verb.Prefix("verb.attach") > 0 && s.open.intent != enter {
		text = strings.TrimRight(field.Value, "\n") + "\n" + text
	}
	steps := []Proposal{stepOn(field, action, text)}
	if mover := s.moverOf(field); mover != nil {
		steps = append(steps, stepOn(mover, step.Click, ""))
	}
	return steps
}

// moverOf returns the button that carries a choice from one list box over to its partner, or nil.
func (s *situation) moverOf(list *page.Element) (mover *page.Element) {
	for _, e := range s.index.Elements[list.Index+1 : min(len(s.index.Elements), list.Index+12)] {
		name := append(words.Split(e.Title()), words.OfMarkup(e.Hint)...)
		switch {
		case !list.Is(protocol.Multiple):
			return nil
		case e.Is(protocol.Multiple):
			return mover
		case mover == nil && e.IsControl() && !e.IsField() && words.Class("transfer").Occurs(name) && !slices.Contains(name, "all") && !words.Class("commit.never").Occurs(name):
			mover = e
		}
	}
	return nil
}

func stepOn(e *page.Element, action step.Action, value string) Proposal {
	orType := action == step.Type && e.IsTypable()
	switch {
	case action == step.Check && !e.IsToggle():
		action = step.Click
	case action == step.Type && (e.Type == "select" || e.Is(protocol.Suggests) && !isSearchBox(e)):
		action = step.Select
	case action == step.Select && e.IsTypable() && !e.Is(protocol.Suggests):
		action = step.Type
	}
	return Proposal{Step: step.Step{Action: action, Target: step.Target{Ref: e.Ref}, Value: value}, Element: e, OrType: orType && action == step.Select}
}
