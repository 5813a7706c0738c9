package embed

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"errand/internal/protocol"
)

func TestMain(m *testing.M) {
	if os.Getenv("ERRAND_ONNXRUNTIME") == "" {
		_ = os.Setenv("ERRAND_ONNXRUNTIME", filepath.Join("..", "..", "bin", RuntimeName()))
	}
	m.Run()
}

func fastEngine(t testing.TB) (*onnxEngine, string) {
	dir, err := Fetch(t.Context(), func(protocol.Download) {})
	if err != nil {
		t.Fatal(err)
	}
	fast, err := newONNXEngine(dir, 2)
	if err != nil {
		t.Fatalf("%v: run scripts/build", err)
	}
	return fast, dir
}

func TestFastPathAgreesWithHugot(t *testing.T) {
	fast, dir := fastEngine(t)
	reference, err := newHugotEngine(dir)
	if err != nil {
		t.Fatal(err)
	}
	texts := []string{"sign in", "Größe ändern", "add the blue kettle to my basket, please!"}
	got, err := embedEach(t.Context(), texts, fast.embed)
	want, referenceErr := embedEach(t.Context(), texts, reference.embed)
	if err != nil || referenceErr != nil {
		t.Fatal(err, referenceErr)
	}
	for i, text := range texts {
		var cosine float32
		for d := range Dimensions {
			cosine += got[i][d] * want[i][d]
		}
		if cosine < 0.98 || cosine > 1.001 {
			t.Errorf("%q: cosine %v", text, cosine)
		}
	}
}

func TestSimilaritiesRankByMeaning(t *testing.T) {
	texts := []string{"Gardening tips", "Automobiles", "", strings.Repeat("a, ", 5000), "Auto\u200bmobiles"}
	got, err := new(Embedder).Similarities(t.Context(), "cars", texts)
	if err != nil || got[1] != slices.Max(got) || got[1] < got[0]+0.3 || got[4] != got[1] {
		t.Fatalf("got %v, %v", got, err)
	}
}

func TestBackgroundWorkStandsBackForAQuery(t *testing.T) {
	var embedder Embedder
	first, err := embedder.EmbedInBackground(t.Context(), []string{"A kettle"})
	if asked, _ := embedder.Embed(t.Context(), "a kettle"); err != nil || !slices.Equal(first[0], asked[0]) {
		t.Fatalf("the two ways disagree: %v", err)
	}
	embedder.urgent.Add(1)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := embedder.EmbedInBackground(ctx, []string{"soup"}); err == nil {
		t.Error("it ran while a query was under way")
	}
}

// inNewProcess reruns the test with an environment, since the runtime loads once a process.
func inNewProcess(t *testing.T, env ...string) (isChild bool) {
	if os.Getenv("EMBED_CHILD") != "" {
		return true
	}
	fastEngine(t)
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(append(os.Environ(), env...), "EMBED_CHILD=1")
	if out, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return false
}

func TestHugotTakesOverWithoutTheRuntime(t *testing.T) {
	if !inNewProcess(t, "ERRAND_ONNXRUNTIME=/no/such/library") {
		return
	}
	var embedder Embedder
	got, err := embedder.Similarities(t.Context(), "cars", []string{"soup", "automobiles"})
	if _, isHugot := embedder.foreground.engine.(*hugotEngine); err != nil || !isHugot || got[1] < got[0] {
		t.Fatalf("got %v, %v", got, err)
	}
}

func TestRuntimeOpensNoSocketAndKeepsNoTelemetry(t *testing.T) {
	cache, _ := os.UserCacheDir()
	if !inNewProcess(t, "HOME="+t.TempDir(), "XDG_CACHE_HOME="+cache) {
		return
	}
	if _, err := new(Embedder).Embed(t.Context(), "a query"); err != nil || RuntimeError() != nil {
		t.Fatal(err, RuntimeError())
	}
	descriptors, _ := filepath.Glob("/proc/self/fd/*")
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, "socket:") || strings.Contains(target, "Microsoft") {
			t.Errorf("%s is open", target)
		}
	}
	if written, _ := os.ReadDir(os.Getenv("HOME")); len(written) > 0 {
		t.Errorf("wrote %v", written)
	}
}

// BenchmarkShortQuery embeds a new text each time, so the cache never answers.
func BenchmarkShortQuery(b *testing.B) {
	fast, _ := fastEngine(b)
	embedder := &Embedder{foreground: lazyEngine{engine: fast}}
	for i := 0; b.Loop(); i++ {
		if _, err := embedder.Embed(b.Context(), fmt.Sprint("the sign in button ", i)); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkChunks(b *testing.B) {
	var embedder Embedder
	chunks := slices.Repeat([]string{strings.Repeat("The kettle boils water quickly, and switches itself off. ", 9)}, 20)
	for b.Loop() {
		if _, err := embedder.EmbedInBackground(b.Context(), chunks); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*len(chunks))/b.Elapsed().Seconds(), "chunks/s")
}
