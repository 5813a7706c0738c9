package agent

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"errand/internal/guard"
	"errand/internal/playbook"
	"errand/internal/protocol"
	"errand/internal/record"
	"errand/internal/step"
)

// Record saves what the user does in the tab as a playbook. finish returns once they are done, and says whether to keep it.
// A recording that is interrupted is kept.
func (a *Agent) Record(ctx context.Context, name string, finish func(context.Context) (keep bool)) (protocol.Outcome, error) {
	if err := a.Playbooks.Free(name); err != nil {
		return protocol.Outcome{}, err
	}
	index, err := a.Session.See(ctx)
	if err != nil {
		return protocol.Outcome{}, err
	}
	if err := a.Session.Guard.Site(ctx, index.URL); err != nil {
		return protocol.Outcome{}, err
	}
	var shown []record.Act
	recorder, err := record.Start(ctx, a.Session, func(acts []record.Act) {
		for i, act := range acts {
			if i >= len(shown) || shown[i] != act {
				a.Report(protocol.Event{Step: &protocol.StepReport{Number: i + 1, Text: secretsIn(act).Hide(act.String()), State: protocol.StepDone, Decider: byUser}})
			}
		}
		shown = acts
	})
	if err != nil {
		return protocol.Outcome{}, err
	}
	keep := finish(ctx)
	acts := recorder.Stop()
	if !keep && ctx.Err() == nil {
		return protocol.Outcome{Status: protocol.StatusStopped, Answer: "The recording was discarded."}, nil
	}
	saved, err := a.saveRecording(context.WithoutCancel(ctx), name, index.URL, acts)
	if err != nil {
		return protocol.Outcome{}, err
	}
	answer := fmt.Sprintf("Saved the playbook %s. Its inputs: %s.", name, cmp.Or(strings.Join(saved.Inputs, ", "), "none"))
	return protocol.Outcome{Status: protocol.StatusDone, Answer: answer, Steps: len(acts)}, nil
}

// secretsIn finds card numbers that were typed in ordinary fields. The value of a password field never leaves its page.
func secretsIn(acts ...record.Act) *guard.Secrets {
	secrets := &guard.Secrets{}
	for _, act := range acts {
		if act.Action == step.Type {
			playbook.DetectCards(secrets, act.Value)
		}
	}
	return secrets
}

func (a *Agent) saveRecording(ctx context.Context, name, start string, acts []record.Act) (*playbook.Playbook, error) {
	take, secrets := playbook.Take{}, secretsIn(acts...)
	for _, act := range acts {
		take.Add(secrets, start, act.Step, act.Element, nil)
	}
	if err := take.ReferToProfile(ctx); err != nil {
		return nil, err
	}
	text, err := playbook.Draft(name, strings.NewReplacer("-", " ", "_", " ").Replace(name), take)
	if err != nil {
		return nil, err
	}
	return a.Playbooks.Save(text, "")
}
