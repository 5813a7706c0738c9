package protocol

import "encoding/json"

// ScanRequest asks for a Scan.
type ScanRequest struct {
	WithHidden bool `json:"withHidden"`
	// HasLast lets the script answer null if nothing has happened since its last scan.
	HasLast bool `json:"hasLast"`
}

// Scan is what the page script sees in one frame.
type Scan struct {
	// Document is random, and differs for each document that the frame loads.
	Document string  `json:"document"`
	URL      string  `json:"url"`
	Title    string  `json:"title"`
	Items    []Item  `json:"items"`
	Scopes   []Scope `json:"scopes"`
	// Viewport is the visible part of the document.
	Viewport Box `json:"viewport"`
	// Suspects counts the elements that may hide a closed shadow root.
	Suspects int `json:"suspects"`
	// Truncated is set when the frame has more items than a scan reports.
	Truncated bool `json:"truncated,omitempty"`
}

// Box is left, top, width and height in CSS pixels of the document.
type Box = [4]int

// Item is a control, a block of text, an image or a frame, in reading order.
type Item struct {
	// Node names the item within its document.
	Node int    `json:"node"`
	Role string `json:"role"`
	// Name is the accessible name, or the text of a block.
	Name string `json:"name,omitempty"`
	// Shown is the visible text or placeholder, where it differs from Name.
	Shown string `json:"shown,omitempty"`
	// Hint holds clues from the markup: id, classes, field name, icon file.
	Hint string `json:"hint,omitempty"`
	// Colour is the background of a control that has no name, as CSS computes it.
	Colour string `json:"colour,omitempty"`
	// Type is an input's type, or "select", "textarea" or "editor".
	Type string `json:"type,omitempty"`
	// Value is never a secret's real value.
	Value   string   `json:"value,omitempty"`
	Href    string   `json:"href,omitempty"`
	Options []string `json:"options,omitempty"`
	State   State    `json:"state,omitempty"`
	Box     Box      `json:"box"`
	// Scope indexes Scan.Scopes.
	Scope int `json:"scope,omitempty"`
	// Join is the depth of the lowest ancestor shared with the item before.
	Join int `json:"join"`
	// Shape is equal for items reached by the same tags, such as the titles of a list.
	Shape int `json:"shape"`
}

// State is a set of flags on an Item.
type State int

// The flags of an Item.
const (
	Disabled  State = 1
	Checked   State = 2
	Expanded  State = 4
	Collapsed State = 8
	Selected  State = 16
	ReadOnly  State = 32
	Required  State = 64
	Focused   State = 128
	Invalid   State = 256
	// Secret marks a password or card field.
	Secret State = 512
	// Submits marks a control that sends its form.
	Submits State = 1024
	// Inline marks an item that continues the line of text before it.
	Inline State = 2048
	// Suggests marks a field that offers suggestions as one types.
	Suggests State = 4096
	Multiple State = 8192
	// Titled marks a control that is or holds a heading.
	Titled State = 16384
	// Hidden marks an item that is in the document but not shown.
	Hidden State = 32768
	// Edited marks a text field that no longer holds what the page came with.
	Edited State = 65536
)

// Scope is a landmark, form, dialog, list or other named container. Scope 0 is the document.
type Scope struct {
	Parent int    `json:"parent"`
	Role   string `json:"role,omitempty"`
	Name   string `json:"name,omitempty"`
	Hint   string `json:"hint,omitempty"`
	Modal  bool   `json:"modal,omitempty"`
}

// Target names an item for the page script, with whatever else its method needs.
type Target struct {
	Document string  `json:"document"`
	Node     int     `json:"node"`
	Text     string  `json:"text,omitempty"`
	Number   float64 `json:"number,omitempty"`
	Point    *Point  `json:"point,omitempty"`
}

// Point is a place in a frame's viewport.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Obstacle says why an action could not be done.
type Obstacle string

// The obstacles.
const (
	Gone       Obstacle = "gone"
	IsDisabled Obstacle = "disabled"
	IsHidden   Obstacle = "hidden"
	Covered    Obstacle = "covered"
	NotHeld    Obstacle = "not_held"
	Unsuited   Obstacle = "unsuited"
	NotFound   Obstacle = "not_found"
)

// Problem is an expected failure in the page. Detail names what is in the way.
type Problem struct {
	Obstacle Obstacle `json:"obstacle"`
	Detail   string   `json:"detail,omitempty"`
}

// Answer wraps every result of the page script.
type Answer struct {
	Value   json.RawMessage `json:"value,omitempty"`
	Problem *Problem        `json:"problem,omitempty"`
}

// Landing says what became of a pointer action.
type Landing struct {
	Reached bool `json:"reached"`
	// Changed is set when the document or a field changed since the last scan.
	Changed bool `json:"changed"`
}

// Range is a slider's bounds and position.
type Range struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
	Now float64 `json:"now"`
}

// Scroll asks to move the pane that holds Target, or the page's main pane.
type Scroll struct {
	Target *Target `json:"target,omitempty"`
	// Pages is how many screens to move down; negative is up.
	Pages float64 `json:"pages"`
	// All moves every pane that can move.
	All bool `json:"all,omitempty"`
}

// Table is a table's cells, row by row.
type Table struct {
	Caption string     `json:"caption"`
	Rows    [][]string `json:"rows"`
}

// FilePart is a slice of a file on its way to a file input.
type FilePart struct {
	Name   string `json:"name"`
	Type   string `json:"type"`
	Base64 string `json:"base64"`
	Last   bool   `json:"last"`
}

// Mouse is one mouse event.
type Mouse struct {
	// Kind is "move", "press" or "release".
	Kind string `json:"kind"`
	// Button is "left", "right" or "none".
	Button string `json:"button"`
	Clicks int    `json:"clicks"`
	At     Point  `json:"at"`
}

// Key is one key press with its modifiers.
type Key struct {
	// Key and Code are as in a KeyboardEvent.
	Key     string `json:"key"`
	Code    string `json:"code"`
	KeyCode int    `json:"keyCode"`
	Text    string `json:"text"`
	// Modifiers adds up Alt 1, Control 2, Meta 4 and Shift 8.
	Modifiers int `json:"modifiers"`
}

// Locale is how the browser and the page write dates.
type Locale struct {
	DayFirst bool `json:"dayFirst"`
	// Months are the twelve names in the page's language.
	Months []string `json:"months"`
}
