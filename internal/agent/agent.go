// Package agent is the loop: see the page, let the planner or else a model choose a step, do it, and check it.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/model"
	"errand/internal/plan"
	"errand/internal/playbook"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/tool"
	"errand/internal/trace"
)

const (
	// DefaultMaxSteps bounds a task unless the caller says otherwise.
	DefaultMaxSteps = 30
	// DefaultMaxTime allows a slow model half a minute for most of those steps.
	DefaultMaxTime = 10 * time.Minute
	// maxRequest is several pages of text to be typed.
	maxRequest = 100_000
	// maxWords bounds the readings that the planner tries. A quoted text counts as one word.
	maxWords = 500
)

// What decided a step, where it was not a model.
const (
	byCommand  = "command"
	byPlanner  = "planner"
	byUser     = "you"
	byPlaybook = "playbook"
)

// Agent runs tasks in a session.
type Agent struct {
	Session *tool.Session
	// Model returns the chat model, and is called only once one is needed. It is nil where there is none.
	Model func(context.Context) (model.Model, error)
	// EveryStep gives the model all steps but direct commands.
	EveryStep bool
	MaxSteps  int
	// MaxTime bounds a task, less the time that it waits for the user.
	MaxTime time.Duration
	Report  func(protocol.Event)
	// AskText gets the user's answer in words. It is nil where there is no user to ask.
	AskText func(ctx context.Context, question string, isSecret bool) (string, error)
	// Summarize shortens a text, or returns "" to leave that to the model. It may be nil.
	Summarize func(ctx context.Context, text string) (string, error)
	// Conversation is what earlier tasks left for this one. If it is nil, each task stands alone.
	Conversation *Conversation
	// Private keeps the run out of the store.
	Private bool
	// Playbooks holds those that are offered for a task that matches. It may be empty.
	Playbooks playbook.Folder
}

// run is one task.
type run struct {
	*Agent
	request  string
	chat     *Conversation
	clock    *clock
	recorder *trace.Recorder
	// sites are those that the task has been on.
	sites []string
	// answers has a line for each question that the user answered, and ownWords their part of it.
	ownWords, answers []string
	plan              *plan.Plan
	outcome           protocol.Outcome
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
	// done are the steps that a playbook made of this task would repeat.
	done []deed
	// replay is set while the task follows a playbook.
	replay *Replay
}

// needsUser ends a task that cannot go on without the user.
type needsUser string

func (n needsUser) Error() string { return string(n) }

// Run carries out a request. Every ending, errors included, is an Outcome.
func (a *Agent) Run(ctx context.Context, request string) protocol.Outcome {
	r := a.newRun(request)
	return r.carryOut(ctx, r.start)
}

// carryOut does a task's work within its time, and keeps what came of it.
func (r *run) carryOut(ctx context.Context, work func(context.Context) (string, error)) protocol.Outcome {
	timed, stopClock := r.startClock(ctx)
	answer, err := work(timed)
	if overtime := stopClock(); err != nil && overtime != nil {
		err = overtime
	}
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
	r.outcome.Answer, r.outcome.Refused = r.Session.Guard.Secrets.Hide(answer), isRefusal
	r.visit()
	r.chat.close(r)
	r.keep(ctx)
	return r.outcome
}

func (a *Agent) newRun(request string) *run {
	return &run{Agent: a, request: strings.TrimSpace(request), chat: cmp.Or(a.Conversation, &Conversation{}), recorder: trace.Begin(request)}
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
	if len(step.Tokenize(r.request)) > maxWords {
		return "", fmt.Errorf("a task may have at most %d words outside quotes. Put long text in quotes, or split the task", maxWords)
	}
	r.understand()
	if answer, handled, err := r.direct(ctx); handled {
		return answer, err
	}
	if answer, taken, err := r.offerPlaybook(ctx); taken {
		return answer, err
	}
	return r.follow(ctx)
}

// understand reads the request in the light of the conversation.
func (r *run) understand() {
	if r.chat.plan != nil {
		// Each task has a guard of its own, but a reference keeps its meaning.
		r.Session.Guard.Secrets, r.Session.Guard.Sources = r.chat.secrets, r.chat.sources
	}
	r.chat.hear(r.Session.Guard, r.request)
	r.plan = plan.Read(r.request)
	r.plan.After(r.chat.plan)
}

// do carries out a step and reports it.
func (r *run) do(ctx context.Context, s step.Step, decider string) error {
	if r.outcome.Steps >= cmp.Or(r.MaxSteps, DefaultMaxSteps)+r.replay.length() {
		return errStepLimit
	}
	if r.replay != nil && decider == byCommand {
		// A playbook is not its own approval, whichever code carries out its step.
		decider = byPlaybook
	}
	report := protocol.StepReport{Number: r.outcome.Steps + 1, Decider: decider, State: protocol.StepRunning}
	started := false
	r.visit()
	// An address in the user's own request is theirs, whoever found it there.
	byUser := decider == byCommand || decider == byUser || (decider == byPlanner && s.Action == step.Open)
	before := r.Session.Latest()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	result, err := r.Session.Do(ctx, s, tool.Options{ByUser: byUser, InTask: true, Settle: true, OnStart: func(description string) {
		if err := r.replay.announce(s, r.Session.Latest()); err != nil {
			abort(err)
			return
		}
		started, report.Text = true, description
		r.Report(protocol.Event{Step: new(report)})
	}})
	if err == nil && result.Image != nil {
		result.Text, err = keepImage(result.Image, s.Value)
	}
	if !started {
		return cmp.Or(context.Cause(ctx), err)
	}
	r.outcome.Steps++
	r.visit()
	report.State, report.Note = protocol.StepDone, result.Notes
	line := result.Description
	if err != nil {
		report.State = protocol.StepFailed
		line += " FAILED: " + r.Session.Guard.Secrets.Hide(err.Error())
	} else {
		r.record(s, result)
		r.chat.noteFilled(s, result)
		r.chat.noteFound(result)
		r.done = append(r.done, deed{s, result.Element, before.ByRef(s.Onto.Ref), before.URL})
	}
	r.ledger = append(r.ledger, line)
	r.Report(protocol.Event{Step: &report})
	return err
}

var errStepLimit = errors.New("the task reached its limit of steps before it was done")
