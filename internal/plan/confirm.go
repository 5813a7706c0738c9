package plan

import (
	"slices"
	"strings"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

// confirmation answers the page that asks whether the step before was meant.
func (s *situation) confirmation() Decision {
	asks := slices.ContainsFunc(s.index.Elements, func(e *page.Element) bool {
		return !e.IsControl() && len(e.Name) < 400 && words.Class("asking").Occurs(words.Split(e.Name))
	})
	var buttons []*page.Element
	for _, e := range s.index.Elements {
		inDialog := e.Within("dialog", "alertdialog") != nil
		isOld := s.pressed != nil && (e.Ref == s.pressed.Ref || e.IsTwin(s.pressed) && !inDialog && (s.pressed.Is(protocol.Submits) || !e.Is(protocol.Submits)))
		if !isButton(e) || isOld || e.Is(protocol.Hidden) || !asks && !inDialog && !s.isAllThatIsLeft(e) || inDialog && s.hasFieldIn(e.Within("dialog", "alertdialog")) {
			continue
		}
		isNamed := s.pressed != nil && words.Fold(e.Title()) == words.Fold(s.pressed.Title()) || slices.ContainsFunc(s.mentions, func(m find.Mention) bool { return m.Element == e && s.namesVerb(m) })
		isYes := words.Class("confirming").Prefix(words.Split(e.Title())) > 0
		if isNamed && (inDialog || e.Is(protocol.Submits)) || isYes && (asks || s.isAskingIn(e.Within("dialog", "alertdialog"))) {
			buttons = append(buttons, e)
		}
	}
	if len(buttons) != 1 {
		return Decision{Met: len(buttons) == 0, Tied: len(buttons) > 1, Proposals: stepsOn(buttons, step.Click, "")}
	}
	return sure(stepOn(buttons[0], step.Click, ""))
}

// isAllThatIsLeft reports whether a link has led to a form that needs only to be sent.
func (s *situation) isAllThatIsLeft(button *page.Element) bool {
	return s.pressed != nil && s.pressed.Role == "link" && !isWeighty(s.pressed) && s.pressed.Origin != button.Origin && button.Is(protocol.Submits) &&
		!slices.ContainsFunc(s.index.Elements, func(e *page.Element) bool { return e.IsTypable() && formOf(e) == formOf(button) })
}

func (s *situation) hasFieldIn(dialog *page.Scope) bool {
	return slices.ContainsFunc(s.index.Elements, func(e *page.Element) bool { return e.IsTypable() && e.Within("dialog", "alertdialog") == dialog })
}

// isAskingIn reports whether a dialog puts a question, or repeats the goal's verb.
func (s *situation) isAskingIn(dialog *page.Scope) bool {
	isIn := func(e *page.Element) bool { return e.Within("dialog", "alertdialog") == dialog }
	return slices.ContainsFunc(s.index.Elements, func(e *page.Element) bool { return isIn(e) && strings.Contains(e.Name, "?") }) ||
		slices.ContainsFunc(s.mentions, func(m find.Mention) bool { return isIn(m.Element) && s.namesVerb(m) })
}
