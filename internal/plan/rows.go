package plan

import (
	"slices"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

// withRow adds to a control's own matches those of its row. Only a control that acts on its row can take a name from it.
func (s *situation) withRow(m find.Mention, withNames bool) []float64 {
	matches := m.Around()
	for _, k := range s.marks {
		for i := k.from; i < k.to; i++ {
			matches[i] = max(matches[i]*flag(withNames || !k.isName), m.Own[i])
		}
	}
	// "The fourth product" is the row of the fourth such button.
	if at := s.ordinalAt(); at >= 0 && m.HasTwin {
		if group, ok := s.hasPosition(m.Element, words.Ordinal(s.tokens[at].Text)); ok {
			for i := range matches {
				matches[i] = max(matches[i], flag(s.marks[at].from <= i && i < s.marks[s.pastCounted(at)-1].to))
			}
			for i, match := range group {
				matches[i] = max(matches[i], match)
			}
		}
	}
	return matches
}

// isSameRow reports whether two cells of a table open the same row.
func isSameRow(a, b *page.Element) bool {
	return a.Role == "clickable" && b.Role == a.Role && a.Name != "" && b.Name != "" && a.Within("table") != nil && a.Overlaps(b, 1)
}

// byRowName opens the row of a table that the goal names by a cell which is no link, such as its number.
func (s *situation) byRowName() Decision {
	var moves []Proposal
	for _, m := range s.mentions {
		table := m.Within("table", "grid")
		if m.IsControl() || table == nil || m.Whole < words.Alike || m.Is(protocol.Hidden) {
			continue
		}
		var f Features
		gained, left := s.describeGain(m, m.Own, &f)
		var link *page.Element
		for _, e := range s.index.Elements[max(0, m.Index-maxLabelTokens):min(len(s.index.Elements), m.Index+maxLabelTokens)] {
			if e.Role == "link" && e.Within("table", "grid") == table && e.Overlaps(m.Element, 1) && s.isHarmless(e) && !isEditLink(e) && (link == nil || len(e.Name) > len(link.Name)) {
				link = e
			}
		}
		if f[fName] == 0 || f[fSplits] > 0 || link == nil || slices.Contains(s.open.tried, s.signature(link)) {
			continue
		}
		move, next := stepOn(link, step.Click, ""), s.open
		if next.progress = s.advanced(link, gained, false); s.wantsOutcome() || len(left) > 0 {
			move.rest = []goal{next}
		}
		moves = append(moves, move)
	}
	return Decision{Proposals: moves[:min(len(moves), maxProposals)], Sure: len(moves) == 1 && s.open.intent != click && !s.open.acted && !s.hasUnsavedInput()}
}

// bySelection ticks the row that the goal names, for a button that acts on the ticked rows.
func (s *situation) bySelection() Decision {
	var boxes, buttons []*page.Element
	for _, m := range s.index.Mentions(s.words, func(e *page.Element) bool { return e.Role == "checkbox" }) {
		switch {
		case isButton(m.Element) && !m.HasTwin && s.namesVerb(m) && slices.Contains(words.Split(m.Title()), "selected"):
			buttons = append(buttons, m.Element)
		case m.Role != "checkbox":
		case m.Is(protocol.Checked):
			// The button would act on that row too.
			return Decision{}
		default:
			if row := s.withRow(m, true); slices.Contains(s.isDue, true) && !s.hasDue(func(i int) bool { return !s.covers(row, i) }) {
				boxes = append(boxes, m.Element)
			}
		}
	}
	if len(boxes) != 1 || len(buttons) != 1 || formOf(boxes[0]) != formOf(buttons[0]) {
		return Decision{}
	}
	return sure(stepOn(boxes[0], step.Check, "")).followedBy(goal{decided: new(stepOn(buttons[0], step.Click, ""))}, s.implied(onlyConfirms))
}

func isEditLink(e *page.Element) bool {
	name := words.Analyse(words.Split(e.Name))
	return len(name) == 1 && slices.Contains(editWords, name[0])
}
