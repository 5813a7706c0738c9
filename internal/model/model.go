// Package model is the seam between the agent and a chat model.
package model

import (
	"context"
	"encoding/json"

	"errand/internal/protocol"
	"errand/internal/wire"
)

// Model answers one prompt at a time, under a JSON schema.
type Model interface {
	Name() string
	// Window is the most tokens that a prompt and its reply may take together.
	Window() int
	// Count is the size of a prompt in tokens. Where it is not exact, it errs high.
	Count(ctx context.Context, prompt protocol.Prompt) (int, error)
	// Generate streams a reply. A prompt that does not fit gives a Fault with CodeOverflow.
	Generate(ctx context.Context, prompt protocol.Prompt, onDelta func(string)) (protocol.Reply, error)
}

// Nano is Gemini Nano, which the side panel of a task calls through Chrome's Prompt API.
type Nano struct {
	Conn   *wire.Conn
	Task   string
	Tokens int
}

// Name implements Model.
func (*Nano) Name() string { return "Gemini Nano" }

// Window implements Model.
func (n *Nano) Window() int { return n.Tokens }

// Count implements Model. It also learns the window, which a Nano that was cold at the task's start had not told.
func (n *Nano) Count(ctx context.Context, prompt protocol.Prompt) (int, error) {
	prompt.Task = n.Task
	var usage protocol.Usage
	if err := n.Conn.Call(ctx, protocol.MethodMeasure, prompt, &usage, nil); err != nil {
		return 0, err
	}
	n.Tokens = usage.Window
	return usage.Used, nil
}

// Generate implements Model.
func (n *Nano) Generate(ctx context.Context, prompt protocol.Prompt, onDelta func(string)) (reply protocol.Reply, err error) {
	prompt.Task = n.Task
	err = n.Conn.Call(ctx, protocol.MethodGenerate, prompt, &reply, func(raw json.RawMessage) {
		var delta string
		if json.Unmarshal(raw, &delta) == nil {
			onDelta(delta)
		}
	})
	return reply, err
}

// AtServer returns a function that reaches a server once a model is needed.
func AtServer(address string) func(context.Context) (Model, error) {
	return func(ctx context.Context) (Model, error) {
		server, err := Dial(ctx, address)
		if err != nil {
			return nil, err
		}
		return server, server.readOllamaWindow(ctx)
	}
}
