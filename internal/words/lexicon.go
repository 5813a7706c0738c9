package words

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var (
	//go:embed lexicon.txt
	lexiconText string
	//go:embed synonyms.txt
	synonymsText string
)

// Class names a list of phrases in lexicon.txt.
type Class string

type phrases map[string][][]string // by first word, longest first

func (p phrases) add(phrase []string) {
	list := append(p[phrase[0]], phrase)
	slices.SortStableFunc(list, func(a, b []string) int { return len(b) - len(a) })
	p[phrase[0]] = list
}

func entries(text string, each func(line string)) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			each(line)
		}
	}
}

var classes = sync.OnceValue(func() map[Class]phrases {
	all := map[Class]phrases{}
	entries(lexiconText, func(line string) {
		name, list, _ := strings.Cut(line, ":")
		if all[Class(name)] == nil {
			all[Class(name)] = phrases{}
		}
		for phrase := range strings.SplitSeq(list, ",") {
			all[Class(name)].add(Split(phrase))
		}
	})
	return all
})

// Prefix returns how many of the leading words make a phrase of the class, or 0.
func (c Class) Prefix(texts []string) int {
	list, known := classes()[c]
	if !known {
		panic("lexicon.txt has no class " + c)
	}
	if len(texts) > 0 {
		for _, phrase := range list[texts[0]] {
			if len(phrase) <= len(texts) && slices.Equal(phrase, texts[:len(phrase)]) {
				return len(phrase)
			}
		}
	}
	return 0
}

// Has reports whether one folded word is in the class.
func (c Class) Has(word string) bool { return c.Prefix([]string{word}) == 1 }

// Occurs reports whether a phrase of the class is anywhere in texts.
func (c Class) Occurs(texts []string) bool {
	for i := range texts {
		if c.Prefix(texts[i:]) > 0 {
			return true
		}
	}
	return false
}

// Longest returns the value of the class with the longest phrase at the start of texts, and that length.
// Of equals, the first in the table wins.
func Longest[T any](table []Entry[T], texts []string) (value T, length int) {
	for _, entry := range table {
		if n := entry.Class.Prefix(texts); n > length {
			value, length = entry.Value, n
		}
	}
	return value, length
}

// Entry gives a class a meaning.
type Entry[T any] struct {
	Class Class
	Value T
}

// Filler is the class of words that carry no meaning of their own.
const Filler Class = "filler"

type thesaurus struct {
	phrases  phrases
	concepts map[string]int
	opposed  map[[2]int]bool
}

var synonyms = sync.OnceValue(func() thesaurus {
	t, concept := thesaurus{phrases{}, map[string]int{}, map[[2]int]bool{}}, 0
	entries(synonymsText, func(line string) {
		first := concept + 1
		for side := range strings.SplitSeq(line, "|") {
			concept++
			for other := first; other < concept; other++ {
				t.opposed[[2]int{other, concept}], t.opposed[[2]int{concept, other}] = true, true
			}
			for phrase := range strings.SplitSeq(side, ",") {
				stems := Split(phrase)
				for i := range stems {
					stems[i] = stem(stems[i])
				}
				t.phrases.add(stems)
				t.concepts[strings.Join(stems, " ")] = concept
			}
		}
	})
	return t
})

func conceptAt(analysed []Word) (concept, length int) {
	t := synonyms()
	for _, phrase := range t.phrases[analysed[0].Stem] {
		if len(phrase) <= len(analysed) && slices.EqualFunc(phrase, analysed[:len(phrase)], func(stem string, w Word) bool { return stem == w.Stem }) {
			return t.concepts[strings.Join(phrase, " ")], len(phrase)
		}
	}
	return 0, 0
}

// Opposed reports whether two words exclude each other. MiniLM finds such pairs alike.
func Opposed(a, b Word) bool {
	return a.Text == "un"+b.Text || b.Text == "un"+a.Text || (a.Concept != 0 && b.Concept != 0 && synonyms().opposed[[2]int{a.Concept, b.Concept}])
}

// Ordinal returns the position that a word names: 1 for "first" or "1st", -1 for "last", and 0 for other words.
func Ordinal(word string) int {
	if word == "last" || word == "final" {
		return -1
	}
	if n, err := strconv.Atoi(word[:max(0, len(word)-2)]); err == nil && slices.Contains([]string{"st", "nd", "rd", "th"}, word[len(word)-2:]) {
		return n
	}
	return slices.Index([]string{"first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth"}, word) + 1
}

// Means reports whether texts hold a phrase of synonyms.txt, or one that means the same.
func Means(texts []string, phrase string) bool {
	concept := Analyse(Split(phrase))[0].Concept
	return slices.ContainsFunc(Analyse(texts), func(w Word) bool { return w.Concept == concept })
}

// Number returns the digits for a word such as "four", or "".
func Number(word string) string {
	if n := slices.Index([]string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"}, strings.ToLower(word)); n >= 0 {
		return strconv.Itoa(n)
	}
	return ""
}

// Derived reports whether a word is made from another, as "activate" is from "active", and whether a prefix then turns it round.
func Derived(word, base string) (isDerived, isOpposed bool) {
	const shared = 5
	root := stem(base)
	for i, prefix := range []string{"", "re", "de", "un", "in", "dis", "non"} {
		if rest, ok := strings.CutPrefix(word, prefix); ok && len(root) >= shared-1 && (stem(rest) == root || len(root) >= shared && strings.HasPrefix(rest, root) && len(rest) <= len(root)+4) {
			return true, i > 1
		}
	}
	return false, false
}
