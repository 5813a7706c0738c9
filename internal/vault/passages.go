package vault

import (
	"context"
	"strings"

	"errand/internal/embed"
)

// maxEmbedded bounds the wait on a long page: only its best chunks by words are compared by meaning.
const maxEmbedded = 64

// Passages returns the n passages of a page that best answer a question, without storing anything.
func Passages(ctx context.Context, embedder *embed.Embedder, page Page, question string, n int) (results []Result, err error) {
	if strings.TrimSpace(page.Text) == "" || n < 1 {
		return nil, nil
	}
	// Each chunk stands as a page of its own. The title is on all of them, and so tells none apart.
	chunks, untitled := split(page.Text), Page{Text: page.Text}
	r, x, a := ranking{mirror: new(mirror)}, index{}, analyser{}
	for i, c := range chunks {
		all, id := a.words(c.labelled(untitled)), uint32(i+1)
		if i == 0 || id%blockSize == 0 {
			r.blocks = append(r.blocks, new(block))
		}
		*r.slot(id) = slotOf(all, slot{page: id})
		x.add(id, all)
	}
	for id := range r.blocks {
		r.count(id, 1)
	}
	r.makeRoom()
	if r.chunkBound, r.pageBound, err = r.scoreWords(question, func(key term) ([][]byte, error) { return [][]byte{x.of(key).data}, nil }); err != nil {
		return nil, err
	}
	best := leaders{limit: maxEmbedded}
	for id := range uint32(len(chunks)) {
		best.offer(id+1, r.chunkScores[id+1])
	}
	ids := best.ids()
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = chunks[id-1].labelled(untitled)
	}
	similarities, err := embedder.Similarities(ctx, question, texts)
	if err != nil {
		return nil, err
	}
	r.trust = r.trustFor(ids)
	hits := make([]hit, len(ids))
	for i, id := range ids {
		hits[i] = hit{id, r.passageScore(id, float32(similarities[i])), float32(similarities[i])}
	}
	for _, h := range bestHits(hits, n) {
		c := chunks[h.chunk-1]
		results = append(results, Result{page.URL, page.Title, oneLine(page.Text[c.start:c.end]), float64(h.score), page.Seen, float64(h.similarity)})
	}
	return results, nil
}
