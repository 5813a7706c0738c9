package form

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"errand/internal/embed"
	"errand/internal/profile"
)

// fromRequest is the source of a value that the user gave for this fill.
const fromRequest = "request"

// Source is where a fill's values come from: a profile and facts, and over them what the user gave for this fill.
type Source struct {
	Profile *profile.Profile

	book   *profile.Book
	stored *profile.Profile
	// given are the tokens, and extras the other values, that came with the request.
	given  map[string]bool
	extras []profile.Fact
}

// NewSource draws on one profile of a book, and on its facts.
func NewSource(book *profile.Book, name string) (*Source, error) {
	stored, err := book.Profile(name)
	if err != nil {
		return nil, err
	}
	return &Source{Profile: &profile.Profile{Values: maps.Clone(stored.Values)}, book: book, stored: stored, given: map[string]bool{}}, nil
}

// IsEmpty reports whether there is nothing to fill with.
func (s *Source) IsEmpty() bool { return len(s.Profile.Values)+len(s.extras)+len(s.book.Facts) == 0 }

// TokenFor returns the profile field that a label such as "my phone number" names and says no more than, or nothing.
func TokenFor(label string) string {
	if profile.IsToken(label) {
		return label
	}
	if found := inLabel(label); len(found) == 1 && found[0].to == 0 && profile.IsToken(found[0].kind) {
		return found[0].kind
	}
	return ""
}

// Give adds a value for this fill alone, under a label or a token.
func (s *Source) Give(label, value string) error {
	token := TokenFor(label)
	if token == "" {
		s.extras = slices.Insert(s.extras, 0, profile.Fact{About: label, Value: value})
		return nil
	}
	s.given[token] = true
	return s.Profile.Replace(token, value)
}

// GiveDocument adds the values of a text with a "label: value" on each line.
func (s *Source) GiveDocument(text string) error {
	pairs, err := pairsIn(text)
	for i := 0; i < len(pairs) && err == nil; i++ {
		err = s.Give(pairs[i].About, pairs[i].Value)
	}
	return err
}

// finding is the ways to write a field's value, and the reference that it came from.
type finding struct {
	spellings []string
	source    string
}

func (s *Source) lookUp(ctx context.Context, embedder *embed.Embedder, form *Form, f *Field) finding {
	if extra, ok := factFor(ctx, nil, f.name(), s.extras); ok && len(f.parts) < 2 {
		return finding{[]string{extra.Value}, fromRequest}
	}
	if f.isDetail() {
		if spellings := form.spellings(f, s.Profile); spellings != nil {
			if token := tokenOf(f.Kind); !s.given[token] && (s.stored.Get(token) == s.Profile.Get(token)) {
				return finding{spellings, s.book.ReferenceTo(s.stored, token)}
			}
			return finding{spellings, fromRequest}
		}
	}
	// A yes or no may be a consent, so a remembered one is never chosen, and another person's field takes only a fact of its exact name.
	if f.isDetail() || f.Kind == stranger {
		embedder = nil
	}
	if extra, ok := factFor(ctx, embedder, f.name(), s.extras); ok && f.radios == nil {
		return finding{[]string{extra.Value}, fromRequest}
	}
	if fact, ok := factFor(ctx, embedder, f.name(), s.book.Facts); ok && (f.choices == nil || len(fact.Value) > 3 || profile.Digits(fact.Value) != "") {
		return finding{[]string{fact.Value}, fact.Reference()}
	}
	return finding{}
}

// inFull is a value as a custom list is most likely to show it.
func (s *Source) inFull(f *Field, text string) string {
	switch {
	case f.isNative():
	case f.Kind == state && stateNames(s.Profile.Region(), text) != nil:
		return stateNames(s.Profile.Region(), text)[1]
	case f.Kind == "bday-month":
		return time.Month(numberOf(text)).String()
	case f.Kind == "bday-day":
		return strings.TrimPrefix(text, "0")
	}
	return text
}
