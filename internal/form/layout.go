package form

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"errand/internal/page"
	"errand/internal/protocol"
)

const (
	maxLabel = 120
	// maxRise is how many pixels above or below a field its label may be.
	maxRise = 70
)

// clue is a text that may name a field, and how far it is trusted.
type clue struct {
	text   string
	weight float64
}

// cell is an element with its exact place.
type cell struct {
	*page.Element
	facts protocol.FieldFacts
}

func (c cell) left() int   { return c.facts.Box[0] }
func (c cell) top() int    { return c.facts.Box[1] }
func (c cell) right() int  { return c.left() + c.facts.Box[2] }
func (c cell) bottom() int { return c.top() + c.facts.Box[3] }

func (c cell) isLevel(o cell) bool {
	return min(c.bottom(), o.bottom())-max(c.top(), o.top()) > min(c.facts.Box[3], o.facts.Box[3])/3
}

func (c cell) overlap(o cell) int { return min(c.right(), o.right()) - max(c.left(), o.left()) }

func (c cell) isInput() bool { return c.IsField() || c.IsToggle() }

// isWords tells a text that can be a label from punctuation and from marks such as "(required)".
func (c cell) isWords() bool {
	if c.isInput() || c.Role == "button" || utf8.RuneCountInString(c.Name) > maxLabel {
		return false
	}
	return slices.ContainsFunc(split(c.Name), func(token string) bool {
		return !isListed("filler", token) && strings.ContainsFunc(token, unicode.IsLetter)
	})
}

// layout is the fields of one document and the texts around them, in reading order.
type layout struct{ cells []cell }

func newLayout(elements []*page.Element, facts []protocol.FieldFacts) *layout {
	l := &layout{}
	for i, e := range elements {
		// An older pattern puts the role of combobox on a box around the real field.
		isWrapper := e.Role == "combobox" && e.Type == "" && i+1 < len(elements) && elements[i+1].IsTypable() && e.Overlaps(elements[i+1], 0) && e.Overlaps(elements[i+1], 1)
		if !isWrapper && (!facts[i].Concealed || !isFillable(e)) {
			l.cells = append(l.cells, cell{e, facts[i]})
		}
	}
	return l
}

// run lists the texts on one side of a field, nearest first, up to the next field, whose place it also returns.
func (l *layout) run(at, direction int) (texts []int, end int) {
	for end = at + direction; end >= 0 && end < len(l.cells); end += direction {
		if c := l.cells[end]; c.isInput() {
			return texts, end
		} else if c.isWords() {
			texts = append(texts, end)
		}
	}
	return texts, -1
}

// join is the depth of the lowest ancestor that two cells share.
func (l *layout) join(a, b int) int {
	depth := l.cells[max(a, b)].Join
	for _, c := range l.cells[min(a, b)+1 : max(a, b)] {
		depth = min(depth, c.Join)
	}
	return depth
}

// stacked returns the text that stands right above (-1) or below (1) a field, with no field between them, or -1.
func (l *layout) stacked(at, direction int) int {
	field, best, nearest := l.cells[at], -1, maxRise
	for i := at + direction; i >= max(0, at-2*reach) && i < min(len(l.cells), at+2*reach); i += direction {
		c := l.cells[i]
		distance := field.top() - c.bottom()
		if direction > 0 {
			distance = c.top() - field.bottom()
		}
		if distance < -4 || c.overlap(field) <= 0 || !c.isWords() && !c.isInput() {
			continue
		}
		if distance < nearest-3 || best >= 0 && distance <= nearest+3 && c.overlap(field) > l.cells[best].overlap(field) {
			best, nearest = i, distance
		}
	}
	if best < 0 || l.cells[best].isInput() {
		return -1
	}
	// A row of fields between the two parts them, even where its cell in this column is empty.
	upper, lower := l.cells[min(at, best)], l.cells[max(at, best)]
	if slices.ContainsFunc(l.cells[min(at, best):max(at, best)], func(c cell) bool { return c.isInput() && c.top() >= upper.bottom() && c.bottom() <= lower.top() }) {
		return -1
	}
	return best
}

// label finds the texts that may name the field at a place. before is the form's field before it, if any.
func (l *layout) label(f *Field, at int, before *Field) {
	field := l.cells[at]
	earlier, previous := l.run(at, -1)
	later, next := l.run(at, 1)
	add := func(i int, weight float64) { f.near = append(f.near, clue{l.cells[i].Name, weight}) }
	isBeside := len(earlier) > 0 && l.cells[earlier[0]].isLevel(field)
	isInRow := previous >= 0 && l.cells[previous].isLevel(field) || next >= 0 && l.cells[next].isLevel(field)
	// Text that trails the field before, on its line or in its box, is that field's.
	isTrailing := func(i int) bool {
		return previous >= 0 && (l.join(previous, i) > l.join(i, at) || l.cells[i].isLevel(l.cells[previous]) && !l.cells[i].isLevel(field))
	}
	own := slices.DeleteFunc(slices.Clone(earlier), isTrailing)
	above := l.stacked(at, -1)
	switch {
	case len(own) > 0 && isBeside:
	case above >= 0 && isInRow && !isTrailing(above) || above >= 0 && isInRow && above < previous:
		own = []int{above}
		if before != nil && len(earlier) == 0 && len(before.near) > 0 && before.near[0].text == l.cells[above].Name {
			own = nil
		} else if len(earlier) == 0 && before != nil {
			f.lead = cmp.Or(before.lead, before)
		}
	}
	// A hint may stand between a label and its field.
	for n, i := range own[:min(len(own), 3)] {
		if n > 0 && !l.cells[i].isLevel(field) && l.join(i, at) < l.join(own[0], at) && !isHint(l.cells[own[n-1]].Name) {
			break
		}
		add(i, 1-0.15*float64(n))
	}
	if len(own) == 0 && before != nil && previous >= 0 && l.cells[previous].Node == before.Node {
		f.lead = cmp.Or(before.lead, before)
		for _, c := range l.cells[previous+1 : at] {
			f.gap += c.Name
		}
	}
	if f.radios != nil {
		if group := f.Within("radiogroup", "group"); group != nil && group.Name != "" {
			f.near = append(f.near, clue{group.Name, 0.9})
		}
	} else if len(later) > 0 {
		after := l.cells[later[0]]
		isNexts := next >= 0 && (l.join(later[0], next) > l.join(at, later[0]) || after.isLevel(l.cells[next]) && l.join(later[0], next) == l.join(at, later[0]))
		isClose := next < 0 || l.join(at, later[0]) > l.join(later[0], next) || after.isLevel(field)
		if below := l.stacked(at, 1); isInRow && below >= 0 && !isClose && !l.headsAField(below) {
			add(below, 0.8)
		} else if !isNexts && isClose && after.top()-field.bottom() < maxRise/2 && after.Role != "link" {
			add(later[0], map[bool]float64{true: 0.95, false: 0.7}[len(own) == 0])
		}
	} else if below := l.stacked(at, 1); isInRow && below >= 0 && !l.headsAField(below) {
		add(below, 0.8)
	}
	f.Caption = f.Name
	if len(f.near) > 0 && (compact(f.Name) == "" || f.Name == f.facts.Placeholder && len(inLabel(f.near[0].text)) >= len(inLabel(f.Name))) {
		f.Caption = f.near[0].text
	} else if f.Name == "" && f.lead != nil {
		f.Caption = f.lead.Caption
	}
}

// headsAField reports whether a text has a field beside it or right under it, and so is no caption of the field above.
func (l *layout) headsAField(at int) bool {
	text := l.cells[at]
	return slices.ContainsFunc(l.cells[at+1:min(len(l.cells), at+reach)], func(c cell) bool {
		return c.isInput() && (c.isLevel(text) || c.overlap(text) > 0 && c.top()-text.bottom() < text.facts.Box[3] && l.stacked(slices.IndexFunc(l.cells, func(o cell) bool { return o.Element == c.Element }), -1) == at && !l.hasTextBeside(c))
	})
}

func (l *layout) hasTextBeside(field cell) bool {
	return slices.ContainsFunc(l.cells, func(c cell) bool { return c.right() <= field.left() && c.isLevel(field) && c.isWords() })
}

func isHint(text string) bool {
	return strings.HasPrefix(text, "(") || strings.HasPrefix(text, "（") || strings.HasSuffix(text, ".") || strings.Count(text, " ") >= 5
}

// heading is the legend or heading that a field stands under.
func (l *layout) heading(f *Field) string {
	if group := f.Within("group", "radiogroup"); group != nil && group.Name != "" {
		return group.Name
	}
	elements := f.Snapshot().Elements
	for _, e := range slices.Backward(elements[max(0, f.Index-2*reach):f.Index]) {
		if e.Role == "heading" {
			return e.Name
		}
	}
	return ""
}
