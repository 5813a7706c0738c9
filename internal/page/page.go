// Package page sees a tab as numbered elements, and acts on them with checks before and after.
package page

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"errand/internal/browser"
	"errand/internal/protocol"
)

const (
	maxFrameDepth = 5
	// minFrameSide leaves out tracking pixels.
	minFrameSide = 10
	// frameLimit keeps one busy advert from holding up the page.
	frameLimit = 2 * time.Second
	// frameJoin puts a frame's elements deeper than any in the page around it.
	frameJoin = 1000
	scanTries = 5
	// remembered is for how many snapshots an element that is no longer listed keeps its number.
	remembered = 16
)

// Refs numbers elements. The tabs of a task share one, so that a number never means two things.
type Refs struct {
	last     int
	numbers  map[identity]int
	elements map[int]*Element
	recent   []*Snapshot
}

type identity struct {
	document string
	node     int
	name     string
}

func (r *Refs) assign(snapshot *Snapshot) {
	if r.numbers == nil {
		r.numbers, r.elements = map[identity]int{}, map[int]*Element{}
	}
	// Controls go first, so that theirs are the short numbers.
	for _, controls := range []bool{true, false} {
		for _, e := range snapshot.Elements {
			if e.IsControl() != controls {
				continue
			}
			id := identity{e.document, e.Node, e.Name}
			if e.Ref = r.numbers[id]; e.Ref == 0 {
				r.last++
				e.Ref, r.numbers[id] = r.last, r.last
			}
			r.elements[e.Ref] = e
		}
	}
}

// forgetOld lets go of what was last seen long ago, since each element keeps its whole snapshot alive.
func (r *Refs) forgetOld(latest *Snapshot) {
	if r.recent = append(r.recent, latest); len(r.recent) <= remembered {
		return
	}
	for _, e := range r.recent[0].Elements {
		if r.elements[e.Ref] == e {
			delete(r.elements, e.Ref)
			delete(r.numbers, identity{e.document, e.Node, e.Name})
		}
	}
	r.recent = slices.Delete(r.recent, 0, 1)
}

// Element returns the element that last had a number, or nil.
func (r *Refs) Element(ref int) *Element { return r.elements[ref] }

// Page is one tab.
type Page struct {
	Tab  *browser.Tab
	refs *Refs
	// Last is the latest snapshot, or nil before the first.
	Last *Snapshot
	// focus is the frame that was last acted in.
	focus *browser.Frame
}

// New wraps an attached tab.
func New(tab *browser.Tab, refs *Refs) *Page { return &Page{Tab: tab, refs: refs} }

// Snapshot waits for any navigation, and lists what the tab shows.
func (p *Page) Snapshot(ctx context.Context) (*Snapshot, error) {
	snapshot, err := p.take(ctx, false)
	if err == nil {
		p.Last = snapshot
	}
	return snapshot, err
}

// SnapshotWithHidden also lists what is folded away in the document.
func (p *Page) SnapshotWithHidden(ctx context.Context) (*Snapshot, error) { return p.take(ctx, true) }

func (p *Page) take(ctx context.Context, withHidden bool) (snapshot *Snapshot, err error) {
	for range scanTries {
		if err := p.Tab.AwaitLoad(ctx); err != nil {
			return nil, err
		}
		if snapshot, err = p.scanFrame(ctx, nil, 0, withHidden); !errors.Is(err, browser.ErrNavigated) {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	if p.Last != nil && slices.Equal(snapshot.scans, p.Last.scans) && slices.Contains(p.refs.recent, p.Last) {
		return p.Last, nil
	}
	for i, e := range snapshot.Elements {
		e.Index, e.ofSnapshot = i, snapshot
	}
	snapshot.markSteppers()
	snapshot.labelFields()
	p.refs.assign(snapshot)
	p.refs.forgetOld(snapshot)
	return snapshot, nil
}

func (p *Page) scanFrame(ctx context.Context, frame *browser.Frame, depth int, withHidden bool) (*Snapshot, error) {
	scan, err := p.Tab.Scan(ctx, frame, withHidden)
	if err != nil {
		return nil, err
	}
	scopes := make([]Scope, len(scan.Scopes))
	for i, scope := range scan.Scopes {
		if scopes[i].Scope = scope; i > 0 {
			scopes[i].Outer = &scopes[scope.Parent]
		}
	}
	elements, inner := make([]Element, len(scan.Items)), make([]*Snapshot, len(scan.Items))
	var frames sync.WaitGroup
	for i, item := range scan.Items {
		elements[i] = Element{Item: item, In: &scopes[item.Scope], Origin: scan.URL, frame: frame, document: scan.Document}
		if item.Role == "frame" && depth < maxFrameDepth && min(item.Box[2], item.Box[3]) >= minFrameSide {
			frames.Go(func() { inner[i] = p.scanChild(ctx, &elements[i], depth+1, withHidden) })
		}
	}
	frames.Wait()
	snapshot := &Snapshot{URL: scan.URL, Title: scan.Title, Viewport: scan.Viewport, Truncated: scan.Truncated, scans: []*protocol.Scan{scan}}
	for i := range elements {
		if elements[i].Role != "frame" {
			snapshot.Elements = append(snapshot.Elements, &elements[i])
		} else if inner[i] != nil {
			snapshot.Elements, snapshot.scans = append(snapshot.Elements, inner[i].Elements...), append(snapshot.scans, inner[i].scans...)
		}
	}
	return snapshot, ctx.Err()
}

// scanChild lists a frame in its parent's terms. A frame that is loading, broken or closed to us gives nil.
func (p *Page) scanChild(ctx context.Context, owner *Element, depth int, withHidden bool) *Snapshot {
	ctx, cancel := context.WithTimeout(ctx, frameLimit)
	defer cancel()
	frame, err := p.Tab.Enter(ctx, owner.frame, owner.target())
	if err != nil {
		return nil
	}
	child, err := p.scanFrame(ctx, frame, depth, withHidden)
	if err != nil || child.URL == "chrome-error://chromewebdata/" || len(child.Elements) == 0 {
		return nil
	}
	root := child.Elements[0].In
	for root.Outer != nil {
		root = root.Outer
	}
	root.Role, root.Name, root.Outer = "frame", owner.Name, owner.In
	for _, e := range child.Elements {
		e.Box[0] += owner.Box[0] - child.Viewport[0]
		e.Box[1] += owner.Box[1] - child.Viewport[1]
		e.Join += frameJoin
	}
	child.Elements[0].Join = owner.Join
	child.Elements[0].State &^= protocol.Inline
	return child
}

// BackendNodeID returns the DevTools id of an element.
func (p *Page) BackendNodeID(ctx context.Context, e *Element) (int64, error) {
	return p.Tab.BackendNodeID(ctx, e.frame, e.target())
}
