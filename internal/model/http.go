package model

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"

	"errand/internal/protocol"
	"errand/internal/words"
)

const maxBody = 1 << 20

// saysTooLong does not match Go's "context canceled" or a failure to allocate a context.
var saysTooLong = regexp.MustCompile(`(?i)context[ _](size|length|window|overflow)|exceeds? .{0,30}context|(prompt|input) .{0,20}too long`)

// newClient follows no redirect and uses no proxy, so that a prompt goes only where the address says.
func newClient(transport *http.Transport) *http.Client {
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// A connection that was kept would fail the first request after a server's restart.
var tcpClient = newClient(&http.Transport{DisableKeepAlives: true})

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
	response, err := s.client.Do(request)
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
	case saysTooLong.MatchString(said):
		return protocol.Faultf(protocol.CodeOverflow, "The prompt is too long for %s. Give the server a larger context.", s.Name())
	case strings.HasPrefix(status, "401"), strings.HasPrefix(status, "403"):
		fix = "Errand sends no key: let the server accept local requests without one"
		if strings.HasPrefix(status, "403") {
			fix += ". Ollama also refuses a host name that it does not know: use 127.0.0.1, or set OLLAMA_HOST"
		}
	}
	return fmt.Errorf("the model server at %s answered %s: %s. %s", s.base, status, words.Clip(strings.TrimSpace(said), 200), fix)
}
