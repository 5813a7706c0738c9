package plan

import (
	"slices"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/step"
	"errand/internal/words"
)

// hasPosition counts an element among its twins. Where the goal names a group, they are counted within it, and its mention is returned.
func (s *situation) hasPosition(e *page.Element, position int) (group []float64, ok bool) {
	twins := s.twinsOf(e)
	for _, m := range slices.Backward(s.lone) {
		if m.Whole < words.Alike || m.Index > twins[len(twins)-1].Index || !s.hasDue(func(i int) bool { return s.marks[i].isName && s.marks[i].part == subject && s.covers(m.Own, i) }) {
			continue
		}
		after := s.index.Elements[m.Index+1:]
		if end := slices.IndexFunc(after, func(other *page.Element) bool { return other.Shape == m.Shape && other.Role == m.Role }); end >= 0 {
			after = after[:end]
		}
		group, twins = m.Own, slices.DeleteFunc(slices.Clone(twins), func(twin *page.Element) bool { return twin.Index <= m.Index || twin.Index > m.Index+len(after) })
		break
	}
	if position < 0 {
		position = len(twins)
	}
	return group, position > 0 && position <= len(twins) && twins[position-1] == e
}

// pastCounted steps over an ordinal and the noun that it counts.
func (s *situation) pastCounted(at int) int {
	isNoun := at+1 < s.scope && !s.marks[at+1].isName && !s.marks[at+1].isFiller && s.tokens[at+1:].Prefix("kind.field", "kind.toggle", "kind.button", "kind.tab", "kind.choice", "kind.box") == 0
	return at + 1 + int(flag(isNoun))
}

// nth finds the entry that an ordinal counts to. In "the third book", the noun only says what the page lists.
func (s *situation) nth() (result find.Result, gained []int) {
	at := s.ordinalAt()
	if at < 0 || s.isKnown[at] {
		return result, nil
	}
	gained = []int{at, at + 1}[:s.pastCounted(at)-at]
	if s.hasDue(func(i int) bool { return s.marks[i].part == subject && !slices.Contains(gained, i) }) {
		return result, nil
	}
	return s.search("the "+s.tokens[at].Text+" result", find.Link|find.Button, false), gained
}

// byRow takes an ordinal for the row of a repeated control, where the goal says which control.
func (s *situation) byRow() Decision {
	if at := s.ordinalAt(); at >= 0 && s.pastCounted(at) > at+1 {
		if decision := s.approach(); decision.Sure && decision.Proposals[0].Features[fCompletes] == 1 && len(s.twinsOf(decision.target())) > 1 {
			return decision
		}
	}
	return Decision{}
}

// byPosition opens the entry that an ordinal counts to, to act on it there.
func (s *situation) byPosition() Decision {
	result, gained := s.nth()
	if result.Verdict != find.Sure || isWeighty(result.Best()) || result.Best().Role == "button" || s.open.intent == click && len(gained) < 2 {
		return Decision{}
	}
	decision := propose(result, step.Click, "")
	decision.Proposals = decision.Proposals[:1]
	if s.wantsOutcome() {
		next := s.open
		next.progress = s.advanced(result.Best(), gained, false)
		return decision.followedBy(next)
	}
	return decision
}

func (s *situation) ordinalAt() int {
	for i := s.body; i < s.scope; i++ {
		if !s.tokens[i].Quoted && words.Ordinal(s.tokens[i].Text) != 0 && !slices.ContainsFunc(s.wordsOf(i), func(w words.Word) bool { return w.InPhrase }) {
			return i
		}
	}
	return -1
}
