// Package words compares the words of requests with those of pages. Its vocabulary is data, in lexicon.txt and synonyms.txt.
package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

// Word is a folded word, with what else it may be matched by.
type Word struct {
	Text, Stem string
	// Concept is shared by the words of all phrases on one line of synonyms.txt. It is 0 for other words.
	Concept int
	// InPhrase is set when the concept comes from this word together with its neighbours.
	InPhrase bool
}

// Split returns the words of a text, in lower case and without accents.
// Scripts written without spaces give a word per character.
func Split(text string) []string {
	text = strings.ToLower(text)
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		var plain strings.Builder
		for _, r := range norm.NFKD.String(text) {
			switch {
			case unicode.Is(unicode.Mn, r) || unicode.Is(unicode.Cf, r):
			case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
				plain.WriteString(" " + string(r) + " ")
			default:
				plain.WriteRune(unicode.ToLower(r))
			}
		}
		text = plain.String()
	}
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) })
}

// Fold returns a text's words joined by single spaces, for comparing texts whole.
func Fold(text string) string { return strings.Join(Split(text), " ") }

// OfMarkup splits ids and class names, such as "btnSignIn2".
func OfMarkup(text string) []string {
	var spaced strings.Builder
	last := ' '
	for _, r := range text {
		if (unicode.IsUpper(r) && unicode.IsLower(last)) || unicode.IsDigit(r) != unicode.IsDigit(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		last = r
	}
	return Split(spaced.String())
}

// Analyse gives split words their stems and concepts. The longest known phrase wins.
func Analyse(texts []string) []Word {
	analysed := make([]Word, len(texts))
	for i, text := range texts {
		analysed[i] = Word{Text: text, Stem: stem(text)}
	}
	for i := 0; i < len(analysed); {
		concept, length := conceptAt(analysed[i:])
		for j := range length {
			analysed[i+j].Concept, analysed[i+j].InPhrase = concept, length > 1
		}
		i += max(1, length)
	}
	return analysed
}

// stem drops English endings. It need only make forms of one word equal, and be quick on every word of a page.
func stem(word string) string {
	for _, ending := range []string{"ies", "ing", "ed", "es", "s", "e", "y"} {
		if root, ok := strings.CutSuffix(word, ending); ok && len(root) >= 3 && !strings.HasSuffix(word, "ss") && word != "news" {
			return root
		}
	}
	return word
}

// Alike is the likeness from which two words count as one.
const Alike = 0.8

// Likeness runs from 1 for the same word to 0 for unrelated ones.
func Likeness(a, b Word) float64 {
	switch {
	case a.Concept != b.Concept && a.InPhrase && b.InPhrase && a.Text == b.Text:
		// "sign" in "sign in" and in "sign up", or "name" in "first name" and in "last name".
		return 0.3
	case a.Text == b.Text:
		return 1
	case a.Stem == b.Stem:
		return 0.92
	case a.Concept != 0 && a.Concept == b.Concept:
		return 0.85
	case a.Concept != 0 && b.Concept != 0:
		return 0
	}
	short, long := a.Stem, b.Stem
	if len(short) > len(long) {
		short, long = long, short
	}
	switch {
	case len(short) < 4 || unicode.IsDigit(rune(long[len(long)-1])) || unicode.IsDigit(rune(long[0])) || Opposed(a, b):
		return 0
	case len(short) >= 6 && len(long)-len(short) <= 1 && short[0] == long[0] && levenshtein.ComputeDistance(short, long) == 1:
		return 0.7
	case strings.HasPrefix(long, short) || strings.HasSuffix(long, short):
		return 0.55
	}
	return 0
}

// Among reports whether any of the others is the word, a form of it or a synonym.
func Among(word Word, others []Word) bool {
	return slices.ContainsFunc(others, func(other Word) bool { return Likeness(word, other) >= Alike })
}

// Clip shortens text to a number of characters, the last of which is then an ellipsis.
func Clip(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:max(0, limit-1)]) + "…"
}

// Printable replaces the control characters by which a page could drive a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if (unicode.IsControl(r) && r != '\n' && r != '\t') || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
