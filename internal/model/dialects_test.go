package model

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"errand/internal/protocol"
)

// routes maps each path to its answer. The last request's body is kept.
type routes map[string]string

func (r routes) serve(t *testing.T) (address string, last *atomic.Value) {
	last = new(atomic.Value)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		last.Store(string(body))
		if answer, ok := r[request.URL.Path]; ok {
			fmt.Fprint(w, answer)
		} else {
			http.NotFound(w, request)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1", last
}

var ollamaRoutes = routes{
	"/v1/models":    `{"data":[{"id":"copy:latest"},{"id":"cold:1b"},{"id":"warm:latest"},{"id":"nomic-embed-text"}]}`,
	"/api/tags":     `{"models":[{"name":"copy:latest","remote_host":"https://ollama.example"},{"name":"cold:1b"},{"name":"warm:latest"}]}`,
	"/api/ps":       `{"models":[{"name":"warm:latest","context_length":16384}]}`,
	"/api/show":     `{"capabilities":["completion","thinking"]}`,
	"/api/generate": `{}`,
	"/api/chat":     `{"message":{"thinking":"hm"}}` + "\n" + `{"message":{"content":"a"},"done":true,"prompt_eval_count":5,"eval_count":2}`,
}

func TestOllamasCloudModelsAreRefusedUnderAnyName(t *testing.T) {
	address, _ := ollamaRoutes.serve(t)
	for name, want := range map[string]string{"copy": "cloud model", "COPY:latest": "cloud model", "gpt:120b-cloud": "cloud model", "absent": "no such chat model"} {
		if _, err := Dial(t.Context(), address+"#"+name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	found, err := Find(t.Context(), strings.TrimSuffix(strings.TrimPrefix(address, "http://"), "/v1"))
	if err != nil || len(found) != 2 || found[0] != (protocol.FoundModel{Server: "Ollama", Name: "cold:1b", Address: address + "#cold:1b"}) {
		t.Fatalf("found %+v, %v", found, err)
	}
}

func TestThinkingIsKeptApartAndHasItsOwnRoom(t *testing.T) {
	llamaRoutes := routes{
		"/v1/models": `{"data":[{"id":"m"}]}`, "/props": `{"default_generation_settings":{"n_ctx":16384}}`,
		"/v1/chat/completions": `data: {"choices":[{"delta":{"reasoning_content":"hm"}}]}` + "\n" + firstDelta + "data: [DONE]",
	}
	for _, c := range []struct {
		routes  routes
		on, off string
	}{{ollamaRoutes, `"think":true,"truncate":false`, `"think":false`}, {llamaRoutes, `"thinking_budget_tokens":1024`, `"enable_thinking":false`}} {
		address, last := c.routes.serve(t)
		for think, want := range map[bool]string{true: c.on, false: c.off} {
			thoughts, window := "", map[bool]int{true: 15360, false: 16384}[think]
			m, err := Options{Think: think, OnThought: func(text string) { thoughts += text }}.AtServer(address)(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			reply, err := m.Generate(t.Context(), protocol.Prompt{Schema: json.RawMessage("{}")}, func(string) {})
			if err != nil || reply.Text != "a" || thoughts != "hm" || m.Window() != window || !strings.Contains(last.Load().(string), want) {
				t.Errorf("got %+v, %v, thoughts %q and a window of %d for %s", reply, err, thoughts, m.Window(), last.Load())
			}
		}
	}
}

func TestLMStudiosWindowIsTheLoadedOne(t *testing.T) {
	var window atomic.Int64
	mux := http.NewServeMux()
	// It answers unknown paths with status 200.
	mux.HandleFunc("/", answering(200, `{"error":"Unexpected endpoint"}`))
	mux.HandleFunc("/v1/models", answering(200, `{"data":[{"id":"m"}]}`))
	mux.HandleFunc("/api/v0/models", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"data":[{"id":"m","max_context_length":131072,"loaded_context_length":%d}]}`, window.Load())
	})
	mux.HandleFunc("/v1/chat/completions", func(w http.ResponseWriter, _ *http.Request) {
		window.Store(2048)
		fmt.Fprint(w, "data: [DONE]")
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	if m, err := AtServer(server.URL)(t.Context()); err != nil || m.Window() != 2048 {
		t.Fatalf("got %+v, %v", m, err)
	}
}

func TestAnotherHostMustBeNamed(t *testing.T) {
	named := Options{RemoteHost: "box.example"}
	if (Options{}).permits("box.example") || (Options{}).permits("") || named.permits("other.example") || !named.permits("BOX.example") {
		t.Error("the wrong hosts are permitted")
	}
	for host, want := range map[string]string{"": "127.0.0.1:8080", "::1": "[::1]:8080", " box.example:99 ": "box.example:99", "http://localhost:1/v1": "localhost:1"} {
		if places, err := placesOn(host); err != nil || places[0].Host != want {
			t.Errorf("%q: got %v, %v", host, places, err)
		}
	}
}

func TestWatchCutsOffARunawayReply(t *testing.T) {
	for _, piece := range []string{" ", "word"} {
		server, err := Dial(t.Context(), mock(t, func(w http.ResponseWriter, _ *http.Request) {
			for _, err := fmt.Fprint(w, firstDelta); err == nil; {
				_, err = fmt.Fprint(w, strings.Replace(firstDelta, `"a"`, `"`+piece+`"`, 1))
			}
		}))
		if err != nil {
			t.Fatal(err)
		}
		reply, err := Watch(t.Context(), server, protocol.Prompt{}, 400, func(string) {})
		if want := map[string]int{" ": maxBlank + 2, "word": 401}[piece]; err != nil || len(reply.Text) != want {
			t.Errorf("got %d bytes, %v", len(reply.Text), err)
		}
	}
}
