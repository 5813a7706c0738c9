package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"

	"errand/internal/protocol"
)

const chooserLimit = 2 * time.Second

var mouseTypes = map[string]input.DispatchMouseEventType{
	"move": input.DispatchMouseEventTypeMouseMoved, "press": input.DispatchMouseEventTypeMousePressed, "release": input.DispatchMouseEventTypeMouseReleased,
}

// mouse goes to the frame's own session: the top session routes by a hit test that lags behind scrolling.
func (d *debugger) mouse(ctx context.Context, frame *Frame, points []protocol.Point, event protocol.Mouse) error {
	session, levels := d.sessionOf(frame)
	at := points[levels]
	if drag := look(d.activity, func(s *state) *input.DragData { return s.drag }); drag != nil && event.Kind == "release" {
		d.activity.update(func(s *state) { s.drag = nil })
		for _, kind := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
			if _, err := send(ctx, d, session, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: drag}); err != nil {
				return err
			}
		}
	}
	params := input.DispatchMouseEventParams{Type: mouseTypes[event.Kind], X: at.X, Y: at.Y, Button: input.MouseButton(event.Button), ClickCount: int64(event.Clicks)}
	if event.Kind != "release" {
		params.Buttons = map[string]int64{"left": 1, "right": 2}[event.Button]
	}
	_, err := send(ctx, d, session, input.DispatchMouseEvent, params)
	return err
}

func (d *debugger) key(ctx context.Context, _ *Frame, key protocol.Key) error {
	params := input.DispatchKeyEventParams{Type: "keyDown", Key: key.Key, Code: key.Code, Text: key.Text, WindowsVirtualKeyCode: int64(key.KeyCode), Modifiers: int64(key.Modifiers)}
	if _, err := send(ctx, d, d.top, input.DispatchKeyEvent, params); err != nil {
		return err
	}
	params.Type, params.Text = "keyUp", ""
	_, err := send(ctx, d, d.top, input.DispatchKeyEvent, params)
	return err
}

func (d *debugger) insert(ctx context.Context, _ *Frame, text string) error {
	_, err := send(ctx, d, d.top, input.InsertText, input.InsertTextParams{Text: text})
	return err
}

// Dragging runs a gesture during which a native drag is completed by the mouse's release, not by the system.
func (t *Tab) Dragging(ctx context.Context, gesture func() error) error {
	if t.scripted.Load() {
		return ErrNeedsDebugger
	}
	d := t.debugger
	if _, err := send(ctx, d, d.top, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true}); err != nil {
		return err
	}
	defer func() { _, _ = send(d.life, d, d.top, input.SetInterceptDrags, input.SetInterceptDragsParams{}) }()
	return gesture()
}

// CatchFileInput runs a click that would open a file chooser, and gives the page script the input behind it.
func (t *Tab) CatchFileInput(ctx context.Context, frame *Frame, click func() error) error {
	if t.scripted.Load() {
		return ErrNeedsDebugger
	}
	d := t.debugger
	d.activity.update(func(s *state) { s.fileInput = 0 })
	if _, err := send(ctx, d, d.top, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true}); err != nil {
		return err
	}
	defer func() {
		_, _ = send(d.life, d, d.top, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{})
	}()
	if err := click(); err != nil {
		return err
	}
	if err := d.activity.waitFor(ctx, chooserLimit, func(s *state) bool { return s.fileInput != 0 }); err != nil {
		return err
	}
	caught := look(d.activity, func(s *state) state { return *s }).fileInput
	if caught == 0 {
		return &Blocked{protocol.Problem{Obstacle: protocol.Unsuited, Detail: "it does not ask for a file"}}
	}
	return d.inWorld(ctx, frame, func(w *world) error {
		handle, err := w.resolveIn(ctx, w.context, caught)
		if err == nil {
			_, err = w.run(ctx, function("input => errand.useFileInput(input)"), handle)
		}
		return err
	})
}
