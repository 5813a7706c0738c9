package vault

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

// A page's score is a weighted sum of four signals: BM25 and similarity, each of its best chunk and of the whole.
const (
	chunkWordsWeight  float32 = 0.3
	pageWordsWeight   float32 = 0.7
	bestMeaningWeight float32 = 0.56
	pageMeaningWeight float32 = 0.24
	// foreignTrust is what similarity counts for when the query's words are found in text that is not English.
	foreignTrust float32 = 0.15
)

const (
	// extraCandidates is how many more pages than were asked for each signal puts forward.
	extraCandidates = 20
	// chunksPerPage are compared exactly for each candidate.
	chunksPerPage = 6
	// minSimilarity is what a page needs if it has none of the query's words.
	minSimilarity = 0.15
	// languageSample is how many of the best matches by words tell the query's language.
	languageSample = 5
)

// hit is a page, by the chunk to quote.
type hit struct {
	chunk             uint32
	score, similarity float32
}

// ranking is one search. Its query vector is nil if it goes by words alone.
type ranking struct {
	*transaction
	*mirror
	only      *sieve
	query     []float32
	estimator *estimator
	vectors   map[uint32][]float32

	chunkBound, pageBound, trust float32
}

func (r *ranking) top(text string, n int) (hits []hit, err error) {
	if text == "" {
		return r.newest(n), nil
	}
	var shortlist []uint32
	var scanning sync.WaitGroup
	if r.vectors = map[uint32][]float32{}; r.query != nil {
		r.estimator = newEstimator(r.query)
		scanning.Go(func() { shortlist = r.shortlist(r.query, r.estimator, r.only) })
	}
	r.chunkBound, r.pageBound, err = r.scoreWords(text, r.postingsOf)
	pages := r.pagesByWords(n + extraCandidates)
	if scanning.Wait(); err != nil {
		return nil, err
	}
	r.trust = r.trustFor(pages)
	near, err := r.nearest(r.query, shortlist, r.vectors)
	if err != nil {
		return nil, err
	}
	for limit := len(pages) + n + extraCandidates; len(near) > 0 && len(pages) < limit; near = near[1:] {
		if page := r.slot(near[0].id).page; near[0].score >= minSimilarity && !slices.Contains(pages, page) {
			pages = append(pages, page)
		}
	}
	hits, err = r.judge(pages)
	return bestHits(hits, n), err
}

func bestHits(hits []hit, n int) []hit {
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.chunk, a.chunk)) })
	return hits[:min(n, len(hits))]
}

func (r *ranking) newest(n int) (hits []hit) {
	var pages []uint32
	for id := range uint32(len(r.distances)) {
		if s := r.slot(id); s.page == id && id != 0 && r.only.passes(s) {
			pages = append(pages, id)
		}
	}
	slices.SortFunc(pages, func(a, b uint32) int { return cmp.Or(cmp.Compare(r.slot(b).seen, r.slot(a).seen), cmp.Compare(b, a)) })
	for _, page := range pages[:min(n, len(pages))] {
		hits = append(hits, hit{chunk: page})
	}
	return hits
}

func (r *ranking) wordScore(page, chunk uint32) float32 {
	return chunkWordsWeight*r.chunkScores[chunk]/r.chunkBound + pageWordsWeight*r.pageScores[page]/r.pageBound
}

func (r *ranking) pagesByWords(limit int) []uint32 {
	best := leaders{limit: limit}
	var page, chunk uint32
	var chunkScore float32
	offer := func() {
		if score := r.wordScore(page, chunk); page != 0 && best.admits(score) && r.only.passes(r.slot(page)) {
			best.offer(page, score)
		}
	}
	pageScores := r.pageScores
	// A page that has a term has a score at its first chunk, and its other chunks follow.
	for id, score := range r.chunkScores {
		if pageScores[id] > 0 {
			offer()
			page, chunk, chunkScore = uint32(id), uint32(id), score
		} else if score > chunkScore {
			chunk, chunkScore = uint32(id), score
		}
	}
	offer()
	return best.ids()
}

func (r *ranking) trustFor(pages []uint32) float32 {
	sample, trust := pages[:min(len(pages), languageSample)], float32(1)
	for _, page := range sample {
		if r.slot(page).flags&isForeign != 0 {
			trust -= (1 - foreignTrust) / float32(len(sample))
		}
	}
	return trust
}

// promising returns the chunks of a page that are worth comparing exactly. The first is its best by words.
func (r *ranking) promising(page uint32) []uint32 {
	byWords, byMeaning := page, leaders{limit: chunksPerPage}
	for id := page; int(id) < len(r.distances) && r.slot(id).page == page; id++ {
		if r.chunkScores[id] > r.chunkScores[byWords] {
			byWords = id
		}
		if r.query != nil && r.slot(id).flags&isEmbedded != 0 {
			byMeaning.offer(id, r.estimate(r.estimator, id))
		}
	}
	return append([]uint32{byWords}, slices.DeleteFunc(byMeaning.ids(), func(id uint32) bool { return id == byWords })...)
}

func (r *ranking) judge(pages []uint32) (hits []hit, err error) {
	chunks := make([][]uint32, len(pages))
	for i, page := range pages {
		chunks[i] = r.promising(page)
	}
	if r.query != nil {
		err = r.loadVectors(r.vectors, slices.Concat(chunks...))
	}
	var unembedded []int
	var meaningSum float32
	for i, page := range pages {
		h, meaning := r.meaningOf(chunks[i])
		if h.score = r.wordScore(page, chunks[i][0]); r.awaitsVector(chunks[i][0]) {
			unembedded = append(unembedded, i)
		} else {
			meaningSum, h.score = meaningSum+meaning, h.score+meaning
		}
		hits = append(hits, h)
	}
	// A page that waits for its vectors is taken to be as near in meaning as the other candidates.
	for _, i := range unembedded {
		hits[i].score += meaningSum / float32(max(len(pages)-len(unembedded), 1))
	}
	return hits, err
}

// awaitsVector reports a chunk that matches by words, and cannot yet be judged by meaning.
func (r *ranking) awaitsVector(chunk uint32) bool {
	return r.vectors[chunk] == nil && r.chunkScores[chunk] > 0
}

// meaningOf picks the chunk to quote, and scores the chunks' meaning.
func (r *ranking) meaningOf(chunks []uint32) (quoted hit, meaning float32) {
	sum, nearest := make([]float32, len(r.query)), float32(0)
	for i, id := range chunks {
		vector := r.vectors[id]
		for d, value := range vector {
			sum[d] += value
		}
		similarity := dot(vector, r.query)
		if score := r.passageScore(id, similarity); i == 0 || score > quoted.score && !r.awaitsVector(chunks[0]) {
			quoted = hit{id, score, similarity}
		}
		nearest = max(nearest, similarity)
	}
	whole := dot(sum, r.query) / float32(math.Sqrt(float64(max(dot(sum, sum), 1e-6))))
	return quoted, r.trust * (bestMeaningWeight*nearest + pageMeaningWeight*whole)
}

func (r *ranking) passageScore(chunk uint32, similarity float32) float32 {
	return r.chunkScores[chunk]/r.chunkBound + r.trust*similarity
}
