package find

import (
	"math"
	"slices"

	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/words"
)

// peerMargin is how far below the best an element may score and still be counted by an ordinal.
const peerMargin = 1.2

// markNth favours the element at the position that the query names. It reports false if there are too few.
func (s *search) markNth(matches []*Match, anchors []anchor) bool {
	if s.ordinal == 0 || len(matches) == 0 {
		return true
	}
	if best := s.own[matches[0].Index]; best != nil && best[s.ordinalAt] == 1 && matches[0].Features[fWhole] > 0.6 {
		// The word is part of a name, as in "Last updated".
		return true
	}
	series := s.peers(matches, anchors)
	if s.listed && matches[0].Features[fHead] < 0.8 || s.listed && !matches[0].IsControl() || !s.asks(isHead) && s.sorts.fit == Link && len(anchors) == 0 {
		series = s.mainList(matches, anchors)
	}
	position := s.ordinal - 1
	if s.ordinal < 0 {
		position = len(series) - 1
	}
	if position < 0 || position >= len(series) {
		return false
	}
	series[position].Features[fNth] = 1
	if s.listed {
		series[position].Features[fExplained] = max(series[position].Features[fExplained], flag(!s.asks(isHead) && (len(anchors) > 0 || !s.asks(isAround))))
	}
	return true
}

// peers are the elements that fit the rest of the query as well as any, in reading order.
func (s *search) peers(matches []*Match, anchors []anchor) (series []*Match) {
	merit := func(m *Match) float64 {
		f := m.Features
		f[fFollows], f[fPlaced], f[fLong], f[fDisabled] = 0, 0, 0, 0
		if !s.asks(isHead) {
			f[fWhole], f[fMutual], f[fPhrase], f[fTail], f[fNeighbour], f[fContext], f[fExplained] = 0, 0, 0, 0, 0, 0, 0
		}
		return f.evidence()
	}
	matches = s.inSection(matches, anchors)
	best := math.Inf(-1)
	for _, m := range matches {
		best = max(best, merit(m))
	}
	for _, m := range matches {
		if merit(m) > best-peerMargin {
			series = append(series, m)
		}
	}
	slices.SortFunc(series, func(a, b *Match) int { return a.Index - b.Index })
	return series
}

// inSection keeps what stands in the container that the best anchor opens.
func (s *search) inSection(matches []*Match, anchors []anchor) []*Match {
	if len(anchors) == 0 || anchors[0].Index+1 == len(s.Elements) {
		return matches
	}
	from := anchors[0].Index + 1
	to := from + 1
	for to < len(s.Elements) && s.Elements[to].Join >= s.Elements[from].Join && !anchors[0].isLike(s.Elements[to]) {
		to++
	}
	return slices.DeleteFunc(slices.Clone(matches), func(m *Match) bool { return m.Index < from || m.Index >= to })
}

func (a anchor) isLike(e *page.Element) bool {
	return e.Shape == a.Shape && e.Role == a.Role && !e.IsControl()
}

// mainList picks the repeated links that look most like the page's content: results, products or stories.
func (s *search) mainList(matches []*Match, anchors []anchor) (best []*Match) {
	matches = slices.Clone(s.inSection(matches, anchors))
	slices.SortFunc(matches, func(a, b *Match) int { return a.Index - b.Index })
	type key struct {
		shape int
		list  *page.Scope
	}
	var order []key
	groups := map[key][]*Match{}
	for _, m := range matches {
		k := key{m.Shape, m.Within("list", "table", "grid", "listbox", "navigation", "main")}
		// An entry often links to one address several times.
		if group := groups[k]; KindOf(m.Element)&pressing != 0 && m.Name != "" && (len(group) == 0 || !equivalent(group[len(group)-1].Element, m.Element)) {
			if groups[k] = append(group, m); len(group) == 0 {
				order = append(order, k)
			}
		}
	}
	top := math.Inf(-1)
	for _, k := range order {
		if merit := s.listMerit(groups[k], anchors); merit > top {
			top, best = merit, groups[k]
		}
	}
	return best
}

func (s *search) listMerit(group []*Match, anchors []anchor) float64 {
	names, length := map[string]bool{}, 0
	for _, m := range group {
		names[m.Name] = true
		length += min(len(m.Name), 40)
	}
	first := group[0]
	merit := math.Log(float64(min(len(group), 6))) + float64(length)/float64(20*len(group)) + 2*float64(len(names))/float64(len(group)) +
		flag(first.Is(protocol.Titled)) + flag(first.Within("main") != nil) + 0.5*flag(first.Role == "link") + 2*first.Features[fRegion] - first.Features[fLow] -
		3*flag(len(s.regions) == 0 && first.Within("navigation", "contentinfo", "complementary", "menu", "menubar") != nil) - flag(first.Within("banner") != nil)
	for scope := range first.Scopes() {
		if words.Class("kind.entry").Occurs(words.OfMarkup(scope.Hint + " " + scope.Name)) {
			merit++
			break
		}
	}
	if len(anchors) > 0 {
		merit += 3 / (1 + float64(first.Index-anchors[0].Index)/4)
	}
	return merit
}
