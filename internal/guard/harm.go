package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

// Step asks before a step that may send, pay, delete or upload, which is any that is not plainly harmless,
// and before one that carries text to another site.
// e is the step's element or, for a key, the one that has the focus. It may be nil.
func (g *Guard) Step(ctx context.Context, s step.Step, e *page.Element, snapshot *page.Snapshot) error {
	if err := g.carry(ctx, s, e, snapshot); err != nil {
		return err
	}
	if IsHarmless(s, e, snapshot) || (g.allSteps && s.Action != step.Upload) {
		return nil
	}
	choice, err := g.approve(ctx, fmt.Sprintf("%s on %s?", sentence(s), SiteOf(snapshot.URL)), false, "Allow", "Allow all in this task")
	g.allSteps = g.allSteps || (err == nil && choice == 1)
	return err
}

func sentence(s step.Step) string {
	text := s.String()
	return strings.ToUpper(text[:1]) + text[1:]
}

// IsHarmless reports whether a step only shows something, moves about, or fills in what is yet to be sent.
// e is its target, or nil.
func IsHarmless(s step.Step, e *page.Element, snapshot *page.Snapshot) bool {
	switch s.Action {
	case step.Upload, step.Drag:
		return false
	case step.Press:
		return isHarmlessKey(s.Value, e, snapshot)
	case step.Click, step.DoubleClick, step.Check, step.Uncheck:
		return e != nil && isHarmlessClick(e, snapshot)
	case step.Type:
		return e == nil || e.Type != "select" || isHarmlessOption(s.Value, e, snapshot)
	case step.Select:
		return e != nil && isHarmlessOption(s.Value, e, snapshot)
	}
	return true
}

func isHarmlessOption(option string, e *page.Element, snapshot *page.Snapshot) bool {
	if isCommand(option) {
		return false
	}
	if !e.IsField() {
		// A custom list is opened by a click, so the target must really be a list.
		return isHarmlessClick(e, snapshot)
	}
	return e.IsTypable() || isHarmlessChoice(e, snapshot)
}

func isHarmlessKey(written string, e *page.Element, snapshot *page.Snapshot) bool {
	const shift = 8
	key, _ := page.ParseKey(written)
	moves := strings.HasPrefix(key.Key, "Arrow") || strings.HasPrefix(key.Key, "Page") || key.Key == "Home" || key.Key == "End"
	switch {
	case key.Key == "Tab" || key.Key == "Escape":
		return true
	case e == nil:
		return moves
	case moves:
		// On these, moving is choosing.
		return (e.Type != "select" && e.Role != "radio") || isHarmlessChoice(e, snapshot)
	case !e.IsTypable():
		return (key.Key == "Enter" || key.Key == " ") && isHarmlessClick(e, snapshot)
	case key.Key == "Enter":
		return entersASearch(e, snapshot)
	}
	// Shortcuts other than those for editing may save or send.
	return key.Modifiers&^shift == 0 || slices.Contains([]string{"a", "c", "v", "x", "y", "z", "backspace", "delete"}, strings.ToLower(key.Key))
}

// isHarmlessClick goes first by what an element is, so that an unknown icon or a foreign word asks.
func isHarmlessClick(e *page.Element, snapshot *page.Snapshot) bool {
	switch {
	case e.IsField(), e.Role == "tab" && !e.Is(protocol.Submits):
		return true
	case e.IsToggle():
		return isHarmlessChoice(e, snapshot)
	case e.Is(protocol.Submits):
		return submitsASearch(e, snapshot)
	case dismisses(e):
		return true
	case isNamedToAct(e), e.Within("alertdialog") != nil && !e.Is(protocol.Expanded|protocol.Collapsed):
		return false
	case leadsToAPage(e):
		return !isAddressToAct(e.Href)
	case e.Role == "option", e.Role == "treeitem", e.Is(protocol.Expanded | protocol.Collapsed):
		return true
	}
	return isNamedToShow(e, snapshot)
}

func leadsToAPage(e *page.Element) bool {
	return (e.Role == "link" || e.Role == "menuitem") && (strings.HasPrefix(e.Href, "http") || strings.HasPrefix(e.Href, "file")) &&
		!strings.HasSuffix(e.Href, "#") && !strings.HasSuffix(e.Href, "#!")
}

// isHarmlessChoice reports whether a toggle or a list does nothing until a button is pressed, or only changes the view.
// Any other is a setting that takes effect at once.
func isHarmlessChoice(e *page.Element, snapshot *page.Snapshot) bool {
	if form := e.Within("form"); form != nil && slices.ContainsFunc(snapshot.Elements, func(other *page.Element) bool {
		return other.Is(protocol.Submits) && other.Within("form") == form
	}) {
		return true
	}
	if class("views").occurs(words.Split(e.Title())) || liesIn(e, "views") || e.Within("search") != nil {
		return !isCommand(e.Title())
	}
	// Many applications build forms without the element. Their button still comes before the next heading.
	for _, next := range snapshot.Elements[min(e.Index+1, len(snapshot.Elements)):] {
		if e.Role == "switch" || next.Role == "heading" || (next.Role == "button" && !next.Is(protocol.Expanded|protocol.Collapsed) && !class("cancels").is(words.Split(next.Name))) {
			return e.Role != "switch" && next.Role == "button" && class("commits").prefix(words.Split(next.Name)) > 0
		}
	}
	return false
}

// liesIn reports whether the markup of an element, or the name or markup of a container of it, has a phrase of the class.
func liesIn(e *page.Element, c class) bool {
	for scope := range e.Scopes() {
		if c.occurs(words.Split(scope.Name)) || c.occurs(words.OfMarkup(scope.Hint)) {
			return true
		}
	}
	return c.occurs(words.OfMarkup(e.Hint))
}
