package agent

import (
	"cmp"
	"context"

	"errand/internal/page"
	"errand/internal/playbook"
	"errand/internal/profile"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/tool"
)

// deed is a step that was done, with its elements and the address of the page before it.
type deed struct {
	step.Step
	e, onto *page.Element
	at      string
}

// keep stores the task's trace, with what `playbook save` needs to repeat it.
func (r *run) keep(ctx context.Context) {
	isDone := r.outcome.Status == protocol.StatusDone
	// The rows of one batch would push out every other trace.
	if r.Private || r.Session.Guard.Store == nil || isDone && r.replay != nil && r.replay.BeforeSend != nil {
		return
	}
	take := &playbook.Take{}
	for i, d := range r.done {
		// A fill is done again with the answers that it asked for.
		if d.Action == step.FillForm && i+1 < len(r.done) && r.done[i+1].Action == step.FillForm {
			continue
		}
		if tool.Named(d.Action).Reads && d.Action != step.Expect || d.Action == step.Scroll && d.e == nil && d.Value == "" {
			continue
		}
		if len(take.Deeds) == 0 && d.e != nil {
			d.at = d.e.Snapshot().URL
		}
		take.Add(&r.Session.Guard.Secrets, cmp.Or(d.at, r.Session.Latest().URL), d.Step, d.e, d.onto)
	}
	ctx = context.WithoutCancel(ctx)
	if take.HasValues() {
		// Secrets go first, since part of one may be a value of the profile.
		r.recorder.Redact(r.Session.Guard.Secrets.Hide)
		r.recorder.Redact(profile.Redactor(ctx))
	}
	isSavable := isDone && r.replay == nil && len(take.Deeds) > 0 && take.ReferToProfile(ctx) == nil
	if isSavable {
		r.recorder.Keep(take)
	}
	r.saveTrace(ctx)
	r.outcome.Savable = isSavable && r.outcome.Trace != 0
}
