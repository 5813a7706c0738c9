package answer

import (
	"cmp"
	"context"
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"errand/internal/protocol"
	"errand/internal/vault"
	"errand/internal/words"
)

// asking lists the words that frame a question, and that its answer need not hold.
//
//go:embed asking.txt
var askingText string

var asking = strings.Fields(askingText)

const (
	// `scripts/bench answers` shows what minFit lets through. A model is shown weaker passages too, since it can turn them down.
	minFit, minFitForModel = 0.45, 0.25
	// margin keeps out a passage that is far behind the best.
	margin = 0.15
	// family letters are shared by the forms of a word, in any language.
	family = 5
)

// Similarities gives the cosine of each text to a query.
type Similarities func(ctx context.Context, query string, texts []string) ([]float64, error)

type fitting struct {
	protocol.Passage
	fit float64
}

// fitted rates how far each passage is about the question, from 0 to 1, by its words and its meaning. The best is first.
func fitted(ctx context.Context, similarities Similarities, question string, passages []protocol.Passage) ([]fitting, error) {
	// A title alone answers nothing.
	passages = slices.DeleteFunc(slices.Clone(passages), func(p protocol.Passage) bool { return p.Text == "" })
	if len(passages) == 0 {
		return nil, nil
	}
	texts := make([]string, len(passages))
	for i, passage := range passages {
		texts[i] = passage.Title + "\n" + passage.Text
	}
	cosines, err := similarities(ctx, question, texts)
	if err != nil {
		return nil, err
	}
	wanted := subject(question)
	// The model finds any two texts in a script that it does not know alike.
	meaning := 0.5
	if strings.ContainsFunc(question, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }) {
		meaning = 0.1
	}
	rated := make([]fitting, len(passages))
	for i, passage := range passages {
		rated[i] = fitting{passage, meaning*cosines[i] + (1-meaning)*coverage(wanted, terms(texts[i]))}
	}
	slices.SortStableFunc(rated, func(a, b fitting) int { return cmp.Compare(b.fit, a.fit) })
	return rated, nil
}

// minCosine is about where MiniLM's likeness stops meaning anything. Very short texts are alike more by chance.
const minCosine, minTitleCosine = 0.2, 0.35

// Related drops the results that share neither a word nor a meaning with the query: a search always has nearest pages.
func Related(query string, results []vault.Result) []vault.Result {
	wanted := subject(query)
	return slices.DeleteFunc(results, func(r vault.Result) bool {
		isFar := r.Similarity < minCosine || r.Passage == "" && r.Similarity < minTitleCosine
		return isFar && r.Similarity != 0 && coverage(wanted, terms(r.Title+" "+r.Passage)) == 0
	})
}

func subject(question string) []words.Word {
	return slices.DeleteFunc(terms(question), func(w words.Word) bool { return slices.Contains(asking, w.Text) })
}

func terms(text string) []words.Word { return words.Analyse(words.Split(text)) }

// coverage is the share of the wanted words that are present. A question with none, such as "what is this about", fits anything.
func coverage(wanted, present []words.Word) float64 {
	if len(wanted) == 0 {
		return 1
	}
	found := 0
	for _, want := range wanted {
		isForm := func(w words.Word) bool {
			return len(want.Text) >= family && strings.HasPrefix(w.Text, want.Text[:family])
		}
		if words.Among(want, present) || slices.ContainsFunc(present, isForm) {
			found++
		}
	}
	return float64(found) / float64(len(wanted))
}

func best(rated []fitting, floor float64, limit int) []protocol.Passage {
	passages := []protocol.Passage{}
	for _, each := range rated[:min(limit, len(rated))] {
		if each.fit >= floor {
			passages = append(passages, each.Passage)
		}
	}
	return passages
}
