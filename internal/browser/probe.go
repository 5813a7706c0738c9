package browser

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"
	"golang.org/x/sync/errgroup"

	"errand/internal/protocol"
)

// maxAdopted bounds the round trips of one scan. Later scans take the rest.
const maxAdopted = 1000

var clickEvents = []string{"click", "dblclick", "mousedown", "mouseup", "pointerdown"}

// Scan lists a frame, with the two things that only the debugger can find:
// elements that have click listeners, and closed shadow roots. An unchanged frame gives the same Scan again.
func (t *Tab) Scan(ctx context.Context, frame *Frame, withHidden bool) (*protocol.Scan, error) {
	probe := func(find func(*world, context.Context) ([]cdp.BackendNodeID, error)) (found bool, err error) {
		if t.scripted.Load() {
			return false, nil
		}
		err = t.do(ctx, func(driver) error {
			return t.debugger.inWorld(ctx, frame, func(w *world) error {
				ids, err := find(w, ctx)
				if err == nil {
					found, err = w.adopt(ctx, ids)
				}
				return err
			})
		})
		return found, err
	}
	if _, err := probe((*world).listeners); err != nil {
		return nil, err
	}
	// Without the debugger there is no world to remember a scan in.
	remembered := &world{}
	if !t.scripted.Load() {
		_ = t.debugger.inWorld(ctx, frame, func(w *world) error { remembered = w; return nil })
	}
	for {
		scan := &protocol.Scan{}
		if err := t.Call(ctx, frame, "scan", protocol.ScanRequest{WithHidden: withHidden, HasLast: remembered.last != nil}, scan); err != nil {
			remembered.last = nil
			return nil, err
		}
		if scan.Document == "" {
			return remembered.last, nil
		}
		if remembered.last = scan; scan.Suspects == 0 {
			return scan, nil
		}
		if found, err := probe((*world).closedRoots); err != nil || !found {
			return scan, err
		}
	}
}

// listeners asks through the page's own world, and without "pierce". With it, Chrome
// leaks objects of one world into another, and the page script then sees the page's.
func (w *world) listeners(ctx context.Context) (ids []cdp.BackendNodeID, err error) {
	if w.pageDocument == "" {
		described, err := send(ctx, w.debugger, w.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: w.document, Depth: new(int64(0))})
		if err != nil {
			return nil, err
		}
		if w.pageDocument, err = w.resolveIn(ctx, 0, described.Node.BackendNodeID); err != nil {
			return nil, err
		}
	}
	found, err := send(ctx, w.debugger, w.session, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: w.pageDocument, Depth: new(int64(-1))})
	for _, listener := range found.Listeners {
		if slices.Contains(clickEvents, listener.Type) {
			ids = append(ids, listener.BackendNodeID)
		}
	}
	return ids, err
}

// closedRoots asks about all suspects in one call: deep serialisation shows closed roots too.
func (w *world) closedRoots(ctx context.Context) (ids []cdp.BackendNodeID, err error) {
	params := function("() => errand.takeSuspects()")
	params.SerializationOptions = &runtime.SerializationOptions{Serialization: "deep", AdditionalParameters: []byte(`{"maxNodeDepth":0,"includeShadowTree":"all"}`)}
	result, err := w.run(ctx, params)
	if err != nil {
		return nil, err
	}
	var suspects []struct {
		Value struct {
			ShadowRoot struct {
				Value struct{ BackendNodeID cdp.BackendNodeID }
			}
		}
	}
	err = json.Unmarshal(result.DeepSerializedValue.Value, &suspects)
	for _, suspect := range suspects {
		ids = append(ids, suspect.Value.ShadowRoot.Value.BackendNodeID)
	}
	return ids, err
}

// adopt hands the page script the nodes that it has not had yet.
func (w *world) adopt(ctx context.Context, ids []cdp.BackendNodeID) (found bool, err error) {
	var fresh []cdp.BackendNodeID
	for _, id := range ids {
		if id != 0 && !w.adopted[id] && len(fresh) < maxAdopted {
			w.adopted[id] = true
			fresh = append(fresh, id)
		}
	}
	if len(fresh) == 0 {
		return false, nil
	}
	handles := make([]any, len(fresh))
	var calls errgroup.Group
	calls.SetLimit(32)
	for i, id := range fresh {
		calls.Go(func() error {
			// A node of another frame, or one just removed, does not resolve and is not needed.
			handles[i], _ = w.resolveIn(ctx, w.context, id)
			return nil
		})
	}
	_ = calls.Wait()
	handles = slices.DeleteFunc(handles, func(handle any) bool { return handle == runtime.RemoteObjectID("") })
	_, err = w.run(ctx, function("(...nodes) => errand.adopt(...nodes)"), handles...)
	return true, err
}

// resolveIn returns a node's handle in a context. Context 0 is the page's own.
func (w *world) resolveIn(ctx context.Context, in runtime.ExecutionContextID, id cdp.BackendNodeID) (runtime.RemoteObjectID, error) {
	resolved, err := send(ctx, w.debugger, w.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: id, ExecutionContextID: in})
	if err != nil {
		return "", err
	}
	return resolved.Object.ObjectID, nil
}
