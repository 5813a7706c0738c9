package embed

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/gomlx/go-huggingface/tokenizers/api"
	"github.com/gomlx/go-huggingface/tokenizers/hftokenizer"
	ort "github.com/yalue/onnxruntime_go"
	"golang.org/x/sync/errgroup"
)

const (
	maxTokens = 256
)

// RuntimePath is where the ONNX Runtime library is expected: beside the program, unless ERRAND_ONNXRUNTIME names it.
func RuntimePath() string {
	if path := os.Getenv("ERRAND_ONNXRUNTIME"); path != "" {
		return path
	}
	program, _ := os.Executable()
	if resolved, err := filepath.EvalSymlinks(program); err == nil {
		program = resolved
	}
	return filepath.Join(filepath.Dir(program), RuntimeName())
}

// RuntimeName is the library's file name on this system.
func RuntimeName() string {
	switch runtime.GOOS {
	case "darwin":
		return "libonnxruntime.1.dylib"
	case "windows":
		return "onnxruntime.dll"
	}
	return "libonnxruntime.so.1"
}

var startRuntime = sync.OnceValue(func() error {
	// The library reads this as it starts, before DisableTelemetry can be called.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return err
	}
	ort.SetSharedLibraryPath(RuntimePath())
	if err := ort.InitializeEnvironment(ort.WithLogLevelError()); err != nil {
		return fmt.Errorf("ONNX Runtime did not load: %w", err)
	}
	return ort.DisableTelemetry()
})

// onnxEngine runs the model on ONNX Runtime.
// Texts are never batched: int8 scales are chosen per call, so a batch would change each text's vector.
type onnxEngine struct {
	tokenizer *hftokenizer.Tokenizer
	session   *ort.DynamicAdvancedSession
}

func newONNXEngine(dir string, threads int) (*onnxEngine, error) {
	var engine onnxEngine
	var loading errgroup.Group
	loading.Go(func() (err error) {
		if engine.tokenizer, err = hftokenizer.NewFromFile(nil, filepath.Join(dir, tokenizerFile)); err != nil {
			return err
		}
		return engine.tokenizer.With(api.EncodeOptions{AddSpecialTokens: true})
	})
	loading.Go(func() (err error) {
		engine.session, err = newSession(filepath.Join(dir, weightsFile), threads)
		return err
	})
	return &engine, loading.Wait()
}

func newSession(weights string, threads int) (*ort.DynamicAdvancedSession, error) {
	if err := startRuntime(); err != nil {
		return nil, err
	}
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = options.Destroy() }()
	err = errors.Join(options.SetIntraOpNumThreads(min(threads, runtime.NumCPU())), options.SetInterOpNumThreads(1),
		options.AddSessionConfigEntry("session.intra_op.allow_spinning", "0"))
	if err != nil {
		return nil, err
	}
	return ort.NewDynamicAdvancedSession(weights, []string{"input_ids", "attention_mask", "token_type_ids"}, []string{"last_hidden_state"}, options)
}

func (e *onnxEngine) embed(_ context.Context, text string) ([]float32, error) {
	tokens := e.tokenizer.Encode(text)
	if len(tokens) > maxTokens {
		// The tokenizer ignores its own limit. The closing token is kept.
		tokens = append(tokens[:maxTokens-1], tokens[len(tokens)-1])
	}
	ids, mask := make([]int64, len(tokens)), make([]int64, len(tokens))
	for i, token := range tokens {
		ids[i], mask[i] = int64(token), 1
	}
	var inputs []ort.Value
	for _, data := range [][]int64{ids, mask, make([]int64, len(tokens))} {
		tensor, err := ort.NewTensor(ort.NewShape(1, int64(len(tokens))), data)
		if err != nil {
			return nil, err
		}
		defer func() { _ = tensor.Destroy() }()
		inputs = append(inputs, tensor)
	}
	states, err := ort.NewEmptyTensor[float32](ort.NewShape(1, int64(len(tokens)), Dimensions))
	if err != nil {
		return nil, err
	}
	defer func() { _ = states.Destroy() }()
	if err := e.session.Run(inputs, []ort.Value{states}); err != nil {
		return nil, err
	}
	return pooled(states.GetData()), nil
}

// pooled is the mean of the token states, scaled to length one.
func pooled(states []float32) []float32 {
	vector := make([]float32, Dimensions)
	for i, value := range states {
		vector[i%Dimensions] += value
	}
	var squares float32
	for _, value := range vector {
		squares += value * value
	}
	length := float32(math.Sqrt(float64(squares)))
	for i := range vector {
		vector[i] /= length
	}
	return vector
}
