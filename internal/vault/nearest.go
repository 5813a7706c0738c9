package vault

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"errand/internal/embed"
)

// A search by meaning narrows in three steps: by one bit a dimension, by two, and exactly.
const (
	byDistance = 12000
	byEstimate = 400
	// excluded is the distance of a chunk that is filtered out or has no vector.
	excluded = 255
)

// shortlist returns the chunks that are likely to be nearest to a query.
func (m *mirror) shortlist(query []float32, estimator *estimator, only *sieve) []uint32 {
	var histogram [excluded + 1]int
	probe := newProbe(query)
	for at, b := range m.blocks {
		distances := m.distances[at*blockSize:][:blockSize]
		for i := range distances {
			distance := excluded
			if s := &b.slots[i]; s.flags&isEmbedded != 0 && only.passes(s) {
				distance = min(probe.distance(&b.signs[i]), excluded-1)
			}
			distances[i] = uint8(distance)
			histogram[uint8(distance)]++
		}
	}
	var beyond uint8
	for count := 0; count < byDistance && beyond < excluded; beyond++ {
		count += histogram[beyond]
	}
	likely := leaders{limit: byEstimate}
	for id, distance := range m.distances {
		if distance < beyond {
			likely.offer(uint32(id), m.estimate(estimator, uint32(id)))
		}
	}
	return likely.ids()
}

// loadVectors adds those of the chunks' vectors that are not loaded yet.
func (t *transaction) loadVectors(vectors map[uint32][]float32, ids []uint32) error {
	ids = slices.DeleteFunc(slices.Sorted(slices.Values(ids)), func(id uint32) bool { return vectors[id] != nil })
	var id uint32
	var packed sql.RawBytes
	return t.each("SELECT chunk, vector FROM json_each(?) CROSS JOIN vectors ON chunk = value", []any{list(ids)}, []any{&id, &packed}, func() error {
		vectors[id] = Packed(packed).Unpack()
		return nil
	})
}

// nearest ranks the shortlist exactly, and keeps its vectors.
func (t *transaction) nearest(query []float32, shortlist []uint32, vectors map[uint32][]float32) ([]scored, error) {
	if err := t.loadVectors(vectors, shortlist); err != nil {
		return nil, err
	}
	ids := slices.Sorted(maps.Keys(vectors))
	ordered := make([][]float32, len(ids))
	for i, id := range ids {
		ordered[i] = vectors[id]
	}
	similarities, err := embed.Compare(t.ctx, query, ordered)
	ranking := leaders{limit: byEstimate}
	for i, similarity := range similarities {
		ranking.offer(ids[i], float32(similarity))
	}
	return ranking.best(), err
}

// Nearest returns the chunks nearest to a unit vector, best first, each as its place in the order of storing.
// It is the half of Search that approximates, and lets that be measured alone.
func (v *Vault) Nearest(ctx context.Context, query []float32, n int) (places []int, err error) {
	err = v.withMirror(ctx, func(t *transaction, m *mirror) error {
		found, err := t.nearest(query, m.shortlist(query, newEstimator(query), nil), map[uint32][]float32{})
		for _, chunk := range found[:min(n, len(found))] {
			places = append(places, int(chunk.id)-1)
		}
		return err
	})
	return places, err
}
