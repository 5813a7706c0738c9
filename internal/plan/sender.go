package plan

import (
	"cmp"
	"slices"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

// sender finds the button that sends a field's form, or with no field the page's only form.
func (s *situation) sender(field *page.Element) Decision {
	var best []*page.Element
	top := 0.0
	for _, e := range s.index.Elements {
		isInForm := field == nil && e.Is(protocol.Submits) && e.Within("search") == nil || field != nil && formOf(e) == formOf(field)
		if !isInForm || !isButton(e) || e.Is(protocol.Hidden) {
			continue
		}
		merit := s.senderMerit(e, field)
		if merit > top {
			top, best = merit, nil
		}
		if merit == top && merit > 0 {
			best = append(best, e)
		}
	}
	// Each row may have its own button, and a long form one at each end.
	if len(best) > 1 && field != nil && best[0].IsTwin(best[1]) {
		after := slices.IndexFunc(best, func(e *page.Element) bool { return e.Index > field.Index })
		best = best[cmp.Or(after+1, len(best))-1:][:1]
	}
	return Decision{Proposals: stepsOn(best, step.Click, ""), Sure: len(best) == 1, Tied: len(best) > 1}
}

// senderMerit is 0 for a button that the goal cannot mean.
func (s *situation) senderMerit(button, field *page.Element) float64 {
	name := words.Split(button.Title())
	if len(name) == 0 {
		name = words.OfMarkup(button.Hint)
	}
	has := func(class words.Class) bool { return class.Occurs(name) }
	isNamed := slices.ContainsFunc(s.mentions, func(m find.Mention) bool { return m.Element == button && s.namesVerb(m) && m.Whole > 0.45 })
	saves := has("commit.save") || words.Means(name, "save") || button.Within("dialog") != nil && words.Class("confirming").Prefix(name) > 0
	isNamed = isNamed || s.creates && s.shareNamed(button) >= 0.5 && !isWeighty(button)
	switch {
	case has("commit.never") && !(isNamed && len(name) == 1), s.open.sending == onlySaves && !saves && !isNamed && !s.isOnlySubmit(button), s.open.sending == movesOn && !has("commit.onward"):
		return 0
	case !button.Is(protocol.Submits) && !isNamed && !saves && !has("commit.send") && !has("commit.onward") && !words.Means(name, "submit"):
		return 0
	case field != nil && formOf(field) == nil && s.open.intent == search && button.Index != field.Index+1 && !isNamed:
		return 0
	}
	return 4 + s.shareNamed(button) + 4*flag(button.Is(protocol.Submits)) + 2*flag(isNamed) + 1.5*flag(saves) + flag(has("commit.send")) - min(1, float64(len(name))/5)
}

func (s *situation) shareNamed(button *page.Element) float64 {
	if at := slices.IndexFunc(s.mentions, func(m find.Mention) bool { return m.Element == button }); at >= 0 {
		return s.mentions[at].Whole
	}
	return 0
}

// isOnlySubmit reports whether a button is all that a form has, where the planner itself opened that form to change something.
func (s *situation) isOnlySubmit(button *page.Element) bool {
	return s.hasTravelled && button.Is(protocol.Submits) && !words.Class("weighty").Occurs(words.Split(button.Title())) &&
		!slices.ContainsFunc(s.index.Elements, func(e *page.Element) bool {
			return e != button && e.Is(protocol.Submits) && formOf(e) == formOf(button)
		})
}

// formButton sends the form that was last filled, or the only one, when the goal asks for no more than that.
func (s *situation) formButton() Decision {
	if s.hasDue(func(int) bool { return true }) {
		return Decision{}
	}
	field := s.lastField()
	if s.open.intent != submit && (field == nil || !s.isUnsent || !s.creates && s.open.verb.Prefix("verb.apply") == 0) {
		return Decision{}
	}
	return s.sender(field)
}

// sendsByAnyName is formButton for a goal that gives the button a name which the page does not use.
func (s *situation) sendsByAnyName() Decision {
	field, name := s.lastField(), s.open.body[s.open.body.Prefix("determiner"):]
	if len(name) == 1 {
		name = step.Tokenize(name[0].Text)
	}
	length := name.Prefix("verb.submit", "commit.send", "commit.save", "entering")
	if field == nil || !s.isUnsent || length == 0 || length+name[length:].Prefix("kind.button") < len(name) {
		return Decision{}
	}
	s.open.sending = sends
	return s.sender(field)
}

func (s *situation) enterKey() Decision {
	if field := s.lastField(); field != nil && field.IsTypable() && field.Type != "textarea" {
		return sure(stepOn(field, step.Press, "Enter"))
	}
	return Decision{}
}
