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
	if best := s.own[matches[0].Index]; best != nil && best[s.ordinalAt] == 1 && (matches[0].Features[fWhole] > 0.6 || matches[0].IsField() && matches[0].Features[fHead] == 1) {
		// The word is part of a name, as in "Last updated".
		return true
	}
	// In "the first Trending topic" and "the second size option", the words name the list and not its entries.
	best := matches[0]
	namesList := s.asks(isHead) && best.Features[fWhole] > 0.8 && !s.entries[best.Index].hasTwin && (!best.IsControl() || s.listed)
	if namesList {
		anchors = []anchor{{best.Element, 1}}
	}
	controls := slices.DeleteFunc(slices.Clone(matches), func(m *Match) bool { return m.Features[fText] == 1 })
	series := s.peers(controls, anchors, namesList || !s.asks(isHead))
	if s.listed && (namesList || best.Features[fHead] < 0.8 || len(series) < s.ordinal) || !s.asks(isHead) && s.sorts.fit == Link && len(anchors) == 0 {
		if listed := s.mainList(controls, anchors); len(listed) > 1 {
			series = listed
		}
	}
	position := s.ordinal - 1
	if s.ordinal < 0 {
		position = len(series) - 1
	}
	if position < 0 || position >= len(series) {
		s.counted = len(series)
		return false
	}
	series[position].Features[fNth] = 1
	if namesList || !s.asks(isHead) && (len(anchors) > 0 || !s.asks(isAround)) {
		series[position].Features[fExplained] = 1
	}
	for _, m := range matches {
		// The others are known not to be meant, however well their names fit.
		m.Features[fNth] = 2*m.Features[fNth] - 1
	}
	return true
}

// peers are the elements that fit the rest of the query as well as any, in reading order.
func (s *search) peers(matches []*Match, anchors []anchor, bySortAlone bool) (series []*Match) {
	merit := func(m *Match) float64 {
		f := m.Features
		f[fFollows], f[fPlaced], f[fLong], f[fDisabled] = 0, 0, 0, 0
		if bySortAlone {
			f = Features{fFits: f[fFits], fClashes: f[fClashes], fRegion: f[fRegion], fBehind: f[fBehind]}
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
	a := anchors[0]
	// A field that bears the name is the first of its group.
	from, to := a.Index+int(flag(!a.IsField())), a.Index+1
	depth, controls := s.Elements[to].Join, 0
	for ; to < len(s.Elements) && !a.isLike(s.Elements[to]); to++ {
		// A heading may share a small box with an icon or a "more" link, and the list comes after that box.
		if s.Elements[to].Join < depth && controls >= 2 {
			break
		}
		depth, controls = min(depth, s.Elements[to].Join), controls+int(flag(s.Elements[to].IsControl()))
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
		if group := groups[k]; KindOf(m.Element)&pressing != 0 && m.Title() != "" && (len(group) == 0 || !Equivalent(group[len(group)-1].Element, m.Element)) {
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
		names[m.Title()] = true
		length += min(len(m.Title()), 40)
	}
	first := group[0]
	merit := math.Log(float64(min(len(group), 6))) + float64(length)/float64(20*len(group)) + 2*float64(len(names))/float64(len(group)) +
		flag(first.Is(protocol.Titled)) + flag(first.Within("main") != nil) + 0.5*flag(first.Role == "link") + 2*first.Features[fRegion] - first.Features[fLow] -
		3*flag(len(s.regions) == 0 && first.Within("navigation", "contentinfo", "complementary", "menu", "menubar") != nil) - flag(first.Within("banner") != nil) -
		3*flag(first.Is(protocol.Collapsed|protocol.Expanded) || first.Within("search") != nil)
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
