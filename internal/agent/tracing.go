package agent

import (
	"context"
	"log/slog"
	"slices"

	"errand/internal/guard"
	"errand/internal/profile"
	"errand/internal/protocol"
)

// Report passes an event to the trace on its way to the user.
func (r *run) Report(event protocol.Event) {
	r.recorder.Add(event)
	r.Agent.Report(event)
}

// visit notes the site that the task is on.
func (r *run) visit() {
	address := r.Session.Latest().URL
	r.recorder.Visit(address)
	if site := guard.SiteOf(address); !slices.Contains(r.sites, site) {
		r.sites = append(r.sites, site)
	}
}

// saveTrace stores the run. A task that was done stays done if its trace cannot be stored.
func (r *run) saveTrace(ctx context.Context) {
	g := r.Session.Guard
	// Without a plan, the request was refused before its secrets were looked for.
	if r.Private || g.Store == nil || r.plan == nil {
		return
	}
	byReference, outcome := profile.Redactor(ctx), r.outcome
	r.recorder.Redact(func(text string) string { return byReference(g.Secrets.Hide(text)) })
	outcome.Answer = byReference(outcome.Answer)
	var err error
	if r.outcome.Trace, err = r.recorder.Save(ctx, g.Store, outcome); err != nil {
		slog.Warn("the task's trace was not stored", "cause", err)
	}
}
