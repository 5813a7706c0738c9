// Package step defines the one typed step that commands, plans, models and MCP calls all become.
package step

import (
	"cmp"
	"fmt"
	"strings"
)

// Action is what a step does. It is also the name of the tool that does it.
type Action string

// The actions.
const (
	Look        Action = "look"
	Find        Action = "find"
	Click       Action = "click"
	DoubleClick Action = "double_click"
	RightClick  Action = "right_click"
	Hover       Action = "hover"
	Type        Action = "type"
	Select      Action = "select"
	Check       Action = "check"
	Uncheck     Action = "uncheck"
	Press       Action = "press"
	Drag        Action = "drag"
	Upload      Action = "upload"
	Open        Action = "open"
	Back        Action = "back"
	Forward     Action = "forward"
	Scroll      Action = "scroll"
	Expect      Action = "expect"
	Highlight   Action = "highlight"
	SelectText  Action = "select_text"
	Screenshot  Action = "screenshot"
	ReadTables  Action = "read_tables"
	Tabs        Action = "tabs"
	SwitchTab   Action = "switch_tab"
	CloseTab    Action = "close_tab"
)

// Target names an element by its number or, where that is 0, in words.
type Target struct {
	Ref   int
	Words string
}

// IsSet reports whether the target names anything.
func (t Target) IsSet() bool { return t != Target{} }

func (t Target) String() string {
	if t.Words == "" && t.Ref != 0 {
		return fmt.Sprintf("[%d]", t.Ref)
	}
	return t.Words
}

// Step is one action. Value is its text, option, key, address, direction or file.
type Step struct {
	Action Action
	Target Target
	Value  string
	// Onto is where a drag ends.
	Onto Target
	// Details are the values that a fill takes from its request: a "label: value" on each line.
	Details string
	// EveryPage is set for a fill that is to follow the form through its pages.
	EveryPage bool
}

// String writes the step in the step language.
func (s Step) String() string {
	verb, target, quoted := strings.ReplaceAll(string(s.Action), "_", " "), s.Target.String(), `"`+Escape(s.Value)+`"`
	var parts []string
	switch s.Action {
	case FillForm, PreviewFill, UndoFill:
		return s.fillString()
	case Type, Upload:
		parts = []string{quoted, "into", target}
	case Select, SelectText:
		if parts = []string{quoted, "in", target}; target == "" || (s.Value == "" && s.Action == SelectText) {
			parts = []string{cmp.Or(target, quoted)}
		}
	case Expect:
		parts = []string{quoted}
	case Drag:
		parts = []string{target, "onto", s.Onto.String()}
	default:
		if parts = []string{s.Value + target}; s.Value != "" && target != "" {
			parts = []string{s.Value, "in", target}
		} else if s.Action == Scroll && s.Value == "" {
			parts = []string{"to", target}
		}
	}
	return strings.TrimSpace(verb + " " + strings.Join(parts, " "))
}

// Escape writes text as it stands between the quotes of a step.
func Escape(text string) string { return strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) }
