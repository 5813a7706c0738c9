package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"golang.org/x/sync/errgroup"
)

// answerLimit is how long a page may ignore a command while it shows no dialog.
const answerLimit = 30 * time.Second

// debugger drives a tab through the DevTools protocol.
type debugger struct {
	activity *activity
	onDialog DialogHandler
	life     context.Context
	top      *chromedp.Target
	// children holds the session of each cross-site frame, and worlds each frame's page script, by frame id.
	children, worlds sync.Map
	// closeDialog withdraws the question about the open dialog. Only the event goroutine uses it.
	closeDialog context.CancelFunc
}

func (d *debugger) attach(root context.Context, id target.ID) (attached <-chan error, detach func()) {
	// Without WithDetachOnCancel, the end of a task would close the user's tab.
	d.life, detach = chromedp.NewContext(root, chromedp.WithTargetID(id), chromedp.WithDetachOnCancel(), chromedp.WithRuntimeDisabled(),
		chromedp.WithListener(d.notice), chromedp.WithChildTargets(d.adoptChild))
	result := make(chan error, 1)
	go func() { result <- d.prepare() }()
	return result, detach
}

func (d *debugger) prepare() error {
	if err := chromedp.Do(d.life); err != nil {
		return err
	}
	d.top = chromedp.FromContext(d.life).Target
	var calls errgroup.Group
	// chromedp turns these on, and they only slow the page.
	for _, method := range []string{log.Disable.Method, css.Disable.Method, dom.Disable.Method} {
		_ = d.top.Call(d.life, method, nil, nil)
	}
	calls.Go(func() error {
		// A hidden tab otherwise drops clicks and keys without an error.
		return d.top.Call(d.life, emulation.SetFocusEmulationEnabled.Method, emulation.SetFocusEmulationEnabledParams{Enabled: true}, nil)
	})
	calls.Go(func() error {
		tree, err := cdp.Call(d.life, d.top, page.GetFrameTree, cdp.Empty{})
		if err == nil {
			d.activity.update(func(s *state) { s.mainFrame = tree.FrameTree.Frame.ID })
		}
		return err
	})
	return calls.Wait()
}

func (d *debugger) adoptChild(ctx context.Context, child *chromedp.Target, info *target.Info) error {
	if info.Type == "iframe" {
		id := cdp.FrameID(info.TargetID)
		d.children.Store(id, child)
		d.worlds.Delete(id)
		context.AfterFunc(ctx, func() { d.children.CompareAndDelete(id, child) })
	}
	return nil
}

// notice runs on chromedp's event goroutine, and must not block.
func (d *debugger) notice(event any) {
	d.activity.update(func(s *state) { s.apply(event) })
	switch event := event.(type) {
	case *page.EventFrameNavigated:
		if d.worlds.Delete(event.Frame.ID); event.Frame.ParentID == "" {
			d.worlds.Clear()
		}
	case *page.EventJavascriptDialogOpening:
		var ctx context.Context
		ctx, d.closeDialog = context.WithCancel(d.life)
		go d.answerDialog(ctx, event)
	case *page.EventJavascriptDialogClosed:
		if d.closeDialog != nil {
			d.closeDialog()
		}
	}
}

// patiently runs a call, and gives up on a frozen page. A dialog may take the user any time.
func (d *debugger) patiently(ctx context.Context, call func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(answerLimit, func() {
		if look(d.activity, func(s *state) bool { return s.dialogOpen }) {
			_ = d.activity.waitFor(ctx, 24*time.Hour, func(s *state) bool { return !s.dialogOpen })
			time.Sleep(answerLimit)
		}
		cancel(ErrFrozen)
	})
	defer watchdog.Stop()
	if err := call(ctx); err == nil || ctx.Err() == nil {
		return explain(err)
	}
	return context.Cause(ctx)
}

func send[P, R any](ctx context.Context, d *debugger, session *chromedp.Target, command cdp.Command[P, R], params P) (result R, err error) {
	if look(d.activity, func(s *state) bool { return errors.Is(s.ended, ErrCrashed) }) && command.Method != page.Navigate.Method {
		return result, ErrCrashed
	}
	err = d.patiently(ctx, func(ctx context.Context) error {
		result, err = cdp.Call(ctx, session, command, params)
		return err
	})
	if session != d.top && errors.Is(err, ErrClosed) {
		err = ErrNavigated
	}
	return result, err
}

// sessionOf returns the session that runs a frame, and how many frames lie between the frame and that session's own.
func (d *debugger) sessionOf(frame *Frame) (session *chromedp.Target, levels int) {
	for ; frame != nil; frame, levels = frame.Parent, levels+1 {
		if child, ok := d.children.Load(frame.id); ok {
			return child.(*chromedp.Target), levels
		}
	}
	return d.top, levels
}

func (d *debugger) navigate(ctx context.Context, url string) error {
	result, err := send(ctx, d, d.top, page.Navigate, page.NavigateParams{URL: url})
	if err == nil && result.ErrorText != "" && result.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE" {
		return fmt.Errorf("%s did not open (%s). Check the address and the connection", url, result.ErrorText)
	}
	return err
}

func (d *debugger) history(ctx context.Context, delta int) error {
	history, err := send(ctx, d, d.top, page.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return err
	}
	index := int(history.CurrentIndex) + delta
	if index < 0 || index >= len(history.Entries) {
		return errors.New("this tab has no page in that direction")
	}
	before := look(d.activity, (*state).counts)
	if _, err := send(ctx, d, d.top, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[index].ID}); err != nil {
		return err
	}
	return d.activity.waitFor(ctx, startLimit, func(s *state) bool { return s.navigations != before.Navigations })
}

// ErrNeedsDebugger is returned for what chrome.scripting cannot do.
var ErrNeedsDebugger = errors.New("another extension's frame (often a password manager's) keeps the debugger off this page, and this action needs it. Close that frame or reload the page")

// Screenshot returns a PNG of the visible part of the tab.
func (t *Tab) Screenshot(ctx context.Context) ([]byte, error) {
	if t.scripted.Load() {
		return nil, ErrNeedsDebugger
	}
	// A hidden tab draws no frames, and the capture would hang.
	if err := t.Activate(ctx); err != nil {
		return nil, err
	}
	shot, err := send(ctx, t.debugger, t.debugger.top, page.CaptureScreenshot, page.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
	return shot.Data, err
}
