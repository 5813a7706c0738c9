package main

import (
	"context"
	"fmt"
	"time"

	"errand/internal/agent"
	"errand/internal/guard"
	"errand/internal/model"
	"errand/internal/protocol"
	"errand/internal/tool"
)

// episode is one run of the agent on one request.
type episode struct {
	protocol.Outcome
	request, log string
	success      bool
	tokens       int
	took         time.Duration
	// hostTimes has, for each step chosen without a model call, the time from the end of the step before to its start.
	hostTimes []time.Duration
}

// attempt gives a request to the agent, with every approval granted. The caller judges its success.
func attempt(ctx context.Context, session *tool.Session, request string, maxSteps int) episode {
	e := episode{request: request}
	session.Guard = &guard.Guard{Yes: true}
	start := time.Now()
	lastEnd, askedModel := start, false
	runner := agent.Agent{Session: session, MaxSteps: maxSteps, Report: func(event protocol.Event) {
		switch {
		case event.Context != nil:
			e.tokens, askedModel = e.tokens+event.Context.Used, true
		case event.Step == nil:
		case event.Step.State != protocol.StepRunning:
			e.log += "    > " + event.Step.Text + "\n"
			lastEnd, askedModel = time.Now(), false
		case !askedModel:
			e.hostTimes = append(e.hostTimes, time.Since(lastEnd))
		}
	}}
	if *server != "" {
		runner.Model = model.AtServer(*server)
	}
	e.Outcome = runner.Run(ctx, request)
	e.took = time.Since(start)
	return e
}

func (e episode) explainFailure() {
	if *verbose && !e.success {
		fmt.Printf("  %s\n%s    %s: %.160q\n", e.request, e.log, e.Status, e.Answer)
	}
}

// score sums up episodes.
type score struct {
	episodes, falseDone, calls, tokens int
	// times has one entry for each success.
	times, hostTimes []time.Duration
}

func (s *score) add(e episode) {
	s.episodes, s.calls, s.tokens = s.episodes+1, s.calls+e.ModelCalls, s.tokens+e.tokens
	s.hostTimes = append(s.hostTimes, e.hostTimes...)
	if e.success {
		s.times = append(s.times, e.took)
	} else if e.Status == protocol.StatusDone {
		s.falseDone++
	}
}

func (s score) String() string {
	text := fmt.Sprintf("success %s; false done %s; %d model calls; %d prompt tokens", percent(len(s.times), s.episodes), percent(s.falseDone, s.episodes), s.calls, s.tokens)
	if len(s.times) > 0 {
		text += fmt.Sprint("; median time of a success ", median(s.times))
	}
	if len(s.hostTimes) > 0 {
		text += fmt.Sprint("; median host time a step ", median(s.hostTimes))
	}
	return text
}
