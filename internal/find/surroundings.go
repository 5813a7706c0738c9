package find

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"errand/internal/page"
)

const (
	maxAnchors = 6
	// reach is how many elements away from a neighbour a target may be.
	reach = 80
)

// anchor is an element that the query names as the target's neighbour.
type anchor struct {
	*page.Element
	fit float64
}

func (s *search) anchors() (found []anchor) {
	if !s.asks(isAround) {
		return nil
	}
	for i := range s.entries {
		if covered := s.cover(s.own[i], isAround); covered > 0.3 && !s.isInstruction(&s.entries[i]) {
			e := &s.entries[i]
			found = append(found, anchor{e.Element, covered * (0.5 + 0.5*s.wholeness(e.names[0], isAround)) * (1 - 0.1*flag(e.IsControl()))})
		}
	}
	slices.SortStableFunc(found, func(a, b anchor) int { return cmp.Compare(b.fit, a.fit) })
	return found[:min(len(found), maxAnchors)]
}

// describeSurroundings sets the features that depend on what is around an element.
func (s *search) describeSurroundings(e *entry, f *Features, matches []float64, anchors []anchor) {
	var around []float64
	row := s.rowOf(e, matches)
	if s.cover(matches, isAnywhere) < 0.99 {
		around = s.around(e, row)
	}
	for _, a := range anchors {
		if follows := s.follows(e, row, a); follows > 0 {
			f[fFollows], f[fPlaced] = max(f[fFollows], follows), max(f[fPlaced], s.placed(e.Element, a))
			if s.relation > near || (s.relation == near && slices.Contains(row, a.Element)) {
				around = raise(around, s.own[a.Index], min(1, 0.5+follows))
			}
		}
	}
	// Words that name the target may be found around it only where it needs them, as in "the Lindqvist Edit button".
	for t := range around {
		if s.terms[t].place == none && len(e.names) > 0 && (f[fWhole] < 0.8 || !(e.hasTwin || e.IsToggle() || e.Role == "button")) {
			around[t] *= 0.3
		}
	}
	all := raise(slices.Clone(matches), around, 1)
	f[fContext] = s.cover(all, isAnywhere) - s.cover(matches, isAnywhere)
	// Surroundings can tell two fitting elements apart. They cannot make an element fit.
	f[fExplained] = s.cover(all, isAnywhere) * flag(s.cover(matches, isHead) > 0 || !s.asks(isHead))
	if !s.asks(isAnywhere) {
		f[fExplained] = max(f[fFits], f[fWhole], flag(s.listed))
	}
	f[fExplained] = max(f[fExplained], f[fLiteral])
	f[fOpposed] = flag(s.opposes(e))
	for _, region := range s.regions {
		f[fRegion] += s.inRegion(e.Element, region) / float64(len(s.regions))
	}
}

// rowOf ends where another element begins that looks the same, or answers to the same words.
func (s *search) rowOf(e *entry, matches []float64) []*page.Element {
	if !e.hasTwin && s.relation <= near {
		return s.LoneRow(e.Element)
	}
	own := s.cover(matches, isHead)
	return s.Row(e.Element, func(other *page.Element) bool {
		return e.IsTwin(other) || (own > 0 && other.Role == e.Role && s.cover(s.own[other.Index], isHead) >= own)
	})
}

func (s *search) around(e *entry, row []*page.Element) (around []float64) {
	for _, other := range row {
		// "Delete" beside "Account" does not make that a Delete account button.
		if other.Role != "button" && !s.isInstruction(&s.entries[other.Index]) {
			around = raise(around, s.own[other.Index], 1)
		}
	}
	if e.heading >= 0 && e.Index-e.heading < reach {
		around = raise(around, s.own[e.heading], 0.9)
	}
	for scope := range e.Scopes() {
		around = raise(around, s.gather(nil, s.wordsOf(scope)), 0.85)
	}
	return around
}

// follows falls with the number of controls between an element and its neighbour, and is 0 on the wrong side.
func (s *search) follows(e *entry, row []*page.Element, a anchor) float64 {
	from, to := min(e.Index, a.Index), max(e.Index, a.Index)
	isAfter := e.Index > a.Index
	if from == to || to-from > reach || (isAfter && s.relation >= before) || (!isAfter && (s.relation == after || s.relation == rightOf)) {
		return 0
	}
	between := 0.0
	for _, other := range s.entries[from+1 : to] {
		between += 0.1 + 0.3*flag(other.IsControl()) + 0.6*flag(other.kind&e.kind != 0 && other.IsControl())
	}
	closeness := a.fit / (1 + between/3)
	// Where no side is named, the end of one row is as near as the start of the next: the row decides.
	if s.relation <= near && !slices.Contains(row, a.Element) {
		return closeness * (0.3 + 0.3*flag(isAfter))
	}
	return closeness
}

func (s *search) placed(e *page.Element, a anchor) float64 {
	gap := func(axis int) (distance float64, side int) {
		past, short := e.Box[axis]-a.Box[axis]-a.Box[axis+2], a.Box[axis]-e.Box[axis]-e.Box[axis+2]
		return float64(max(past, short, 0)), cmp.Compare(e.Box[axis], a.Box[axis])
	}
	across, sideways := gap(0)
	down, downwards := gap(1)
	onSide := map[relation]bool{after: downwards > 0, before: downwards < 0, rightOf: sideways > 0 && down == 0, leftOf: sideways < 0 && down == 0}
	if s.relation > near && !onSide[s.relation] {
		return 0
	}
	return a.fit / (1 + math.Hypot(across/2, down)/60)
}

func (s *search) inRegion(e *page.Element, region string) float64 {
	inside := func(roles []string, hints ...string) bool {
		for scope := range e.Scopes() {
			hint := strings.ToLower(scope.Hint)
			if slices.Contains(roles, scope.Role) || slices.ContainsFunc(hints, func(h string) bool { return strings.Contains(hint, h) }) {
				return true
			}
		}
		return false
	}
	down := float64(e.Box[1]) / float64(max(s.height, 1))
	across := min(1, max(0, float64(e.Box[0]+e.Box[2]/2)/float64(max(s.Viewport[2], 1))))
	switch region {
	case "top":
		return 0.4*flag(inside([]string{"banner"}, "header", "masthead")) + 0.6*(1-down)*(1-down)
	case "bottom":
		return 0.4*flag(inside([]string{"contentinfo"}, "footer")) + 0.6*down*down
	case "left":
		return 1 - across
	case "right":
		return across
	case "menu":
		return flag(inside([]string{"navigation", "menu", "menubar"}, "nav", "menu")) * (1 - 0.5*down)
	case "side":
		return flag(inside([]string{"complementary"}, "side", "rail"))
	case "dialog":
		return flag(inside([]string{"dialog", "alertdialog"}, "modal", "popup", "dialog", "banner"))
	}
	return 0
}

// InScope returns the first element of the container that text names, such as "the sidebar", or nil.
func (x *Index) InScope(text string) *page.Element {
	s := newSearch(x, parse("anything in "+text))
	for _, e := range x.Elements {
		if len(s.regions) > 0 && s.regions[0] != "" && s.inRegion(e, s.regions[0]) > 0.9 {
			return e
		}
		for scope := range e.Scopes() {
			if s.cover(s.gather(nil, x.wordsOf(scope)), isAround) > 0.8 {
				return e
			}
		}
	}
	return nil
}
