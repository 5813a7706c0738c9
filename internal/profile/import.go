package profile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/quotedprintable"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/emersion/go-vcard"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"errand/internal/words"
)

// MaxFile leaves room for a card with a photograph.
const MaxFile = 10 << 20

// Card is what a file holds. Skipped says what was in it that is not kept.
type Card struct {
	Profile
	Facts   []Fact
	Skipped []string
}

// IsCard reports whether a text sets out to be a vCard or JSON.
func IsCard(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") || strings.HasPrefix(strings.ToUpper(words.Clip(text, 20)), "BEGIN:VCARD")
}

// Text decodes a file that is UTF-8, or UTF-16 with a byte order mark.
func Text(content []byte) (string, error) {
	if len(content) > MaxFile {
		return "", fmt.Errorf("it is larger than %d MB", MaxFile>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return string(text), err
}

// Parse reads a vCard, or JSON keyed by autocomplete tokens.
func Parse(content []byte) (card *Card, err error) {
	text, err := Text(content)
	if err != nil {
		return nil, err
	}
	read := readVCard
	switch text = strings.TrimSpace(text); {
	case !IsCard(text):
		return nil, errors.New(`it is neither a vCard nor JSON such as {"given-name": "Ada"}`)
	case text[0] == '{' || text[0] == '[':
		read = readJSON
	}
	values, err := read(text)
	if err != nil {
		return nil, err
	}
	card = &Card{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		token, value := strings.Join(words.OfMarkup(key), "-"), strings.TrimSpace(values[key])
		token = strings.NewReplacer("line-", "line", "level-", "level").Replace(token)
		switch err := admit(token, value); {
		case !utf8.ValidString(value) || strings.ContainsRune(value, utf8.RuneError):
			return nil, fmt.Errorf("%s is not UTF-8 text: save the file as UTF-8", key)
		case errors.Is(err, ErrSecret):
			card.Skipped = append(card.Skipped, err.Error())
		case token == "bday" && strings.HasPrefix(value, "--"):
			card.Skipped = append(card.Skipped, "the date of birth has no year, and is not kept")
		case IsToken(token) || err != nil:
			if err := card.Set(token, value); err != nil {
				return nil, err
			}
		case value != "":
			card.Facts = append(card.Facts, Fact{strings.Join(words.OfMarkup(key), " "), value})
		}
	}
	if len(card.Values) == 0 {
		return nil, errors.New(strings.Join(append(card.Skipped, "it holds no profile field, such as given-name, email or postal-code"), "; "))
	}
	return card, nil
}

// Import puts a card's details into a profile. Details that the card does not speak of stay.
func (b *Book) Import(name string, card *Card) (*Profile, error) {
	p, err := b.Ensure(name)
	if err != nil {
		return nil, err
	}
	if p.Values == nil {
		p.Values = map[string]string{}
	}
	// An old "given-name" must not outrank the one in a new "name".
	maps.DeleteFunc(p.Values, func(token, _ string) bool { return card.Get(token) != "" })
	maps.Copy(p.Values, card.Values)
	for _, fact := range card.Facts {
		err = errors.Join(err, b.Remember(fact))
	}
	return p, err
}

func readJSON(text string) (map[string]string, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var parsed any
	if err := decoder.Decode(&parsed); err != nil {
		at := len(text)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			at = int(syntax.Offset)
		}
		return nil, fmt.Errorf("line %d is not valid JSON: %w", 1+strings.Count(text[:min(at, len(text))], "\n"), err)
	}
	if list, ok := parsed.([]any); ok && len(list) == 1 {
		parsed = list[0]
	}
	object, ok := parsed.(map[string]any)
	if !ok || decoder.More() {
		return nil, errors.New("it must hold one JSON object, for one person")
	}
	values := map[string]string{}
	for key, value := range object {
		switch value.(type) {
		case nil:
		case string, json.Number, bool:
			values[key] = fmt.Sprint(value)
		default:
			return nil, fmt.Errorf("%q must be a text, not a list or an object", key)
		}
	}
	return values, nil
}

var (
	// bareType and softBreak are vCard 2.1, which phones and Outlook still write.
	bareType  = regexp.MustCompile(`(?i);(home|work|cell|voice|fax|pref|internet|postal|parcel|dom|intl|pager)\b=?`)
	softBreak = regexp.MustCompile(`(?im)^[^:\n]*QUOTED-PRINTABLE[^:\n]*:(.*=\n)+`)
	boundary  = regexp.MustCompile(`(?im)^((?:BEGIN|END):VCARD)[ \t]+$`)
	component = regexp.MustCompile(`(?:\\;|[^;])*;`)
)

func readVCard(text string) (map[string]string, error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	text = softBreak.ReplaceAllStringFunc(boundary.ReplaceAllString(text, "$1"), strings.NewReplacer("=\n", "").Replace)
	var lines []string
	for line := range strings.Lines(text) {
		if head, value, ok := strings.Cut(line, ":"); ok && line[0] != ' ' {
			line = bareType.ReplaceAllStringFunc(head, func(parameter string) string {
				if strings.HasSuffix(parameter, "=") {
					return parameter
				}
				return ";TYPE=" + parameter[1:]
			}) + ":" + value
		}
		lines = append(lines, line)
	}
	decoder := vcard.NewDecoder(strings.NewReader(strings.Join(lines, "") + "\n"))
	card, err := decoder.Decode()
	if err != nil {
		return nil, fmt.Errorf("the vCard is broken: %w", err)
	}
	if _, err := decoder.Decode(); err == nil {
		return nil, errors.New("it holds several contacts: export only your own")
	}
	values := map[string]string{}
	for property, tokens := range map[string][]string{
		"N": {"family-name", "given-name", "additional-name", "honorific-prefix", "honorific-suffix"}, "FN": {"name"}, "NICKNAME": {"nickname"},
		"ADR":   {"box", "address-line2", "street-address", "address-level2", "address-level1", "postal-code", "country"},
		"EMAIL": {"email"}, "TEL": {"tel"}, "ORG": {"organization"}, "TITLE": {"organization-title"}, "BDAY": {"bday"}, "URL": {"url"}, "GENDER": {"sex"},
	} {
		value, err := preferred(card[property])
		if err != nil {
			return nil, fmt.Errorf("the vCard's %s is broken: %w", property, err)
		}
		for i, part := range component.FindAllString(value+";", len(tokens)) {
			values[tokens[i]] = strings.NewReplacer(`\;`, ";", `\:`, ":", "\r", "").Replace(strings.TrimSuffix(part, ";"))
		}
	}
	first, rest, _ := strings.Cut(cmp.Or(values["street-address"], values["box"]), "\n")
	values["address-line1"], values["address-line2"] = first, joined(", ", strings.ReplaceAll(rest, "\n", ", "), values["address-line2"])
	values["tel"], values["email"] = strings.TrimPrefix(values["tel"], "tel:"), strings.TrimPrefix(values["email"], "mailto:")
	delete(values, "street-address")
	delete(values, "box")
	if values["given-name"] != "" && values["family-name"] != "" {
		delete(values, "name")
	}
	return values, nil
}

// preferred decodes the value that the card prefers, or else its first. A fax is no phone.
func preferred(fields []*vcard.Field) (string, error) {
	fields = slices.DeleteFunc(fields, func(f *vcard.Field) bool { return f.Params.HasType("fax") })
	field := vcard.Card{"": fields}.Preferred("")
	if field == nil {
		return "", nil
	}
	var reader io.Reader = bytes.NewBufferString(field.Value)
	if strings.EqualFold(field.Params.Get("ENCODING"), "QUOTED-PRINTABLE") {
		reader = quotedprintable.NewReader(reader)
	}
	reader, err := charset.NewReaderLabel(cmp.Or(field.Params.Get("CHARSET"), "utf-8"), reader)
	if err != nil {
		return "", err
	}
	value, err := io.ReadAll(reader)
	return string(value), err
}
