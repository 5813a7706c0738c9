package model

import (
	"context"

	"errand/internal/protocol"
)

// loadedOnLMStudio returns nil for another server. max_context_length is only a model's ceiling, so it is not read.
func (s *Server) loadedOnLMStudio(ctx context.Context) map[string]int {
	var listed struct {
		Data []struct {
			ID     string
			Window int `json:"loaded_context_length"`
		}
	}
	if s.get(ctx, s.root+"/api/v0/models", &listed) != nil || listed.Data == nil {
		return nil
	}
	windows := map[string]int{}
	for _, m := range listed.Data {
		windows[m.ID] = m.Window
	}
	return windows
}

// loadOnLMStudio asks for one token, which loads a model in every version.
func (s *Server) loadOnLMStudio(ctx context.Context) error {
	plain := *s
	plain.options = Options{}
	_, err := plain.Generate(ctx, protocol.Prompt{User: "Hello", MaxTokens: 1}, func(string) {})
	s.window = s.loadedOnLMStudio(ctx)[s.model]
	return err
}
