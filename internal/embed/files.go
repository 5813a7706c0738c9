package embed

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"errand/internal/download"
	"errand/internal/home"
	"errand/internal/protocol"
)

const (
	repository    = "Xenova/all-MiniLM-L6-v2"
	revision      = "751bff37182d3f1213fa05d7196b954e230abad9"
	weightsFile   = "model_quantized.onnx"
	tokenizerFile = "tokenizer.json"
	// progressStep keeps a fast download from flooding the panel.
	progressStep = 256 << 10
)

// Files lists the model's files, with their place in the cache folder.
func Files() ([]download.File, error) {
	cache, err := home.Cache()
	if err != nil {
		return nil, err
	}
	hub := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	file := func(name string, size int64, sum string) download.File {
		return download.File{
			URL:  hub + "/" + path.Join(repository, "resolve", revision, name),
			Path: filepath.Join(cache, "models", path.Base(repository)+"-"+revision[:8], path.Base(name)),
			Size: size, SHA256: sum,
		}
	}
	return []download.File{
		file("config.json", 650, "7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7"),
		file(tokenizerFile, 711661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
		file("onnx/"+weightsFile, 22972370, "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"),
	}, nil
}

// Fetch downloads whatever part of the model is missing, and returns the model's folder.
func Fetch(ctx context.Context, progress func(protocol.Download)) (string, error) {
	files, err := Files()
	if err != nil {
		return "", err
	}
	state := protocol.Download{Name: "MiniLM, the embedding model"}
	for _, file := range files {
		state.Total += file.Size
	}
	var before int64
	for _, file := range files {
		err := file.Fetch(ctx, func(done int64) {
			if done += before; done-state.Done >= progressStep || done == state.Total {
				state.Done = done
				progress(state)
			}
		})
		if err != nil {
			return "", fmt.Errorf("the embedding model could not be fetched: %w. Check the network, or set HF_ENDPOINT to a mirror, and try again", err)
		}
		before += file.Size
	}
	return filepath.Dir(files[0].Path), nil
}
