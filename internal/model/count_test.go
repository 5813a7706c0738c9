package model

import (
	"errors"
	"os"
	"testing"

	"errand/e2e/rig"
)

func TestOllamasWindowIsReadOnceItsModelIsLoaded(t *testing.T) {
	t.Setenv("OLLAMA_CONTEXT_LENGTH", "3072")
	address, stop, err := rig.StartModel("ollama")
	if errors.Is(err, rig.ErrNoTestModel) && os.Getenv("ERRAND_NO_SKIP") == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	defer stop()
	if server, err := AtServer(address)(t.Context()); err != nil || server.Window() != 3072 {
		t.Fatalf("got %+v, %v", server, err)
	}
}
