package agent

import (
	"context"
	"slices"

	"errand/internal/model"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/tool"
)

// mayView reports whether the model can be offered a picture of the page.
// A picture would show the card number that a prompt hides, so none is offered near a secret.
func (r *run) mayView(snapshot *page.Snapshot) bool {
	viewer, ok := r.chooser.Model.(model.Viewer)
	if !ok || !viewer.HasVision() || r.Session.Guard.Secrets.Hide(r.request) != r.request {
		return false
	}
	return !slices.ContainsFunc(snapshot.Elements, func(e *page.Element) bool {
		return e.Is(protocol.Secret) || r.Session.Guard.Secrets.Hide(e.Name+e.Value) != e.Name+e.Value
	})
}

// showPage puts a picture of the page into the next prompt. It is not stored.
func (r *run) showPage(ctx context.Context, s step.Step, t turn) error {
	c := r.chooser
	result, err := r.Session.Do(ctx, s, tool.Options{})
	if ctx.Err() != nil || endsTask(err) {
		return err
	}
	said := "The picture shows the page now."
	if err != nil {
		said = err.Error()
	}
	c.show(result.Image)
	c.badReplies, c.feedback = 0, said+"\n"+c.watch.note(attempt{step: s, key: s.String() + " at " + t.snapshot.URL, failed: err != nil, passive: true})
	return nil
}

// show with nil takes the picture away.
func (c *chooser) show(png []byte) {
	if viewer, ok := c.Model.(model.Viewer); ok {
		viewer.Show(png)
	}
}
