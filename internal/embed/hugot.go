package embed

import (
	"context"
	"sync"

	"github.com/knights-analytics/hugot"
	"github.com/knights-analytics/hugot/pipelines"
)

// hugotEngine is hugot's pure-Go pipeline: slow, but it runs anywhere.
type hugotEngine struct {
	pipeline *pipelines.FeatureExtractionPipeline
	running  sync.Mutex
}

func newHugotEngine(dir string) (*hugotEngine, error) {
	session, err := hugot.NewGoSession(context.Background())
	if err != nil {
		return nil, err
	}
	pipeline, err := hugot.NewPipeline(session, hugot.FeatureExtractionConfig{
		Name: "minilm", ModelPath: dir, OnnxFilename: weightsFile,
		Options: []hugot.FeatureExtractionOption{pipelines.WithNormalization()},
	})
	return &hugotEngine{pipeline: pipeline}, err
}

func (e *hugotEngine) embed(ctx context.Context, text string) ([]float32, error) {
	e.running.Lock()
	defer e.running.Unlock()
	// No text has more tokens than characters, so this keeps within the model's positions.
	letters := []rune(text)
	output, err := e.pipeline.RunPipeline(ctx, []string{string(letters[:min(len(letters), 2*maxTokens-2)])})
	if err != nil {
		return nil, err
	}
	return output.Embeddings[0], nil
}
