package page

import (
	"strconv"

	"errand/internal/words"
)

// markSteppers makes a field of each number that stands between a minus and a plus button.
func (s *Snapshot) markSteppers() {
	for _, e := range s.Elements {
		if e.Role != "text" || len(e.Name) > 4 {
			continue
		}
		if _, err := strconv.Atoi(e.Name); err == nil {
			if less, _ := s.Steppers(e); less != nil {
				e.Role, e.Value, e.Name = "spinbutton", e.Name, ""
			}
		}
	}
}

// Steppers returns the buttons on either side of a number that lower and raise it, or nil.
func (s *Snapshot) Steppers(number *Element) (less, more *Element) {
	if number.Index == 0 || number.Index+1 >= len(s.Elements) {
		return nil, nil
	}
	less, more = s.Elements[number.Index-1], s.Elements[number.Index+1]
	if !less.steps("-−–", "step.less") || !more.steps("+", "step.more") {
		return nil, nil
	}
	return less, more
}

func (e *Element) steps(signs string, class words.Class) bool {
	for _, sign := range signs {
		if e.Name == string(sign) {
			return e.IsControl()
		}
	}
	return e.IsControl() && !e.IsField() && len(e.Name) < 40 && class.Occurs(words.OfMarkup(e.Name+" "+e.Hint))
}
