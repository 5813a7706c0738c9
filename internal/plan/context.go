package plan

import (
	"slices"
	"sync"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

// progress is how far the pursuit of one goal over several pages has come.
type progress struct {
	// trail has the words of the goal that links followed so far have accounted for.
	trail []words.Word
	// tried names the moves made, so that none is made twice.
	tried []string
	// acted is set once the control that the verb names was pressed, to bring up its form.
	acted bool
	// query is set while the page shows the results of a search for it.
	query []words.Word
	// guesses counts the links followed on a hunch.
	guesses int
}

func (p progress) after(move string) progress {
	p.tried = append(slices.Clip(p.tried), move)
	return p
}

// situation is one goal on one page.
type situation struct {
	*grounding
	*wording
	open goal
	// given are the words that the way here, or the page as a whole, accounts for.
	given []words.Word
	// isKnown says the same of each token, and isDue that a token is neither known nor idle.
	isKnown, isDue []bool
	// lone are the mentions that have no twin.
	mentions, lone []find.Mention
	isDirty        func() bool
}

func (g *grounding) situate(open goal) *situation {
	s := &situation{grounding: g, wording: newWording(open), open: open}
	s.mentions = g.index.Mentions(s.words, s.opensForm)
	s.lone = slices.DeleteFunc(slices.Clone(s.mentions), func(m find.Mention) bool { return m.HasTwin })
	s.isDirty = sync.OnceValue(s.hasUnsavedInput)
	// "Under the name Ada, book a table" opens with a value, not a place.
	if s.creates && slices.ContainsFunc(s.mentions, func(m find.Mention) bool {
		return m.IsField() && len(open.scope) > 2 && s.covers(m.Own, s.scope+1+open.scope[1:].Prefix("determiner"))
	}) {
		open.body, open.scope = slices.Concat(open.body, step.Tokenize(","), open.scope[1:]), nil
		return g.situate(open)
	}
	// The results of a search repeat the query in their heading, whether or not they hold it.
	s.given = slices.DeleteFunc(identity(g.index.Snapshot), func(word words.Word) bool { return words.Among(word, open.query) || words.Among(word, g.searchedFor) })
	// A name from the way here holds only while the page still shows it.
	for _, word := range slices.Concat(open.trail, g.route) {
		if !s.isNamePart(word) || open.acted || s.isShown(word) {
			s.given = append(s.given, word)
		}
	}
	matches := make([]float64, len(s.words))
	for i, word := range s.words {
		matches[i] = flag(words.Among(word, s.given))
	}
	s.isKnown, s.isDue = make([]bool, len(s.tokens)), make([]bool, len(s.tokens))
	for i := range s.tokens {
		s.isKnown[i] = s.covers(matches, i)
	}
	for i, m := range s.marks {
		// Half a name is not known: "Dune" in the title does not make this the page of "Dune Messiah".
		if from, to := s.nameRun(i); m.isName && s.isKnown[i] {
			for other := from; other < to; other++ {
				s.isKnown[i] = s.isKnown[i] && (s.marks[other].isFiller || s.covers(matches, other))
			}
		}
		s.isDue[i] = !m.isFiller && !s.isKnown[i] && m.part != action && (!m.isSoft || s.isPlace(i))
	}
	return s
}

func (s *situation) isShown(word words.Word) bool {
	at := slices.Index(s.words, word)
	return at >= 0 && slices.ContainsFunc(s.mentions, func(m find.Mention) bool { return m.Own[at] >= words.Alike && !m.Is(protocol.Hidden) }) ||
		slices.ContainsFunc(s.index.Elements, func(e *page.Element) bool {
			return e.Value != "" && !isSearchBox(e) && slices.Contains(words.Split(e.Value), word.Text)
		})
}

// isPlace reports whether a word names a section of the site, so that "the loan Dune" is not taken for the book.
func (s *situation) isPlace(token int) bool {
	return s.marks[token].part == subject && s.tokens[token:].Prefix("generic") == 0 && slices.ContainsFunc(s.mentions, func(m find.Mention) bool {
		return m.Role == "link" && m.Whole >= words.Alike && s.covers(m.Own, token) && !m.Is(protocol.Hidden) && !slices.Contains(s.open.tried, s.signature(m.Element))
	})
}

// identity is what a page says that it is about: its title, its leading headings and the name of an open dialog.
func identity(snapshot *page.Snapshot) []words.Word {
	text, shapes := snapshot.Title, map[int]int{}
	var headings []*page.Element
	for _, e := range snapshot.Elements {
		if e.Role == "tab" && e.Is(protocol.Selected) {
			text += " | " + e.Name
		}
		if e.Role == "heading" && !e.Is(protocol.Hidden) && e.Within("navigation", "complementary", "contentinfo") == nil {
			headings = append(headings, e)
			shapes[e.Shape]++
		}
	}
	for i, heading := range headings {
		// One of several like headings names a card, not the page.
		if shapes[heading.Shape] == 1 && (i < 2 || heading.Within("dialog") != nil) {
			text += " | " + words.Clip(heading.Name, 120)
		}
	}
	return words.Analyse(words.Split(text))
}

// signature is equal for controls that lead to the same place, also after the page is loaded again.
func (g *grounding) signature(e *page.Element) string {
	if e.Href != "" && e.Href[len(e.Href)-1] != '#' {
		return e.Href
	}
	if len(g.twinsOf(e)) > 1 {
		return e.Origin + " " + e.Brief() + g.index.Context(e)
	}
	return e.Origin + " " + e.Brief()
}

// hasDue reports whether any token for which a test holds is still to be accounted for.
func (s *situation) hasDue(test func(token int) bool) bool {
	for i, isDue := range s.isDue {
		if isDue && test(i) {
			return true
		}
	}
	return false
}

// lookFor searches for words of the goal within its scope. What the page as a whole accounts for need not be found again.
func (s *situation) lookFor(text string, kinds find.Kind, byMeaning bool) find.Result {
	if len(s.open.scope) > 0 && (s.hasDue(func(i int) bool { return i >= s.scope }) || s.search(text, kinds, false).Verdict != find.Sure) {
		text += " " + s.open.scope.String()
	}
	result := s.search(text, kinds, false)
	if !(result.Verdict == find.Sure) && slices.Contains(s.isKnown, true) {
		if relaxed := s.index.ByWords(text, kinds, s.given...); relaxed.Verdict > result.Verdict {
			return relaxed
		}
	}
	if byMeaning {
		return s.search(text, kinds, true)
	}
	return result
}
