package plan

import (
	"cmp"
	"slices"
	"strings"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

// sendKind says how far a goal's verb reaches past the filling of its form.
type sendKind int

const (
	neverSends sendKind = iota
	// onlyConfirms answers an "Are you sure?" that follows a click.
	onlyConfirms
	// onlySaves presses Save where there is one: "change my name" means that, and never Send or Pay.
	onlySaves
	// movesOn goes to the form's next page, for the values that found no field.
	movesOn
	sends
)

func isButton(e *page.Element) bool { return find.KindOf(e)&find.Button != 0 }

func formOf(e *page.Element) *page.Scope { return e.Within("form", "search") }

func (s *situation) implied(kind sendKind) goal {
	return goal{intent: s.open.intent, verb: s.open.verb, body: s.open.body, sending: kind}
}

// sending adds the submit that the goal implies. It reports false if the form is not the one that the goal is about.
func (s *situation) sending(r reading, goals []goal, isWhole bool) ([]goal, bool) {
	field, verb := r.assignments[0].steps[0].Element, s.open.verb
	isPursued := len(s.open.tried) > 0
	switch {
	case s.attaches && s.hasNamedButton(field):
		return append(goals, s.implied(sends)), isWhole
	case s.edits || s.attaches && (s.open.intent != enter || isPursued) || r.assignments[0].from < s.body:
		return append(s.repeating(r, goals), s.implied(onlySaves)), isWhole || !isPursued || s.open.acted
	case verb.Prefix("verb.detach") > 0:
		return append(goals, s.implied(onlySaves)), isWhole && !slices.ContainsFunc(r.assignments, func(a *assignment) bool { return !a.steps[0].Element.IsToggle() })
	case words.Means(words.Split(verb.String()), "delete"):
		return nil, false
	case s.open.intent == visit:
		// "Switch to the dark theme" sets something, and "show me flights to Lima" asks a form.
		kind := onlySaves
		if isSearchForm := s.search("search", find.Button, false); isSearchForm.Verdict == find.Sure && formOf(isSearchForm.Best()) == formOf(field) {
			kind = sends
		}
		isLabelled := slices.ContainsFunc(r.assignments, func(a *assignment) bool { return a.features[fLabel] > 0 })
		return append(goals, s.implied(kind)), isWhole && isLabelled && (len(r.assignments) > 1 || !field.IsTypable())
	case len(verb) == 0 || !s.creates && s.open.intent != named && s.open.intent != submit && s.open.intent != search:
		if isPursued {
			return append(goals, s.implied(onlySaves)), true
		}
		return append(goals, s.entering(field)...), true
	case !s.open.acted && !s.isFormFor(field, r):
		return nil, false
	case isWhole:
		return append(s.repeating(r, goals), s.implied(sends)), true
	}
	var now, later []goal
	for _, g := range s.repeating(r, goals) {
		if g.decided != nil {
			now = append(now, g)
		} else {
			later = append(later, goal{intent: fill, verb: verb, body: g.body, progress: progress{acted: true}, isDetail: true, isLeftOver: true})
		}
	}
	return slices.Concat(now, []goal{s.implied(movesOn)}, later, []goal{s.implied(sends)}), true
}

// entering is the submit that a last "enter 4711" implies at a prompt: a page with one line to fill and a plain Submit or OK.
func (s *situation) entering(field *page.Element) []goal {
	isPrompt := len(s.goals) == 1 && strings.EqualFold(s.open.verb.String(), "enter") && !isProse(field) && !slices.ContainsFunc(s.index.Elements, func(e *page.Element) bool {
		name := words.Split(e.Title())
		return e != field && (e.IsField() || e.IsToggle() || e.Role == "button" && (len(name) != 1 || !words.Class("commit.plain").Has(name[0])))
	})
	if !isPrompt || !s.sender(field).Sure {
		return nil
	}
	return []goal{s.implied(sends)}
}

// isFormFor reports whether a form does what the verb says, by its button or by its page's heading.
func (s *situation) isFormFor(field *page.Element, r reading) bool {
	if s.open.verb.Prefix("verb.narrow", "verb.apply") > 0 || s.says && isProse(field) {
		return true
	}
	isNamed := s.hasNamedButton(field)
	if s.open.intent == search {
		return isNamed && len(r.assignments) > 1
	}
	// A form that is still blank, and has the fields asked for, needs no other sign.
	isBlank := !slices.ContainsFunc(r.assignments, func(a *assignment) bool { return a.steps[0].Element.IsTypable() && a.steps[0].Element.Value != "" })
	hasOther := slices.ContainsFunc(s.mentions, func(m find.Mention) bool {
		return m.IsControl() && !m.IsField() && !m.IsToggle() && m.Whole >= words.Alike && s.namesVerb(m) && m.Href != s.index.URL
	})
	isLabelled := slices.ContainsFunc(r.assignments, func(a *assignment) bool { return a.features[fLabel] > 0.5 })
	isOnButton := slices.ContainsFunc(s.mentions, func(m find.Mention) bool {
		return isButton(m.Element) && formOf(m.Element) == formOf(field) && s.body < s.scope && s.covers(m.Own, s.body+s.open.body.Prefix("determiner", "indefinite")*int(flag(len(s.open.body) > 1)))
	})
	return isNamed || isOnButton && s.creates && isBlank || slices.Contains(s.isKnown[:s.body], true) && s.creates || s.creates && isBlank && !hasOther && isLabelled
}

// repeating gives "Confirm password" and the like the value of the field before them.
func (s *situation) repeating(r reading, goals []goal) []goal {
	for i := len(goals) - 1; i >= 0; i-- {
		p := goals[i].decided
		if p == nil || !p.Element.IsTypable() {
			continue
		}
		after := s.index.Elements[p.Element.Index+1:]
		if at := slices.IndexFunc(after, (*page.Element).IsField); at >= 0 {
			next := after[at]
			if name := words.Split(next.Title()); next.Type == p.Element.Type && formOf(next) == formOf(p.Element) && !next.IsTwin(p.Element) && words.Means(name, "confirm") && !r.writes(next) && (next.Is(protocol.Secret) || next.Type == "email") {
				goals = slices.Insert(goals, i+1, goal{decided: new(stepOn(next, step.Type, p.Step.Value))})
			}
		}
	}
	return goals
}

// send grounds an implied goal. It gives way to a later goal that fills the same form or sends it.
func (s *situation) send() Decision {
	// Two goals that fill one form send it once.
	if next := s.goals[min(1, len(s.goals)-1)]; len(s.goals) > 1 && s.open.sending == onlySaves && next.sending >= onlySaves {
		return Decision{Met: true}
	}
	field := s.lastField()
	own := Decision{}
	// A list that sends its own form has brought a new page.
	if field != nil && s.isUnsent && (field.Origin == s.field.Origin || field.Type != "select") {
		own = s.sender(field)
	}
	if len(s.goals) > 1 && s.goals[1].sending == neverSends && s.open.sending != movesOn {
		later := s.groundAlone(s.goals[1:])
		// A box to tick or a text to type belongs to the thing being made, and may be behind a tab.
		isMaking := s.edits || s.creates && s.open.verb.Prefix("entering") == 0
		if !later.Found() && isMaking && own.Found() && slices.Contains([]intent{check, uncheck, enter}, s.goals[1].intent) {
			return later.followedBy(s.open).merging()
		}
		if e := later.target(); later.Sure && e != nil && (field == nil || !s.isUnsent || formOf(e) == formOf(field)) {
			if (e.IsField() || e.IsToggle()) && !isSearchBox(e) && s.open.intent != search {
				s.open.sending = max(s.open.sending, sends*sendKind(flag(s.creates)))
				return later.followedBy(s.open).merging()
			}
			if isButton(e) && (e.Is(protocol.Submits) || e == own.target() || formOf(e) == nil && s.goals[1].intent == click && s.open.intent != search && len(s.index.Twins(e)) == 1) {
				return Decision{Met: true}
			}
		}
	}
	switch {
	case own.Found() && s.open.sending > onlyConfirms:
		return own
	case s.open.sending == onlyConfirms:
		return s.confirmation()
	case s.open.sending == sends && field != nil && s.isUnsent && (field.IsTypable() || s.open.verb.Prefix("verb.narrow") == 0):
		return s.enterKey()
	}
	return Decision{Met: true}
}

func (g *grounding) lastField() *page.Element {
	if g.field == nil {
		return nil
	}
	return g.index.Successor(g.field)
}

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
