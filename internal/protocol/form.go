package protocol

// Survey asks a scan for the FieldFacts of items that the last scan listed.
type Survey struct {
	Document string `json:"document"`
	Nodes    []int  `json:"nodes"`
}

// FieldFacts is what filling needs to know of an item, and an ordinary scan leaves out. For a text, only Box is set.
type FieldFacts struct {
	// Box is that of the text itself, not of the element around it.
	Box Box `json:"box"`
	// Form numbers the form that owns the field, which in old markup need not contain it. It is 0 for none.
	Form int    `json:"form,omitempty"`
	Key  string `json:"key,omitempty"`
	ID   string `json:"id,omitempty"`
	// Markup holds classes, and the attributes by which frameworks bind a field.
	Markup       string `json:"markup,omitempty"`
	Autocomplete string `json:"autocomplete,omitempty"`
	Placeholder  string `json:"placeholder,omitempty"`
	// Aside is a tooltip, or a label that is not shown.
	Aside     string `json:"aside,omitempty"`
	Language  string `json:"language,omitempty"`
	Pattern   string `json:"pattern,omitempty"`
	MaxLength int    `json:"maxLength,omitempty"`
	Size      int    `json:"size,omitempty"`
	// Codes are the values behind a list's options, or behind a radio button.
	Codes []string `json:"codes,omitempty"`
	// Concealed marks a field that no scrolling would show to a person.
	Concealed bool `json:"concealed,omitempty"`
	// Changed is set when the field does not hold what the page came with.
	Changed bool `json:"changed,omitempty"`
	// Mirrored is set where a script may copy typed text into the markup, which hides the change.
	Mirrored bool `json:"mirrored,omitempty"`
	// Complaint is the browser's or the page's objection to the value.
	Complaint string `json:"complaint,omitempty"`
}

// Assignments sets many fields of one document in one call.
type Assignments struct {
	// Each Target has a field's Text, a list's option as Number, or for a radio button a Number of 1 or 0.
	Fields []Target `json:"fields"`
}

// The panel's methods for the profile. Each returns Profiles.
const (
	MethodProfiles    = "profile.list"
	MethodEditProfile = "profile.edit"
)

// MethodFillRequest takes a document as a FilePart, and returns the request that fills a form from it.
const MethodFillRequest = "profile.fillRequest"

// Profiles is all that the Profile view shows. The first profile is the default one.
type Profiles struct {
	Profiles   []ProfileDetails `json:"profiles"`
	Facts      []Detail         `json:"facts"`
	OpenToMCP  bool             `json:"openToMcp"`
	Protection string           `json:"protection"`
}

// ProfileDetails is a profile, with every field that can be edited.
type ProfileDetails struct {
	Name    string   `json:"name"`
	Details []Detail `json:"details"`
}

// Detail is a profile's field, or a fact.
type Detail struct {
	Key   string `json:"key"`
	Label string `json:"label"`
	Value string `json:"value"`
}

// ProfileEdit is one change.
type ProfileEdit struct {
	// Action is "set", "add", "delete", "prefer", "import" (Value is the file in Base64), "remember", "forget", "open" or "close".
	Action  string `json:"action"`
	Profile string `json:"profile,omitempty"`
	Key     string `json:"key,omitempty"`
	Value   string `json:"value,omitempty"`
}
