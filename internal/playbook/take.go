package playbook

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"errand/internal/guard"
	"errand/internal/landmark"
	"errand/internal/page"
	"errand/internal/profile"
	"errand/internal/protocol"
	"errand/internal/step"
)

// Take is what was done in a run or a recording. It holds no secret.
type Take struct {
	Start string `json:"start,omitempty"`
	Deeds []Deed `json:"deeds"`
}

// Deed is one step of a Take.
type Deed struct {
	Action step.Action `json:"action"`
	// Value is empty where Secret or Profile is set.
	Value  string `json:"value,omitempty"`
	Secret bool   `json:"secret,omitempty"`
	// Profile is the reference to a value that the profile holds.
	Profile string             `json:"profile,omitempty"`
	Target  *landmark.Landmark `json:"target,omitempty"`
	Onto    *landmark.Landmark `json:"onto,omitempty"`
	// IsDetail marks a value, under its target's name, that was given to the fill which follows.
	IsDetail bool `json:"detail,omitempty"`
}

// Add notes a step that was taken on the page at an address. e and onto may be nil.
func (t *Take) Add(secrets *guard.Secrets, address string, s step.Step, e, onto *page.Element) {
	if len(t.Deeds) == 0 {
		t.Start = secrets.Hide(WithoutCredentials(address))
	}
	mark := func(e *page.Element) *landmark.Landmark {
		if e == nil {
			return nil
		}
		return new(landmark.Of(e, t.entered()).Rewritten(secrets.Hide))
	}
	for line := range strings.Lines(s.Details) {
		if label, value, ok := strings.Cut(strings.TrimSpace(line), ": "); ok {
			detail := Deed{Action: step.Type, Value: value, Target: &landmark.Landmark{Name: secrets.Hide(label)}, IsDetail: true}
			if DetectCards(secrets, value); secrets.Hide(value) != value || isSecretName(label) {
				detail.Value, detail.Secret = "", true
			}
			t.Deeds = append(t.Deeds, detail)
		}
	}
	deed := Deed{Action: s.Action, Value: secrets.Hide(s.Value), Target: mark(e), Onto: mark(onto)}
	switch {
	case s.Action == step.Open:
		deed.Value = secrets.Hide(WithoutCredentials(step.Address(s.Value)))
	case s.Action == step.SwitchTab:
		deed.Value += s.Target.Words
	case s.Action == step.Select && e != nil && e.IsToggle():
		deed.Action, deed.Value = step.Check, ""
	case isEntry(s.Action) && e != nil && (deed.Value != s.Value || e.Is(protocol.Secret)):
		deed.Value, deed.Secret = "", true
	}
	t.Deeds = append(t.Deeds, deed)
}

// DetectCards marks the card numbers in a value as secret. Unlike in a request, a word such as "password" marks nothing.
func DetectCards(secrets *guard.Secrets, value string) {
	secrets.Detect(strings.Join(strings.FieldsFunc(value, func(r rune) bool { return r > '9' }), "_"))
}

func (t *Take) entered() (values []string) {
	for _, deed := range t.Deeds {
		if isEntry(deed.Action) && deed.Value != "" {
			values = append(values, deed.Value)
		}
	}
	return values
}

// HasValues reports whether anything was typed or selected that is not a secret.
func (t *Take) HasValues() bool { return len(t.entered()) > 0 }

// ReferToProfile replaces the entered values that the profile holds with references.
func (t *Take) ReferToProfile(ctx context.Context) error {
	if !t.HasValues() {
		return nil
	}
	book, err := profile.Open(ctx)
	if err != nil {
		return err
	}
	for i, deed := range t.Deeds {
		if field, ok := book.Reference(deed.Value); ok && isEntry(deed.Action) {
			t.Deeds[i].Value, t.Deeds[i].Profile = "", field
		}
	}
	return nil
}

var credential = regexp.MustCompile(`(?i)token|secret|sess|passw|pwd|nonce|csrf|signature|api.?key|^(auth|key|code|sid|sig)$`)

// WithoutCredentials drops what may sign someone in from an address.
func WithoutCredentials(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || step.Address(address) == "" {
		return ""
	}
	clean := func(query string) string {
		return strings.Join(slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
			key, _, hasValue := strings.Cut(pair, "=")
			return hasValue && credential.MatchString(key)
		}), "&")
	}
	parsed.User, parsed.RawQuery, parsed.Fragment = nil, clean(parsed.RawQuery), clean(parsed.Fragment)
	return parsed.String()
}
