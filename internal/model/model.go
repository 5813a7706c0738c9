// Package model is the seam between the agent and a chat model.
package model

import (
	"context"
	"errors"
	"strings"

	"errand/internal/protocol"
)

const (
	// FileWindow is what a GGUF file is loaded with. It holds the largest prompt that the agent writes.
	FileWindow = 8192
	maxThought = 1024
	// maxBlank stops a constrained model that spins on whitespace.
	maxBlank = 80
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

// Viewer is a Model that may take images.
type Viewer interface {
	// HasVision is known once a prompt has been counted.
	HasVision() bool
	// Show puts a PNG into the prompts that follow, until it is called with nil.
	Show(png []byte)
}

// Opener reaches a model once it is needed.
type Opener = func(context.Context) (Model, error)

// Options are the user's choices for a model.
type Options struct {
	Think bool
	// OnThought gets the model's thinking, which is no part of its reply. It may be nil.
	OnThought func(string)
	// RemoteHost is the one other machine that a server may be on.
	RemoteHost string
}

// thinkTokens is the part of a window that is kept for thinking.
func (o Options) thinkTokens(window int) int {
	if !o.Think {
		return 0
	}
	return min(maxThought, window/4)
}

// Watch generates a reply and cuts it off if it runs away, since the Prompt API has no limit on output.
// What came before the cut is the reply.
func Watch(ctx context.Context, m Model, prompt protocol.Prompt, maxBytes int, onDelta func(string)) (protocol.Reply, error) {
	errRunaway := errors.New("runaway reply")
	watched, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var streamed string
	reply, err := m.Generate(watched, prompt, func(delta string) {
		if watched.Err() != nil {
			return
		}
		if streamed += delta; len(streamed) > maxBytes || len(streamed)-len(strings.TrimRight(streamed, " \t\r\n")) > maxBlank {
			cancel(errRunaway)
		}
		onDelta(delta)
	})
	if err != nil && errors.Is(context.Cause(watched), errRunaway) {
		return protocol.Reply{Text: streamed}, nil
	}
	return reply, err
}
