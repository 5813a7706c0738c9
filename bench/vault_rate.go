package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"errand/e2e/rig"
	"errand/internal/article"
	"errand/internal/embed"
	"errand/internal/protocol"
	"errand/internal/vault"
)

// peerBatch keeps each call into the page within the rig's patience.
const peerBatch = 5

var rateFiles = flag.Int("files", 150, "vault-rate: how many abstracts to add")

func init() {
	benchmarks["vault-rate"] = withData(benchRate)
}

// benchRate times all of `errand add`, from its start to its exit, but only the embedding of the peer.
func benchRate(ctx context.Context, l *lab) error {
	model, err := embed.Fetch(ctx, func(protocol.Download) {})
	if err != nil {
		return err
	}
	v, dir, err := l.newVault(ctx)
	if err != nil {
		return err
	}
	defer v.Close()
	folder := filepath.Join(dir, "files")
	chunks, err := writeAbstracts(folder)
	if err != nil {
		return err
	}
	start := time.Now()
	if err := errandIn(ctx, dir, "add", folder).Run(); err != nil {
		return err
	}
	ours := time.Since(start)
	if stats, err := v.Stats(ctx); err != nil || stats.Chunks != len(chunks) || stats.Pending > 0 {
		return fmt.Errorf("errand add left %+v of %d chunks: %w", stats, len(chunks), err)
	}
	theirs, err := l.timeTransformers(model, chunks)
	if err != nil {
		return fmt.Errorf("Transformers.js: %w", err)
	}
	fmt.Printf("%d chunks of %d files: errand add %.1f a second, Transformers.js %.1f, ratio %.1f\n",
		len(chunks), *rateFiles, float64(len(chunks))/ours.Seconds(), float64(len(chunks))/theirs.Seconds(), theirs.Seconds()/ours.Seconds())
	return nil
}

// writeAbstracts writes Markdown files, and returns the texts that Errand embeds for them.
func writeAbstracts(folder string) (chunks []string, err error) {
	source, err := scifact()
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(folder, 0o700); err != nil {
		return nil, err
	}
	for i, page := range source.pages[:min(max(*rateFiles, 1), len(source.pages))] {
		file := filepath.Join(folder, fmt.Sprint(i, ".md"))
		if err := os.WriteFile(file, []byte("# "+page.Title+"\n\n"+page.Text), 0o600); err != nil {
			return nil, err
		}
		read, err := article.ReadFile(file)
		if err != nil {
			return nil, err
		}
		chunks = append(chunks, vault.Chunks(vault.Page{Title: read.Title, Text: read.Text})...)
	}
	return chunks, nil
}

func (l *lab) timeTransformers(model string, chunks []string) (took time.Duration, err error) {
	routes := http.NewServeMux()
	routes.Handle("/peers/", http.StripPrefix("/peers/", http.FileServer(http.Dir(rig.Path("bench", "peers", "node_modules")))))
	routes.HandleFunc("/models/", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, filepath.Join(model, path.Base(r.URL.Path)))
	})
	routes.HandleFunc("/models/minilm/tokenizer_config.json", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"tokenizer_class": "BertTokenizer", "model_max_length": 256, "pad_token": "[PAD]"}`)
	})
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, rig.Path("bench", "vault_rate.html"))
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Isolation lets WebAssembly use every core.
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
		routes.ServeHTTP(w, r)
	}))
	defer server.Close()
	b, err := l.newBay()
	if err != nil {
		return 0, err
	}
	defer b.Close()
	if err := b.tab.Open(server.URL + "/"); err != nil {
		return 0, err
	}
	if err := b.tab.Until(`crossOriginIsolated && globalThis.embedAll?.(["A text to warm up with."])`); err != nil {
		return 0, err
	}
	for batch := range slices.Chunk(chunks, peerBatch) {
		texts, _ := json.Marshal(batch)
		milliseconds, err := rig.Eval[float64](b.tab, fmt.Sprintf("embedAll(%s)", texts))
		if err != nil {
			return 0, err
		}
		took += time.Duration(milliseconds * float64(time.Millisecond))
	}
	return took, nil
}
