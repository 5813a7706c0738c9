package profile

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Redactor returns a function that puts references such as {email} in place of the values in the user's book.
func Redactor(ctx context.Context) func(string) string {
	book, err := Open(ctx)
	if err != nil {
		// A book that cannot be opened has given no value away.
		book = &Book{}
	}
	return book.Redactor()
}

// Redactor replaces whole words only, so that the name Ada leaves "Adapter" alone.
func (b *Book) Redactor() func(string) string {
	var values []string
	references := map[string]string{}
	for reference, value := range b.References() {
		if references[value] == "" {
			values, references[value] = append(values, regexp.QuoteMeta(value)), "{"+reference+"}"
		}
	}
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) })
	pattern, err := regexp.Compile(strings.Join(values, "|"))
	isWordy := func(r rune, _ int) bool { return r < unicode.MaxLatin1 && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	return func(text string) string {
		if len(values) == 0 || err != nil {
			return text
		}
		var redacted strings.Builder
		end := 0
		for _, at := range pattern.FindAllStringIndex(text, -1) {
			if !isWordy(utf8.DecodeLastRuneInString(text[:at[0]])) && !isWordy(utf8.DecodeRuneInString(text[at[1]:])) {
				redacted.WriteString(text[end:at[0]] + references[text[at[0]:at[1]]])
				end = at[1]
			}
		}
		return redacted.String() + text[end:]
	}
}
