package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/view"
	"errand/internal/widget"
)

// Options say who is behind a step, and how long they can wait.
type Options struct {
	// ByUser is set for a command that the user typed or picked, which is its own approval.
	ByUser bool
	// InTask is set for a step of a task that the user gave Errand, and not for an MCP client's.
	InTask bool
	// Settle waits for requests and navigation. Without it, the next step reports what came later.
	Settle bool
	// OnStart gets the step, with its target named, once it is approved.
	OnStart func(description string)
}

// Result is what came of a step. It holds no secret.
type Result struct {
	// Description is the step with its target named, such as `click button "Save"`.
	Description string
	// Notes tell of dialogs and tabs, and Text is what the tool read or what changed.
	Notes, Text string
	// Element is the step's target, if it has one.
	Element *page.Element
	// HadEffect is set when the page changed, navigated, showed a dialog or sent a request.
	HadEffect bool
	// Moved is set when the tab shows another address.
	Moved bool
	// PageError is a message of failure that appeared on the page.
	PageError string
	Image     []byte
	// Addresses are those that a search found, best first.
	Addresses []string
}

// call is a step under way.
type call struct {
	*Session
	widget.Hands
	step.Step
	options Options
	e, onto *page.Element
	result  *Result
	// unchanged is set by a tool that knows that the page is as it was, which saves a scan.
	unchanged bool
	// isReported is set by a tool that has waited for the page, and whose text says what changed.
	isReported bool
}

// Do resolves a step's target, gets its approval, carries it out and checks it.
func (s *Session) Do(ctx context.Context, st step.Step, options Options) (Result, error) {
	result := Result{Description: st.String()}
	end := s.during(ctx)
	err := s.do(ctx, &call{Session: s, Step: st, options: options, result: &result})
	notes, refusal := end()
	hide := s.Guard.Secrets.Hide
	result.Description, result.Notes, result.Text, result.PageError = hide(result.Description), hide(notes), hide(result.Text), hide(result.PageError)
	result.HadEffect = result.HadEffect || notes != ""
	return result, cmp.Or(ctx.Err(), refusal, err)
}

func (s *Session) do(ctx context.Context, c *call) error {
	tool := Named(c.Action)
	if tool.Name == "" {
		return fmt.Errorf("there is no tool called %q", c.Action)
	}
	current, err := s.Current(ctx)
	if errors.Is(err, browser.ErrRestricted) && c.Action == step.Open {
		if err = c.approve(ctx, tool); err == nil {
			err = s.Browser.Blank(ctx, s.TabID)
		}
		if err == nil {
			c.options.ByUser = true
			current, err = s.Current(ctx)
		}
	}
	if err != nil {
		return err
	}
	c.Hands = widget.Hands{Page: current, Embedder: s.Embedder}
	if err := c.resolve(ctx, tool); err != nil {
		return err
	}
	if err := c.approve(ctx, tool); err != nil {
		return err
	}
	if c.options.OnStart != nil {
		c.options.OnStart(s.Guard.Secrets.Hide(c.result.Description))
	}
	c.Page = s.current
	counts := c.Tab.Counts()
	if s.told == nil || c.options.Settle {
		s.told = c.Last
	}
	err = tool.run(c, ctx)
	if s.unreported = !tool.Reads && !c.options.Settle; err != nil || tool.Reads {
		return err
	}
	return c.check(ctx, counts)
}

func (c *call) approve(ctx context.Context, tool Tool) error {
	here := ""
	if c.current != nil && c.current.Last != nil {
		here = c.current.Last.URL
	}
	switch {
	case c.options.ByUser:
		return nil
	case c.Action == step.Open:
		return c.Guard.Address(ctx, cmp.Or(step.Address(c.Value), c.Value), here)
	case tool.Reads && !c.Browser.IsUsersOwn():
		return nil
	}
	// The page may have moved to another site since it was last seen.
	if c.e == nil {
		snapshot, err := c.snapshot(ctx)
		if err != nil {
			return err
		}
		here = snapshot.URL
	}
	subject := c.e
	if subject == nil && c.Action == step.Press {
		if at := slices.IndexFunc(c.current.Last.Elements, func(e *page.Element) bool { return e.Is(protocol.Focused) }); at >= 0 {
			subject = c.current.Last.Elements[at]
		}
	}
	if err := c.Guard.Site(ctx, here); err != nil || tool.Reads {
		return err
	}
	if subject != nil {
		if err := c.Guard.Site(ctx, subject.Origin); err != nil {
			return err
		}
	}
	return c.Guard.Step(ctx, c.named(), subject, c.current.Last)
}

// named is the step with its targets as the page calls them, and a secret field's value left out.
func (c *call) named() step.Step {
	named := c.Step
	if c.e != nil {
		if named.Target = (step.Target{Words: view.Name(c.e)}); c.e.Is(protocol.Secret) && c.Action != step.Press {
			named.Value = "••••"
		}
	}
	if c.onto != nil {
		named.Onto = step.Target{Words: view.Name(c.onto)}
	}
	return named
}

// check reads the page after an action, and says what changed since the caller last heard.
func (c *call) check(ctx context.Context, before browser.Counts) error {
	if c.options.Settle && !c.isReported {
		if err := c.Settle(ctx, before); err != nil {
			return err
		}
	}
	after := c.Tab.Counts()
	c.result.HadEffect = c.result.HadEffect || after != before
	if err := c.followNewTabs(ctx, c.e); err != nil {
		return err
	}
	if !c.options.Settle && c.current == c.Page && c.Action != step.Open {
		if c.Tab.IsLoading() {
			c.result.Text = "A new page is loading. The next call shows it."
			return nil
		}
		if c.unchanged && c.told == c.Last {
			c.result.Text = nothingChanged
			return nil
		}
	}
	now, err := c.snapshot(ctx)
	if errors.Is(err, browser.ErrClosed) {
		c.result.Text, c.result.HadEffect = "The tab closed.", true
		return nil
	}
	if err != nil {
		return err
	}
	// What another site shows is not passed on before the user has allowed that site.
	if !c.options.Settle && c.Browser.IsUsersOwn() && c.told != nil && !sameSite(c.told.URL, now.URL) {
		c.result.Text, c.told = "Now on another site. Use look to see it.", now
		return nil
	}
	changes := view.Compare(cmp.Or(c.told, &page.Snapshot{}), now)
	c.told = now
	c.result.HadEffect = c.result.HadEffect || !changes.IsEmpty()
	c.result.PageError, c.result.Moved = changes.Error(), changes.Moved
	if !c.isReported {
		c.result.Text = cmp.Or(strings.TrimSpace(c.result.Text+"\n"+changes.String()), nothingChanged)
	}
	return nil
}

const nothingChanged = "Nothing changed so far."
