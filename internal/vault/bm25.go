package vault

import (
	"cmp"
	"math"
	"slices"
)

const (
	saturation   float32 = 1.2
	lengthWeight float32 = 0.75
)

func rarity(having, all int) float32 {
	return float32(math.Log(1 + (float64(all-having)+0.5)/(float64(having)+0.5)))
}

// strength is BM25's value for a count in a text of a length relative to the mean. It nears 1.
func strength(count, relativeLength float32) float32 {
	return count / (count + saturation*(1-lengthWeight+lengthWeight*relativeLength))
}

type occurrence struct {
	id, page           uint32
	count              float32
	length, pageLength uint16
}

// matches returns the chunks that exist and have a term.
func (m *mirror) matches(t queryTerm) []occurrence {
	found := m.inChunks[:0]
	for _, data := range t.lists {
		for id, count := range occurrences(data) {
			found = append(found, occurrence{id: id, count: float32(count)})
		}
	}
	// Nearly every slot is a cache miss. In a loop of their own, the misses overlap.
	for i := range found {
		o := &found[i]
		s := m.slot(o.id)
		o.page, o.length, o.pageLength = s.page, uint16(s.length), s.pageLength
	}
	return slices.DeleteFunc(found, func(o occurrence) bool { return o.page == 0 })
}

// scoreWords fills the mirror's scores with BM25, for chunks and for whole pages. It returns the score that each could at best near.
func (m *mirror) scoreWords(query string, find lookUp) (chunkBound, pageBound float32, err error) {
	terms, err := queryTerms(query, find, postingsBudget)
	clear(m.chunkScores)
	clear(m.pageScores)
	perChunk, perPage := float32(m.chunks)/float32(max(m.length, 1)), pageLengthUnit*float32(m.pages)/float32(max(m.length, 1))
	for _, t := range terms {
		chunks, pages := m.matches(t), m.inPages[:0]
		for _, o := range chunks {
			if last := len(pages) - 1; last >= 0 && pages[last].id == o.page {
				pages[last].count += o.count
			} else {
				pages = append(pages, occurrence{id: o.page, count: o.count, length: o.pageLength})
			}
		}
		chunkBound += accumulate(m.chunkScores, chunks, perChunk, t.weight*rarity(len(chunks), m.chunks))
		pageBound += accumulate(m.pageScores, pages, perPage, t.weight*rarity(len(pages), m.pages))
		m.inChunks, m.inPages = chunks, pages
	}
	return max(chunkBound, 1e-6), max(pageBound, 1e-6), err
}

func accumulate(scores []float32, found []occurrence, lengthScale, weight float32) float32 {
	for _, o := range found {
		scores[o.id] += weight * strength(o.count, float32(o.length)*lengthScale)
	}
	return weight
}

type scored struct {
	id    uint32
	score float32
}

// leaders keeps the best few of many.
type leaders struct {
	limit int
	kept  []scored
	// bar is what a newcomer must beat, once there are enough.
	bar    float32
	isFull bool
}

func (l *leaders) admits(score float32) bool { return !l.isFull || score > l.bar }

func (l *leaders) offer(id uint32, score float32) {
	if l.admits(score) {
		if l.kept = append(l.kept, scored{id, score}); len(l.kept) >= 2*l.limit {
			l.bar, l.isFull = l.best()[l.limit-1].score, true
		}
	}
}

// best puts the best first.
func (l *leaders) best() []scored {
	slices.SortFunc(l.kept, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.id, b.id)) })
	l.kept = l.kept[:min(len(l.kept), l.limit)]
	return l.kept
}

func (l *leaders) ids() (ids []uint32) {
	for _, s := range l.best() {
		ids = append(ids, s.id)
	}
	return ids
}
