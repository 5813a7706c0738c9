package tool

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"errand/internal/form"
	"errand/internal/guard"
	"errand/internal/profile"
	"errand/internal/step"
)

// fills has the last *form.Report of each tab, by its id, so that a later task can undo it.
var fills sync.Map

func (s *Session) lastFill() *form.Report {
	last, _ := fills.Load(s.TabID)
	report, _ := last.(*form.Report)
	return report
}

func (c *call) source(ctx context.Context) (source *form.Source, err error) {
	book, name := &profile.Book{}, ""
	if c.Value != step.NoProfile {
		if book, err = profile.Open(ctx); err != nil {
			return nil, err
		}
		name = c.Value
	}
	if c.ForClient && !book.OpenToMCP {
		return nil, errors.New("the profile is closed to MCP clients. The user can open it in the panel's Profile view, or with `errand profile mcp on`")
	}
	if source, err = form.NewSource(book, name); err == nil && c.Details != "" {
		err = source.GiveDocument(c.Details)
	}
	if err == nil && source.IsEmpty() {
		err = errors.New("your profile is empty. Add your details in the panel's Profile view, or run `errand profile import FILE`")
	}
	return source, err
}

func (c *call) fill(ctx context.Context) error {
	source, err := c.source(ctx)
	if err != nil {
		return err
	}
	filler := form.Filler{Hands: c.Hands, Source: source, Clarify: c.Clarify, Earlier: c.lastFill(), Approve: func(ctx context.Context, origin string) error {
		// The user chose the page, but not the frames that it holds.
		if guard.SiteOf(origin) == guard.SiteOf(c.Last.URL) {
			return nil
		}
		return c.Guard.Site(ctx, origin)
	}}
	if c.Action == step.PreviewFill {
		if c.Filled, err = filler.Preview(ctx); err == nil {
			c.result.Text = "Would fill:\n" + c.Filled.Lines(false) + "\n" + c.Filled.Remarks()
		}
		return err
	}
	c.Filled, err = filler.Fill(ctx)
	if kept := *c.Filled; kept.Changes() > 0 {
		// The button would keep its whole snapshot alive.
		kept.Next = nil
		fills.Store(c.TabID, &kept)
	}
	// The report stands for the changes, which would show every value.
	c.result.Text, c.isReported = c.Filled.String(), true
	return err
}

func (c *call) undoFill(ctx context.Context) error {
	last := c.lastFill()
	if last == nil {
		return errors.New("there is no fill to undo in this tab")
	}
	count, err := (&form.Filler{Hands: c.Hands}).Undo(ctx, last)
	if err != nil {
		return err
	}
	fills.Delete(c.TabID)
	c.result.Text, c.isReported = fmt.Sprintf("Put back %d of %d fields.", count, last.Changes()), true
	if count < last.Changes() {
		c.result.Text += " The rest have changed since, are gone, or are custom lists."
	}
	return nil
}
