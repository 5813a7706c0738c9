// Package embed turns text into MiniLM vectors, and ranks texts by meaning.
package embed

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/philippgille/chromem-go"
	"golang.org/x/sync/errgroup"

	"errand/internal/protocol"
)

// Model names what makes the vectors, and Dimensions is their length.
const (
	Model      = "all-MiniLM-L6-v2-int8"
	Dimensions = 384
)

const (
	// maxWorkers leaves the rest of a large machine to its user.
	maxWorkers = 4
	// cacheLimit is about 12 MB of vectors.
	cacheLimit = 8192
	// maxBytes is more text than maxTokens can hold, and bounds the tokenizer's work.
	maxBytes = 4096
)

type engine interface {
	embed(ctx context.Context, text string) ([]float32, error)
}

// Embedder loads the model on first need. Its zero value is ready, and it is safe for concurrent use.
type Embedder struct {
	// A second thread speeds a lone query by a quarter, but wastes time when every core has a text of its own.
	foreground, background lazyEngine
	// urgent counts the calls that someone waits for. Background work stands back until there is none.
	urgent atomic.Int32

	mu    sync.Mutex
	cache map[string][]float32
}

// Load fetches and loads the model unless that is done. After a failure it can be called again.
func (e *Embedder) Load(ctx context.Context) error { return e.foreground.load(ctx, 2) }

type lazyEngine struct {
	loading sync.Mutex
	engine
}

func (e *lazyEngine) load(ctx context.Context, threads int) error {
	e.loading.Lock()
	defer e.loading.Unlock()
	if e.engine != nil {
		return nil
	}
	dir, err := Fetch(ctx, func(protocol.Download) {})
	if err != nil {
		return err
	}
	fast, fastErr := newONNXEngine(dir, threads)
	if fastErr == nil {
		e.engine = fast
		return nil
	}
	slow, err := newHugotEngine(dir)
	if err != nil {
		return fmt.Errorf("the embedding model did not load: %w. Run `errand setup` to repair it", errors.Join(fastErr, err))
	}
	slog.Warn("embedding in pure Go, which is far slower; see `errand doctor`", "cause", fastErr)
	e.engine = slow
	return nil
}

// RuntimeError says why ONNX Runtime cannot be used, or is nil.
func RuntimeError() error { return startRuntime() }

// Embed returns a unit vector for each text. Callers must not change the vectors.
func (e *Embedder) Embed(ctx context.Context, texts ...string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	places := map[string][]int{}
	var missing []string
	e.mu.Lock()
	for i, text := range texts {
		text = cleaned(text)
		if vectors[i] = e.cache[text]; vectors[i] == nil {
			if places[text] == nil {
				missing = append(missing, text)
			}
			places[text] = append(places[text], i)
		}
	}
	e.mu.Unlock()
	if len(missing) == 0 {
		return vectors, nil
	}
	if err := e.Load(ctx); err != nil {
		return nil, err
	}
	e.urgent.Add(1)
	fresh, err := embedEach(ctx, missing, e.foreground.embed)
	e.urgent.Add(-1)
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.cache == nil || len(e.cache) > cacheLimit {
		e.cache = map[string][]float32{}
	}
	for i, text := range missing {
		e.cache[text] = fresh[i]
		for _, place := range places[text] {
			vectors[place] = fresh[i]
		}
	}
	return vectors, nil
}

// EmbedInBackground is Embed for texts that nobody waits for. It pauses for every call of Embed, and caches nothing.
func (e *Embedder) EmbedInBackground(ctx context.Context, texts []string) ([][]float32, error) {
	if err := e.background.load(ctx, 1); err != nil {
		return nil, err
	}
	return embedEach(ctx, texts, func(ctx context.Context, text string) ([]float32, error) {
		for e.urgent.Load() > 0 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			time.Sleep(2 * time.Millisecond)
		}
		return e.background.embed(ctx, cleaned(text))
	})
}

// embedEach gives each worker one text at a time.
func embedEach(ctx context.Context, texts []string, embed func(context.Context, string) ([]float32, error)) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	var next atomic.Int64
	workers, ctx := errgroup.WithContext(ctx)
	for range min(len(texts), runtime.NumCPU(), maxWorkers) {
		workers.Go(func() (err error) {
			for i := next.Add(1) - 1; i < int64(len(texts)) && err == nil; i = next.Add(1) - 1 {
				if err = ctx.Err(); err == nil {
					vectors[i], err = embed(ctx, texts[i])
				}
			}
			return err
		})
	}
	return vectors, workers.Wait()
}

// cleaned drops format characters, since a zero-width space turns its whole word into [UNK].
func cleaned(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) || r == unicode.ReplacementChar {
			return -1
		}
		return unicode.ToLower(r)
	}, text[:min(len(text), maxBytes)])
}

// Similarities returns the cosine similarity of each text to the query.
func (e *Embedder) Similarities(ctx context.Context, query string, texts []string) ([]float64, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	vectors, err := e.Embed(ctx, append([]string{query}, texts...)...)
	if err != nil {
		return nil, err
	}
	return Compare(ctx, vectors[0], vectors[1:])
}

// Compare returns the cosine similarity of each unit vector to the query's.
func Compare(ctx context.Context, query []float32, vectors [][]float32) ([]float64, error) {
	if len(vectors) == 0 {
		return nil, nil
	}
	// Left nil, chromem-go's embedder would be OpenAI's service.
	collection, err := chromem.NewDB().CreateCollection("texts", nil, func(context.Context, string) ([]float32, error) {
		return nil, errors.New("every document must bring its vector")
	})
	if err != nil {
		return nil, err
	}
	for i, vector := range vectors {
		if err := collection.AddDocument(ctx, chromem.Document{ID: strconv.Itoa(i), Embedding: vector}); err != nil {
			return nil, err
		}
	}
	ranked, err := collection.QueryEmbedding(ctx, query, len(vectors), nil, nil)
	similarities := make([]float64, len(vectors))
	for _, result := range ranked {
		i, _ := strconv.Atoi(result.ID)
		similarities[i] = float64(result.Similarity)
	}
	return similarities, err
}
