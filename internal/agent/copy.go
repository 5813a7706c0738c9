package agent

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"errand/internal/step"
)

// exactKinds matches the values that are worthless if made up: mail addresses, and phone and account numbers.
var exactKinds = regexp.MustCompile(`\S+@\S+\.\w+|\+?\d[\d ()-]{6,}\d`)

// copied returns the user's own spelling of what a model typed: small models turn "Munroe" into "Monroe".
// It refuses an address or a long number that neither the user nor the page gave.
func copied(typed, request, pageText string) (string, error) {
	if strings.Contains(request, typed) || strings.Contains(pageText, typed) {
		return typed, nil
	}
	tokens, length := step.Tokenize(request), len(strings.Fields(typed))
	// A number that is one digit off is another number.
	best, bestDistance := typed, 1+utf8.RuneCountInString(typed)/6
	if !strings.ContainsFunc(typed, func(r rune) bool { return r > '9' }) {
		bestDistance = 1
	}
	for i, token := range tokens {
		span := token.Text
		if !token.Quoted {
			span = tokens[i:min(len(tokens), i+length)].In(request)
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(span), strings.ToLower(typed)); distance < bestDistance {
			best, bestDistance = span, distance
		}
	}
	bare := strings.NewReplacer(" ", "", "-", "", "(", "", ")", "")
	known := bare.Replace(strings.ToLower(request + "\n" + pageText))
	for _, value := range exactKinds.FindAllString(best, -1) {
		if !isoDate.MatchString(value) && !strings.Contains(known, bare.Replace(strings.ToLower(value))) {
			return "", fmt.Errorf("%q is neither in the task nor on the page. Do not invent values: ask", value)
		}
	}
	return best, nil
}

var isoDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d\b`)
