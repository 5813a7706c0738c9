package model

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"errand/internal/protocol"
)

type object = map[string]any

func messages(prompt protocol.Prompt) []object {
	return []object{{"role": "system", "content": prompt.System}, {"role": "user", "content": prompt.User}}
}

func (s *Server) openAIRequest(prompt protocol.Prompt) object {
	request := object{
		"model": s.model, "messages": messages(prompt), "stream": true, "stream_options": object{"include_usage": true},
		"temperature": 0, "max_tokens": prompt.MaxTokens + s.thinkTokens(),
	}
	if !s.options.Think {
		request["reasoning_effort"] = "none"
	}
	if s.kind == llamaServer {
		// The budget also stops a model whose template has no switch.
		request["chat_template_kwargs"], request["thinking_budget_tokens"] = object{"enable_thinking": s.options.Think}, s.thinkTokens()
	}
	if prompt.Schema != nil {
		request["response_format"] = object{"type": "json_schema", "json_schema": object{"name": "step", "schema": prompt.Schema}}
	}
	return request
}

// Generate implements Model.
func (s *Server) Generate(ctx context.Context, prompt protocol.Prompt, onDelta func(string)) (protocol.Reply, error) {
	address, request := s.base+"/chat/completions", s.openAIRequest
	if s.kind == ollama {
		address, request = s.root+"/api/chat", s.ollamaRequest
	}
	encoded, err := json.Marshal(request(prompt))
	if err != nil {
		return protocol.Reply{}, err
	}
	body, err := s.send(ctx, http.MethodPost, address, encoded)
	if err != nil {
		return protocol.Reply{}, cmp.Or(ctx.Err(), err)
	}
	defer body.Close()
	reply, err := s.readStream(body, onDelta)
	return reply, cmp.Or(ctx.Err(), err)
}

// piece is part of a reply. Each server has its own name for thinking.
type piece struct {
	Content, Thinking, Reasoning string
	ReasoningContent             string `json:"reasoning_content"`
}

// chunk is a line of a stream, in OpenAI's form or in Ollama's.
type chunk struct {
	Choices []struct{ Delta piece }
	Usage   struct {
		Total int `json:"total_tokens"`
	}
	Message      piece
	Done         bool
	PromptTokens int `json:"prompt_eval_count"`
	ReplyTokens  int `json:"eval_count"`
	Error        json.RawMessage
}

func (s *Server) readStream(body io.Reader, onDelta func(string)) (reply protocol.Reply, err error) {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxBody)
	for lines.Scan() {
		data := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "data:"))
		if data == "[DONE]" {
			return reply, nil
		}
		var c chunk
		if json.Unmarshal([]byte(data), &c) != nil {
			continue
		}
		// LM Studio reports some errors with status 200.
		if len(c.Error) > 0 && string(c.Error) != "null" {
			return reply, s.refusal("with an error", string(c.Error))
		}
		reply.Tokens = max(reply.Tokens, c.Usage.Total, c.PromptTokens+c.ReplyTokens)
		p := c.Message
		if len(c.Choices) > 0 {
			p = c.Choices[0].Delta
		}
		if thought := cmp.Or(p.ReasoningContent, p.Reasoning, p.Thinking); thought != "" && s.options.OnThought != nil {
			s.options.OnThought(thought)
		}
		if p.Content != "" {
			reply.Text += p.Content
			onDelta(p.Content)
		}
		if c.Done {
			return reply, nil
		}
	}
	return reply, fmt.Errorf("the model server at %s stopped in the middle of its reply. Check its log, and try again", s.base)
}
