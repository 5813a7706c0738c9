package mcp

import (
	"context"
	"crypto/rand"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/guard"
	"errand/internal/tool"
)

// roundTripVersion is the first MCP version in which a question ends the request, and its answer comes with a new one.
const roundTripVersion = "2026-07-28"

// call is a step under way. It can outlive the request that began it, while the user is asked.
type call struct {
	id        string
	questions chan question
	asked     question
	done      chan *sdk.CallToolResult
	cancel    context.CancelFunc
}

type question struct {
	text    string
	choices []string
	// answer gets nil when the client cannot ask.
	answer chan *sdk.ElicitResult
}

type callKey struct{}

func start(ctx context.Context, work func(context.Context) *sdk.CallToolResult) *call {
	c := &call{id: rand.Text(), questions: make(chan question), done: make(chan *sdk.CallToolResult, 1)}
	ctx, c.cancel = context.WithCancel(context.WithValue(context.WithoutCancel(ctx), callKey{}, c))
	go func() { c.done <- work(ctx) }()
	return c
}

// ask is the guard's Asker.
func ask(ctx context.Context, text string, choices []string) (int, error) {
	c, ok := ctx.Value(callKey{}).(*call)
	if !ok {
		return 0, guard.ErrNobodyToAsk
	}
	q := question{text, choices, make(chan *sdk.ElicitResult, 1)}
	for questions := c.questions; ; questions = nil {
		select {
		case questions <- q:
		case <-ctx.Done():
			return 0, ctx.Err()
		case answer := <-q.answer:
			return q.choice(answer)
		}
	}
}

func (q question) choice(answer *sdk.ElicitResult) (int, error) {
	if answer == nil {
		return 0, guard.ErrNobodyToAsk
	}
	if answer.Action != "accept" {
		return -1, nil
	}
	if chosen, ok := answer.Content["answer"].(string); ok {
		return slices.Index(q.choices, chosen), nil
	}
	// A bare yes grants the least that goes ahead: this time, not always.
	return max(0, slices.Index(q.choices, guard.ThisTime)), nil
}

func (q question) params() *sdk.ElicitParams {
	answer := tool.Enum(q.choices...)
	answer.Type = "string"
	return &sdk.ElicitParams{Message: q.text, RequestedSchema: &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{"answer": answer}}}
}

// resume hands a parked call its answer. If the request is about something else, it ends the call instead.
func (c *call) resume(request *sdk.CallToolRequest) bool {
	answer, ok := request.Params.InputResponses["approval"].(*sdk.ElicitResult)
	if ok = ok && request.Params.RequestState == c.id; ok {
		c.asked.answer <- answer
	} else {
		c.cancel()
		<-c.done
	}
	return ok
}

func (s *Server) await(ctx context.Context, c *call, request *sdk.CallToolRequest) *sdk.CallToolResult {
	for {
		select {
		case result := <-c.done:
			c.cancel()
			return result
		case <-ctx.Done():
			c.cancel()
			return <-c.done
		case c.asked = <-c.questions:
			client := request.Session.InitializeParams()
			if client != nil && client.ProtocolVersion >= roundTripVersion && client.Capabilities != nil && client.Capabilities.Elicitation != nil {
				s.parked = c
				return &sdk.CallToolResult{RequestState: c.id, InputRequests: sdk.InputRequestMap{"approval": c.asked.params()}}
			}
			answer, _ := request.Session.Elicit(ctx, c.asked.params())
			c.asked.answer <- answer
		}
	}
}
