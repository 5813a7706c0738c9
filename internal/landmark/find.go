package landmark

import (
	"cmp"
	"context"
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"errand/internal/embed"
	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/words"
)

const (
	// A new name must be this like the old one: alone, where the element is again the only one of its type, and with its markup.
	alikeAlone, alikeIfOnly, alikeWithClue = 0.62, 0.35, 0.28
	// pressCaution is added where the element is pressed, which cannot be taken back.
	pressCaution = 0.12
	// margin is how far the best reading must be ahead of the next.
	margin = 0.1
	// maxCompared bounds the names that are embedded.
	maxCompared = 80
)

// Named returns the elements that still have the landmark's name and row. Only one alone may be acted on.
func (l Landmark) Named(snapshot *page.Snapshot) []*page.Element {
	named := slices.DeleteFunc(l.peers(snapshot), func(e *page.Element) bool {
		return !l.names(e) || l.Name == "" && l.Nth == 0 && !l.Only && !l.hasClue(e) || !l.isInRow(e)
	})
	if l.Nth > 0 {
		return l.byPlace(named)
	}
	// Markup does not decide between elements of one name: ids that moved would point to the wrong one.
	named = narrow(named, func(e *page.Element) bool { return e.Role == l.Role })
	named = narrow(named, func(e *page.Element) bool { return words.Fold(sectionOf(e)) == words.Fold(l.Section) })
	if len(named) > 1 && !slices.ContainsFunc(named, func(e *page.Element) bool { return !find.Equivalent(e, named[0]) }) {
		return named[:1]
	}
	return named
}

// byPlace chooses among twins that had no text of their own, if there are as many as before.
func (l Landmark) byPlace(twins []*page.Element) []*page.Element {
	if twins = narrow(twins, l.hasClue); len(twins) == l.Of && l.Nth <= l.Of {
		return twins[l.Nth-1 : l.Nth]
	}
	if len(twins) == 1 && !l.hasClue(twins[0]) {
		return nil
	}
	return twins
}

func narrow(elements []*page.Element, keep func(*page.Element) bool) []*page.Element {
	if kept := slices.DeleteFunc(slices.Clone(elements), func(e *page.Element) bool { return !keep(e) }); len(kept) > 0 {
		return kept
	}
	return elements
}

func (l Landmark) hasClue(e *page.Element) bool {
	return slices.ContainsFunc(cluesOf(e), func(clue string) bool { return slices.Contains(l.Clues, clue) })
}

// Renamed returns the element that is the landmark's under a new name, or nil if that is not certain, and the likeliest ones.
func (l Landmark) Renamed(ctx context.Context, snapshot *page.Snapshot, embedder *embed.Embedder) (sure *page.Element, nearest []*page.Element, err error) {
	peers := l.peers(snapshot)
	// Where its name is still in use, it is the row that has gone.
	if l.Nth > 0 || l.Name == "" || sortOf(l.Role) != "field" && slices.ContainsFunc(peers, l.names) {
		return nil, slices.DeleteFunc(peers, func(e *page.Element) bool { return !l.names(e) }), nil
	}
	present, ofType := map[string]bool{}, 0
	for _, e := range peers {
		if present[words.Fold(title(e))] = true; l.isOfType(e) {
			ofType++
		}
	}
	nearest = slices.DeleteFunc(peers, func(e *page.Element) bool {
		return len(title(e)) > maxRowText || hasAny(l.Others, title(e)) || l.contradicts(l.Name, title(e)) || !l.isInRow(e)
	})
	clued := slices.DeleteFunc(slices.Clone(nearest), func(e *page.Element) bool { return !l.hasClue(e) })
	if len(nearest) > maxCompared {
		nearest = clued[:min(len(clued), maxCompared)]
	}
	likeness, err := compare(ctx, embedder, l.Name, nearest)
	if err != nil || len(nearest) == 0 {
		return nil, nil, err
	}
	caution := 0.0
	if sortOf(l.Role) == "control" {
		caution = pressCaution
	}
	score := func(e *page.Element) float64 {
		switch {
		case len(clued) == 1 && clued[0] == e:
			return likeness[e] - alikeWithClue - caution
		case l.Only && ofType == 1 && l.Type != "" && l.isOfType(e):
			return likeness[e] - alikeIfOnly - caution
		case e.IsField() && !l.isOfType(e):
			return likeness[e] - alikeAlone - margin
		}
		return likeness[e] - alikeAlone
	}
	slices.SortStableFunc(nearest, func(a, b *page.Element) int { return cmp.Compare(score(b), score(a)) })
	best := nearest[0]
	if score(best) < 0 || slices.ContainsFunc(nearest[1:], func(rival *page.Element) bool {
		return !find.Equivalent(best, rival) && (score(rival) > score(best)-margin || likeness[rival] > max(likeness[best], alikeAlone))
	}) {
		return nil, nearest, nil
	}
	if isTaken, err := l.isNeighbours(ctx, embedder, nearest, likeness[best], present); isTaken || err != nil {
		return nil, nearest, err
	}
	return best, nearest, nil
}

// isNeighbours reports whether the first candidate may be a neighbour that was renamed too, and that fits no other candidate better.
func (l Landmark) isNeighbours(ctx context.Context, embedder *embed.Embedder, candidates []*page.Element, likeness float64, present map[string]bool) (bool, error) {
	best, lead := candidates[0], margin
	if l.hasClue(best) {
		lead = -margin
	}
	for _, other := range l.Others {
		if present[words.Fold(other)] || l.contradicts(other, title(best)) {
			continue
		}
		theirs, err := compare(ctx, embedder, other, candidates)
		if err != nil || theirs[best] > likeness-lead && !slices.ContainsFunc(candidates, func(e *page.Element) bool { return theirs[e] > theirs[best] }) {
			return true, err
		}
	}
	return false, nil
}

func (l Landmark) isOfType(e *page.Element) bool { return e.Role == l.Role && typeOf(e) == l.Type }

// compare rates each element's name against a name, by meaning or by shared words and synonyms.
func compare(ctx context.Context, embedder *embed.Embedder, name string, elements []*page.Element) (map[*page.Element]float64, error) {
	if len(elements) == 0 {
		return nil, nil
	}
	var names []string
	for _, e := range elements {
		names = append(names, title(e))
	}
	similarities, err := embedder.Similarities(ctx, name, names)
	if err != nil {
		return nil, err
	}
	likeness, old := map[*page.Element]float64{}, content(name)
	for i, e := range elements {
		now := content(names[i])
		lost, gained := beyond(old, now), beyond(now, old)
		switch likeness[e] = similarities[i]; {
		case len(lost) == len(old):
		case (len(lost) == 0 || len(gained) == 0) && len(beyond(slices.Concat(lost, gained), content(sectionOf(e)))) == 0:
			// Under Invoices, "Edit" and "Edit invoice" say the same.
			likeness[e] = 1
		case e.IsField() && (len(lost) == 0 || len(gained) == 0):
			likeness[e] = max(likeness[e], alikeAlone)
		}
	}
	return likeness, nil
}

func content(name string) []words.Word {
	return slices.DeleteFunc(words.Analyse(words.Split(name)), func(w words.Word) bool { return words.Filler.Has(w.Text) && !w.InPhrase })
}

// beyond returns the words of a that b lacks.
func beyond(a, b []words.Word) []words.Word {
	return slices.DeleteFunc(slices.Clone(a), func(w words.Word) bool { return words.Among(w, b) })
}

//go:embed weighty.txt
var weightyText string

// weighty holds, for each sort of element, the words that change what it is.
var weighty = sync.OnceValue(func() map[string][]words.Word {
	all := map[string][]words.Word{}
	for _, line := range strings.Split(weightyText, "\n")[1:] {
		sorts, list, _ := strings.Cut(line, ":")
		for _, sort := range strings.Fields(sorts) {
			for _, text := range words.Split(list) {
				all[sort] = append(all[sort], words.Analyse([]string{text})...)
			}
		}
	}
	return all
})

// contradicts reports whether two names differ in a way that no rewording does. MiniLM finds "Save" and "Save as draft" alike.
func (l Landmark) contradicts(old, now string) bool {
	a, b := words.Analyse(words.Split(old)), words.Analyse(words.Split(now))
	lost, gained := beyond(a, b), beyond(b, a)
	return slices.ContainsFunc(slices.Concat(lost, gained), func(w words.Word) bool {
		return unicode.IsDigit(rune(w.Text[0])) || !w.InPhrase && words.Among(w, weighty()[sortOf(l.Role)])
	}) || slices.ContainsFunc(lost, func(w words.Word) bool {
		return slices.ContainsFunc(gained, func(other words.Word) bool { return words.Opposed(w, other) })
	})
}
