package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/view"
	"errand/internal/words"
)

const (
	expectLimit = 5 * time.Second
	// tablesBudget is several looks' worth, since a table is asked for whole.
	tablesBudget = 4 * view.Budget
)

func (c *call) look(ctx context.Context) error {
	snapshot, err := c.lookAround(ctx)
	if err == nil {
		c.result.Text, _ = view.Look(snapshot, view.Budget-c.notesLength(), nil)
		c.told = snapshot
	}
	return err
}

// lookAround first follows a tab that an earlier step opened late.
func (c *call) lookAround(ctx context.Context) (*page.Snapshot, error) {
	before := c.current
	if err := c.followNewTabs(ctx, nil); err != nil {
		return nil, err
	}
	if c.current != before && c.Browser.IsUsersOwn() && !c.options.ByUser {
		if err := c.Guard.Site(ctx, c.current.Last.URL); err != nil {
			return nil, err
		}
	}
	return c.snapshot(ctx)
}

func (c *call) notesLength() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(strings.Join(c.notes, "\n")) + 1
}

func (c *call) find(ctx context.Context) error {
	snapshot, err := c.lookAround(ctx)
	if err != nil {
		return err
	}
	result, err := c.indexed(snapshot).Search(ctx, c.Value, find.Any)
	if c.result.Text = lines(result.Matches); result.Verdict == find.Nothing {
		c.result.Text = strings.TrimSuffix("Nothing clearly fits. Nearest:\n"+c.result.Text, " Nearest:\n")
	}
	// What an earlier action set off comes after the matches, so that the first line stays the best match.
	if c.told != nil && c.unreported {
		if changes := view.Compare(c.told, snapshot); changes.Moved {
			c.result.Text += "\nNow at: " + words.Clip(snapshot.URL, 150)
		} else if !changes.IsEmpty() {
			c.result.Text += "\nChanged since the last action:\n" + changes.String()
		}
	}
	c.told = snapshot
	return err
}

func (c *call) expect(ctx context.Context) error {
	squeeze := func(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), "") }
	// The text may come in a tab that is yet to open.
	for deadline := time.Now().Add(expectLimit); time.Now().Before(deadline); {
		if _, err := c.lookAround(ctx); err != nil {
			return err
		}
		found, err := c.current.Await(ctx, expectLimit/20, func(s *page.Snapshot) bool { return strings.Contains(squeeze(s.Text()), squeeze(c.Value)) })
		if found || err != nil {
			c.result.Text = fmt.Sprintf("The page shows %q.", c.Value)
			return err
		}
	}
	return fmt.Errorf("the page did not show %q within %s", c.Value, expectLimit)
}

func (c *call) highlight(ctx context.Context) error { return c.Page.Highlight(ctx, c.e) }

func (c *call) selectText(ctx context.Context) error {
	if c.e == nil {
		snapshot, err := c.snapshot(ctx)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(snapshot.Elements, func(e *page.Element) bool { return strings.Contains(strings.ToLower(e.Name), strings.ToLower(c.Value)) })
		if at < 0 || c.Value == "" {
			return fmt.Errorf("the page does not show %q", c.Value)
		}
		c.e = snapshot.Elements[at]
	}
	selected, err := c.Page.SelectText(ctx, c.e, c.Value)
	c.result.Text = fmt.Sprintf("Selected %q.", words.Clip(selected, view.Budget))
	return err
}

func (c *call) screenshot(ctx context.Context) (err error) {
	c.result.Image, err = c.Tab.Screenshot(ctx)
	return err
}

func (c *call) readTables(ctx context.Context) error {
	tables, err := c.Tables(ctx)
	if err == nil && len(tables) == 0 {
		return errors.New("the page has no table")
	}
	var text strings.Builder
	left := 0
	for i, table := range tables {
		if text.Len() < tablesBudget {
			fmt.Fprintf(&text, "\n%s\n", cmp.Or(table.Caption, fmt.Sprint("Table ", i+1)))
		}
		for _, row := range table.Rows {
			if text.Len() >= tablesBudget {
				left++
				continue
			}
			for _, cell := range row {
				text.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
			}
			text.WriteString("|\n")
		}
	}
	if left > 0 {
		fmt.Fprintf(&text, "(Left out: %d rows. Use find.)", left)
	}
	c.result.Text = strings.TrimSpace(text.String())
	return err
}
