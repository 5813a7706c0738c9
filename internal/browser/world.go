package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"errand/extension"
	"errand/internal/protocol"
)

var pageScript = sync.OnceValues(extension.PageScript)

// world is the page script, running in an isolated world of one document.
type world struct {
	debugger *debugger
	session  *chromedp.Target
	context  runtime.ExecutionContextID
	// document is the handle that calls go through. Unlike a context id, it is never reused by a later page.
	document runtime.RemoteObjectID
	// pageDocument is the same document in the page's own world.
	pageDocument runtime.RemoteObjectID
	last         *protocol.Scan
	adopted      map[cdp.BackendNodeID]bool
}

// inWorld runs work with the frame's page script, which is injected first if the document is new.
func (d *debugger) inWorld(ctx context.Context, frame *Frame, work func(*world) error) error {
	id := look(d.activity, func(s *state) cdp.FrameID { return s.mainFrame })
	if frame != nil {
		id = frame.id
	}
	known, ok := d.worlds.Load(id)
	if !ok {
		session, _ := d.sessionOf(frame)
		injected, err := d.inject(ctx, session, id)
		if err != nil {
			return err
		}
		known, _ = d.worlds.LoadOrStore(id, injected)
	}
	err := work(known.(*world))
	if errors.Is(err, ErrNavigated) {
		d.worlds.CompareAndDelete(id, known)
	}
	return err
}

func (d *debugger) inject(ctx context.Context, session *chromedp.Target, frame cdp.FrameID) (*world, error) {
	script, err := pageScript()
	if err != nil {
		return nil, err
	}
	created, err := send(ctx, d, session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: frame, WorldName: "errand"})
	if err != nil {
		return nil, err
	}
	ran, err := send(ctx, d, session, runtime.Evaluate, runtime.EvaluateParams{Expression: script + ";document", ContextID: created.ExecutionContextID})
	if err != nil {
		return nil, err
	}
	return &world{debugger: d, session: session, context: created.ExecutionContextID, document: ran.Result.ObjectID, adopted: map[cdp.BackendNodeID]bool{}}, scriptError(ran.ExceptionDetails)
}

func scriptError(details *runtime.ExceptionDetails) error {
	if details == nil {
		return nil
	}
	return fmt.Errorf("the page script failed: %s", cmp.Or(details.Exception, &runtime.RemoteObject{Description: details.Text}).Description)
}

// run calls a function in the world. An argument is a handle, or else is passed as JSON.
func (w *world) run(ctx context.Context, params runtime.CallFunctionOnParams, args ...any) (*runtime.RemoteObject, error) {
	params.ObjectID, params.AwaitPromise = w.document, new(true)
	for _, arg := range args {
		argument := &runtime.CallArgument{}
		if handle, ok := arg.(runtime.RemoteObjectID); ok {
			argument.ObjectID = handle
		} else if value, err := json.Marshal(arg); err == nil {
			argument.Value = value
		} else {
			return nil, err
		}
		params.Arguments = append(params.Arguments, argument)
	}
	called, err := send(ctx, w.debugger, w.session, runtime.CallFunctionOn, params)
	if err != nil {
		return nil, err
	}
	return called.Result, scriptError(called.ExceptionDetails)
}

func function(source string) runtime.CallFunctionOnParams {
	return runtime.CallFunctionOnParams{FunctionDeclaration: source}
}

func (d *debugger) call(ctx context.Context, frame *Frame, method string, arg any) (answer string, err error) {
	err = d.inWorld(ctx, frame, func(w *world) error {
		result, err := w.run(ctx, function("(method, arg) => errand.call(method, arg)"), method, arg)
		if err != nil {
			return err
		}
		return jsonv2.Unmarshal(result.Value, &answer, chromedp.DefaultUnmarshalOptions)
	})
	return answer, err
}

func (d *debugger) describe(ctx context.Context, frame *Frame, target protocol.Target) (node *cdp.Node, err error) {
	err = d.inWorld(ctx, frame, func(w *world) error {
		element, err := w.run(ctx, function("target => errand.elementOf(target)"), target)
		if err != nil {
			return err
		}
		described, err := send(ctx, d, w.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: element.ObjectID, Depth: new(int64(0))})
		node = described.Node
		return err
	})
	return node, err
}

func (d *debugger) enter(ctx context.Context, frame *Frame) error {
	node, err := d.describe(ctx, frame.Parent, frame.Owner)
	if err == nil {
		frame.id = node.FrameID
	}
	return err
}

// BackendNodeID returns the DevTools id of an element, for other clients of the same browser.
func (t *Tab) BackendNodeID(ctx context.Context, frame *Frame, target protocol.Target) (int64, error) {
	if t.scripted.Load() {
		return 0, nil
	}
	node, err := t.debugger.describe(ctx, frame, target)
	if err != nil {
		return 0, err
	}
	return int64(node.BackendNodeID), nil
}
