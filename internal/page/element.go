package page

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"errand/internal/browser"
	"errand/internal/protocol"
	"errand/internal/words"
)

// Element is a control, a block of text or an image.
type Element struct {
	protocol.Item
	// Ref is the number by which users and models name the element. It holds while the element's name does.
	Ref int
	// Index is the element's place in its Snapshot.
	Index int
	// Label is the text beside a field that has no real label.
	Label string
	// In is the nearest container.
	In *Scope
	// Origin is the address of the frame that holds the element.
	Origin string

	frame    *browser.Frame
	document string
	// ofSnapshot lets a replaced element be told from its twins later.
	ofSnapshot    *Snapshot
	foldedOptions []string
}

// Scope is a landmark, form, dialog, list or other container.
type Scope struct {
	protocol.Scope
	Outer *Scope
}

// Scopes yields the containers of an element, innermost first.
func (e *Element) Scopes() iter.Seq[*Scope] {
	return func(yield func(*Scope) bool) {
		for scope := e.In; scope != nil && yield(scope); scope = scope.Outer {
		}
	}
}

// Within returns the nearest container that has one of the roles, or nil.
func (e *Element) Within(roles ...string) *Scope {
	for scope := range e.Scopes() {
		if slices.Contains(roles, scope.Role) {
			return scope
		}
	}
	return nil
}

// Is reports whether any of the flags is set.
func (e *Element) Is(flags protocol.State) bool { return e.State&flags != 0 }

// IsControl reports whether the element is meant to be acted on.
func (e *Element) IsControl() bool {
	return e.Role != "text" && e.Role != "heading" && e.Role != "image"
}

// IsField reports whether the element holds a value that is typed or chosen.
func (e *Element) IsField() bool {
	switch e.Role {
	case "textbox", "searchbox", "combobox", "spinbutton", "slider":
		return true
	}
	return false
}

// IsTypable reports whether the element takes keys as text.
func (e *Element) IsTypable() bool {
	return e.IsField() && e.Type != "" && e.Type != "select" && e.Type != "range" && !e.Is(protocol.ReadOnly)
}

// IsToggle reports whether the element is on or off.
func (e *Element) IsToggle() bool {
	switch e.Role {
	case "checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio":
		return true
	}
	return false
}

// Title is what a person would call the element.
func (e *Element) Title() string {
	for _, text := range []string{e.Name, e.Label, e.Shown} {
		if text != "" {
			return text
		}
	}
	return ""
}

// FoldedOptions are a list's options as words.Fold gives them, each with a space at either end.
func (e *Element) FoldedOptions() []string {
	for _, option := range e.Options[len(e.foldedOptions):] {
		e.foldedOptions = append(e.foldedOptions, " "+words.Fold(option)+" ")
	}
	return e.foldedOptions
}

// Brief is the element's role and name, such as `button "Submit"`.
func (e *Element) Brief() string {
	if title := e.Title(); title != "" || e.Hint == "" {
		return e.Role + " " + strconv.Quote(words.Clip(title, 80))
	}
	return e.Role + " (" + words.Clip(strings.Join(slices.Compact(words.OfMarkup(e.Hint)), " "), 40) + ")"
}

var stateNames = []struct {
	flag protocol.State
	name string
}{
	{protocol.Checked, "checked"}, {protocol.Selected, "selected"}, {protocol.Expanded, "expanded"}, {protocol.Collapsed, "collapsed"},
	{protocol.Disabled, "disabled"}, {protocol.ReadOnly, "read-only"}, {protocol.Required, "required"}, {protocol.Invalid, "invalid"},
}

// String is the element's line in a view, such as `[12] textbox "Name" = "Ada" required`.
func (e *Element) String() string {
	line := fmt.Sprintf("[%d] %s", e.Ref, e.Brief())
	if e.Value != "" {
		line += " = " + strconv.Quote(words.Clip(e.Value, 120))
	}
	for _, state := range stateNames {
		if e.Is(state.flag) {
			line += " " + state.name
		}
	}
	if len(e.Options) > 0 {
		line += " options: " + words.Clip(strings.Join(e.Options[:min(len(e.Options), 40)], " | "), 160)
	}
	return line
}

// Snapshot returns the snapshot that the element was seen in.
func (e *Element) Snapshot() *Snapshot { return e.ofSnapshot }

func (e *Element) target() protocol.Target {
	return protocol.Target{Document: e.document, Node: e.Node}
}

// ShownStates are the flags that an element's line shows.
const ShownStates = protocol.Checked | protocol.Selected | protocol.Expanded | protocol.Collapsed | protocol.Disabled | protocol.ReadOnly | protocol.Required | protocol.Invalid
