package plan

import (
	"cmp"
	"slices"
	"strconv"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/step"
	"errand/internal/words"
)

// toggles reads stretches as boxes to tick or clear.
func (s *situation) toggles() (all []*assignment) {
	isOff := s.open.intent == uncheck || s.open.verb.Prefix("verb.detach") > 0
	add := func(from, to int, e *page.Element, isOff bool, fit float64) {
		action := map[bool]step.Action{false: step.Check, true: step.Uncheck}[isOff]
		all = append(all, &assignment{from: from, to: to, steps: []Proposal{stepOn(e, action, "")}, features: Features{fWrites: 1, fLabel: fit}})
	}
	for from, to := range s.spansNaming(find.Toggle) {
		result := s.lookFor("the "+s.tokens[from:to].String(), find.Toggle, false)
		if result.Verdict != find.Sure || !s.isAbout(result.Best(), from, to) {
			continue
		}
		link, _ := s.linkAfter(to)
		switch answer := s.tokens[to+link : s.scope]; {
		case answer.Prefix("answer.yes", "answer.no") > 0 && (len(answer) == 1 || s.marks[to+link+1].isFiller) && (link > 0 || len(answer) == 1 || s.marks[to+1].isBreak):
			add(from, to+link+1, result.Best(), answer.Prefix("answer.no") > 0, 1)
		case from > s.body && s.tokens[from-1].Text == "no":
			add(from-1, to, result.Best(), true, 1)
		default:
			add(from, to, result.Best(), isOff, result.Matches[0].Fit()-0.3)
		}
	}
	// "Deactivate" and "inactive" clear the box called Active.
	for i := range s.scope {
		if own := s.wordsOf(i); len(own) == 1 && !s.marks[i].isName && (i >= s.body || s.open.intent == named) {
			for _, e := range s.index.Elements {
				if name := words.Split(e.Title()); e.IsToggle() && len(name) > 0 && len(name) <= 2 {
					if isRelated, isOpposed := words.Derived(own[0].Text, name[len(name)-1]); isRelated {
						add(i, i+1, e, isOpposed != (isOff && i >= s.body), 0.6)
					}
				}
			}
		}
	}
	return all
}

// isAbout reports whether a stretch names a toggle itself. A row's checkbox bears the row's name, but only "tick" or "select" can mean it.
func (s *situation) isAbout(toggle *page.Element, from, to int) bool {
	if s.open.intent == check || s.open.intent == uncheck || s.open.intent == choose {
		return true
	}
	return slices.Contains(s.isDue[from:to], true) && slices.ContainsFunc(s.mentions, func(m find.Mention) bool {
		return m.Element == toggle && m.Whole >= 0.4 && slices.ContainsFunc(m.Own[s.marks[from].from:s.marks[to-1].to], func(match float64) bool { return match >= words.Alike })
	}) && !(toggle.Within("table", "grid") != nil && !slices.ContainsFunc(s.marks[from:to], func(m mark) bool { return !m.isName && !m.isFiller }))
}

// stars reads "4 stars" as a click on the fourth of a row of star icons.
func (s *situation) stars() (all []*assignment) {
	icons := slices.DeleteFunc(slices.Clone(s.index.Elements), func(e *page.Element) bool {
		return !e.IsControl() || e.IsField() || len([]rune(e.Name)) > 1 || !words.Class("star").Occurs(words.OfMarkup(e.Hint)) && e.Name != "★" && e.Name != "☆"
	})
	for i := s.body; i < s.scope-1 && len(icons) >= 3 && icons[len(icons)-1].Index-icons[0].Index == len(icons)-1; i++ {
		count, _ := strconv.Atoi(cmp.Or(words.Number(s.tokens[i].Text), s.tokens[i].Text))
		if count >= 1 && count <= len(icons) && s.tokens[i+1:].Prefix("star") > 0 {
			slices.SortFunc(icons, func(a, b *page.Element) int { return a.Box[0] - b.Box[0] })
			all = append(all, &assignment{from: i, to: i + 2, steps: stepsOn(icons[count-1:count], step.Click, ""), features: Features{fWrites: 1, fLabel: 1, fOption: 1}})
		}
	}
	return all
}
