package vault

import (
	"cmp"
	"slices"
)

const (
	// prefixShare is how much of a word's weight goes to its prefix.
	prefixShare = 0.55
	// postingsBudget, in bytes, bounds a query's work in a very large vault. It is some 300,000 matches.
	postingsBudget = 400_000
)

// queryTerm is a term with its postings in each segment.
type queryTerm struct {
	lists  [][]byte
	size   int
	weight float32
	// prefix is the term that may share this one's weight, or 0.
	prefix term
}

type lookUp func(term) ([][]byte, error)

func (find lookUp) term(key term, weight float32) (queryTerm, error) {
	lists, err := find(key)
	t := queryTerm{lists: lists, weight: weight}
	for _, data := range lists {
		t.size += len(data)
	}
	return t, err
}

// queryWords has each stem once, and stopwords only if there is nothing else.
func queryWords(query string) (kept []word) {
	all, isKept := analyser{}.words(query), map[term]bool{}
	hasContent := contentLength(all) > 0
	for _, w := range all {
		if !isKept[w.stem] && (!w.isStopword || !hasContent) {
			kept, isKept[w.stem] = append(kept, w), true
		}
	}
	return kept
}

// queryTerms chooses the terms to score within a budget: stems first, from the rarest, and then their prefixes.
// So what a very large vault leaves out is what says least.
func queryTerms(query string, find lookUp, budget int) (terms []queryTerm, err error) {
	for _, w := range queryWords(query) {
		t, err := find.term(w.stem, 1)
		if t.prefix = w.prefix; err == nil && t.size == 0 && w.prefix != 0 {
			// The word is unknown or half typed, and only its prefix can match.
			terms = append(terms, queryTerm{weight: 1 - prefixShare})
			t, err = find.term(w.prefix, prefixShare)
		}
		if err != nil {
			return nil, err
		}
		terms = append(terms, t)
	}
	slices.SortStableFunc(terms, func(a, b queryTerm) int { return cmp.Compare(a.size, b.size) })
	spent := 0
	for i, t := range terms {
		if spent > 0 && spent+t.size > budget {
			return terms[:i], nil
		}
		spent += t.size
	}
	for i, t := range terms {
		if t.prefix == 0 {
			continue
		}
		prefix, err := find.term(t.prefix, prefixShare)
		if spent += prefix.size; err != nil || spent > budget {
			return terms, err
		}
		terms[i].weight -= prefixShare
		terms = append(terms, prefix)
	}
	return terms, nil
}
