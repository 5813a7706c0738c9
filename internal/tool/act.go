package tool

import (
	"context"
	"fmt"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
)

func (c *call) click(ctx context.Context) error {
	button, clicks := "left", 1
	switch c.Action {
	case step.RightClick:
		button = "right"
	case step.DoubleClick:
		clicks = 2
	}
	changed, err := c.Page.Click(ctx, c.e, button, clicks)
	c.result.HadEffect, c.unchanged = changed, !changed
	return err
}

func (c *call) hover(ctx context.Context) error { return c.Page.Hover(ctx, c.e) }

func (c *call) set(ctx context.Context) error {
	switch {
	case c.Action == step.Select && c.e.IsToggle():
		return c.Toggle(ctx, c.e, true)
	case c.Action == step.Select && find.KindOf(c.e)&find.Option != 0:
		return c.click(ctx)
	case c.Action == step.Type && !c.e.IsField():
		return page.Fail(c.e, protocol.Unsuited, "it is not a field")
	}
	return c.Set(ctx, c.e, c.Value, c.Action == step.Select)
}

func (c *call) toggle(ctx context.Context) error {
	if !c.e.IsToggle() {
		return page.Fail(c.e, protocol.Unsuited, "it is not a checkbox, radio button or switch")
	}
	return c.Toggle(ctx, c.e, c.Action == step.Check)
}

func (c *call) press(ctx context.Context) error { return c.Page.Press(ctx, c.e, c.Value) }

func (c *call) drag(ctx context.Context) error {
	changed, err := c.Page.Drag(ctx, c.e, c.onto)
	if err == nil && !changed {
		return page.Fail(c.e, protocol.Unsuited, "dragging it changed nothing")
	}
	return err
}

func (c *call) upload(ctx context.Context) error { return c.Page.Upload(ctx, c.e, c.Value) }

func (c *call) open(ctx context.Context) error {
	address := step.Address(c.Value)
	if address == "" {
		return fmt.Errorf("%q is not a web address", c.Value)
	}
	if c.options.ByUser {
		c.Guard.Trust(address)
	}
	return c.Tab.Navigate(ctx, address)
}

func (c *call) history(ctx context.Context) error {
	if c.Action == step.Back {
		return c.Tab.History(ctx, -1)
	}
	return c.Tab.History(ctx, 1)
}
