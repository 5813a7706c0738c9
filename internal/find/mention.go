package find

import (
	"context"
	"slices"

	"errand/internal/page"
	"errand/internal/words"
)

const maxCells = 12

// Mention is an element whose name shares words with a text.
type Mention struct {
	*page.Element
	// Own is how well the element's names match each word of the text.
	Own []float64
	// Whole is how much of its name the text covers.
	Whole   float64
	HasTwin bool

	search *search
}

// Mentions lists the elements that any words of a text may name. Unlike a search, it leaves the rest of the text alone.
// Elements for which also holds are listed whatever their words.
func (x *Index) Mentions(text []words.Word, also func(*page.Element) bool) (mentions []Mention) {
	q := &query{}
	for _, word := range text {
		q.terms = append(q.terms, term{Word: word, weight: 1})
	}
	s := newSearch(x, q)
	for i := range x.entries {
		e := &x.entries[i]
		m := Mention{Element: e.Element, Own: s.own[i], HasTwin: e.hasTwin, search: s}
		for _, name := range e.names {
			m.Whole = max(m.Whole, s.wholeness(name, isAnywhere))
		}
		// An icon or a bare field has only its markup for a name.
		if e.IsField() {
			m.Own = s.gather(slices.Clone(m.Own), x.cluesOf(e))
		} else if m.Own == nil && len([]rune(e.Title())) < 3 {
			m.Own, m.Whole = s.gather(nil, x.cluesOf(e)), clueTrust
		}
		if m.Own == nil && also(e.Element) {
			m.Own, m.Whole = make([]float64, len(text)), 0
		}
		if m.Own != nil {
			mentions = append(mentions, m)
		}
	}
	return mentions
}

// Around is how well the element's row, heading and containers match each word of the text.
func (m Mention) Around() []float64 {
	e := m.search.entries[m.Index]
	if m.HasTwin {
		return raise(make([]float64, len(m.Own)), m.search.around(&e, m.search.Row(m.Element, m.IsTwin)), 1)
	}
	// With no twin to end it, a row would take in the page. So it is what stands level, or shares a small card.
	card := m.search.LoneRow(m.Element)
	table := m.Within("table", "grid")
	row := slices.DeleteFunc(slices.Clone(m.search.Elements[max(0, m.Index-maxCells):min(len(m.search.Elements), m.Index+maxCells)]), func(other *page.Element) bool {
		if table != nil {
			return other.Within("table", "grid") != table || !other.Overlaps(m.Element, 1)
		}
		return !slices.Contains(card, other) || len(card) > maxCells || other.Role == "link" && other.Shape == m.Shape
	})
	if e.heading >= 0 && !slices.Contains(card, m.search.Elements[e.heading]) && m.Index-e.heading > maxCells/2 {
		e.heading = -1
	}
	return raise(make([]float64, len(m.Own)), m.search.around(&e, row), 1)
}

// grant makes optional the terms that the caller has accounted for, unless they are all that names the target.
func (q *query) grant(given []words.Word) {
	isGiven, hasHead := make([]bool, len(q.terms)), false
	for i, t := range q.terms {
		isGiven[i] = words.Among(t.Word, given)
		hasHead = hasHead || !isGiven[i] && t.weight > 0 && t.place == none
	}
	for i := range q.terms {
		if isGiven[i] && (hasHead || q.terms[i].place != none) {
			q.terms[i].weight = 0
		}
	}
}

// Similarities compares a text with others by meaning.
func (x *Index) Similarities(ctx context.Context, text string, others []string) ([]float64, error) {
	return x.embedder.Similarities(ctx, text, others)
}
