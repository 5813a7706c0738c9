package page

import (
	"slices"
	"strings"
	"unicode/utf8"

	"errand/internal/protocol"
)

const (
	// maxRow is the most elements that count as one row or card.
	maxRow = 40
	// maxLabel is the longest text that is taken for a label.
	maxLabel = 120
	// maxColumn is how many elements above a field its column's heading may be.
	maxColumn = 600
)

// Snapshot is a tab at one moment: the elements of all its frames, in reading order.
type Snapshot struct {
	URL, Title string
	Elements   []*Element
	Viewport   protocol.Box
	// Truncated is set when the page has more elements than one scan reports.
	Truncated bool

	// scans are what the snapshot was made of. The same scans give the same snapshot.
	scans []*protocol.Scan
}

// Row returns the elements of the largest container that holds e and no element for which isTwin holds.
// That is the row or card which tells e from its twins, whatever the markup.
func (s *Snapshot) Row(e *Element, isTwin func(*Element) bool) []*Element {
	return s.grow(e, func(_ []*Element, other *Element) bool { return isTwin(other) })
}

// LoneRow is Row for an element with no twin to mark where the next row begins. It ends where its own layout repeats.
func (s *Snapshot) LoneRow(e *Element) []*Element {
	return s.grow(e, func(row []*Element, other *Element) bool {
		return len(row) > 1 && other.Shape == row[0].Shape && row[0] != e && row[0].Role != "button"
	})
}

// grow widens the range around e a container at a time, until one would take in an element that ends it.
func (s *Snapshot) grow(e *Element, ends func(row []*Element, other *Element) bool) []*Element {
	from, to := e.Index, e.Index+1
	for {
		row, depth := s.Elements[from:to], max(s.joinAt(from), s.joinAt(to))
		fits := depth >= 0
		for fits && s.joinAt(from) >= depth {
			from--
			fits = !ends(row, s.Elements[from]) && to-from <= maxRow
		}
		for fits && s.joinAt(to) >= depth {
			to++
			fits = !ends(row, s.Elements[to-1]) && to-from <= maxRow
		}
		if !fits {
			return row
		}
	}
}

// joinAt is the depth that the elements on either side of a boundary share, or -1 at the ends.
func (s *Snapshot) joinAt(boundary int) int {
	if boundary <= 0 || boundary >= len(s.Elements) {
		return -1
	}
	return s.Elements[boundary].Join
}

// Context is the text that tells e from the elements with the same role and name: its row's, or else that before it.
func (s *Snapshot) Context(e *Element) string {
	var texts []string
	for _, other := range s.Row(e, e.IsTwin) {
		if other != e && other.Name != "" && other.Role != "button" {
			texts = append(texts, other.Name)
		}
	}
	for i := e.Index - 1; len(texts) == 0 && i >= max(0, e.Index-maxRow); i-- {
		if before := s.Elements[i]; !before.IsControl() {
			return before.Name
		}
	}
	return strings.Join(texts, " ")
}

// Looks is what tells an element from others at a glance: its role and name or, with no name, its markup.
type Looks struct{ role, title, hint string }

// Looks is equal for twins.
func (e *Element) Looks() Looks {
	if title := e.Title(); title != "" {
		return Looks{role: e.Role, title: title}
	}
	return Looks{role: e.Role, hint: e.Hint}
}

// IsTwin reports whether other looks the same as e.
func (e *Element) IsTwin(other *Element) bool { return e.Looks() == other.Looks() }

// Text is all that the page says, with the values of its fields.
func (s *Snapshot) Text() string {
	var text strings.Builder
	for _, e := range s.Elements {
		text.WriteString(e.Name + " " + e.Shown + " " + e.Value + "\n")
	}
	return text.String()
}

// ByRef returns the element with a number, or nil.
func (s *Snapshot) ByRef(ref int) *Element {
	for _, e := range s.Elements {
		if e.Ref == ref {
			return e
		}
	}
	return nil
}

// labelFields gives each field that lacks a real label the text that stands beside it.
func (s *Snapshot) labelFields() {
	for i, e := range s.Elements {
		// "Phone: 555 0100" names its link.
		if e.IsControl() && !e.IsField() && i > 0 && e.Is(protocol.Inline) && !s.Elements[i-1].IsControl() && strings.HasSuffix(s.Elements[i-1].Name, ":") && len(s.Elements[i-1].Name) < 30 {
			e.Label = s.Elements[i-1].Name
		}
		if !e.IsField() && (!e.IsToggle() || e.Name != "") && (e.Type != "file" || e.Name != "") {
			continue
		}
		before, after := s.labelAt(i, -1), s.labelAt(i, 1)
		if less, _ := s.Steppers(e); less != nil {
			before, after = s.labelAt(i-1, -1), s.labelAt(i+1, 1)
		}
		label := before
		// A toggle's text follows it; so does a floating label, which shares a box with its field.
		if after != nil && (e.IsToggle() && s.joinAt(i+1) >= s.joinAt(i) || e.Name == "" && s.joinAt(i+1) > s.joinAt(i) && before == nil) {
			label = after
		}
		if label != nil && label.Name != e.Name && !s.namesAnother(label, e) {
			e.Label = label.Name
		}
		if heading := s.columnOf(e); heading != nil {
			e.Label = heading.Name
		}
	}
}

// columnOf returns the heading of the column that an unnamed field stands in, where its row has several fields, or nil.
func (s *Snapshot) columnOf(e *Element) *Element {
	table := e.Within("table", "grid")
	isLevel := func(other *Element) bool { return other != e && other.IsField() && other.Overlaps(e, 1) }
	if table == nil || e.Name != "" || !e.IsField() || !slices.ContainsFunc(s.Elements[max(0, e.Index-3):min(len(s.Elements), e.Index+4)], isLevel) {
		return nil
	}
	first := e.Index
	for first > max(0, e.Index-maxColumn) && s.Elements[first-1].Within("table", "grid") == table {
		first--
	}
	var narrowest *Element
	for _, heading := range s.Elements[first:e.Index] {
		if heading.IsField() || heading.Overlaps(e, 1) {
			break
		}
		if heading.Overlaps(e, 0) && (narrowest == nil || heading.Box[2] < narrowest.Box[2]) {
			narrowest = heading
		}
	}
	return narrowest
}

// Overlaps reports whether two elements stand in one column (axis 0) or in one row (axis 1).
func (e *Element) Overlaps(other *Element, axis int) bool {
	return e.Box[axis] < other.Box[axis]+other.Box[axis+2]-1 && other.Box[axis] < e.Box[axis]+e.Box[axis+2]-1
}

// namesAnother reports whether a text is the real label of the field on its other side.
func (s *Snapshot) namesAnother(text, e *Element) bool {
	return slices.ContainsFunc(s.Elements[max(0, text.Index-2):min(len(s.Elements), text.Index+3)], func(other *Element) bool {
		return other != e && (other.IsField() || other.IsToggle()) && strings.HasPrefix(other.Name, text.Name) && !strings.HasPrefix(e.Name, text.Name)
	})
}

func (s *Snapshot) labelAt(i, direction int) *Element {
	for i += direction; i >= 0 && i < len(s.Elements); i += direction {
		e := s.Elements[i]
		if (e.IsControl() && e.Role != "clickable") || utf8.RuneCountInString(e.Name) > maxLabel || isSentence(e.Name) {
			return nil
		}
		if strings.Trim(e.Name, "*:|-–() ") != "" {
			return e
		}
	}
	return nil
}

// isSentence tells guidance from a label. A question is a label.
func isSentence(text string) bool {
	return strings.HasSuffix(text, ".") && strings.Count(text, " ") >= 4 || strings.Count(text, ". ") >= 2
}
