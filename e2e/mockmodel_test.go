package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"errand/internal/protocol"
)

var elementName = regexp.MustCompile(`<[A-Z][\w -]*>`)

// mockModel is a model server whose replies a test writes. Like llama-server, it tells its window and counts tokens.
type mockModel struct {
	address string
	mu      sync.Mutex
	prompts []prompt
}

// mockTokens is as harsh as real tokenizers are: each digit, and each byte of another script, is a token.
func mockTokens(text string) int {
	quarters := 0
	for _, b := range []byte(text) {
		if quarters++; b >= 0x80 || b >= '0' && b <= '9' {
			quarters += 3
		}
	}
	return quarters / 4
}

// newMockModel fails the test if a prompt leaves no room for its reply, or offers too many tools.
func newMockModel(t *testing.T, window int, reply func(prompt) string) *mockModel {
	m, mux := &mockModel{}, http.NewServeMux()
	mux.HandleFunc("/v1/models", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"data":[{"id":"mock"}]}`) })
	mux.HandleFunc("/props", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"default_generation_settings":{"n_ctx":%d}}`, window)
	})
	mux.HandleFunc("/tokenize", func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Content string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		_ = json.NewEncoder(w).Encode(map[string][]int{"tokens": make([]int, mockTokens(request.Content))})
	})
	mux.HandleFunc("/v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Messages  [2]struct{ Content string }
			MaxTokens int `json:"max_tokens"`
			Format    struct {
				Named struct{ Schema json.RawMessage } `json:"json_schema"`
			} `json:"response_format"`
		}
		_ = json.NewDecoder(r.Body).Decode(&request)
		asked := prompt{request.Messages[0].Content, request.Messages[1].Content, string(request.Format.Named.Schema)}
		if used := mockTokens(asked.System+asked.User) + request.MaxTokens; used > window {
			t.Errorf("a prompt and its reply take %d tokens of %d", used, window)
		}
		if tools := slices.DeleteFunc(asked.tools(), func(name string) bool { return name == "ask" || name == "finish" }); len(tools) > 6 {
			t.Errorf("%v are on offer at once", tools)
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		m.prompts = append(m.prompts, asked)
		content, _ := json.Marshal(reply(asked))
		fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%s}}]}\n\ndata: [DONE]\n\n", content)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	m.address = server.URL + "/v1"
	return m
}

// scripted gives its replies in turn, and the last one from then on. In each, <Name> stands for that element's number.
func scripted(t *testing.T, replies ...string) *mockModel {
	return newMockModel(t, 4096, func(asked prompt) string {
		reply := replies[0]
		if len(replies) > 1 {
			replies = replies[1:]
		}
		return asked.fill(reply)
	})
}

func (p prompt) fill(reply string) string {
	return elementName.ReplaceAllStringFunc(reply, func(name string) string { return p.ref(strings.Trim(name, "<>")) })
}

func (m *mockModel) seen() []prompt {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.prompts)
}

// form is a call that a schema allows: each argument's values, or none for free text.
type form map[string]struct{ Enum []any }

func (p prompt) forms() (forms []form) {
	var schema struct {
		Properties struct {
			Step struct{ AnyOf []struct{ Properties form } }
		}
	}
	_ = json.Unmarshal([]byte(p.Schema), &schema)
	for _, call := range schema.Properties.Step.AnyOf {
		forms = append(forms, call.Properties)
	}
	return forms
}

func (p prompt) tools() (names []string) {
	for _, f := range p.forms() {
		names = append(names, fmt.Sprint(f["tool"].Enum[0]))
	}
	return slices.Compact(names)
}

func (p prompt) mayClick(name string) bool {
	return slices.ContainsFunc(p.forms(), func(f form) bool {
		return f["tool"].Enum[0] == "click" && slices.ContainsFunc(f["ref"].Enum, func(ref any) bool { return fmt.Sprint(ref) == p.ref(name) })
	})
}

func clicks(name string) string { return stepReply(`"tool":"click","ref":<%s>`, name) }

func types(name, text string) string {
	return stepReply(`"tool":"type","ref":<%s>,"text":%q`, name, text)
}

// converse runs `errand do -`, and returns an outcome for each task.
func (u *user) converse(t *testing.T, tasks []string, args ...string) (outcomes []protocol.Outcome) {
	t.Helper()
	command := u.command(append([]string{"do", "-", "--json"}, args...)...)
	command.Stdin = strings.NewReader("\ufeff" + strings.Join(tasks, "\r\n\r\n"))
	stdout, err := command.Output()
	for line := range strings.Lines(string(stdout)) {
		var outcome protocol.Outcome
		check(t, json.Unmarshal([]byte(line), &outcome))
		outcomes = append(outcomes, outcome)
	}
	if allDone := !slices.ContainsFunc(outcomes, func(o protocol.Outcome) bool { return o.Status != protocol.StatusDone }); len(outcomes) != len(tasks) || allDone != (err == nil) {
		t.Fatalf("%d tasks gave %v and:\n%s", len(tasks), err, stdout)
	}
	return outcomes
}
