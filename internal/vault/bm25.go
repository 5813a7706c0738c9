package vault

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

const (
	saturation   float32 = 1.2
	lengthWeight float32 = 0.75
	// prefixShare is how much of a word's weight goes to its prefix.
	prefixShare float32 = 0.55
)

func rarity(having, all int) float32 {
	return float32(math.Log(1 + (float64(all-having)+0.5)/(float64(having)+0.5)))
}

// strength is BM25's value for a count in a text of a length relative to the mean. It nears 1.
func strength(count, relativeLength float32) float32 {
	return count / (count + saturation*(1-lengthWeight+lengthWeight*relativeLength))
}

type occurrence struct {
	id    uint32
	count float32
	// length is relative to the mean.
	length float32
}

// scoreWords fills the mirror's scores with BM25, for chunks and for whole pages. It returns the score that each could at best near.
func (m *mirror) scoreWords(terms map[term]float32, lookUp func(term) ([][]byte, error)) (chunkBound, pageBound float32, err error) {
	clear(m.chunkScores)
	clear(m.pageScores)
	perChunk, perPage := float32(m.chunks)/float32(max(m.length, 1)), pageLengthUnit*float32(m.pages)/float32(max(m.length, 1))
	// A fixed order of addition gives the same scores every time.
	for _, key := range slices.Sorted(maps.Keys(terms)) {
		lists, err := lookUp(key)
		if err != nil {
			return 0, 0, err
		}
		chunks, pages := m.inChunks[:0], m.inPages[:0]
		for _, data := range lists {
			for id, count := range occurrences(data) {
				s := m.slot(id)
				if s.page == 0 {
					continue
				}
				chunks = append(chunks, occurrence{id, float32(count), float32(s.length) * perChunk})
				if last := len(pages) - 1; last >= 0 && pages[last].id == s.page {
					pages[last].count += float32(count)
				} else {
					pages = append(pages, occurrence{s.page, float32(count), float32(s.pageLength) * perPage})
				}
			}
		}
		chunkBound += accumulate(m.chunkScores, chunks, terms[key]*rarity(len(chunks), m.chunks))
		pageBound += accumulate(m.pageScores, pages, terms[key]*rarity(len(pages), m.pages))
		m.inChunks, m.inPages = chunks, pages
	}
	return max(chunkBound, 1e-6), max(pageBound, 1e-6), nil
}

func accumulate(scores []float32, found []occurrence, weight float32) float32 {
	for _, o := range found {
		scores[o.id] += weight * strength(o.count, o.length)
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
