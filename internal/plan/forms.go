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
			if isButton(e) && (e.Is(protocol.Submits) || e == own.target() || formOf(e) == nil && s.goals[1].intent == click && s.open.intent != search && len(s.twinsOf(e)) == 1) {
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
