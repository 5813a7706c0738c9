package tool

import (
	"context"

	"errand/internal/find"
	"errand/internal/step"
)

// Tool is an action as models and MCP clients see it.
type Tool struct {
	Name        step.Action
	Description string
	// Param names the argument that becomes the step's Value, and Choices limits it.
	Param   string
	Choices []string
	// Reads is set for a tool that leaves the page as it is.
	Reads bool

	optionalParam, optionalTarget bool
	// kinds are the elements that a target in words may be. It is 0 where the tool finds its own.
	kinds find.Kind
	run   func(*call, context.Context) error
}

// Registry lists every tool.
var Registry = []Tool{
	{Name: step.Look, Description: "Show the page: its dialogs, errors, forms and main text, with numbered elements.", Reads: true, run: (*call).look},
	{Name: step.Find, Description: "Find elements by plain words, best first.", Param: "query", Reads: true, run: (*call).find},
	{Name: step.Click, Description: "Click an element.", kinds: find.Any, run: (*call).click},
	{Name: step.DoubleClick, Description: "Double-click an element.", kinds: find.Any, run: (*call).click},
	{Name: step.RightClick, Description: "Right-click an element.", kinds: find.Any, run: (*call).click},
	{Name: step.Hover, Description: "Move the pointer onto an element.", kinds: find.Any, run: (*call).hover},
	{Name: step.Type, Description: "Replace a field's text. Also sets dates, times and sliders.", Param: "text", kinds: find.Valued, run: (*call).set},
	{Name: step.Select, Description: "Choose an option in a list, an autocomplete or a calendar.", Param: "option", kinds: find.Valued, run: (*call).set},
	{Name: step.Check, Description: "Turn a checkbox, radio button or switch on.", kinds: find.Toggle, run: (*call).toggle},
	{Name: step.Uncheck, Description: "Turn a checkbox or switch off.", kinds: find.Toggle, run: (*call).toggle},
	{Name: step.Press, Description: "Press a key, such as Enter or Ctrl+A.", Param: "key", kinds: find.Any, optionalTarget: true, run: (*call).press},
	{Name: step.Drag, Description: "Drag an element onto another.", kinds: find.Any, run: (*call).drag},
	{Name: step.Upload, Description: "Give a file to a file field or upload button.", Param: "path", kinds: find.Button | find.Text, run: (*call).upload},
	{Name: step.Open, Description: "Open an address that the user gave or a page links to.", Param: "url", run: (*call).open},
	{Name: step.Back, Description: "Go back a page.", run: (*call).history},
	{Name: step.Forward, Description: "Go forward a page.", run: (*call).history},
	{Name: step.Scroll, Description: "Scroll the page, or the pane that holds an element.", Param: "direction", Choices: step.Directions, optionalParam: true, optionalTarget: true, run: (*call).scroll},
	{Name: step.Expect, Description: "Wait for a text to be on the page.", Param: "text", Reads: true, run: (*call).expect},
	{Name: step.Highlight, Description: "Show an element to the user.", kinds: find.Any, Reads: true, run: (*call).highlight},
	{Name: step.SelectText, Description: "Select an element's text, or a text wherever it is.", Param: "text", optionalParam: true, kinds: find.Any, optionalTarget: true, Reads: true, run: (*call).selectText},
	{Name: step.Screenshot, Description: "Take a picture of the visible page.", Reads: true, run: (*call).screenshot},
	{Name: step.ReadTables, Description: "Read the page's tables.", Reads: true, run: (*call).readTables},
	{Name: step.Tabs, Description: "List the tabs of this task.", Reads: true, run: (*call).listTabs},
	{Name: step.SwitchTab, Description: "Work in another tab of this task, by number or title.", Param: "tab", run: (*call).switchTab},
	{Name: step.CloseTab, Description: "Close a tab that this task opened.", run: (*call).closeTab},
	{Name: step.FillForm, Description: "Fill the page's form from the user's profile, if they have opened it to you. It never submits.", Param: "profile", optionalParam: true, run: (*call).fill},
	{Name: step.PreviewFill, Description: "List the fields that fill_form would fill, and touch nothing.", Param: "profile", optionalParam: true, Reads: true, run: (*call).fill},
	{Name: step.UndoFill, Description: "Put back what the last fill_form replaced.", run: (*call).undoFill},
	{Name: SearchHistory, Description: `Search the pages and files that the user has read. The query may end in a time or a site, such as "last week on wikipedia".`, Param: "query", Reads: true, run: (*call).searchHistory},
}

// Named returns the tool for an action. For an unknown one, its Name is empty.
func Named(action step.Action) Tool {
	for _, t := range Registry {
		if t.Name == action {
			return t
		}
	}
	return Tool{}
}
