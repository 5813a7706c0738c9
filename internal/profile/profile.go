package profile

import (
	"cmp"
	"fmt"
	"maps"
	"net/mail"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"errand/internal/words"
)

const maxValue = 2000

// Profile is one set of details, keyed by HTML autocomplete tokens.
type Profile struct {
	Name   string            `json:"name"`
	Values map[string]string `json:"values"`
}

// Field is a detail that the panel offers to edit.
type Field struct{ Token, Label string }

// Fields are in the order of the panel's editor.
var Fields = []Field{
	{"honorific-prefix", "Title"}, {"given-name", "First name"}, {"additional-name", "Middle name"}, {"family-name", "Last name"},
	{"email", "Email"}, {"tel", "Phone"}, {"address-line1", "Address"}, {"address-line2", "Address, line 2"},
	{"address-level2", "City"}, {"address-level1", "State or region"}, {"postal-code", "Postal code"}, {"country", "Country"},
	{"organization", "Company"}, {"organization-title", "Job title"}, {"bday", "Date of birth"}, {"sex", "Gender"},
	{"url", "Website"}, {"username", "User name"},
}

// wholeTokens may be derived, and still say something about the user.
var wholeTokens = []string{"name", "given-name", "family-name", "street-address", "address-line1", "tel", "tel-national", "bday", "country-name"}

// otherTokens are kept when a file has them.
var otherTokens = strings.Fields(`name honorific-suffix nickname street-address address-line3 address-level3 address-level4 country-name
	bday-day bday-month bday-year language impp tel-country-code tel-national tel-area-code tel-local tel-local-prefix tel-local-suffix tel-extension`)

// wholes are the fields that others are parts of.
var wholes = map[string][]string{
	"name": {"given-name", "additional-name", "family-name"}, "street-address": {"address-line1", "address-line2", "address-line3"},
	"country": {"country-name"}, "bday": {"bday-day", "bday-month", "bday-year"},
	"tel": {"tel-country-code", "tel-national", "tel-area-code", "tel-local", "tel-local-prefix", "tel-local-suffix"},
}

// IsToken reports whether a profile can hold a token.
func IsToken(token string) bool {
	return slices.Contains(otherTokens, token) || slices.ContainsFunc(Fields, func(f Field) bool { return f.Token == token })
}

// Set checks a value and keeps it. An empty one removes the field.
func (p *Profile) Set(token, value string) error {
	value = strings.TrimSpace(strings.ReplaceAll(value, "\r\n", "\n"))
	if token != "street-address" {
		value = strings.Join(strings.Fields(value), " ")
	}
	if value == "" {
		delete(p.Values, token)
		return nil
	}
	if err := admit(token, value); err != nil {
		return err
	}
	switch token {
	case "bday":
		date, err := parseDate(value)
		if err != nil {
			return err
		}
		value = date.Format(time.DateOnly)
	case "email":
		if _, err := mail.ParseAddress(value); err != nil {
			return fmt.Errorf("%q is not an email address", value)
		}
	}
	if !IsToken(token) {
		return fmt.Errorf("%q is not a profile field: use an HTML autocomplete token, such as given-name or postal-code", token)
	}
	if p.Values == nil {
		p.Values = map[string]string{}
	}
	p.Values[token] = value
	return nil
}

// Replace is Set for one field that the user changes. What stood for the old value, or was made from it, does not outlast it.
func (p *Profile) Replace(token, value string) error {
	if err := (&Profile{}).Set(token, value); err != nil {
		return err
	}
	for whole, parts := range wholes {
		if slices.Contains(parts, token) && p.Values[whole] != "" && (whole == "name" || whole == "street-address") {
			before := Profile{Values: maps.Clone(p.Values)}
			for _, part := range parts {
				if derived := before.Get(part); derived != "" {
					p.Values[part] = derived
				}
			}
			delete(p.Values, whole)
		}
	}
	for _, part := range wholes[token] {
		delete(p.Values, part)
	}
	return p.Set(token, value)
}

// Get returns a field, or what the other fields say of it: the parts of a name, phone or date, or the whole of its parts.
func (p *Profile) Get(token string) string {
	if value := p.Values[token]; value != "" {
		return value
	}
	switch family, _, _ := strings.Cut(token, "-"); {
	case token == "name":
		return joined(" ", p.Values["given-name"], p.Values["family-name"])
	case token == "given-name" || token == "additional-name" || token == "family-name":
		return p.namePart(token)
	case token == "street-address":
		return joined("\n", p.Values["address-line1"], p.Values["address-line2"], p.Values["address-line3"])
	case strings.HasPrefix(token, "address-line") && p.Values["address-line1"] == "":
		lines := append(strings.SplitN(p.Values["street-address"], "\n", 3), "", "")
		return strings.TrimSpace(map[string]string{"address-line1": lines[0], "address-line2": lines[1], "address-line3": lines[2]}[token])
	case token == "country":
		return cmp.Or(p.Region(), p.Values["country-name"])
	case token == "country-name":
		return cmp.Or(CountryName(p.Region(), "en"), p.Values["country"])
	case family == "tel":
		return p.phonePart(token)
	case family == "bday":
		return p.datePart(token)
	}
	return ""
}

// Region is the ISO code of the profile's country, or empty.
func (p *Profile) Region() string {
	return cmp.Or(CountryCode(p.Values["country"]), CountryCode(p.Values["country-name"]))
}

func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

var particles = strings.Fields("van von de der den del della di da dos das du la le ter ten bin ibn al el st mac zu")

// namePart cuts a whole name. A family name begins at its particle, as in "van der Berg".
func (p *Profile) namePart(token string) string {
	name := p.Values["name"]
	if family, given, isReversed := strings.Cut(name, ","); isReversed {
		return strings.TrimSpace(map[string]string{"given-name": given, "family-name": family}[token])
	}
	parts := strings.Fields(name)
	if len(parts) < 2 {
		return map[string]string{"given-name": name}[token]
	}
	cut := len(parts) - 1
	for cut > 1 && slices.Contains(particles, words.Fold(parts[cut-1])) {
		cut--
	}
	return strings.Join(map[string][]string{"given-name": parts[:1], "additional-name": parts[1:cut], "family-name": parts[cut:]}[token], " ")
}

func (p *Profile) datePart(token string) string {
	date, err := parseDate(cmp.Or(p.Values["bday"], p.Values["bday-year"]+"-"+p.Values["bday-month"]+"-"+p.Values["bday-day"]))
	if err != nil {
		return ""
	}
	return date.Format(map[string]string{"bday": time.DateOnly, "bday-day": "2", "bday-month": "1", "bday-year": "2006"}[token])
}

// parseDate refuses a date whose day and month could be swapped.
func parseDate(text string) (date time.Time, err error) {
	day, _, _ := strings.Cut(text, "T0")
	for _, layout := range []string{"2006-1-2", "20060102", "2006/1/2", "2.1.2006", "2 January 2006", "January 2, 2006", "January 2 2006", "2 Jan 2006", "Jan 2, 2006", time.RFC3339, "20060102T150405Z"} {
		for _, candidate := range []string{text, day} {
			if date, err = time.Parse(layout, candidate); err == nil {
				return date, nil
			}
		}
	}
	dayFirst, dayErr := time.Parse("2/1/2006", text)
	monthFirst, monthErr := time.Parse("1/2/2006", text)
	switch {
	case dayErr == nil && (monthErr != nil || dayFirst.Equal(monthFirst)):
		return dayFirst, nil
	case monthErr == nil && dayErr != nil:
		return monthFirst, nil
	}
	return date, fmt.Errorf("the date of birth %q is not clear: write it as year-month-day, such as 1984-03-27", text)
}

var (
	secretNames = regexp.MustCompile(`\b(pass ?(word|wort|code|phrase)s?|kennwort|mot de passe|contrasena|senha|wachtwoord|pwd|pin|cvv|cvc|csc|cc|security code|one time code|(credit|debit|bank|payment) card)\b|^(my )?card (number|no)$`)
	longNumber  = regexp.MustCompile(`\+?\b[2-6](?:[ -]?\d){12,18}\b`)
)

// admit refuses what must never be stored.
func admit(name, value string) error {
	switch {
	case len(value) > maxValue || len(name) > maxValue:
		return fmt.Errorf("%q is longer than %d bytes", words.Clip(name, 40), maxValue)
	case strings.ContainsFunc(value, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }):
		return fmt.Errorf("%q holds a control character", name)
	case secretNames.MatchString(words.Fold(name)):
		return fmt.Errorf("%q is %w", name, ErrSecret)
	case !strings.HasPrefix(name, "tel") && slices.ContainsFunc(longNumber.FindAllString(value, -1), isCardNumber):
		return fmt.Errorf("%q holds a card number, which is %w", name, ErrSecret)
	}
	return nil
}

// ErrSecret is why a password or a card number is refused.
var ErrSecret = fmt.Errorf("not kept: passwords and card details belong in a password manager")

// isCardNumber is the Luhn check.
func isCardNumber(number string) bool {
	sum, digits := 0, Digits(number)
	for i := range digits {
		digit := int(digits[len(digits)-1-i]-'0') * (1 + i%2)
		sum += digit/10 + digit%10
	}
	return sum%10 == 0 && number[0] != '+'
}

// Digits drops all but the digits of a text.
func Digits(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}
