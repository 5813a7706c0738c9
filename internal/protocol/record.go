package protocol

// Gesture is something that the user did in a frame while it was recorded.
type Gesture struct {
	// Kind is "arrive", "click", "double", "input", "key", or "idle" when nothing happened for a while.
	Kind string `json:"kind"`
	// At is in milliseconds since 1970, and never the same twice in a frame.
	At   float64 `json:"at"`
	Node int     `json:"node"`
	// Value is the field's value, the key, or the address. It is never a secret's real value.
	Value   string `json:"value"`
	Checked bool   `json:"checked,omitempty"`
	// Scan is the frame as it was just then. It is left out while the user types on in one field.
	Scan     *Scan  `json:"scan,omitempty"`
	Document string `json:"document"`
}
