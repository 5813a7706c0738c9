package model

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"

	"errand/internal/protocol"
	"errand/internal/wire"
)

// MaxBrowserFile is the largest GGUF file that wllama loads.
const MaxBrowserFile = 2e9

// InPanel is a model that the side panel of a task runs: Gemini Nano, or with Weights a GGUF file in wllama.
type InPanel struct {
	Conn *wire.Conn
	Task string
	// Tokens is the window, which the panel corrects once the model is loaded.
	Tokens int
	// Weights is the file's path within the extension, and Title its model's name.
	Weights, Title string
	Options        Options

	hasVision bool
	image     string
}

// Nano is a model in the panel that has no Weights.
type Nano = InPanel

// Name implements Model.
func (p *InPanel) Name() string { return cmp.Or(p.Title, "Gemini Nano") }

// Window implements Model.
func (p *InPanel) Window() int { return p.Tokens - p.Options.thinkTokens(p.Tokens) }

// HasVision implements Viewer.
func (p *InPanel) HasVision() bool { return p.hasVision }

// Show implements Viewer.
func (p *InPanel) Show(png []byte) { p.image = base64.StdEncoding.EncodeToString(png) }

func (p *InPanel) params(prompt protocol.Prompt) any {
	prompt.Task = p.Task
	return struct {
		protocol.Prompt
		protocol.PanelOptions
	}{prompt, protocol.PanelOptions{Weights: p.Weights, Window: p.Tokens, ThinkTokens: p.Options.thinkTokens(p.Tokens), Image: p.image}}
}

// Count implements Model. It also learns the window, which a model that was cold at the task's start had not told.
func (p *InPanel) Count(ctx context.Context, prompt protocol.Prompt) (int, error) {
	var measure protocol.Measure
	if err := p.Conn.Call(ctx, protocol.MethodMeasure, p.params(prompt), &measure, nil); err != nil {
		return 0, err
	}
	p.Tokens, p.hasVision = measure.Window, measure.HasVision
	return cmp.Or(measure.Used, Estimate(prompt)), nil
}

// Generate implements Model.
func (p *InPanel) Generate(ctx context.Context, prompt protocol.Prompt, onDelta func(string)) (reply protocol.Reply, err error) {
	err = p.Conn.Call(ctx, protocol.MethodGenerate, p.params(prompt), &reply, func(raw json.RawMessage) {
		var delta string
		if json.Unmarshal(raw, &delta) == nil {
			onDelta(delta)
		}
	})
	return reply, cmp.Or(ctx.Err(), err)
}
