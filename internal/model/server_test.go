package model

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"errand/internal/protocol"
)

func mock(t *testing.T, chat http.HandlerFunc) string {
	mux := http.NewServeMux()
	mux.HandleFunc("/v1/models", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"data":[{"id":"big:cloud"},{"id":"small"}]}`)
	})
	mux.HandleFunc("/v1/chat/completions", chat)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

const firstDelta = "data: {\"choices\":[{\"delta\":{\"content\":\"a\"}}]}\n\n"

func generate(ctx context.Context, address string, onDelta func(string)) (protocol.Reply, error) {
	server, err := Dial(ctx, address)
	if err != nil {
		return protocol.Reply{}, err
	}
	return server.Generate(ctx, protocol.Prompt{}, onDelta)
}

func TestReplyIsStreamed(t *testing.T) {
	deltas := 0
	address := mock(t, answering(200, firstDelta+firstDelta+"data: {\"usage\":{\"total_tokens\":9}}\r\n\r\ndata: [DONE]\n"))
	if reply, err := generate(t.Context(), address, func(string) { deltas++ }); err != nil || reply != (protocol.Reply{Text: "aa", Tokens: 9}) || deltas != 2 {
		t.Fatalf("got %+v, %v", reply, err)
	}
}

func TestCancelEndsTheRequest(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	address := mock(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = r.Body.Read(make([]byte, 4096))
		fmt.Fprint(w, firstDelta)
		w.(http.Flusher).Flush()
		<-ctx.Done()
	})
	if _, err := generate(ctx, address, func(string) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
}

func TestFailuresNameTheFix(t *testing.T) {
	for want, address := range map[string]string{
		"without one":          mock(t, answering(403, "")),
		"chat model is loaded": mock(t, answering(200, `{"error":"no model"}`)),
		"larger context":       mock(t, answering(400, `{"error":{"type":"exceed_context_size_error"}}`)),
		"middle of its reply":  mock(t, answering(200, firstDelta)),
		"runs on this machine": mock(t, answering(200, "")) + "#big:cloud",
		"ends in /v1":          mock(t, answering(200, "")) + "/wrong",
		"looks like http":      "localhost:8080",
	} {
		if _, err := generate(t.Context(), address, func(string) {}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestOnlyThisMachineCounts(t *testing.T) {
	for host, want := range map[string]bool{"localhost": true, "127.0.0.1": true, "::1": true, "localhost.example": false, "192.0.2.1": false} {
		if isLocal(host) != want {
			t.Errorf("%s: want %v", host, want)
		}
	}
}
