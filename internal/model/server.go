package model

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"errand/internal/protocol"
	"errand/internal/words"
)

const (
	// defaultWindow is assumed of a server that reports none. It is Ollama's and LM Studio's usual one.
	defaultWindow = 4096
	probeLimit    = 5 * time.Second
	maxBody       = 1 << 20
)

// client follows no redirect and uses no proxy, so that a prompt goes only where the address says.
var client = &http.Client{Transport: &http.Transport{}, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Server is a model on an OpenAI-compatible server on this machine.
type Server struct {
	root, base, model string
	window            int
	// hasTokenizer is set for llama-server.
	hasTokenizer bool
}

// Dial checks a server's /v1 address, and learns its model and window. "#name" after the address picks among several models.
func Dial(ctx context.Context, address string) (*Server, error) {
	parsed, err := url.Parse(address)
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return nil, fmt.Errorf("%q is not a server's address. It looks like http://127.0.0.1:8080/v1", address)
	}
	if host := parsed.Hostname(); !isLocal(host) {
		return nil, fmt.Errorf("%s is not this machine, and pages would be sent to it. Use a server on localhost", host)
	}
	root := parsed.Scheme + "://" + parsed.Host
	s := &Server{root: root, base: root + cmp.Or(strings.TrimRight(parsed.Path, "/"), "/v1"), model: parsed.Fragment}
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	var models struct{ Data []struct{ ID string } }
	if err := s.get(ctx, s.base+"/models", &models); err != nil {
		return nil, err
	}
	// Ollama passes its "cloud" models on to its own service.
	isRemote := func(name string) bool { return strings.HasSuffix(name, "cloud") }
	for _, listed := range models.Data {
		if s.model == "" && !isRemote(listed.ID) && !strings.Contains(listed.ID, "embed") {
			s.model = listed.ID
		}
	}
	if s.model == "" || isRemote(s.model) {
		return nil, fmt.Errorf("the server at %s has no such chat model that runs on this machine. Load one there first", s.base)
	}
	var props struct {
		Settings struct {
			Window int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	// Only llama-server has this page.
	_ = s.get(ctx, root+"/props", &props)
	s.window, s.hasTokenizer = cmp.Or(props.Settings.Window, defaultWindow), props.Settings.Window > 0
	return s, nil
}

func isLocal(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// Name implements Model.
func (s *Server) Name() string { return words.Clip(path.Base(s.model), 40) }

// Window implements Model.
func (s *Server) Window() int { return s.window }

func (s *Server) get(ctx context.Context, address string, into any) error {
	return s.exchange(ctx, http.MethodGet, address, nil, into)
}

func (s *Server) post(ctx context.Context, address string, request, into any) error {
	encoded, err := json.Marshal(request)
	if err != nil {
		return err
	}
	return s.exchange(ctx, http.MethodPost, address, encoded, into)
}

func (s *Server) exchange(ctx context.Context, method, address string, request []byte, into any) error {
	body, err := s.send(ctx, method, address, request)
	if err != nil {
		return err
	}
	defer body.Close()
	if json.NewDecoder(io.LimitReader(body, maxBody)).Decode(into) != nil {
		return fmt.Errorf("%s is not an OpenAI-compatible server. Check its port, and that the address ends in /v1", s.base)
	}
	return nil
}

func (s *Server) send(ctx context.Context, method, address string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("no model server answers at %s. Start it, or correct the address (%w)", s.base, err)
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	said, _ := io.ReadAll(io.LimitReader(response.Body, maxBody))
	return nil, s.refusal(response.Status, string(said))
}

func (s *Server) refusal(status, said string) error {
	fix := "Check that the address ends in /v1 and that a chat model is loaded"
	switch {
	case strings.Contains(said, "context"):
		return protocol.Faultf(protocol.CodeOverflow, "The prompt is too long for %s. Give the server a larger context.", s.Name())
	case strings.HasPrefix(status, "401"), strings.HasPrefix(status, "403"):
		fix = "Errand sends no key: let the server accept local requests without one"
	}
	return fmt.Errorf("the model server at %s answered %s: %s. %s", s.base, status, words.Clip(strings.TrimSpace(said), 200), fix)
}

// Generate implements Model.
func (s *Server) Generate(ctx context.Context, prompt protocol.Prompt, onDelta func(string)) (protocol.Reply, error) {
	type object = map[string]any
	request := object{
		"model": s.model, "stream": true, "stream_options": object{"include_usage": true}, "temperature": 0, "max_tokens": prompt.MaxTokens, "reasoning_effort": "none",
		"messages": []object{{"role": "system", "content": prompt.System}, {"role": "user", "content": prompt.User}},
	}
	if prompt.Schema != nil {
		request["response_format"] = object{"type": "json_schema", "json_schema": object{"name": "step", "schema": prompt.Schema}}
	}
	encoded, err := json.Marshal(request)
	if err != nil {
		return protocol.Reply{}, err
	}
	body, err := s.send(ctx, http.MethodPost, s.base+"/chat/completions", encoded)
	if err != nil {
		return protocol.Reply{}, cmp.Or(ctx.Err(), err)
	}
	defer body.Close()
	reply, err := s.readStream(body, onDelta)
	return reply, cmp.Or(ctx.Err(), err)
}

func (s *Server) readStream(body io.Reader, onDelta func(string)) (reply protocol.Reply, err error) {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxBody)
	for lines.Scan() {
		data := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "data:"))
		if data == "[DONE]" {
			return reply, nil
		}
		var chunk struct {
			Choices []struct{ Delta struct{ Content string } }
			Usage   struct {
				Total int `json:"total_tokens"`
			}
			Error json.RawMessage
		}
		if json.Unmarshal([]byte(data), &chunk) != nil {
			continue
		}
		// LM Studio reports some errors with status 200.
		if len(chunk.Error) > 0 && string(chunk.Error) != "null" {
			return reply, s.refusal("with an error", string(chunk.Error))
		}
		reply.Tokens = max(reply.Tokens, chunk.Usage.Total)
		if len(chunk.Choices) > 0 && chunk.Choices[0].Delta.Content != "" {
			reply.Text += chunk.Choices[0].Delta.Content
			onDelta(chunk.Choices[0].Delta.Content)
		}
	}
	return reply, fmt.Errorf("the model server at %s stopped in the middle of its reply. Check its log, and try again", s.base)
}
