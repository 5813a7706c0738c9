package agent

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"errand/internal/guard"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

var (
	secretReference = regexp.MustCompile(`\{secret\d+\}`)
	mailAddress     = regexp.MustCompile(`[\pL\pN._%+'-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)+`)
	// longNumber is a phone or account number.
	longNumber = regexp.MustCompile(`\d(?:[ ().-]{0,2}\d){6,}`)
	notAPhone  = regexp.MustCompile(`^(?:\d{4}-\d\d-\d\d\b|\d\d?[.-]\d\d?[.-]\d{4}\b|\d+\.\d{1,2}$)`)
	// addressed finds the name in a greeting or under a closing.
	addressed = regexp.MustCompile(`\b(?:Dear|Hi|Hello|Mr|Mrs|Ms|Dr|[Rr]egards|Sincerely|Cheers|[Mm]y name is)[,.]?\s+(\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?)`)
	nobody    = regexp.MustCompile(`^(?:Sir|Madam|All|Team|Everyone|There|World|Customer|Support|Mr|Mrs|Ms|Dr)\b`)
	// sample is a value that a page gives to show a format.
	sample = regexp.MustCompile(`(?i)\b(?:e\.g\.|eg[:.]|for example|example:|such as|format:).*`)
	// personField matches the title of a field for a person's name, or for any name.
	personField = regexp.MustCompile(`\b(?:(?:user|sur|first|last|full|fore|nick|vor|nach)?name|recipient|author|sender|nom|prenom|nombre|apellidos?|nome|cognome)\b|^(?:to|cc|bcc)$|姓|氏 名`)
)

// sources is where a value may come from: the user's words, newest first, and the pages that the model was shown.
type sources struct{ said, pages []string }

func (r *run) sources() (s sources) {
	for _, text := range slices.Backward(r.chat.said) {
		s.said = append(s.said, r.Session.Guard.Secrets.Hide(text))
	}
	s.pages = r.chat.pages
	return s
}

// statedOn is what a page states. A field's placeholder and a sample beside it only look like values.
func statedOn(snapshot *page.Snapshot) string {
	var text strings.Builder
	for _, e := range snapshot.Elements {
		if !e.IsField() {
			text.WriteString(sample.ReplaceAllString(e.Name, "") + "\n" + e.Shown + "\n")
		}
		if strings.HasPrefix(e.Href, "mailto:") || strings.HasPrefix(e.Href, "tel:") {
			text.WriteString(e.Href + "\n")
		}
		text.WriteString(e.Value + "\n" + strings.Join(e.Options, "\n") + "\n")
	}
	return text.String()
}

// valueFor is the text that really goes into a field. A secret goes only into a field for secrets, and not on a site
// that a later task has moved on to.
func (r *run) valueFor(field *page.Element, s step.Step) (string, error) {
	if s.Action == step.Select && slices.Contains(field.Options, s.Value) {
		return s.Value, nil
	}
	value, err := r.sources().copied(s.Value, field)
	for _, name := range secretReference.FindAllString(value, -1) {
		if !field.Is(protocol.Secret) {
			return "", fmt.Errorf("a secret may not be typed into %s", field.Brief())
		}
		if !slices.Contains(r.ownSecrets(), name) && !slices.Contains(r.chat.secretSites[name], guard.SiteOf(field.Origin)) {
			return "", fmt.Errorf("%s was not given for this site: ask", name)
		}
	}
	value, _ = r.Session.Guard.Secrets.Reveal(value)
	return value, err
}

// ownSecrets are the references of the secrets that the user gave in this task.
func (r *run) ownSecrets() []string {
	return secretReference.FindAllString(r.Session.Guard.Secrets.Hide(r.request+"\n"+strings.Join(r.ownWords, "\n")), -1)
}

func (s sources) all() string { return strings.Join(slices.Concat(s.said, s.pages), "\n") }

// copied returns the user's own spelling of what a model typed, and refuses what it made up.
func (s sources) copied(typed string, field *page.Element) (string, error) {
	known := s.all()
	if !strings.Contains(known, typed) {
		typed = s.nearest(typed)
	}
	if err := s.vouchFor(typed); err != nil {
		return "", err
	}
	var names []string
	for _, match := range addressed.FindAllStringSubmatch(typed, -1) {
		if !nobody.MatchString(match[1]) {
			names = append(names, match[1])
		}
	}
	if personField.MatchString(words.Fold(field.Title())) || field.Type == "email" {
		names = append(names, typed)
	}
	if field.Is(protocol.Secret) && !strings.Contains(known, typed) || field.Type == "tel" && !strings.Contains(ungrouped(known), ungrouped(typed)) {
		return "", invented(typed)
	}
	if len(names) > 0 {
		folded := " " + words.Fold(known) + " "
		for _, name := range names {
			if slices.ContainsFunc(words.Split(name), func(word string) bool { return !strings.Contains(folded, " "+word+" ") }) {
				return "", invented(name)
			}
		}
	}
	return typed, nil
}

// nearest mends a near-copy of the user's words: small models turn "Munroe" into "Monroe". It also restores a long text that the prompt abridged.
func (s sources) nearest(typed string) string {
	length, size := len(strings.Fields(typed)), utf8.RuneCountInString(typed)
	best, bestDistance := typed, 1+size/6
	// A number that is one digit off is another number.
	if !strings.ContainsFunc(typed, func(r rune) bool { return r > '9' }) {
		bestDistance = 1
	}
	for _, said := range s.said {
		tokens := step.Tokenize(said)
		for i, token := range tokens {
			span := token.Text
			if !token.Quoted {
				span = tokens[i:min(len(tokens), i+length)].In(said)
			}
			shown := strings.ToLower(words.Clip(span, maxQuote))
			if distance := levenshtein.ComputeDistance(shown, strings.ToLower(typed)); distance < bestDistance {
				best, bestDistance = span, distance
			}
		}
	}
	return best
}

// vouchFor refuses a mail address or a long number that neither the user nor a page gave.
func (s sources) vouchFor(text string) error {
	for _, address := range mailAddress.FindAllString(text, -1) {
		if !slices.ContainsFunc(mailAddress.FindAllString(s.all(), -1), func(known string) bool {
			return strings.EqualFold(strings.Trim(known, "'"), strings.Trim(address, "'"))
		}) {
			return invented(address)
		}
	}
	for _, number := range longNumber.FindAllString(text, -1) {
		if !notAPhone.MatchString(number) && !strings.Contains(ungrouped(s.all()), ungrouped(number)) {
			return invented(number)
		}
	}
	return nil
}

// ungrouped drops the marks that group a number's digits.
var ungrouped = strings.NewReplacer(" ", "", "\u00a0", "", "-", "", "(", "", ")", "", ".", "", ",", "", "/", "", "+", "").Replace

func invented(value string) error {
	return fmt.Errorf("%q comes from neither the user nor the page. Do not invent values: ask", words.Clip(value, 80))
}
