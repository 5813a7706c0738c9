package find

import (
	"math"
	"slices"
	"strings"

	"errand/internal/protocol"
	"errand/internal/words"
)

// clueTrust is what a word in the markup counts for, against one that a person sees.
const clueTrust = 0.8

// search is one query against one index.
type search struct {
	*Index
	*query
	// likeness holds, for each word of the vocabulary, its likeness to each term; nil where there is none.
	likeness [][]float64
	// own holds, for each element, how well its names match each term; nil where they match none.
	own [][]float64
	// hasHead is set when some control has a word of the part that names the target.
	hasHead bool
	counted int
}

func newSearch(x *Index, q *query) *search {
	s := &search{Index: x, query: q, own: make([][]float64, len(x.entries))}
	counts := make([]float64, len(q.terms))
	for i := range x.entries {
		for _, name := range x.entries[i].names {
			s.own[i] = s.gather(s.own[i], name)
		}
		for t, match := range s.own[i] {
			counts[t] += flag(match > 0.8)
			s.hasHead = s.hasHead || (match > 0.8 && q.terms[t].weight > 0 && q.terms[t].place == none && x.entries[i].IsControl())
		}
	}
	// A word that is all over the page says less about which element is meant.
	for t := range q.terms {
		q.terms[t].weight /= 1 + 0.15*math.Log(max(1, counts[t]))
	}
	return s
}

func (s *search) likenessOf(id int32) []float64 {
	for next := len(s.likeness); next <= int(id); next++ {
		var row []float64
		for t, term := range s.terms {
			if like := words.Likeness(term.Word, s.vocabulary[next]); like > 0 {
				if row == nil {
					row = make([]float64, len(s.terms))
				}
				row[t] = like
			}
		}
		s.likeness = append(s.likeness, row)
	}
	return s.likeness[id]
}

// gather raises each term's match to its best among the words.
func (s *search) gather(matches []float64, ids []int32) []float64 {
	for _, id := range ids {
		matches = raise(matches, s.likenessOf(id), 1)
	}
	return matches
}

func raise(matches, by []float64, trust float64) []float64 {
	if matches == nil && by != nil {
		matches = make([]float64, len(by))
	}
	for t, match := range by {
		matches[t] = max(matches[t], match*trust)
	}
	return matches
}

// cover is the weighted share of the terms in the chosen places that are matched.
func (s *search) cover(matches []float64, chosen func(relation) bool) float64 {
	var matched, total float64
	for t, match := range matches {
		if term := s.terms[t]; chosen(term.place) {
			matched, total = matched+match*term.weight, total+term.weight
		}
	}
	if total == 0 {
		return 0
	}
	return matched / total
}

func isHead(place relation) bool      { return place == none }
func isTail(place relation) bool      { return place == within }
func isNeighbour(place relation) bool { return place > within }
func isAround(place relation) bool    { return place != none }
func isAnywhere(relation) bool        { return true }

func (s *search) asks(chosen func(relation) bool) bool {
	return slices.ContainsFunc(s.terms, func(t term) bool { return t.weight > 0 && chosen(t.place) })
}

// wholeness is the share of a name's words that the terms in the chosen places match.
func (s *search) wholeness(name []int32, chosen func(relation) bool) float64 {
	var matched, total float64
	for _, id := range name {
		weight, best := 1-0.8*flag(s.isFiller[id]), 0.0
		for t, like := range s.likenessOf(id) {
			if chosen(s.terms[t].place) {
				best = max(best, like)
			}
		}
		matched, total = matched+best*weight, total+weight
	}
	return matched / max(total, 0.2)
}

func (s *search) spell(name []int32) string {
	texts := make([]string, len(name))
	for i, id := range name {
		texts[i] = s.vocabulary[id].Text
	}
	return strings.Join(texts, " ")
}

// describe sets the features that need only the element itself. It returns how well each term is matched so far.
func (s *search) describe(e *entry, f *Features) []float64 {
	own := s.own[e.Index]
	f[fHead], f[fTail], f[fNeighbour] = s.cover(own, isHead), s.cover(own, isTail), s.cover(own, isNeighbour)
	if own != nil {
		s.describeNames(e, f)
	}
	matches := raise(slices.Clone(own), s.gather(nil, s.cluesOf(e)), max(clueTrust, flag(len(e.Title()) < 4 && s.own[e.Index] == nil)))
	f[fClue] = s.cover(matches, isHead) - f[fHead]
	if s.sorts.fit != 0 {
		f[fFits], f[fClashes] = flag(e.kind&s.sorts.fit != 0), flag(e.kind&(s.sorts.fit|s.sorts.tolerated) == 0)
	}
	f[fText], f[fDisabled], f[fSubmits] = flag(!e.IsControl() && f[fFits] == 0), flag(e.Is(protocol.Disabled)), flag(e.Is(protocol.Submits))
	f[fLong], f[fIcon] = min(1, float64(len(e.Title()))/150), flag(s.icon && e.IsControl() && (len(e.Title()) < 4 || e.Box[2] < 2*e.Box[3]))
	f[fLow] = float64(max(0, e.Box[1])) / float64(max(s.height, 1))
	return matches
}

func (s *search) describeNames(e *entry, f *Features) {
	// A name that only the later words match belongs to the neighbour, unless nothing else names the target.
	isNamed := f[fHead] > 0 || !s.asks(isHead) && (!s.asks(isAround) || e.kind&(Valued|Toggle) != 0)
	spoken := " " + s.spoken + " "
	for _, name := range e.names {
		whole := s.wholeness(name, isAnywhere)
		if whole > 0.9 && s.spell(name) == s.literal {
			f[fLiteral], isNamed = 1, true
		}
		if !isNamed {
			f[fLater] = max(f[fLater], whole*f[fTail]*flag(e.IsControl() && s.ordinal == 0)*max(flag(!s.hasHead), min(1, float64(len(name)-2)/3)))
			whole *= 0.3
		} else if whole > 0.9 && strings.Contains(spoken, " "+s.spell(name)+" ") {
			f[fPhrase] = max(f[fPhrase], min(1, float64(len(name))/3))
		}
		matches := s.gather(nil, name)
		f[fWhole], f[fMutual] = max(f[fWhole], whole), max(f[fMutual], whole*max(s.cover(matches, isHead), s.cover(matches, isAnywhere), f[fLiteral]))
	}
}

// opposes reports whether the element's name contradicts a word of the query that it does not also have.
func (s *search) opposes(e *entry) bool {
	own := s.own[e.Index]
	for t, term := range s.terms {
		if term.weight == 0 || term.place != none || (own != nil && own[t] > 0.8) || len(e.names) == 0 {
			continue
		}
		if slices.ContainsFunc(e.names[0], func(id int32) bool { return words.Opposed(term.Word, s.vocabulary[id]) }) {
			return true
		}
	}
	return false
}
