package model

import (
	"context"
	"slices"
	"strings"

	"errand/internal/protocol"
)

type ollamaList struct {
	Models []struct {
		Name       string
		Window     int    `json:"context_length"`
		RemoteHost string `json:"remote_host"`
	}
}

// readOllamaTags reports whether the server is Ollama, and notes its cloud models, which a copy can give any name.
func (s *Server) readOllamaTags(ctx context.Context) bool {
	var tags ollamaList
	err := s.get(ctx, s.root+"/api/tags", &tags)
	for _, m := range tags.Models {
		if m.RemoteHost != "" {
			s.cloudModels = append(s.cloudModels, strings.ToLower(m.Name))
		}
	}
	return err == nil && tags.Models != nil
}

func (s *Server) isCloud(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, "cloud") || slices.Contains(s.cloudModels, name) || slices.Contains(s.cloudModels, name+":latest")
}

func (s *Server) loadedOnOllama(ctx context.Context) map[string]int {
	var running ollamaList
	_ = s.get(ctx, s.root+"/api/ps", &running)
	windows := map[string]int{}
	for _, m := range running.Models {
		windows[m.Name] = m.Window
	}
	return windows
}

func (s *Server) loadOnOllama(ctx context.Context) error {
	if s.options.Think {
		var shown struct{ Capabilities []string }
		if err := s.post(ctx, s.root+"/api/show", object{"model": s.model}, &shown); err != nil {
			return err
		}
		// Ollama refuses a request to think from a model that cannot.
		s.options.Think = slices.Contains(shown.Capabilities, "thinking")
	}
	// A request with no prompt only loads the model.
	if err := s.post(ctx, s.root+"/api/generate", object{"model": s.model}, new(any)); err != nil {
		return err
	}
	for name, window := range s.loadedOnOllama(ctx) {
		if s.isModel(name) {
			s.window = window
		}
	}
	return nil
}

// ollamaRequest is for Ollama's own route. The /v1 route drops the start of an overlong prompt without a word.
func (s *Server) ollamaRequest(prompt protocol.Prompt) object {
	request := object{
		"model": s.model, "messages": messages(prompt), "stream": true, "think": s.options.Think, "truncate": false, "shift": false,
		"options": object{"temperature": 0, "num_ctx": s.wholeWindow(), "num_predict": prompt.MaxTokens + s.thinkTokens()},
	}
	if prompt.Schema != nil {
		request["format"] = prompt.Schema
	}
	return request
}
