// Package agent is the loop: see the page, let the planner or else a model choose a step, do it, and check it.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/model"
	"errand/internal/plan"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/tool"
)

const (
	// DefaultMaxSteps bounds a task unless the caller says otherwise.
	DefaultMaxSteps = 30
	// maxRequest is several pages of text to be typed.
	maxRequest = 100_000
	// maxWords bounds the readings that the planner tries. A quoted text counts as one word.
	maxWords = 500
)

// What decided a step, where it was not a model.
const (
	byCommand = "command"
	byPlanner = "planner"
	byUser    = "you"
)

// Agent runs tasks in a session.
type Agent struct {
	Session *tool.Session
	// Model returns the chat model, and is called only once one is needed. It is nil where there is none.
	Model func(context.Context) (model.Model, error)
	// EveryStep gives the model all steps but direct commands.
	EveryStep bool
	MaxSteps  int
	Report    func(protocol.Event)
}

// run is one task.
type run struct {
	*Agent
	request string
	// addresses are those in the request.
	addresses []string
	plan      *plan.Plan
	outcome   protocol.Outcome
	// ledger has a line for each step, for the model's prompt.
	ledger []string
	// written holds the steps that put a value in a field, to be read back at the end.
	written []written
	last    tool.Result
	// lastAction is the latest step that did more than read.
	lastAction step.Action
	// askedForTheAct is set when the last goal was a click as such, and hasWritten once any value was read back.
	askedForTheAct, hasWritten bool
	chooser                    *chooser
}

// needsUser ends a task that cannot go on without the user.
type needsUser string

func (n needsUser) Error() string { return string(n) }

// Run carries out a request. Every ending, errors included, is an Outcome.
func (a *Agent) Run(ctx context.Context, request string) protocol.Outcome {
	r := &run{Agent: a, request: strings.TrimSpace(request)}
	answer, err := r.start(ctx)
	_, isRefusal := errors.AsType[*guard.Refusal](err)
	_, isQuestion := errors.AsType[needsUser](err)
	switch {
	case err == nil:
		r.outcome.Status = protocol.StatusDone
	case ctx.Err() != nil || errors.Is(err, browser.ErrCancelled):
		r.outcome.Status, answer = protocol.StatusStopped, ""
	case isRefusal || isQuestion:
		r.outcome.Status, answer = protocol.StatusNeedsUser, Sentence(err)
	default:
		r.outcome.Status, answer = protocol.StatusFailed, Sentence(err)
	}
	r.outcome.Answer = a.Session.Guard.Secrets.Hide(answer)
	return r.outcome
}

// Sentence writes an error for people.
func Sentence(err error) string {
	text := err.Error()
	first, size := utf8.DecodeRuneInString(text)
	if firstWord, _, _ := strings.Cut(text, " "); !strings.ContainsAny(firstWord, "/:.") {
		text = strings.ToUpper(string(first)) + text[size:]
	}
	if strings.ContainsAny(text[max(0, len(text)-1):], ".?") || strings.Contains(text, "\n") {
		return text
	}
	return text + "."
}

func (r *run) start(ctx context.Context) (answer string, err error) {
	if r.request == "" || len(r.request) > maxRequest {
		return "", fmt.Errorf("a task must have between 1 and %d bytes of text; this one has %d", maxRequest, len(r.request))
	}
	tokens := step.Tokenize(r.request)
	if len(tokens) > maxWords {
		return "", fmt.Errorf("a task may have at most %d words outside quotes. Put long text in quotes, or split the task", maxWords)
	}
	r.Session.Guard.Secrets.Detect(r.request)
	for _, token := range tokens {
		if address := step.Address(token.Text); address != "" && !slices.Contains(r.addresses, address) {
			r.Session.Guard.Know(address)
			r.addresses = append(r.addresses, address)
		}
	}
	r.plan = plan.Read(r.request)
	if answer, handled, err := r.direct(ctx); handled {
		return answer, err
	}
	return r.follow(ctx)
}

// do carries out a step and reports it.
func (r *run) do(ctx context.Context, s step.Step, decider string) error {
	if r.outcome.Steps >= cmp.Or(r.MaxSteps, DefaultMaxSteps) {
		return errStepLimit
	}
	report := protocol.StepReport{Number: r.outcome.Steps + 1, Decider: decider, State: protocol.StepRunning}
	started := false
	// An address in the user's own request is theirs, whoever found it there.
	byUser := decider == byCommand || decider == byUser || (decider == byPlanner && s.Action == step.Open)
	result, err := r.Session.Do(ctx, s, tool.Options{ByUser: byUser, Settle: true, OnStart: func(description string) {
		started, report.Text = true, description
		r.Report(protocol.Event{Step: new(report)})
	}})
	if err == nil && result.Image != nil {
		result.Text, err = keepImage(result.Image, s.Value)
	}
	if !started {
		return err
	}
	r.outcome.Steps++
	report.State, report.Note = protocol.StepDone, result.Notes
	line := result.Description
	if err != nil {
		report.State = protocol.StepFailed
		line += " FAILED: " + r.Session.Guard.Secrets.Hide(err.Error())
	} else {
		r.record(s, result)
	}
	r.ledger = append(r.ledger, line)
	r.Report(protocol.Event{Step: &report})
	return err
}

var errStepLimit = errors.New("the task reached its limit of steps before it was done")
