package guard

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"errand/internal/step"
	"errand/internal/words"
)

// minSecret keeps a one-letter value from blanking that letter everywhere.
const minSecret = 3

var cardNumber = regexp.MustCompile(`\b\d{4}[ -]?\d{4,6}[ -]?\d{4,5}(?:[ -]?\d{1,7})?\b`)

// Secrets stands references such as {secret1} in for passwords and card numbers, in all that a model or a log sees.
type Secrets struct {
	values []string
}

// Add marks a value as secret.
func (s *Secrets) Add(value string) {
	if len(value) >= minSecret && !slices.Contains(s.values, value) {
		s.values = append(s.values, value)
	}
}

// Detect finds the secrets in a request: card numbers, and the values on either side of a word such as "password".
func (s *Secrets) Detect(request string) {
	for _, number := range cardNumber.FindAllString(request, -1) {
		s.Add(number)
	}
	tokens := step.Tokenize(request)
	for i := range tokens {
		length := tokens[i:].Prefix("secret")
		if tokens[i].Quoted && len(tokens[i].Text) < 30 && words.Class("secret").Occurs(words.Split(tokens[i].Text)) {
			length = 1
		}
		if length == 0 || namesAControl(tokens[:i]) {
			continue
		}
		// "hunter2 into the new password field" has its value before; "password is hunter2" has it after.
		before := i - 1
		for before > 0 && i-before < 4 && tokens[before:].Prefix("link.into") == 0 && !isBreak(tokens[before:]) {
			before--
		}
		isBefore := before > 0 && tokens[before:].Prefix("link.into") > 0 && tokens[before-1:].Prefix("verb.fill", "verb.type", "verb.other") == 0
		after := tokens[i+length:]
		for len(after) > 0 && !isBreak(after) && (after[0].IsSeparator() || after.Prefix("link.is", "kind.field", "kind.box", words.Filler) > 0) {
			after = after[1:]
		}
		// "As ada with password hunter2" names the user first.
		isAfter := len(after) > 0 && !isBreak(after)
		if isBefore && (!isAfter || tokens[before:].Prefix("lead.detail") == 0) {
			s.Add(tokens[before-1].Text)
		}
		if isAfter && (!isBefore || tokens[before:].Prefix("link.with") > 0) {
			s.Add(after[0].Text)
		}
	}
}

// namesAControl reports whether the clause so far is a click, as in "click the Forgot password link".
func namesAControl(before step.Tokens) bool {
	start := len(before)
	for start > 0 && !isBreak(before[start-1:]) {
		start--
	}
	// "Use" and "open" may go on to give a password.
	return before[start:].Prefix("verb.point") > 0
}

func isBreak(tokens step.Tokens) bool {
	return tokens.Prefix("link.and") > 0 || (tokens[0].IsSeparator() && tokens[0].Text != ":" && tokens[0].Text != "=")
}

func reference(index int) string { return fmt.Sprintf("{secret%d}", index+1) }

// Hide replaces each secret in a text with its reference.
func (s *Secrets) Hide(text string) string {
	longestFirst := slices.SortedStableFunc(slices.Values(s.values), func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, value := range longestFirst {
		name := reference(slices.Index(s.values, value))
		pairs = append(pairs, value, name, step.Escape(value), name)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// Reveal puts secrets back for their references, and reports whether there were any.
func (s *Secrets) Reveal(text string) (string, bool) {
	var pairs []string
	for i, value := range s.values {
		pairs = append(pairs, reference(i), value)
	}
	revealed := strings.NewReplacer(pairs...).Replace(text)
	return revealed, revealed != text
}
