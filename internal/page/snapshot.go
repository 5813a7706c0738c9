package page

import (
	"strings"
	"unicode/utf8"

	"errand/internal/protocol"
)

const (
	// maxRow is the most elements that count as one row or card.
	maxRow = 40
	// maxLabel is the longest text that is taken for a label.
	maxLabel = 120
)

// Snapshot is a tab at one moment: the elements of all its frames, in reading order.
type Snapshot struct {
	URL, Title string
	Elements   []*Element
	Viewport   protocol.Box
	// Truncated is set when the page has more elements than one scan reports.
	Truncated bool
}

// Row returns the elements of the largest container that holds e and no element for which isTwin holds.
// That is the row or card which tells e from its twins, whatever the markup.
func (s *Snapshot) Row(e *Element, isTwin func(*Element) bool) []*Element {
	from, to := e.Index, e.Index+1
	for {
		depth := max(s.joinAt(from), s.joinAt(to))
		if depth < 0 {
			return s.Elements[from:to]
		}
		wideFrom, wideTo, fits := from, to, true
		for fits && s.joinAt(wideFrom) >= depth {
			wideFrom--
			fits = !isTwin(s.Elements[wideFrom]) && wideTo-wideFrom <= maxRow
		}
		for fits && s.joinAt(wideTo) >= depth {
			wideTo++
			fits = !isTwin(s.Elements[wideTo-1]) && wideTo-wideFrom <= maxRow
		}
		if !fits {
			return s.Elements[from:to]
		}
		from, to = wideFrom, wideTo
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

// IsTwin reports whether other looks the same as e.
func (e *Element) IsTwin(other *Element) bool {
	return other.Role == e.Role && other.Title() == e.Title() && (e.Title() != "" || other.Hint == e.Hint)
}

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
		if !e.IsField() && (!e.IsToggle() || e.Name != "") && (e.Type != "file" || e.Name != "") {
			continue
		}
		before, after := s.labelAt(i, -1), s.labelAt(i, 1)
		label := before
		// A toggle's text follows it; so does a floating label, which shares a box with its field.
		if after != nil && (e.IsToggle() && s.joinAt(i+1) >= s.joinAt(i) || e.Name == "" && s.joinAt(i+1) > s.joinAt(i) && before == nil) {
			label = after
		}
		if label != nil && label.Name != e.Name {
			e.Label = label.Name
		}
	}
}

func (s *Snapshot) labelAt(i, direction int) *Element {
	for i += direction; i >= 0 && i < len(s.Elements); i += direction {
		e := s.Elements[i]
		if (e.IsControl() && e.Role != "clickable") || utf8.RuneCountInString(e.Name) > maxLabel {
			return nil
		}
		if strings.Trim(e.Name, "*:|-–() ") != "" {
			return e
		}
	}
	return nil
}
