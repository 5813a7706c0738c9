package plan

import (
	"slices"
	"strings"

	"errand/internal/find"
	"errand/internal/guard"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

// candidate is a control, weighed as the goal's next click.
type candidate struct {
	*situation
	control find.Mention
	f       Features
	// gained are the due tokens that it accounts for, and left the others.
	gained, left []int
	// isVerb is set where it is named by the goal's verb, and opens where it is the page's word for that, such as Edit.
	isVerb, opens, harmless bool
}

// move describes a click on a control. It reports false for one that would not be safe, or would bring the goal no closer.
func (s *situation) move(m find.Mention) (Proposal, bool) {
	if !m.IsControl() || m.IsField() || m.IsToggle() || m.Is(protocol.Disabled) || len(s.open.tried) > 0 && slices.Contains(s.open.tried, s.signature(m.Element)) {
		return Proposal{}, false
	}
	c := candidate{situation: s, control: m, harmless: s.isHarmless(m.Element)}
	c.isVerb = s.wantsOutcome() && s.namesVerb(m) && s.open.intent != choose
	c.opens = s.opensForm(m.Element) && !s.open.acted
	acts := c.isVerb || c.opens
	c.f[fVerb], c.f[fWhole], c.f[fAside] = flag(acts), max(m.Whole, s.ownShare(m)), flag(m.Within("contentinfo") != nil)
	c.gained, c.left = s.describeGain(m, c.matches(), &c.f)

	p := stepOn(m.Element, step.Click, "")
	if c.completes() {
		c.f[fCompletes] = 1
		p.Features, p.rest, p.progress = c.f, s.afterAct(), s.advanced(m.Element, c.gained, false)
		return p, c.meansNoMore()
	}
	leaves := m.Href != "" && !strings.Contains(m.Href, "#")
	if acts && !c.mayOpenForm() || !acts && !c.mayLeadOn() || leaves && s.isDirty() {
		return p, false
	}
	if acts {
		c.discountOpener()
	}
	if acts && c.isSubmenu() {
		p.Step.Action = step.Hover
	}
	next := s.open
	next.progress = s.advanced(m.Element, c.gained, acts)
	p.Features, p.rest, p.progress = c.f, []goal{next}, next.progress
	return p, true
}

// matches is how well the control accounts for each word, with its row where that belongs to it.
func (c *candidate) matches() []float64 {
	m, acts, isWhole := c.control, c.f[fVerb] == 1, c.f[fWhole] >= words.Alike
	isCell := (m.Role == "clickable" || m.Role == "link" && isWhole) && m.Name != "" && m.Within("table") != nil && c.hasDue(func(i int) bool { return c.covers(m.Own, i) })
	switch {
	case isCell, acts && (m.HasTwin || !m.Is(protocol.Collapsed)):
		return c.withRow(m, true)
	case m.HasTwin && c.ordinalAt() >= 0, isWhole && (m.HasTwin || !c.wantsOutcome()):
		return c.withRow(m, acts || m.HasTwin && m.Role != "link")
	}
	return m.Own
}

func (c *candidate) isSubmenu() bool {
	return c.control.Role == "menuitem" && c.control.Is(protocol.Collapsed|protocol.Expanded)
}

// completes reports whether the click is all that the goal still needs.
func (c *candidate) completes() bool {
	if len(c.left) > 0 || c.f[fSplits] > 0 || len(c.gained) == 0 && !c.isVerb {
		return false
	}
	hasValues := slices.ContainsFunc(c.marks, func(k mark) bool { return k.part > action })
	switch {
	case !c.wantsOutcome(), c.opens && !hasValues:
		return true
	case c.open.intent == choose && c.control.Whole >= words.Alike:
		return true
	case c.open.acted && c.control.Role == "menuitem" && !c.isSubmenu():
		return true
	}
	return c.isVerb && !(hasValues && (c.edits || c.creates)) && !c.control.Is(protocol.Collapsed|protocol.Expanded)
}

// meansNoMore reports whether the control's name adds nothing to the goal: "remove it" is not "Delete profile".
func (c *candidate) meansNoMore() bool {
	return c.f[fWhole] >= words.Alike || c.harmless && c.f[fVerb] == 0 || !isWeighty(c.control.Element) && c.f[fWhole] > 0.45
}

// lacksSubject reports whether the thing to act on is yet to be reached.
func (c *candidate) lacksSubject() bool {
	return slices.ContainsFunc(c.left, func(i int) bool {
		return c.marks[i].part == subject && (c.marks[i].isName || isOrdinal(c.tokens[i]) || !c.harmless || c.opens && !c.creates && c.isLinked(i))
	})
}

// mayOpenForm reports whether a control that the verb names only brings up the form that takes the rest of the goal.
func (c *candidate) mayOpenForm() bool {
	m := c.control
	isPage := m.Role == "link" && m.Href != "" && !strings.HasSuffix(m.Href, "#")
	switch {
	case !c.harmless && (m.Is(protocol.Submits) || isWeighty(m.Element)) && (!c.opens || c.creates):
		return false
	case c.creates && c.endsForm(m.Element), c.open.acted && len(c.gained) == 0:
		return false
	case c.attaches && !c.opens && (c.f[fDetail] == 0 || isPage):
		// "Add user" would make one, and not add one to a group.
		return false
	case m.HasTwin && (len(c.gained) == 0 || c.creates) && c.f[fPlace]+c.f[fName] == 0 && !c.isLoneDestination(m):
		return false
	}
	// What a new thing is for may be a field of its form.
	return !c.lacksSubject() || c.creates && c.harmless || c.isSubmenu()
}

// discountOpener ranks "Edit profile" low for a goal that is not about the profile.
func (c *candidate) discountOpener() {
	c.f[fVerb] -= 0.5 * flag(c.f[fWhole] < 0.6 && len(c.gained) == 0)
	c.f[fWhole] *= c.f[fWhole] * (1 - 0.3*flag(c.attaches && c.opens))
}

// mayLeadOn reports whether a control that only shares words with the goal may be followed.
func (c *candidate) mayLeadOn() bool {
	m := c.control
	switch {
	case len(c.gained) == 0, m.Href == c.index.URL, m.Is(protocol.Selected | protocol.Expanded), c.open.acted && c.hasForm():
		return false
	case m.HasTwin && c.lacksSubject() && !c.isLoneDestination(m), c.open.intent == click && m.Role == "button" && !m.Is(protocol.Collapsed):
		// "Edit for Ada" is not approached by another row's Edit.
		return false
	case strings.HasPrefix(m.Href, "http") && guard.SiteOf(m.Href) != guard.SiteOf(m.Origin):
		return c.harmless && c.f[fName] == 1
	}
	return c.harmless || m.Role != "button" && c.f[fName] == 1 && !isWeighty(m.Element)
}
