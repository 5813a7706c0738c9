package browser

import (
	"context"

	"github.com/chromedp/cdproto/page"
)

// Dialog is an alert, confirm, prompt or beforeunload dialog.
type Dialog struct {
	Kind    string
	Message string
}

// DialogHandler says whether to accept a dialog. Its context ends if the user answers in the page instead.
type DialogHandler func(context.Context, Dialog) bool

func (d *debugger) answerDialog(ctx context.Context, event *page.EventJavascriptDialogOpening) {
	accept := d.onDialog(ctx, Dialog{Kind: string(event.Type), Message: event.Message})
	if ctx.Err() == nil {
		_, _ = send(d.life, d, d.top, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept, PromptText: event.DefaultPrompt})
	}
}
