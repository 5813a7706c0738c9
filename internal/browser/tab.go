package browser

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"errand/internal/protocol"
)

// Frame is a frame inside a tab. nil is the top frame.
type Frame struct {
	Parent *Frame
	// Owner is the frame's element in its parent.
	Owner protocol.Target
	id    cdp.FrameID
	path  []int
}

// driver is a way into a tab: the debugger, or chrome.scripting where that is blocked.
type driver interface {
	call(ctx context.Context, frame *Frame, method string, arg any) (answer string, err error)
	enter(ctx context.Context, frame *Frame) error
	// mouse gets the point in frame first, then in each frame around it.
	mouse(ctx context.Context, frame *Frame, points []protocol.Point, event protocol.Mouse) error
	key(ctx context.Context, frame *Frame, key protocol.Key) error
	insert(ctx context.Context, frame *Frame, text string) error
	navigate(ctx context.Context, url string) error
	history(ctx context.Context, delta int) error
}

// Tab is an attached tab.
type Tab struct {
	ID           string
	browser      *Browser
	activity     *activity
	debugger     *debugger
	detach       func()
	scripted     atomic.Bool
	windowsTaken int
}

// Blocked is an expected failure that the page script reports.
type Blocked struct{ protocol.Problem }

func (b *Blocked) Error() string { return string(b.Obstacle) + ": " + b.Detail }

// Attach attaches to a tab until the Browser closes. onDialog answers the page's dialogs.
func (b *Browser) Attach(ctx context.Context, id string, onDialog DialogHandler) (*Tab, error) {
	t := &Tab{ID: id, browser: b, activity: newActivity()}
	t.debugger = &debugger{activity: t.activity, onDialog: onDialog}
	attached, detach := t.debugger.attach(b.root, target.ID(id))
	t.detach = detach
	b.mu.Lock()
	b.tabs[target.ID(id)] = t
	b.mu.Unlock()
	err := t.debugger.patiently(ctx, func(ctx context.Context) error {
		select {
		case err := <-attached:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	if errors.Is(err, errForeignFrame) {
		t.scripted.Store(true)
		// The same wording is used for another extension's own page, which scripting cannot reach either.
		if _, err = t.driver().call(ctx, nil, "locale", nil); errors.Is(err, errForeignFrame) {
			err = ErrRestricted
		}
	}
	return t, err
}

func (t *Tab) driver() driver {
	if t.scripted.Load() {
		id, _ := strconv.Atoi(t.ID)
		return &scripting{conn: t.browser.extension.conn, tabID: id}
	}
	return t.debugger
}

// do runs one operation. A password manager's frame makes Chrome drop the debugger as if the tab had
// closed; the tab then goes on through scripting, and ErrNavigated tells the caller to look again.
func (t *Tab) do(ctx context.Context, operation func(driver) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	err := operation(t.driver())
	if err == nil || t.scripted.Load() {
		return err
	}
	if ended := t.Ended(); ended != nil {
		err = ended
	}
	if t.browser.extension != nil && (errors.Is(err, errForeignFrame) || errors.Is(err, ErrClosed)) {
		if !t.scripted.Swap(true) {
			// Chrome holds the new frame paused for as long as the debugger stays on.
			go t.detach()
		}
		return ErrNavigated
	}
	return err
}

// Call runs a method of the page script in a frame. result may be nil.
func (t *Tab) Call(ctx context.Context, frame *Frame, method string, arg, result any) error {
	return t.do(ctx, func(d driver) error {
		text, err := d.call(ctx, frame, method, arg)
		if err != nil {
			return err
		}
		return decodeAnswer(text, result)
	})
}

func decodeAnswer(text string, result any) error {
	var answer protocol.Answer
	if err := jsonv2.Unmarshal([]byte(text), &answer, chromedp.DefaultUnmarshalOptions); err != nil {
		return fmt.Errorf("the page script's answer is malformed: %w", err)
	}
	if answer.Problem != nil {
		return &Blocked{*answer.Problem}
	}
	if result == nil || answer.Value == nil {
		return nil
	}
	return jsonv2.Unmarshal(answer.Value, result, chromedp.DefaultUnmarshalOptions)
}

// Enter returns the frame that an element of parent holds.
func (t *Tab) Enter(ctx context.Context, parent *Frame, owner protocol.Target) (*Frame, error) {
	frame := &Frame{Parent: parent, Owner: owner}
	return frame, t.do(ctx, func(d driver) error { return d.enter(ctx, frame) })
}

// Mouse sends an event to the first of points, which is in frame. The others are that point in each frame around it.
func (t *Tab) Mouse(ctx context.Context, frame *Frame, points []protocol.Point, event protocol.Mouse) error {
	return t.do(ctx, func(d driver) error { return d.mouse(ctx, frame, points, event) })
}

// Key presses and releases a key. frame is the one that has the focus.
func (t *Tab) Key(ctx context.Context, frame *Frame, key protocol.Key) error {
	return t.do(ctx, func(d driver) error { return d.key(ctx, frame, key) })
}

// Insert types text at the caret, as an input method does.
func (t *Tab) Insert(ctx context.Context, frame *Frame, text string) error {
	return t.do(ctx, func(d driver) error { return d.insert(ctx, frame, text) })
}

// Navigate opens an address and waits for it.
func (t *Tab) Navigate(ctx context.Context, url string) error {
	return t.travel(ctx, func(d driver) error { return d.navigate(ctx, url) })
}

// History goes back (-1) or forward (1) and waits for the page.
func (t *Tab) History(ctx context.Context, delta int) error {
	return t.travel(ctx, func(d driver) error { return d.history(ctx, delta) })
}

func (t *Tab) travel(ctx context.Context, operation func(driver) error) error {
	wasScripted := t.scripted.Load()
	err := t.do(ctx, operation)
	if t.scripted.Load() != wasScripted {
		err = t.do(ctx, operation)
	}
	if err != nil {
		return err
	}
	return t.AwaitLoad(ctx)
}

// Activate brings the tab to the front.
func (t *Tab) Activate(ctx context.Context) error {
	_, err := cdp.Call(ctx, t.browser.session, target.ActivateTarget, target.ActivateTargetParams{TargetID: target.ID(t.ID)})
	return explain(err)
}

// Close closes the tab itself.
func (t *Tab) Close(ctx context.Context) error {
	_, err := cdp.Call(ctx, t.browser.session, target.CloseTarget, target.CloseTargetParams{TargetID: target.ID(t.ID)})
	return explain(err)
}
