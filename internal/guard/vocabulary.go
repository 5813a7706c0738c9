package guard

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"errand/internal/words"
)

//go:embed vocabulary.txt
var vocabularyText string

// maxPhrase is the most words in a phrase of the vocabulary. Some scripts have a word for each character.
const maxPhrase = 6

// class names a list of phrases in vocabulary.txt.
type class string

var vocabulary = sync.OnceValue(func() map[[2]string]bool {
	known := map[[2]string]bool{}
	for line := range strings.Lines(vocabularyText) {
		if name, list, isEntry := strings.Cut(line, ":"); isEntry && name[0] != '#' {
			for phrase := range strings.SplitSeq(list, ",") {
				known[[2]string{name, words.Fold(phrase)}] = true
			}
		}
	}
	return known
})

// is reports whether the words, all together, are a phrase of the class.
func (c class) is(texts []string) bool {
	return vocabulary()[[2]string{string(c), strings.Join(texts, " ")}]
}

// prefix returns how many of the leading words make a phrase of the class, or 0.
func (c class) prefix(texts []string) int {
	length := min(len(texts), maxPhrase)
	for length > 0 && !c.is(texts[:length]) {
		length--
	}
	return length
}

func (c class) occurs(texts []string) bool {
	for i := range texts {
		if c.prefix(texts[i:]) > 0 {
			return true
		}
	}
	return false
}

// consistsOf reports whether the words are phrases of the classes, with only small words and numbers between them.
func consistsOf(texts []string, classes ...class) (found bool) {
	for len(texts) > 0 {
		length := 0
		for _, c := range classes {
			length = max(length, c.prefix(texts))
		}
		if length == 0 && !words.Filler.Has(texts[0]) && !isNumber(texts[:1]) {
			return false
		}
		texts, found = texts[max(1, length):], found || length > 0
	}
	return found
}

func isNumber(texts []string) bool {
	return len(texts) > 0 && !slices.ContainsFunc(texts, func(text string) bool { return strings.Trim(text, "0123456789") != "" })
}
