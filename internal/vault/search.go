package vault

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"
)

// Limits of a search.
const (
	MaxResults = 200
	maxQuery   = 4096
)

// Result is a page, and its passage that best answers the query.
type Result struct {
	URL     string    `json:"url"`
	Title   string    `json:"title"`
	Passage string    `json:"passage"`
	Score   float64   `json:"score"`
	Seen    time.Time `json:"seen"`
	// Similarity is the passage's cosine to the query, or 0 while it has no vector.
	Similarity float64 `json:"-"`
}

// String gives the title and date, the address and the passage a line each.
func (r Result) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s (%s)\n%s\n%s", oneLine(r.Title), r.Seen.Format(time.DateOnly), oneLine(r.URL), r.Passage))
}

// Search returns the best n pages. The query may hold filters, such as "site:example.com" or "last week on wikipedia".
func (v *Vault) Search(ctx context.Context, query string, n int) ([]Result, error) {
	return v.SearchWithin(ctx, query, Filter{}, n)
}

// SearchWithin is Search among the pages that pass a filter. With no words to look for, it lists them, newest first.
func (v *Vault) SearchWithin(ctx context.Context, query string, filter Filter, n int) (results []Result, err error) {
	switch {
	case n < 1 || n > MaxResults:
		return nil, fmt.Errorf("a search returns 1 to %d results, not %d", MaxResults, n)
	case len(query) > maxQuery:
		return nil, fmt.Errorf("the query is over the limit of %d bytes", maxQuery)
	}
	if query, err = filter.takeOperators(query, time.Now()); err != nil {
		return nil, err
	}
	results = []Result{}
	if query == "" && filter == (Filter{}) {
		return results, nil
	}
	// The model loads while the mirror does, and neither a download nor a failure holds the vault.
	var hasVectors bool
	if err := v.db.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM vectors)").Scan(&hasVectors); err != nil {
		return nil, v.explained(err)
	}
	var loading sync.WaitGroup
	var modelErr error
	if hasVectors {
		loading.Go(func() { modelErr = v.embedder.Load(ctx) })
	}
	var only *sieve
	err = v.withMirror(ctx, func(t *transaction, m *mirror) (err error) {
		query, only, err = t.understand(m, query, filter, time.Now())
		return err
	})
	loading.Wait()
	if err != nil {
		return nil, err
	}
	var vector []float32
	if hasVectors && modelErr == nil && query != "" {
		vectors, err := v.embedder.Embed(ctx, query)
		if err != nil {
			return nil, err
		}
		vector = vectors[0]
	} else if modelErr != nil && !errors.Is(modelErr, context.Canceled) {
		slog.Warn("searching by words alone", "cause", modelErr)
	}
	err = v.withMirror(ctx, func(t *transaction, m *mirror) error {
		if m.embedded < m.chunks {
			// The process that queued them may have been killed.
			v.nudge()
		}
		hits, err := (&ranking{transaction: t, mirror: m, only: only, query: vector}).top(query, n)
		for i := 0; i < len(hits) && err == nil; i++ {
			var result Result
			result, err = t.result(hits[i])
			results = append(results, result)
		}
		return err
	})
	return results, err
}

// withMirror runs work on one view of the file, with the mirror brought to that view.
func (v *Vault) withMirror(ctx context.Context, work func(*transaction, *mirror) error) error {
	v.searching.Lock()
	defer v.searching.Unlock()
	return v.read(ctx, func(t *transaction) error {
		if err := v.mirror.refresh(t); err != nil {
			return err
		}
		return work(t, &v.mirror)
	})
}

func (t *transaction) result(h hit) (Result, error) {
	r := Result{Score: float64(h.score), Similarity: float64(h.similarity)}
	var seen int64
	err := t.row(`SELECT url, title, seen, coalesce(substr(CAST(text AS BLOB), start + 1, end - start), '')
		FROM chunks c JOIN pages p ON p.id = c.page JOIN texts t ON t.page = c.page WHERE c.id = ?`, h.chunk).Scan(&r.URL, &r.Title, &seen, &r.Passage)
	r.Seen, r.Passage = time.Unix(0, seen), oneLine(r.Passage)
	return r, err
}
