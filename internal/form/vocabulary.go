package form

import (
	_ "embed"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"errand/internal/words"
)

// Kinds are autocomplete tokens, and these.
const (
	never, secret, stranger, other, reading, fax = "never", "secret", "stranger", "other", "reading", "fax"
	fullName, given, middle, family              = "name", "given-name", "additional-name", "family-name"
	line1, line2, line3, street, house, number   = "address-line1", "address-line2", "address-line3", "street", "house-number", "number"
	city, state, postal, country                 = "address-level2", "address-level1", "postal-code", "country"
	tel, telCode, telArea, telExtension          = "tel", "tel-country-code", "tel-area-code", "tel-extension"
	birthday, day, month, year                   = "bday", "day", "month", "year"
	email, username, title, sex, company         = "email", "username", "honorific-prefix", "sex", "organization"
)

const (
	// minInner is the length from which a phrase counts inside a longer word.
	minInner = 6
	maxRead  = 240
)

//go:embed vocabulary.txt
var vocabularyText string

type term struct {
	kind                     string
	isVague, isWhole, isLong bool
}

type lexicon struct {
	// terms also has an empty entry for each beginning of a phrase.
	terms map[string]term
	// lists are the lines that name no kind of field.
	lists map[string]map[string]bool
}

// entries yields the name and the items of each line of a data file.
func entries(text string) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for line := range strings.Lines(text) {
			if name, items, ok := strings.Cut(strings.TrimSpace(line), ": "); ok && line[0] != '#' && !yield(name, strings.Split(items, ", ")) {
				return
			}
		}
	}
}

var vocabulary = sync.OnceValue(func() lexicon {
	l := lexicon{map[string]term{}, map[string]map[string]bool{}}
	for _, name := range strings.Fields("filler affix male female mr ms mrs miss next sample") {
		l.lists[name] = map[string]bool{}
	}
	for kind, phrases := range entries(vocabularyText) {
		for _, phrase := range phrases {
			key := compact(phrase)
			if list := l.lists[kind]; list != nil {
				list[key] = true
				continue
			}
			for end := range key {
				if _, known := l.terms[key[:end]]; !known {
					l.terms[key[:end]] = term{}
				}
			}
			first, _ := utf8.DecodeRuneInString(key)
			isLong := utf8.RuneCountInString(key) >= minInner || unicode.Is(unicode.Hangul, first)
			l.terms[key] = term{kind, phrase[0] == '~', phrase[0] == '=', isLong && !strings.Contains(phrase, " ") || len(key) >= minInner+2}
		}
	}
	return l
})

var respelling = strings.NewReplacer("ß", "ss", "〒", " postcode ", "ı", "i")

func split(text string) []string { return words.Split(respelling.Replace(text)) }

func compact(text string) string { return strings.Join(split(text), "") }

func isListed(list, text string) bool { return vocabulary().lists[list][compact(text)] }

// mention is a phrase of the vocabulary, found in a text.
type mention struct {
	term
	from, to int
}

func inLabel(text string) []mention {
	tokens := split(words.Clip(text, maxRead))
	filler := vocabulary().lists["filler"]
	bare := slices.DeleteFunc(slices.Clone(tokens), func(token string) bool { return filler[token] })
	if whole := vocabulary().terms[strings.Join(bare, "")]; whole.kind != "" {
		return []mention{{term: whole}}
	}
	return mentions(tokens, false)
}

func inMarkup(text string) []mention { return mentions(words.OfMarkup(respelling.Replace(text)), true) }

// mentions lists the phrases in a text from left to right, without those that overlap a longer one.
func mentions(tokens []string, isMarkup bool) (found []mention) {
	text, edges, end := strings.Join(tokens, ""), map[int]bool{0: true}, 0
	inner := map[int]bool{}
	for _, token := range tokens {
		if isMarkup {
			peel(token, end, inner)
		}
		end += len(token)
		edges[end] = true
	}
	terms, last := vocabulary().terms, len(strings.TrimRight(text, "0123456789"))
	for from := range text {
		for to := from + 1; to <= len(text); to++ {
			if to < len(text) && !utf8.RuneStart(text[to]) {
				continue
			}
			t, begins := terms[text[from:to]]
			if !begins {
				break
			}
			fits := (edges[from] || inner[from]) && (edges[to] || inner[to]) || t.isLong && (edges[from] || edges[to] || isMarkup)
			if t.isWhole {
				fits = isMarkup && to >= last && edges[to] && (edges[from] || inner[from] && to-from > 3) && (to-from > 1 || from > 0)
			}
			if t.kind != "" && fits {
				found = append(found, mention{t, from, to})
			}
		}
	}
	all := slices.Clone(found)
	return slices.DeleteFunc(found, func(m mention) bool {
		return slices.ContainsFunc(all, func(o mention) bool {
			return o.from < m.to && m.from < o.to && o.to-o.from > m.to-m.from && (!o.isVague || m.isVague || o.from <= m.from && m.to <= o.to)
		})
	})
}

// peel marks where a word of markup may be cut, since an affix stands before or after.
func peel(token string, offset int, cuts map[int]bool) {
	affixes := vocabulary().lists["affix"]
	starts := []int{0}
	for cut := 1; cut < min(len(token), 40); cut++ {
		if slices.ContainsFunc(starts, func(start int) bool { return affixes[token[start:cut]] && (start == 0 || cut-start > 1) }) {
			starts, cuts[offset+cut] = append(starts, cut), true
		}
		if len(token)-cut > 1 && affixes[token[cut:]] {
			cuts[offset+cut] = true
		}
	}
}

func has(found []mention, kinds ...string) bool {
	return slices.ContainsFunc(found, func(m mention) bool { return slices.Contains(kinds, m.kind) })
}
