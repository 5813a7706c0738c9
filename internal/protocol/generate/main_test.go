package main

import (
	"os"
	"testing"
)

func TestTypeScriptTwinIsCurrent(t *testing.T) {
	want, err := translate("..")
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../../../extension/protocol.ts")
	if err != nil {
		t.Fatal(err)
	}
	if string(got) != want {
		t.Fatal("extension/protocol.ts is stale: run go generate ./internal/protocol")
	}
}
