// Package profile keeps what the user tells forms about themselves: named profiles, and free facts.
package profile

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"errand/internal/words"
)

const (
	// FirstName is the name of a profile that the user has not named.
	FirstName = "home"
	// factSpace stands before a fact's reference where a profile's name would.
	factSpace = "fact"
	// minTelling keeps a short value, such as a day or a state's code, from being taken for the profile's wherever it occurs.
	minTelling = 3
)

// Book is all that is kept. Its first profile is the default one.
type Book struct {
	Profiles []*Profile `json:"profiles"`
	Facts    []Fact     `json:"facts"`
	// OpenToMCP lets MCP clients fill forms from the book.
	OpenToMCP bool `json:"open_to_mcp"`
}

// Fact is something remembered outside any profile, such as a member number.
type Fact struct {
	About string `json:"about"`
	Value string `json:"value"`
}

// Reference names the fact without giving it away.
func (f Fact) Reference() string { return factSpace + "." + strings.Join(words.Split(f.About), "-") }

// Profile returns the profile with a name, or the default one for no name.
func (b *Book) Profile(name string) (*Profile, error) {
	if name == "" && len(b.Profiles) == 0 {
		return &Profile{Name: FirstName}, nil
	}
	var names []string
	for _, p := range b.Profiles {
		if name == "" || words.Fold(p.Name) == words.Fold(name) {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return nil, fmt.Errorf("there is no profile called %q (you have: %s)", name, cmp.Or(strings.Join(names, ", "), "none"))
}

// Ensure is Profile, but adds the profile if it is missing.
func (b *Book) Ensure(name string) (*Profile, error) {
	if p, err := b.Profile(name); err == nil && len(b.Profiles) > 0 {
		return p, nil
	}
	name = cmp.Or(strings.TrimSpace(name), FirstName)
	if folded := words.Fold(name); folded == "" || folded == factSpace || len(name) > 40 || strings.ContainsAny(name, ".{}") {
		return nil, fmt.Errorf("%q cannot name a profile: use a short word such as home or work", name)
	}
	b.Profiles = append(b.Profiles, &Profile{Name: name, Values: map[string]string{}})
	return b.Profiles[len(b.Profiles)-1], nil
}

// Delete removes a profile.
func (b *Book) Delete(name string) error {
	p, err := b.Profile(name)
	b.Profiles = slices.DeleteFunc(b.Profiles, func(other *Profile) bool { return other == p })
	return err
}

// Prefer makes a profile the default one.
func (b *Book) Prefer(name string) error {
	p, err := b.Profile(name)
	if at := slices.Index(b.Profiles, p); at > 0 {
		b.Profiles = slices.Insert(slices.Delete(b.Profiles, at, at+1), 0, p)
	}
	return err
}

// Remember keeps a fact, in place of any about the same thing.
func (b *Book) Remember(fact Fact) error {
	fact = Fact{strings.TrimSpace(fact.About), strings.TrimSpace(fact.Value)}
	if words.Fold(fact.About) == "" || fact.Value == "" {
		return fmt.Errorf(`a fact needs a name and a value, as in "remember that my member number is 4471"`)
	}
	if err := admit(fact.About, fact.Value); err != nil {
		return err
	}
	b.Forget(fact.About)
	b.Facts = append(b.Facts, fact)
	return nil
}

// Forget removes a fact, and reports whether there was one.
func (b *Book) Forget(about string) bool {
	before := len(b.Facts)
	b.Facts = slices.DeleteFunc(b.Facts, func(f Fact) bool { return words.Fold(f.About) == words.Fold(about) })
	return len(b.Facts) < before
}

// Value looks up a reference: "given-name" in the default profile, "work.email" in another, or "fact.member-number".
func (b *Book) Value(reference string) (string, bool) {
	name, token, isQualified := strings.Cut(reference, ".")
	if !isQualified {
		name, token = "", reference
	}
	if at := slices.IndexFunc(b.Facts, func(f Fact) bool { return f.Reference() == reference }); at >= 0 {
		return b.Facts[at].Value, true
	}
	p, err := b.Profile(name)
	if err != nil {
		return "", false
	}
	value := p.Get(token)
	return value, value != ""
}

// Reference is the inverse of Value, for a value long enough not to match by chance.
func (b *Book) Reference(value string) (string, bool) {
	for reference, known := range b.References() {
		if known == strings.TrimSpace(value) {
			return reference, true
		}
	}
	return "", false
}

// ReferenceTo names a field of one of the book's profiles.
func (b *Book) ReferenceTo(p *Profile, token string) string {
	if len(b.Profiles) == 0 || b.Profiles[0] == p {
		return token
	}
	return p.Name + "." + token
}

// References yields each reference with its value: the default profile's first, and what was given before what is derived.
func (b *Book) References() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, p := range b.Profiles {
			for _, token := range slices.Concat(slices.Sorted(maps.Keys(p.Values)), wholeTokens) {
				if value := p.Get(token); len(value) >= minTelling && !yield(b.ReferenceTo(p, token), value) {
					return
				}
			}
		}
		for _, fact := range b.Facts {
			if len(fact.Value) >= minTelling && !yield(fact.Reference(), fact.Value) {
				return
			}
		}
	}
}
