package plan

import (
	"slices"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

// propose turns a search into steps of one action.
func propose(result find.Result, action step.Action, value string) Decision {
	decision := Decision{Sure: result.Verdict == find.Sure, Tied: result.Verdict == find.Tied}
	for _, match := range result.Matches {
		if decision.Sure && len(decision.Proposals) == 0 || match.Probability > 0.02 && (match.IsControl() || decision.Tied) {
			decision.add(stepOn(match.Element, action, value))
		}
	}
	return decision
}

// pressing proposes the action that the verb stands for, and what follows from it.
func (s *situation) pressing(result find.Result) Decision {
	action, _ := s.action()
	if best := result.Best(); best != nil && best.Role == "menuitem" && (s.open.isOnTheWay || best.Is(protocol.Collapsed) && len(s.goals) > 1 && best.Within("menubar") == nil) {
		action = step.Hover
	}
	return propose(result, action, "").followedBy(s.afterAct()...)
}

func (s *situation) action() (step.Action, find.Kind) {
	switch s.open.intent {
	case uncheck:
		return step.Uncheck, find.Toggle
	case check, choose, named:
		return step.Check, find.Any &^ find.Valued
	}
	return step.Click, find.Any
}

// target reads the whole goal as the description of one element.
func (s *situation) target() Decision {
	_, kinds := s.action()
	text := slices.Concat(s.open.verb, s.open.body).String()
	result := s.lookFor(text, kinds, true)
	// "Click Edit" after "find Ada", on a page of many rows.
	if result.Verdict == find.Tied && len(s.subject) > 0 {
		if narrowed := s.search(text+" for "+s.subject.String(), kinds, false); narrowed.Verdict == find.Sure {
			result = narrowed
		}
	}
	if result.Verdict < find.Tied {
		return s.pressing(result)
	}
	// In "Home and Garden", two links that each explain one word are two targets.
	if items := parts(s.open.body); len(items) > 1 {
		first, second := s.search(items[0].String(), kinds, false), s.search(items[1].String(), kinds, false)
		if first.Verdict == find.Sure && second.Verdict == find.Sure && first.Best() != second.Best() && first.Best().IsControl() && second.Best().IsControl() {
			return Decision{}
		}
	}
	if !s.isMeant(result.Matches[0]) {
		result.Verdict = find.Unsure
	}
	return s.pressing(result)
}

// isMeant holds a match to more than a search does, since nobody looks at it before it is clicked.
func (s *situation) isMeant(match *find.Match) bool {
	// Text is clicked only when the user says so: a heading that reads "Save" saves nothing.
	if !match.IsControl() || match.IsField() && len(s.open.body) > 3 && s.open.verb.Prefix("verb.point") == 0 {
		return s.open.intent == click && !match.IsField()
	}
	// A menu's name is the way to a command, not the command.
	if match.Is(protocol.Collapsed|protocol.Expanded) && s.open.intent == named && s.body > 0 {
		return false
	}
	// A box that merely mentions an option among others is not that option.
	if match.Role == "clickable" && s.open.intent == choose && match.Fit() < 0.9 || match.IsField() && s.open.intent == visit {
		return false
	}
	at := slices.IndexFunc(s.mentions, func(m find.Mention) bool { return m.Element == match.Element })
	isOutcome := (s.open.intent == named || s.open.intent == submit) && s.body > 0 && s.wantsOutcome()
	if s.open.intent == click || s.ordinalAt() >= 0 && !s.wantsOutcome() {
		return true
	}
	// A match by meaning alone may stand for a verb, but not for a name or a position.
	if at < 0 {
		return s.ordinalAt() < 0 && !s.hasDue(func(i int) bool { return s.marks[i].isName && s.body > 0 && isOutcome }) || !isOutcome
	}
	m := s.mentions[at]
	around := s.withRow(m, !m.Is(protocol.Expanded) && (m.HasTwin || m.Role != "link" || isOutcome))
	if isOutcome && isWeighty(m.Element) && s.ownShare(m) < 1 && slices.Contains(s.isKnown[s.body:], true) {
		return false
	}
	// "Delete Dune" is not done by opening Dune, nor by the Delete of a row that has only part of that name.
	return (!isOutcome || s.namesVerb(m)) && !s.hasDue(func(i int) bool {
		return (s.marks[i].isName || isOutcome && s.ordinalAt() < 0) && !s.covers(around, i) && words.Ordinal(s.tokens[i].Text) == 0
	})
}

// namedControl takes a goal such as "change password" for a button or link, if that is what one is called.
func (s *situation) namedControl() Decision {
	result := s.search("the "+s.open.text(), find.Button|find.Link, true)
	if result.Verdict >= find.Tied && s.hasDue(func(i int) bool {
		return s.marks[i].part == detail && !words.Among(s.wordsOf(i)[0], words.Analyse(words.Split(result.Best().Title())))
	}) {
		result.Verdict = find.Unsure
	}
	return propose(result, step.Click, "")
}

func (s *situation) byQuotedName() Decision {
	if result := s.search("the "+s.open.quotedName(), find.Any&^find.Valued, false); result.Verdict == find.Sure && result.Best().Title() == s.open.quotedName() && len(s.open.scope) == 0 {
		return propose(result, step.Click, "")
	}
	return Decision{}
}

// literal is sure only of a control that has the goal's very words as its name.
func (s *situation) literal() Decision {
	_, kinds := s.action()
	for _, text := range []string{s.open.text(), s.open.body.String()} {
		result := s.search(text, kinds, false)
		if result.IsLiteral() && result.Verdict == find.Sure && result.Best().IsControl() && !s.hasDue(func(i int) bool { return i >= s.scope }) {
			return s.pressing(result)
		}
		if s.open.intent == named || s.open.intent == submit {
			break
		}
	}
	return Decision{}
}

// literalChoice is literal for a box, option or button. A row's link is meant only if the row has no box.
func (s *situation) literalChoice() Decision {
	if decision := s.literal(); decision.Sure && decision.target().Role != "link" && !(s.edits && decision.target().IsToggle()) {
		return decision
	}
	return Decision{}
}

// merged undoes a cut through a name, such as "Save and continue".
func (s *situation) merged() Decision {
	if len(s.goals) < 2 || len(s.open.verb) == 0 || s.goals[1].sending != neverSends {
		return Decision{}
	}
	next := slices.Concat(s.goals[1].verb, s.goals[1].body)
	if len(next) == 0 || next[0].Start <= s.open.verb[0].Start {
		return Decision{}
	}
	open := s.open
	open.body = slices.Concat(open.body, step.Tokenize("and"), next)
	if open.intent == named || open.intent == submit {
		open.verb, open.body = nil, slices.Concat(open.verb, open.body)
	}
	return s.situate(open).literal().merging()
}

func (s *situation) key() Decision {
	name := slices.DeleteFunc(slices.Clone(s.open.body), func(t step.Token) bool { return t.Text == "the" || t.Text == "key" }).String()
	if _, err := page.ParseKey(name); err != nil || s.open.verb.Prefix("verb.key") == 0 || len(name) == 1 {
		return Decision{}
	}
	return sure(Proposal{Step: step.Step{Action: step.Press, Value: name}})
}

func (s *situation) focus() Decision {
	if s.open.verb.Prefix("verb.focus") == 0 {
		return Decision{}
	}
	return propose(s.lookFor(s.open.body.String(), find.Valued, true), step.Click, "")
}

// fold meets "expand the section" where the page has only one that is folded.
func (s *situation) fold() Decision {
	if s.open.verb.Prefix("verb.unfold") == 0 || s.hasDue(func(int) bool { return true }) {
		return Decision{}
	}
	folded := slices.DeleteFunc(slices.Clone(s.index.Elements), func(e *page.Element) bool { return !e.Is(protocol.Collapsed) })
	return Decision{Proposals: stepsOn(folded[:min(len(folded), maxProposals)], step.Click, ""), Sure: len(folded) == 1, Tied: len(folded) > 1}
}

func (s *situation) command() Decision {
	parsed, ok := step.Parse(s.open.text())
	if !ok {
		return Decision{}
	}
	// Of text, "highlight" means what dragging the mouse over it does.
	if parsed.Action == step.Highlight && words.Class("textual").Occurs(words.Split(parsed.Target.Words)) {
		parsed.Action = step.SelectText
	}
	return sure(Proposal{Step: parsed.Step})
}
