package vault

import (
	_ "embed"
	"hash/fnv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

const (
	termBits = 40
	// prefixLength letters stand for a word's family in any language, and match a word that is still being typed.
	prefixLength = 5
	maxWordBytes = 64
)

// term is the hash of a stem, a prefix or a pair of characters. Changing how text becomes terms needs a migration.
type term uint64

// stopwordLines has the English words on its first line. They are indexed, but a query uses them only if it has no others.
//
//go:embed stopwords.txt
var stopwordLines string

// stopwords says of each whether it is English.
var stopwords = func() map[string]bool {
	all := map[string]bool{}
	for i, line := range strings.Split(stopwordLines, "\n") {
		for word := range strings.FieldsSeq(line) {
			all[word] = i == 0
		}
	}
	return all
}()

func hashed(text string) term {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text))
	sum := hash.Sum64()
	return term(sum^sum>>termBits) & (1<<termBits - 1)
}

// word is a word of a text, or a character or pair of characters of a script that has no spaces.
type word struct {
	// prefix is 0 for a short word.
	stem, prefix          term
	isStopword, isEnglish bool
}

// analyser remembers the words that it has stemmed.
type analyser map[string]word

func (a analyser) word(text string) word {
	w, isKnown := a[text]
	if isKnown {
		return w
	}
	w.isEnglish, w.isStopword = stopwords[text]
	stemmer := snowballstem.NewEnv(text)
	if len(text) <= maxWordBytes {
		english.Stem(stemmer)
	}
	w.stem = hashed(stemmer.Current())
	if letters := []rune(text); len(letters) >= prefixLength && unicode.IsLetter(letters[0]) {
		w.prefix = hashed(string(letters[:prefixLength]) + "*")
	}
	a[strings.Clone(text)] = w
	return w
}

func isUnspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// folded drops case, accents, widths and invisible characters.
func folded(text string) string {
	plain := strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && (r >= 0x300 && r <= 0x36f || unicode.Is(unicode.Cf, r)) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	return strings.ReplaceAll(norm.NFC.String(plain), "ß", "ss")
}

func (a analyser) words(text string) (found []word) {
	text = folded(text) + " "
	start, previous := -1, -1
	for at, r := range text {
		isAlone := isUnspaced(r)
		isInWord := !isAlone && (unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r))
		if isInWord && start < 0 {
			start = at
		} else if !isInWord && start >= 0 {
			found, start = append(found, a.word(text[start:at])), -1
		}
		if !isAlone {
			previous = -1
			continue
		}
		end := at + utf8.RuneLen(r)
		if found = append(found, word{stem: hashed(text[at:end])}); previous >= 0 {
			found = append(found, word{stem: hashed(text[previous:end])})
		}
		previous = at
	}
	return found
}

// contentLength counts the words that are not stopwords.
func contentLength(all []word) (length int) {
	for _, w := range all {
		if !w.isStopword {
			length++
		}
	}
	return length
}

// looksForeign reports a text that is not in English, the one language that the model knows well.
func looksForeign(all []word) bool {
	inEnglish, inOthers := 0, 0
	for _, w := range all {
		if w.isEnglish {
			inEnglish++
		} else if w.isStopword {
			inOthers++
		}
	}
	return inOthers > inEnglish || len(all) >= 30 && inEnglish*12 < len(all)
}
