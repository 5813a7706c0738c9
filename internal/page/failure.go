package page

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"errand/internal/browser"
	"errand/internal/protocol"
)

// staleTries is how often an action follows an element that the page keeps replacing.
const staleTries = 3

// Failure is an action that the page did not allow. The tab is still usable.
type Failure struct {
	protocol.Problem
	// Subject names the element, such as `button "Save"`.
	Subject string
}

// Fail builds a Failure about an element.
func Fail(e *Element, obstacle protocol.Obstacle, detail string, args ...any) *Failure {
	return &Failure{protocol.Problem{Obstacle: obstacle, Detail: fmt.Sprintf(detail, args...)}, e.Brief()}
}

func (f *Failure) Error() string {
	switch f.Obstacle {
	case protocol.Gone:
		return f.Subject + " is gone from the page"
	case protocol.IsDisabled:
		return f.Subject + " is disabled"
	case protocol.IsHidden:
		return f.Subject + " is hidden, and scrolling does not reveal it"
	case protocol.Covered:
		return f.Subject + " is covered by " + f.Detail
	case protocol.NotHeld:
		return "the value did not hold in " + f.Subject + ": " + f.Detail
	case protocol.NotFound:
		return f.Detail
	}
	return f.Subject + " cannot be used for that: " + f.Detail
}

// IsObstacle reports whether err is a Failure of that kind.
func IsObstacle(err error, obstacle protocol.Obstacle) bool {
	failure, ok := errors.AsType[*Failure](err)
	return ok && failure.Obstacle == obstacle
}

// act runs an action that has no effect until its element is found. If the page has
// replaced the element, the action moves to its one and only successor.
func (p *Page) act(ctx context.Context, e *Element, action func(*Element) error) error {
	for try := 1; ; try++ {
		p.focus = e.frame
		err := action(e)
		if blocked, ok := errors.AsType[*browser.Blocked](err); ok {
			err = &Failure{blocked.Problem, e.Brief()}
		} else if errors.Is(err, browser.ErrNavigated) {
			err = Fail(e, protocol.Gone, "")
		}
		if !IsObstacle(err, protocol.Gone) || try == staleTries {
			return err
		}
		now, scanErr := p.Snapshot(ctx)
		if scanErr != nil {
			return scanErr
		}
		if e = now.Successor(e); e == nil {
			return err
		}
	}
}

// Successor returns the element of s that stands for one of an earlier snapshot, or nil if that is not certain.
func (s *Snapshot) Successor(old *Element) *Element {
	if same := s.ByRef(old.Ref); same != nil {
		return same
	}
	if s.URL != old.ofSnapshot.URL {
		return nil
	}
	candidates := s.Twins(old)
	// Where it had twins, the one left over may belong to another row.
	if len(candidates) > 1 || len(old.ofSnapshot.Twins(old)) > 1 {
		row := old.ofSnapshot.Row(old, old.IsTwin)
		candidates = slices.DeleteFunc(candidates, func(twin *Element) bool {
			from := twin.Index - (old.Index - row[0].Index)
			return len(row) == 1 || from < 0 || !slices.EqualFunc(row, s.Elements[from:min(len(s.Elements), from+len(row))], (*Element).IsTwin)
		})
	}
	if len(candidates) != 1 {
		return nil
	}
	return candidates[0]
}

// Twins lists the elements that look like e, e included.
func (s *Snapshot) Twins(e *Element) (twins []*Element) {
	for _, other := range s.Elements {
		if e.IsTwin(other) {
			twins = append(twins, other)
		}
	}
	return twins
}
