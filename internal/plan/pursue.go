package plan

import (
	"cmp"
	"slices"
	"strings"

	"errand/internal/find"
	"errand/internal/guard"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

// tieMargin is how close two moves score when nothing tells them apart.
const tieMargin = 0.2

var (
	editWords   = words.Analyse([]string{"edit", "change", "update", "modify"})
	createWords = words.Analyse([]string{"add", "create", "write", "compose"})
)

// wantsOutcome reports whether the goal asks for something to happen, and not only for a place or a click.
func (s *situation) wantsOutcome() bool {
	return s.open.intent != click && s.open.intent != visit && s.open.verb.Prefix("verb.narrow") == 0
}

// namesVerb reports whether a control is named by the goal's verb.
func (s *situation) namesVerb(m find.Mention) bool {
	return s.body > 0 && s.covers(m.Own, 0) && (s.body == 1 || !s.words[0].InPhrase || s.covers(m.Own, 1))
}

// opensForm reports whether a control's name is the page's word for what the goal does: Edit for "change", New for "create".
func (s *situation) opensForm(e *page.Element) bool {
	if !e.IsControl() || e.IsField() || e.IsToggle() || len(e.Title()) > 50 || !s.wantsOutcome() {
		return false
	}
	name := words.Analyse(words.Split(cmp.Or(e.Title(), strings.Join(words.OfMarkup(e.Hint), " "))))
	if len(name) == 0 || len(name) > 5 {
		return false
	}
	if s.creates {
		return s.open.body.Prefix("indefinite") > 0 && (words.Among(name[0], createWords) || name[0].Text == "new") || words.Among(s.words[0], createWords) && words.Among(name[0], createWords)
	}
	isChange := s.edits || s.attaches || slices.Contains([]intent{enter, fill, check, uncheck, blank}, s.open.intent)
	return isChange && slices.Contains(editWords, name[0]) && (!e.Is(protocol.Submits) || name[0].Text == "edit")
}

// approach ranks the controls that account for more of the goal: the links that lead towards it, and the one that does it.
func (s *situation) approach() (decision Decision) {
	var moves []Proposal
	for _, m := range s.mentions {
		if move, ok := s.move(m); ok {
			moves = append(moves, move)
		}
	}
	slices.SortStableFunc(moves, func(a, b Proposal) int { return cmp.Compare(b.Features.score(), a.Features.score()) })
	for _, move := range moves {
		if len(decision.Proposals) < maxProposals && !slices.ContainsFunc(decision.Proposals, func(p Proposal) bool {
			return find.Equivalent(p.Element, move.Element) || isSameRow(p.Element, move.Element)
		}) {
			decision.add(move)
		}
	}
	if len(moves) == 0 || moves[0].Features.score() < (&Features{fNothing: 1}).score() {
		return decision
	}
	best := moves[0]
	// A wrong turn can be undone, but two things of one name cannot be told apart.
	decision.Tied = len(decision.Proposals) > 1 && decision.Proposals[1].Features.score() > best.Features.score()-tieMargin && best.Features[fName]+best.Features[fCompletes]*best.Features[fVerb] > 0
	decision.Sure = !decision.Tied
	return decision
}

// isLinked reports whether a link on the page has a word in its name.
func (s *situation) isLinked(token int) bool {
	return slices.ContainsFunc(s.mentions, func(m find.Mention) bool { return m.Role == "link" && s.covers(m.Own, token) })
}

// endsForm reports whether a button stands after fields, which it is likelier to send than to open.
func (s *situation) endsForm(e *page.Element) bool {
	return isButton(e) && e.Href == "" && slices.ContainsFunc(s.index.Elements[max(0, e.Index-6):e.Index], func(field *page.Element) bool {
		return (field.IsField() || field.IsToggle()) && !isSearchBox(field) && formOf(field) == formOf(e)
	})
}

// isHarmless also takes a button that is really a link.
func (s *situation) isHarmless(e *page.Element) bool {
	isLink := strings.HasPrefix(e.Href, "http") && !strings.HasSuffix(e.Href, "#") && !isWeighty(e)
	return isLink && e.Role == "button" || guard.IsHarmless(step.Step{Action: step.Click}, e, s.index.Snapshot)
}

// hasForm reports whether the page has something to fill in besides its search.
func (s *situation) hasForm() bool {
	return slices.ContainsFunc(s.index.Elements, func(e *page.Element) bool { return e.IsTypable() && !isSearchBox(e) && !e.Is(protocol.Hidden) })
}

// isLoneDestination reports whether all of a link's twins lead where it does.
func (s *situation) isLoneDestination(m find.Mention) bool {
	return !slices.ContainsFunc(s.twinsOf(m.Element), func(twin *page.Element) bool { return !find.Equivalent(twin, m.Element) })
}

// ownShare is how much of a name such as "Edit this page" or "View basket" is words of the goal, or says nothing more.
func (s *situation) ownShare(m find.Mention) (share float64) {
	if len(m.Title()) < 3 {
		return max(m.Whole, flag(s.opensForm(m.Element)))
	}
	for _, text := range []string{m.Name, m.Shown} {
		texts := words.Split(words.Clip(text, 120))
		name, matched, total := words.Analyse(texts), 0.0, 0.0
		for i, word := range name {
			isOwn := words.Among(word, s.words) || i == 0 && s.opensForm(m.Element)
			isIdle := words.Filler.Has(word.Text) || words.Class("generic").Has(word.Text) || len(word.Text) == 1 || i == 0 && words.Class("verb.visit").Has(word.Text) ||
				i > 0 && s.opensForm(m.Element) && words.Among(word, s.given)
			matched, total = matched+flag(isOwn), total+flag(isOwn || !isIdle)
		}
		share = max(share, matched/max(total, 1))
	}
	return share
}

func isWeighty(e *page.Element) bool {
	name := words.Split(e.Title())
	if len(name) == 0 {
		name = words.OfMarkup(e.Hint)
	}
	return len(name) <= 6 && (words.Class("weighty").Occurs(name) || words.Means(name, "delete"))
}

// describeGain sets the features that say which due words a control accounts for. It returns those tokens, and the ones left.
func (s *situation) describeGain(m find.Mention, matches []float64, f *Features) (gained, left []int) {
	lacksSubject := s.hasDue(func(i int) bool { return s.marks[i].part == subject && !s.covers(matches, i) })
	for i, k := range s.marks {
		isCovered := s.covers(matches, i)
		// Of several Add buttons, the one for what the page is about is meant.
		if f[fVerb] == 1 && s.isKnown[i] && k.part == subject && !k.isName && !k.isFiller && isCovered && (m.HasTwin || s.covers(m.Own, i)) {
			f[fPlace] = 1
		}
		if !s.isDue[i] && !(k.isSoft && !s.isKnown[i] && k.part == subject && isCovered && s.tokens[i:].Prefix("generic") == 0) {
			continue
		}
		if !isCovered {
			left = append(left, i)
			continue
		}
		gained = append(gained, i)
		switch {
		case k.part == detail:
			f[fDetail] = flag(!s.creates)
		case k.part == attribute && m.Role != "tab":
			f[fAttribute] = max(f[fAttribute], 1+flag(!lacksSubject)) - 2*flag(lacksSubject)
		case k.isName || i > s.body && s.isKnown[i-1] && !s.marks[i-1].isFiller:
			f[fName] = 1
			from, to := s.nameRun(i)
			for other := from; other < to; other++ {
				f[fSplits] = max(f[fSplits], flag(s.isDue[other] && !s.covers(matches, other)))
			}
		default:
			f[fPlace] = 1
		}
	}
	// Two words of a long title name a thing, in small letters too: "the gift vouchers issue".
	own := slices.DeleteFunc(slices.Clone(gained), func(i int) bool { return s.marks[i].part != subject || !s.covers(m.Own, i) })
	isTitle := f[fVerb] == 0 && f[fName] == 0 && f[fWhole] < words.Alike && (len(own) >= 2 || len(own) == 1 && m.Within("table") != nil && len(m.Name) > 20 && !lacksSubject)
	if isTitle {
		f[fName], f[fPlace] = 1, 0
	}
	f[fLeaves] = min(1, float64(len(slices.DeleteFunc(slices.Clone(left), func(i int) bool { return s.marks[i].part != subject })))/4)
	// A row or card is named by a part of its text, and a section of the site by all of it.
	if f[fName] == 1 && f[fVerb] == 0 && (isTitle || m.Role == "clickable" || s.open.query != nil || s.searchedFor != nil) {
		f[fWhole] = 0.5 + f[fWhole]/2
	}
	// A link that only sorts or filters this page is no other place.
	here, _, _ := strings.Cut(s.index.URL, "?")
	if f[fName] == 0 && (f[fWhole] < 0.45 || strings.HasPrefix(m.Href, here+"?") && m.Within("table", "grid") != nil && s.wanted() != nil && len(left) > 0) {
		f[fPlace] /= 2
	}
	return gained, left
}

// advanced is the progress after a click. A name is forgotten on leaving by the site's menu, as what follows is about something else.
func (s *situation) advanced(e *page.Element, gained []int, acted bool) progress {
	next := s.open.after(s.signature(e))
	next.acted, next.query, next.trail = acted, nil, nil
	keepsNames := e.Within("navigation", "banner", "contentinfo") == nil || acted
	for i, k := range s.marks {
		if slices.Contains(gained, i) && (k.part == subject || acted && k.part == detail) || s.isKnown[i] && k.part != action && (!k.isName || keepsNames && k.part == subject) {
			next.trail = append(next.trail, s.wordsOf(i)...)
		}
	}
	return next
}

// afterAct is what follows the click that the verb names: a confirmation, or a form that later goals fill.
func (s *situation) afterAct() []goal {
	if !s.wantsOutcome() || s.open.intent == choose || s.open.intent == check {
		return nil
	}
	return []goal{s.implied(onlyConfirms)}
}
