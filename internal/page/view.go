package page

import (
	"context"

	"errand/internal/protocol"
)

// ToTheEnd is a number of screens that reaches the end of any pane.
const ToTheEnd = 1e4

// Scroll moves the pane that holds e, or with nil the page's main pane, and reports whether it moved.
func (p *Page) Scroll(ctx context.Context, e *Element, screens float64) (moved bool, err error) {
	if e == nil {
		err = p.Tab.Call(ctx, nil, "scroll", protocol.Scroll{Pages: screens}, &moved)
		return moved, err
	}
	err = p.act(ctx, e, func(e *Element) error {
		return p.Tab.Call(ctx, e.frame, "scroll", protocol.Scroll{Target: new(e.target()), Pages: screens}, &moved)
	})
	return moved, err
}

// ScrollPanes moves every pane that can move, and reports whether any did.
func (p *Page) ScrollPanes(ctx context.Context, screens float64) (moved bool, err error) {
	err = p.Tab.Call(ctx, nil, "scroll", protocol.Scroll{Pages: screens, All: true}, &moved)
	return moved, err
}

// Reveal scrolls an element to the middle of the view.
func (p *Page) Reveal(ctx context.Context, e *Element) error {
	return p.call(ctx, e, "reveal", protocol.Target{}, nil)
}

// Highlight reveals an element and rings it for a few seconds.
func (p *Page) Highlight(ctx context.Context, e *Element) error {
	return p.call(ctx, e, "highlight", protocol.Target{}, nil)
}

// SelectText selects text within an element, or with "" all of it, and returns what is selected.
func (p *Page) SelectText(ctx context.Context, e *Element, text string) (selected string, err error) {
	if err = p.call(ctx, e, "selectText", protocol.Target{Text: text}, &selected); err == nil && selected == "" {
		err = Fail(e, protocol.Unsuited, "its text cannot be selected")
	}
	return selected, err
}

// Tables reads the tables of the top frame.
func (p *Page) Tables(ctx context.Context) (tables []protocol.Table, err error) {
	if err = p.Tab.AwaitLoad(ctx); err == nil {
		err = p.Tab.Call(ctx, nil, "tables", nil, &tables)
	}
	return tables, err
}
